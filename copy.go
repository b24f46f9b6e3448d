package biota

import (
	"unsafe"

	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/store"
)

// Copy returns a deep copy of v, as in a.Forces = biota.Copy(b.Forces). Handles,
// and fields tagged -, are copied as they are. It panics on a pointer cycle.
func Copy[T any](v T) T {
	if t := plan.For[T](); t.Deep {
		return deepCopy(t, v)
	}
	return v
}

func deepCopy[T any](t *plan.Type, v T) T {
	var copier plan.Copier
	if f := copier.Copy(t, unsafe.Pointer(&v), unsafe.Pointer(&v)); f != nil {
		panic("biota: " + f.In(t.Go.String()).Error())
	}
	return v
}

// Spawn copies root and all that it owns from src to dst, which may be the same
// world, and returns the copy of root, or nil if root is gone. It only reads src.
//
// Handles among the copies lead to the copies. Any other handle is kept within
// one world, and is nil across two. The world owns a copy if it owned the
// original. OnCreate runs once every handle is in place. Spawn panics unless the
// worlds have one schema.
func Spawn[T any](dst, src *World, root Ref[T]) Ref[T] {
	if !root.Alive(src) {
		return Ref[T]{}
	}
	return Ref[T]{id: ID(dst.core.Spawn(&src.core, store.ID(root.id)))}
}

// Merge copies in all of src's objects but its singletons, by the rules of
// [Spawn], and returns the ID of each one's copy. It only reads src. It returns
// an error and changes nothing if the schemas differ or an object cannot be
// copied. It is a boundary.
func (w *World) Merge(src *World) (map[ID]ID, error) {
	copies, err := w.core.Merge(&src.core)
	if err != nil {
		return nil, callError("Merge", err)
	}
	ids := make(map[ID]ID, len(copies))
	for from, to := range copies {
		ids[ID(from)] = ID(to)
	}
	return ids, nil
}
