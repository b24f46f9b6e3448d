package ptr

// NonNil is an owner whose value is never nil, so a function that takes one has
// nothing to check. It comes from [Shared.NonNil] or [From].
//
// A zero or released NonNil panics in every method but Valid, Count, Owners,
// Release and Close, and may be the receiver of Set.
type NonNil[T any] struct {
	s Shared[T]
}

// Get returns the value.
func (n NonNil[T]) Get() T {
	n.s.h.checkWith(handle.gone, func(h handle) string { return goneMessage[T](h, "NonNil", "Get") })
	return n.s.v
}

func (n NonNil[T]) shared(call string) Shared[T] {
	if n.s.h.gone() {
		panic(goneMessage[T](n.s.h, "NonNil", call))
	}
	return n.s
}

// Borrow returns the same owner as a Shared, for [Cast], [Same] or a function
// that takes one. Clone the result to keep it.
func (n NonNil[T]) Borrow() Shared[T] { return n.shared("Borrow") }

// Valid reports whether n is neither zero nor released.
func (n NonNil[T]) Valid() bool { return n.s.Valid() }

// Count returns the number of owners of the value.
func (n NonNil[T]) Count() int { return n.s.Count() }

// Clone returns a new owner of the value.
func (n NonNil[T]) Clone() NonNil[T] { return NonNil[T]{n.shared("Clone").Clone()} }

// Release is [Shared.Release].
func (n *NonNil[T]) Release() { n.s.Release() }

// Close is [Shared.Close].
func (n *NonNil[T]) Close() error { return n.s.Close() }

// Set is [Shared.Set].
func (n *NonNil[T]) Set(src NonNil[T]) { n.s.Set(src.shared("Set")) }

// Weak returns a weak pointer to the value.
func (n NonNil[T]) Weak() Weak[T] { return n.shared("Weak").Weak() }

// ExpireWeak is [Shared.ExpireWeak].
func (n NonNil[T]) ExpireWeak() { n.shared("ExpireWeak").ExpireWeak() }

// TryExpireWeak is [Shared.TryExpireWeak].
func (n NonNil[T]) TryExpireWeak() bool { return n.shared("TryExpireWeak").TryExpireWeak() }

// Owners is [Shared.Owners].
func (n NonNil[T]) Owners() []Owner { return n.s.Owners() }
