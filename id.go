package biota

import (
	"reflect"
	"strings"

	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/store"
)

// ID is an object's identity without its Go type: a type number, a slot and a
// generation. 0 is nil. In a field it is a weak handle to any object.
type ID uint64

// String prints the ID as type#slot.generation, the type as its number.
func (id ID) String() string { return store.ID(id).String() }

// Cast returns a handle to the object that id names, if that is alive and a T.
// It panics as [All] does.
func Cast[T any](w *World, id ID) (Ref[T], bool) {
	if store.Read[T](&w.core, store.ID(id)) != nil {
		return Ref[T]{id: id}, true
	}
	All[T](w)
	return Ref[T]{}, false
}

// RefOf returns id as a handle, if it names a T. Unlike [Cast] it does not ask whether the
// object is alive, so it serves a [Destroyed] change. It panics as [All] does.
func RefOf[T any](w *World, id ID) (Ref[T], bool) {
	if store.ID(id).Number() == All[T](w).core.Decl().Number {
		return Ref[T]{id: id}, true
	}
	return Ref[T]{}, false
}

// As returns a handle to the object that id names, if that is alive and its
// pointer implements I. It panics if I is not an interface.
func As[I any](w *World, id ID) (Any[I], bool) {
	interfaceOf[I]()
	if t, _, _ := locateAs[I](w, id); t != nil {
		return Any[I]{id: id}, true
	}
	return Any[I]{}, false
}

// locate finds the object that id names, if it is alive and a T.
func locate[T any](w *World, id ID) (*store.Table, uint32) {
	return w.core.LocateTyped(store.ID(id), plan.Word[T]())
}

// locateAs finds the object that id names, if it is alive and an I.
func locateAs[I any](w *World, id ID) (t *store.Table, slot uint32, v I) {
	if t, slot = w.core.Locate(store.ID(id)); t != nil {
		t.CheckReadable()
		if v, ok := t.Boxed(slot).(I); ok {
			return t, slot, v
		}
	}
	return nil, 0, v
}

func setWorldOwned(t *store.Table, slot uint32, owned bool) {
	if t != nil {
		t.SetWorldOwned(slot, owned)
	}
}

// handleString prints a handle with the name of its Go type, since it does not
// know its schema.
func handleString(t reflect.Type, id ID) string {
	name, _, _ := strings.Cut(t.Name(), "[")
	if name == "" {
		name = t.String()
	}
	if t.Kind() == reflect.Interface && id != 0 {
		return name + "(" + id.String() + ")"
	}
	return store.ID(id).Named(name)
}
