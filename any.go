package biota

import (
	"cmp"
	"reflect"
)

// Any is a weak handle to an object of any type whose pointer implements the
// interface I. Get one from [As] or from a [View]. It is otherwise like a [Ref],
// with a nil I where that has a nil pointer.
type Any[I any] struct {
	anyWeak [0]*I //nolint:unused // as in Ref
	id      ID
}

// Read is [Ref.Read].
func (a Any[I]) Read(w *World) I {
	_, _, v := locateAs[I](w, a.id)
	return v
}

// Write is [Ref.Write].
func (a Any[I]) Write(w *World) I {
	t, slot, v := locateAs[I](w, a.id)
	if t != nil {
		t.BeforeWrite(slot)
	}
	return v
}

// At is [Ref.At].
func (a Any[I]) At(s Snapshot) I {
	v, _ := s.boxed(a.id).(I)
	return v
}

// Alive is [Ref.Alive].
func (a Any[I]) Alive(w *World) bool {
	t, _, _ := locateAs[I](w, a.id)
	return t != nil
}

// Destroy is [Ref.Destroy].
func (a Any[I]) Destroy(w *World) {
	if t, slot, _ := locateAs[I](w, a.id); t != nil {
		t.Destroy(slot)
	}
}

// Disown is [Ref.Disown].
func (a Any[I]) Disown(w *World) {
	t, slot, _ := locateAs[I](w, a.id)
	setWorldOwned(t, slot, false)
}

// Adopt is [Ref.Adopt].
func (a Any[I]) Adopt(w *World) {
	t, slot, _ := locateAs[I](w, a.id)
	setWorldOwned(t, slot, true)
}

// IsNil is [Ref.IsNil].
func (a Any[I]) IsNil() bool { return a.id == 0 }

// ID is [Ref.ID].
func (a Any[I]) ID() ID { return a.id }

// Compare is [Ref.Compare].
func (a Any[I]) Compare(other Any[I]) int { return cmp.Compare(a.id, other.id) }

// String prints the handle as Interface(ID), or nil.
func (a Any[I]) String() string { return handleString(reflect.TypeFor[I](), a.id) }

// Own returns a strong handle to the same object.
func (a Any[I]) Own() AnyOwn[I] { return AnyOwn[I]{id: a.id} }

// AnyOwn is to [Any] as [Own] is to [Ref].
type AnyOwn[I any] struct {
	anyStrong [0]*I //nolint:unused // as in Ref
	id        ID
}

// Any returns a weak handle to the same object.
func (o AnyOwn[I]) Any() Any[I] { return Any[I]{id: o.id} }

// Read is [Ref.Read].
func (o AnyOwn[I]) Read(w *World) I { return o.Any().Read(w) }

// Write is [Ref.Write].
func (o AnyOwn[I]) Write(w *World) I { return o.Any().Write(w) }

// At is [Ref.At].
func (o AnyOwn[I]) At(s Snapshot) I { return o.Any().At(s) }

// Alive is [Ref.Alive].
func (o AnyOwn[I]) Alive(w *World) bool { return o.Any().Alive(w) }

// Destroy is [Ref.Destroy].
func (o AnyOwn[I]) Destroy(w *World) { o.Any().Destroy(w) }

// IsNil is [Ref.IsNil].
func (o AnyOwn[I]) IsNil() bool { return o.id == 0 }

// ID is [Ref.ID].
func (o AnyOwn[I]) ID() ID { return o.id }

// Compare is [Ref.Compare].
func (o AnyOwn[I]) Compare(other AnyOwn[I]) int { return cmp.Compare(o.id, other.id) }

// String is [Any.String].
func (o AnyOwn[I]) String() string { return handleString(reflect.TypeFor[I](), o.id) }
