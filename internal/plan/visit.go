package plan

import (
	"unsafe"

	"github.com/biota/biota/internal/view"
)

// Path leads from an object to a part of it.
type Path = view.Path

// Visit calls enter for the value at p and, wherever that returns true, for the
// parts inside, in a fixed order. It stops at a pointer cycle and returns the
// cause. Unlike [view.Walk] it gives addresses, and allocates nothing for each part,
// so checked worlds can run it over every object. In a container it may leave out
// elements that are zero.
func (s *Schema) Visit(t *Type, p unsafe.Pointer, enter func(t *Type, p unsafe.Pointer, path *Path) bool) *Fault {
	v := visitor{schema: s, call: enter}
	return v.value(t, p)
}

type visitor struct {
	schema *Schema
	path   Path
	call   func(*Type, unsafe.Pointer, *Path) bool
	depthGuard
}

func (v *visitor) step(s view.Step, t *Type, p unsafe.Pointer) *Fault {
	v.path = append(v.path, s)
	f := v.value(t, p)
	v.path = v.path[:len(v.path)-1]
	if f != nil {
		f = f.In(s.String())
	}
	return f
}

func (v *visitor) value(t *Type, p unsafe.Pointer) (f *Fault) {
	if !v.call(t, p, &v.path) {
		return nil
	}
	switch t.Kind {
	case Struct:
		for i := 0; i < len(t.Fields) && f == nil; i++ {
			if field := &t.Fields[i]; !field.Skip {
				f = v.step(view.Step{Field: field.Name, Embedded: field.Embedded}, field.Type, unsafe.Add(p, field.Offset))
			}
		}
	case Array:
		f = v.elements(t.Elem, p, t.Len)
	case Interface:
		if dynamic, value := t.Dynamic(p); dynamic != nil {
			f = v.value(dynamic, value)
		}
	case Slice, Map, Pointer:
		f = v.indirect(t, p)
	case Grid, List, SortedMap:
		f = v.container(Container{t, p})
	case Refused, Bool, Int, Uint, Float, Complex, Fixed, String, Def, Time, Handle: // have no parts
	}
	return f
}

func (v *visitor) elements(t *Type, p unsafe.Pointer, n int) (f *Fault) {
	for i := 0; i < n && f == nil; i++ {
		f = v.step(view.Step{Index: i}, t, t.At(p, i))
	}
	return f
}

func (v *visitor) indirect(t *Type, p unsafe.Pointer) *Fault {
	to, n := t.Leads(p)
	if to == nil {
		return nil
	}
	defer v.leave()
	if f := v.enter(t, to, n); f != nil {
		return f
	}
	if t.Kind == Slice {
		return v.elements(t.Elem, to, n)
	}
	if t.Kind == Pointer {
		return v.value(t.Elem, to)
	}
	key := &View{Schema: v.schema, Type: t.Key} // one for all entries, since no step outlives its call
	for i, e := range t.Entries(p) {
		key.At = e.Key
		s := view.Step{Index: i, Key: key}
		if f := v.step(s, t.Key, e.Key); f != nil {
			return f
		}
		if f := v.step(s, t.Elem, e.Value); f != nil {
			return f
		}
	}
	return nil
}

// Leads returns where the Slice, Map, Pointer or container at p leads, and a slice's
// length or else 1.
func (t *Type) Leads(p unsafe.Pointer) (unsafe.Pointer, int) {
	if t.Kind == Slice {
		return Items(p)
	}
	return *(*unsafe.Pointer)(p), 1
}
