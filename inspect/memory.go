package inspect

import (
	"fmt"
	"iter"
	"reflect"
	"regexp"
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

// shapes reads values in memory, and keeps what reflection is slow to tell.
type shapes struct {
	schema   *plan.Schema
	comparer plan.Comparer
	names    map[*plan.Type]string
	fields   map[*plan.Type][]structField
}

type structField struct {
	plan.Field
	embedded bool
}

func newShapes(schema *plan.Schema) *shapes {
	s := &shapes{schema: schema, names: map[*plan.Type]string{}, fields: map[*plan.Type][]structField{}}
	s.comparer.Schema = schema
	return s
}

var packagePrefix = regexp.MustCompile(`[\w./~-]+\.`)

func (s *shapes) name(t *plan.Type) string {
	name, ok := s.names[t]
	if !ok {
		name = packagePrefix.ReplaceAllString(t.Go.String(), "")
		if t.Kind == plan.Fixed {
			name = "fixed.Num"
		}
		s.names[t] = name
	}
	return name
}

func (s *shapes) fieldsOf(t *plan.Type) []structField {
	list, ok := s.fields[t]
	if !ok {
		for i, f := range t.Fields {
			if !f.Skip {
				list = append(list, structField{f, t.Go.Field(i).Anonymous && f.Type.Kind == plan.Struct})
			}
		}
		s.fields[t] = list
	}
	return list
}

// memory is a value in a live world or its history.
type memory struct {
	*shapes
	typ      *plan.Type
	p        unsafe.Pointer
	declared *plan.Type // before any pointer or interface was followed
	held     *plan.Type // by the first interface on the way, if any
}

func (s *shapes) value(t *plan.Type, p unsafe.Pointer) value {
	v := &memory{shapes: s, typ: t, p: p, declared: t}
	for range maxDepth {
		var to unsafe.Pointer
		switch v.typ.Kind {
		case plan.Pointer:
			t, to = v.typ.Elem, *(*unsafe.Pointer)(v.p)
		case plan.Interface:
			if t, to = v.typ.Dynamic(v.p); v.held == nil {
				v.held = t
			}
		case plan.Refused, plan.Bool, plan.Int, plan.Uint, plan.Float, plan.Complex, plan.Fixed, plan.String,
			plan.Time, plan.Handle, plan.Array, plan.Struct, plan.Slice, plan.Map:
		}
		if to == nil {
			break
		}
		v.typ, v.p = t, to
	}
	return v
}

func (v *memory) kind() kind {
	switch k := v.typ.Kind; {
	case k == plan.Handle && *(*plan.ID)(v.p) == 0, (k == plan.Slice || k == plan.Map) && *(*unsafe.Pointer)(v.p) == nil:
		return kindNil
	default:
		return kindOf(k)
	}
}

func (v *memory) typeName() string { return v.name(v.declared) }

func (v *memory) heldName() string {
	if v.held == nil {
		return ""
	}
	return v.schema.ValueName(v.held)
}

func (v *memory) text() string {
	if v.typ.Kind == plan.String {
		return *(*string)(v.p)
	}
	return v.schema.Format(v.typ, v.p)
}

// constant returns what an integer's own String method calls it. That gets a copy,
// and fmt catches its panic.
func (v *memory) constant() string {
	if k := v.typ.Kind; k != plan.Int && k != plan.Uint || !v.typ.Go.Implements(reflect.TypeFor[fmt.Stringer]()) {
		return ""
	}
	return prefix(fmt.Sprint(v.typ.Value(v.p).Interface()), briefText)
}

func (v *memory) handle() handle { return handle{*(*plan.ID)(v.p), v.typ.Strong} }

func (v *memory) len() int {
	if v.typ.Kind == plan.Struct {
		return len(v.fieldsOf(v.typ))
	}
	return v.typ.Value(v.p).Len()
}

func (v *memory) parts(from int) iter.Seq[part] {
	return func(yield func(part) bool) {
		switch t := v.typ; t.Kind {
		case plan.Struct:
			list := v.fieldsOf(t)
			for i := from; i < len(list); i++ {
				if f := &list[i]; !yield(part{value: v.value(f.Type, unsafe.Add(v.p, f.Offset)), name: f.Name, embedded: f.embedded, spread: f.embedded}) {
					return
				}
			}
		case plan.Array, plan.Slice:
			first, n := v.p, t.Len
			if t.Kind == plan.Slice {
				first, n = plan.Items(v.p)
			}
			for i := from; i < n && yield(part{value: v.value(t.Elem, t.Elem.At(first, i)), index: i}); {
				i++
			}
		case plan.Map:
			entries := t.Entries(v.p)
			for _, e := range entries[min(from, len(entries)):] {
				if !yield(part{value: v.value(t.Elem, e.Value), key: v.value(t.Key, e.Key)}) {
					return
				}
			}
		case plan.Refused, plan.Bool, plan.Int, plan.Uint, plan.Float, plan.Complex, plan.Fixed, plan.String,
			plan.Time, plan.Handle, plan.Pointer, plan.Interface:
		}
	}
}

// hasWords reports whether a string in v, or the name of what an interface holds, is
// wanted. It is several times as fast as a walk of v's parts.
func (v *memory) hasWords(wanted func(string) bool) (found bool) {
	found = v.held != nil && wanted(v.heldName())
	// A pointer cycle only cuts the search short.
	_ = v.schema.Visit(v.typ, v.p, func(t *plan.Type, p unsafe.Pointer, _ *plan.Path) bool {
		switch t.Kind {
		case plan.String:
			found = found || wanted(*(*string)(p))
		case plan.Interface:
			held, _ := t.Dynamic(p)
			found = found || held != nil && wanted(v.schema.ValueName(held))
		case plan.Refused, plan.Bool, plan.Int, plan.Uint, plan.Float, plan.Complex, plan.Fixed, plan.Time,
			plan.Handle, plan.Array, plan.Struct, plan.Slice, plan.Map, plan.Pointer:
		}
		return t.Pointers && !found
	})
	return found
}

func (v *memory) identical(other value) bool {
	o, ok := other.(*memory)
	if !ok || o.typ != v.typ {
		return false
	}
	if o.p == v.p {
		return true
	}
	same, _ := v.comparer.Equal(v.typ, v.p, o.p)
	return same
}
