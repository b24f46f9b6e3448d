package plan

import (
	"fmt"
	"strings"
	"unsafe"
)

// Path is the way from an object to a part of it. It is only spelled out when
// asked.
type Path struct {
	schema *Schema
	steps  []step
}

type step struct {
	field string
	index int
	key   unsafe.Pointer
	keys  *Type
}

func (p *Path) push(s step) { p.steps = append(p.steps, s) }
func (p *Path) pop()        { p.steps = p.steps[:len(p.steps)-1] }

// String gives the path as Go would write it, as in .Bag["gems"][2].
func (p *Path) String() string {
	var b strings.Builder
	for _, s := range p.steps {
		switch {
		case s.field != "":
			b.WriteString("." + s.field)
		case s.keys != nil:
			b.WriteString(p.schema.keyStep(s.keys, s.key))
		default:
			fmt.Fprintf(&b, "[%d]", s.index)
		}
	}
	return b.String()
}

// Visit calls enter for the value at p and, wherever that returns true, for the
// parts inside, in a fixed order. It is for reports: the plans are faster. It
// stops at a cycle and returns the cause.
func (s *Schema) Visit(t *Type, p unsafe.Pointer, enter func(t *Type, p unsafe.Pointer, path *Path) bool) *Fault {
	v := visitor{path: Path{schema: s}, call: enter}
	return v.value(t, p)
}

type visitor struct {
	path Path
	call func(*Type, unsafe.Pointer, *Path) bool
	guard
}

func (v *visitor) step(s step, t *Type, p unsafe.Pointer) *Fault {
	v.path.push(s)
	f := v.value(t, p)
	v.path.pop()
	if f != nil {
		f = f.In((&Path{v.path.schema, []step{s}}).String())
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
				f = v.step(step{field: field.Name}, field.Type, unsafe.Add(p, field.Offset))
			}
		}
	case Array:
		f = v.many(t.Elem, p, t.Len)
	case Interface:
		if held, value := t.Dynamic(p); held != nil {
			f = v.value(held, value)
		}
	case Slice, Map, Pointer:
		f = v.indirect(t, p)
	case Refused, Bool, Int, Uint, Float, Complex, Fixed, String, Time, Handle: // have no parts
	}
	return f
}

func (v *visitor) many(t *Type, p unsafe.Pointer, n int) (f *Fault) {
	for i := 0; i < n && f == nil; i++ {
		f = v.step(step{index: i}, t, t.At(p, i))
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
		return v.many(t.Elem, to, n)
	}
	if t.Kind == Pointer {
		return v.value(t.Elem, to)
	}
	for _, e := range t.Entries(p) {
		s := step{key: e.Key, keys: t.Key}
		if f := v.step(s, t.Key, e.Key); f != nil {
			return f
		}
		if f := v.step(s, t.Elem, e.Value); f != nil {
			return f
		}
	}
	return nil
}

// Leads returns where the Slice, Map or Pointer at p leads, and a slice's
// length or else 1.
func (t *Type) Leads(p unsafe.Pointer) (unsafe.Pointer, int) {
	if t.Kind == Slice {
		return Items(p)
	}
	return *(*unsafe.Pointer)(p), 1
}

// Reach returns about how many bytes the value at p leads to, beyond itself.
func (s *Schema) Reach(t *Type, p unsafe.Pointer) (size int64) {
	// A cycle only cuts the estimate short.
	_ = s.Visit(t, p, func(t *Type, p unsafe.Pointer, _ *Path) bool {
		switch t.Kind {
		case String:
			size += int64(len(*(*string)(p)))
		case Slice:
			size += int64((*sliceHeader)(p).cap) * int64(t.Elem.Size)
			return t.Elem.Pointers
		case Map:
			size += int64(t.Value(p).Len()) * int64(t.Key.Size+t.Elem.Size)
			return t.Key.Pointers || t.Elem.Pointers
		case Pointer:
			if *(*unsafe.Pointer)(p) != nil {
				size += int64(t.Elem.Size)
			}
		case Interface:
			if held, _ := t.Dynamic(p); held != nil && !held.direct {
				size += int64(held.Size)
			}
		case Refused, Bool, Int, Uint, Float, Complex, Fixed, Time, Handle, Array, Struct: // take no memory outside themselves
		}
		return t.Pointers
	})
	return size
}
