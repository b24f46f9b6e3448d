package biota

import (
	"fmt"
	"iter"
	"reflect"
	"unsafe"

	"github.com/biota/biota/internal/store"
)

// View is a world's objects, singletons too, whose pointers implement I. Its
// loops go by type name and then by slot, and follow the rules of a [Table]'s.
type View[I any] struct {
	world *World
	types []int
}

// AllAs returns the view of I, which is valid for the world's whole life. It
// panics if I is not an interface.
func AllAs[I any](w *World) View[I] { return View[I]{w, w.core.Implementers(interfaceOf[I]())} }

func interfaceOf[I any]() reflect.Type {
	t := reflect.TypeFor[I]()
	if t.Kind() != reflect.Interface {
		panic(fmt.Sprintf("biota: %s is not an interface: use All, Cast and Ref for an object type", t))
	}
	return t
}

// Len returns how many of the view's objects are alive.
func (v View[I]) Len() (n int) {
	for _, number := range v.types {
		n += v.world.core.Table(number).Len()
	}
	return n
}

// Read yields each object. Do not write through them.
func (v View[I]) Read() iter.Seq2[Any[I], I] {
	return func(yield func(Any[I], I) bool) { v.each(false, yield) }
}

// Write yields each object, to be changed.
func (v View[I]) Write() iter.Seq2[Any[I], I] {
	return func(yield func(Any[I], I) bool) { v.each(true, yield) }
}

func (v View[I]) each(write bool, yield func(Any[I], I) bool) {
	// All cursors start now, so that none visits what the loop creates.
	cursors := make([]store.Cursor, 0, 16)
	for _, number := range v.types {
		if t := v.world.core.Table(number); t.Len() > 0 {
			cursors = append(cursors, t.Cursor(write))
		}
	}
	for i := range cursors {
		typ := cursors[i].Table().Decl().Type
		if !cursors[i].Each(func(id store.ID, p unsafe.Pointer) bool { return yield(Any[I]{id: ID(id)}, typ.Boxed(p).(I)) }) {
			return
		}
	}
}
