// Package ptr has reference-counted pointers for what must be freed the moment
// its last user lets go: a texture, a voice, a file, a pooled buffer.
//
// Go has no copy constructor, so assignment only borrows. [Shared.Clone],
// [Shared.Set], [Shared.NonNil], [Weak.Pin], the casts and [From] make an
// owner, and each owner is released once.
//
//   - Own a value: [New], [NewLocal], [NewCloser].
//   - Watch it without owning it: [Shared.Weak], [Weak.Pin].
//   - Promise that it is there: [NonNil].
//   - See it as another type: [Cast], [MustCast], [Same].
//   - Let an object know its own count: [Counted], [From], [WeakFrom].
//   - Reuse values: [Pool]. Load each once, by key: [Cache].
//   - Find out who holds it: [SetTracking], [Shared.Owners], [Live], [CheckLeaks].
//
// Goroutines may share a count, and may read and clone one variable together.
// Release, Close and Set write their variable, so they need it to themselves.
package ptr
