package biota

import (
	"cmp"
	"reflect"

	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/store"
)

// Ref is a weak handle to an object of type T: it reads nil once the object is
// gone, and never leads to another. It is 8 bytes, comparable, and nil when zero.
//
// A handle means something only in the world that made it and in that world's
// clones and saves. One made after a snapshot means nothing once that snapshot
// is restored.
type Ref[T any] struct {
	weak [0]*T //nolint:unused // stops conversions between handles, and tells the schema what this is
	id   ID
}

// Read returns the object, or nil if it is gone. Do not write through the
// pointer, or keep it past a boundary.
func (r Ref[T]) Read(w *World) *T { return store.Read[T](&w.core, store.ID(r.id)) }

// Write returns the object to be changed, or nil if it is gone. The pointer is
// good until the next boundary. The first Write after a snapshot copies the
// object, and panics if that holds a pointer cycle or an unregistered value.
func (r Ref[T]) Write(w *World) *T { return store.Write[T](&w.core, store.ID(r.id)) }

// At returns the object as it was at s, or nil if it was not alive then or s has
// ended. Do not write through the pointer, and take a [Copy] of what you keep from
// it. It is good until the next write or boundary, or until a snapshot is released.
// It is quick if the object has not changed since s, or changed right after it.
// Otherwise its cost grows with the number of snapshots before the change. The
// first call after some writes also takes time in proportion to them.
func (r Ref[T]) At(s Snapshot) *T {
	p, _ := s.boxed(r.id).(*T)
	return p
}

// Alive reports whether the object exists.
func (r Ref[T]) Alive(w *World) bool { return r.Read(w) != nil }

// Destroy makes every handle to the object read nil at once, whatever owns it.
// The next sweep runs its OnDestroy and frees its slot. It does nothing if the
// object is gone, and panics for a singleton.
func (r Ref[T]) Destroy(w *World) { w.core.DestroyTyped(store.ID(r.id), plan.Word[T]()) }

// IsNil reports whether the handle is zero. That of a destroyed object is not.
func (r Ref[T]) IsNil() bool { return r.id == 0 }

// ID returns the object's identity.
func (r Ref[T]) ID() ID { return r.id }

// Compare orders handles by their IDs, as [cmp.Compare] does numbers. The order is the
// same on every machine, and nil comes first.
func (r Ref[T]) Compare(other Ref[T]) int { return cmp.Compare(r.id, other.id) }

// String prints the handle as Type#slot.generation, or nil.
func (r Ref[T]) String() string { return handleString(reflect.TypeFor[T](), r.id) }

// Own returns a strong handle to the same object. It counts once it is stored in
// an object.
func (r Ref[T]) Own() Own[T] { return Own[T]{id: r.id} }

// Disown makes the world let go of the object, which then lives only while an
// [Own] field points at it. It does nothing if the world does not own it, and
// panics for a singleton.
func (r Ref[T]) Disown(w *World) {
	t, slot := locate[T](w, r.id)
	setWorldOwned(t, slot, false)
}

// Adopt makes the world own the object, as if it came from [Create]. It does
// nothing if the world already does, or the object is gone.
func (r Ref[T]) Adopt(w *World) {
	t, slot := locate[T](w, r.id)
	setWorldOwned(t, slot, true)
}

// Recycle gives the object a new identity, and returns it: the fields and the
// slot stay, no hook runs, and all old handles read nil. The world owns the
// result if it owned the object; if not, store it in an [Own] field before the
// next sweep. It returns nil if the object is gone, and panics for a singleton.
func (r Ref[T]) Recycle(w *World) Ref[T] {
	if t, slot := locate[T](w, r.id); t != nil {
		return Ref[T]{id: ID(t.Recycle(slot))}
	}
	return Ref[T]{}
}

// Own is a strong handle to an object of type T. While it is in a field of a live
// object it keeps its own object alive; anywhere else it counts for nothing.
// Assign, append and drop it as any value: the sweep does the counting.
type Own[T any] struct {
	strong [0]*T //nolint:unused // as in Ref
	id     ID
}

// Ref returns a weak handle to the same object.
func (o Own[T]) Ref() Ref[T] { return Ref[T]{id: o.id} }

// Read is [Ref.Read].
func (o Own[T]) Read(w *World) *T { return store.Read[T](&w.core, store.ID(o.id)) }

// Write is [Ref.Write].
func (o Own[T]) Write(w *World) *T { return store.Write[T](&w.core, store.ID(o.id)) }

// At is [Ref.At].
func (o Own[T]) At(s Snapshot) *T { return o.Ref().At(s) }

// Alive is [Ref.Alive].
func (o Own[T]) Alive(w *World) bool { return w.core.Alive(store.ID(o.id), plan.Word[T]()) }

// Destroy is [Ref.Destroy].
func (o Own[T]) Destroy(w *World) { o.Ref().Destroy(w) }

// IsNil is [Ref.IsNil].
func (o Own[T]) IsNil() bool { return o.id == 0 }

// ID is [Ref.ID].
func (o Own[T]) ID() ID { return o.id }

// Compare is [Ref.Compare].
func (o Own[T]) Compare(other Own[T]) int { return cmp.Compare(o.id, other.id) }

// String is [Ref.String].
func (o Own[T]) String() string { return handleString(reflect.TypeFor[T](), o.id) }
