package biota

import (
	"unsafe"

	"github.com/biota/biota/internal/store"
)

// WriteParallel calls f for each object, on all cores and in no fixed order, and returns
// when all calls have. f changes its object through the pointer alone. It may read the
// tick, services and objects of other types, and use a [Lookup].
//
// Anything else panics, on one core too: reading a T by handle, any other change,
// [World.Rand], [Emit], [Index.In] and boundaries. Of several panics, that of the lowest
// slot reaches the caller; which later objects have been changed by then is not fixed.
func (t *Table[T]) WriteParallel(f func(Ref[T], *T)) {
	t.core.Parallel(true, func(_ int, id store.ID, p unsafe.Pointer) { f(Ref[T]{id: ID(id)}, (*T)(p)) })
}

// ReadParallel is [Table.WriteParallel] for an f that changes nothing in the world, and
// so may read other objects of its own type too. i counts the objects in slot order, from
// 0 up to [Table.Len], so f can keep its result in the i-th element of a slice.
//
// It counts as a change to the world: no other goroutine may use that meanwhile.
func (t *Table[T]) ReadParallel(f func(i int, r Ref[T], v *T)) {
	t.core.Parallel(false, func(i int, id store.ID, p unsafe.Pointer) { f(i, Ref[T]{id: ID(id)}, (*T)(p)) })
}
