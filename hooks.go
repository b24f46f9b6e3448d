package biota

import (
	"fmt"
	"reflect"
	"strings"
	"unsafe"

	"github.com/biota/biota/internal/store"
)

type (
	creator   interface{ OnCreate(*World, ID) }
	destroyer interface{ OnDestroy(*World, ID) }
	loader    interface{ OnLoad(*World, ID) }
)

func findHooks(reg *store.Registration) {
	if reg.Type.Go.Kind() == reflect.Pointer {
		return // the schema refuses it, and its methods are not at fault
	}
	reg.OnCreate = findHook(reg, "OnCreate", creator.OnCreate)
	reg.OnDestroy = findHook(reg, "OnDestroy", destroyer.OnDestroy)
	reg.OnLoad = findHook(reg, "OnLoad", loader.OnLoad)
}

// findHook returns the method of the registered pointer type that H describes, or nil.
// A method that was meant as the hook but would never run is a fault.
func findHook[H any](reg *store.Registration, name string, call func(H, *World, ID)) store.Hook {
	typ := reg.Type
	if _, ok := typ.Boxed(nil).(H); ok {
		return func(w *store.World, p unsafe.Pointer, self store.ID) { call(typ.Boxed(p).(H), wrap(w), ID(self)) }
	}
	if hasHookName(typ.Go, name) {
		reg.Faults = append(reg.Faults, fmt.Sprintf(
			"has a method %s with the wrong signature: make it func(w *biota.World, self biota.ID)", name))
	} else if hidden := embeddedHooks(typ.Go, name, map[reflect.Type]bool{}); hidden != nil {
		reg.Faults = append(reg.Faults, fmt.Sprintf(
			"hides the %s of %s, so none would run: give it an %[1]s of its own that calls them", name, strings.Join(hidden, " and ")))
	}
	return nil
}

// hasHookName spells each name out, since the linker keeps every exported method
// in a program that looks one up by a name that is not constant.
func hasHookName(t reflect.Type, name string) (found bool) {
	if t.Kind() != reflect.Pointer && t.Kind() != reflect.Interface {
		t = reflect.PointerTo(t)
	}
	switch name {
	case "OnCreate":
		_, found = t.MethodByName("OnCreate")
	case "OnDestroy":
		_, found = t.MethodByName("OnDestroy")
	default:
		_, found = t.MethodByName("OnLoad")
	}
	return found
}

// embeddedHooks names the fields embedded in t, at any depth, that have the hook.
func embeddedHooks(t reflect.Type, name string, seen map[reflect.Type]bool) (fields []string) {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct || seen[t] {
		return nil
	}
	seen[t] = true
	for f := range t.Fields() {
		switch {
		case !f.Anonymous:
		case hasHookName(f.Type, name):
			fields = append(fields, f.Name)
		default:
			fields = append(fields, embeddedHooks(f.Type, name, seen)...)
		}
	}
	return fields
}
