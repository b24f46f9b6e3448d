// Package object holds what a client gets of one object, and encodes the difference
// between two such values.
//
// A type's fields are flattened once into numbers and parts. Numbers are what changes in
// most ticks, so they are kept as their codes (see [plan.Number]) and packed as bits. A part
// is anything else, such as a string, a slice or a container. It is kept as a copy that never
// changes, which later values share, and its difference is a patch's delta. A field that the
// client may not see is in neither list, so no code here could send it.
package object

import (
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

// A longer or larger array is one part, so that it costs one bit while it stays the same.
const (
	maxFlatLen  = 16
	maxFlatSize = 256
)

// Value is an object as a client gets it.
type Value struct {
	Codes []int64
	Parts []unsafe.Pointer // neither the slice nor what it points at ever changes
}

// Layout lists the fields of one type that a client gets.
type Layout struct {
	Decl  *plan.Decl
	Exact bool // it is for a client that controls the object, and differs from the others'

	numbers  []number
	parts    []part
	hidden   []field
	zero     Value
	redactor plan.Redactor
}

// field is a place in an object.
type field struct {
	offset uintptr
	typ    *plan.Type
	path   string
}

type number struct {
	plan.Number
	field
}

type part struct {
	field
	step     float64 // of a quantize tag on or around it
	redacted bool    // the client may get something else than the server has
}

// Layouts has the layouts of a schema's types, by their numbers.
type Layouts [][2]*Layout

// NewLayouts flattens every object type of a schema.
func NewLayouts(s *plan.Schema) Layouts {
	all, redactor := make(Layouts, len(s.Objects)+1), s.Redactor()
	for _, d := range s.Objects {
		public := &Layout{Decl: d, redactor: redactor}
		all[d.Number] = [2]*Layout{public, public}
		if public.add(field{typ: d.Type}, 0) {
			exact := &Layout{Decl: d, Exact: true, redactor: redactor}
			exact.add(field{typ: d.Type}, 0)
			all[d.Number][1] = exact
		}
	}
	return all
}

// Of returns a type's layout for a client that controls the object, or for any other.
func (all Layouts) Of(number int, controlled bool) *Layout {
	if controlled {
		return all[number][1]
	}
	return all[number][0]
}

// add lists what lies at f, and reports whether control of the object may change that.
func (l *Layout) add(f field, step float64) (controlMatters bool) {
	if l.Exact {
		step = 0
	}
	t := f.typ
	n, isNumber := plan.NumberOf(t, step)
	switch {
	case isNumber:
		l.numbers, l.zero.Codes = append(l.numbers, number{n, f}), append(l.zero.Codes, 0)
		return step > 0
	case t.Kind == plan.Struct:
		for _, member := range t.Fields {
			at := field{f.offset + member.Offset, member.Type, f.path + "." + member.Name}
			switch {
			case member.Skip:
			case member.Wire.Hides(l.Exact):
				l.hidden, controlMatters = append(l.hidden, at), controlMatters || member.Wire.Private
			default:
				controlMatters = l.add(at, member.Wire.StepWithin(step)) || controlMatters
			}
		}
		return controlMatters
	case t.Kind == plan.Array && t.Len <= maxFlatLen && t.Size <= maxFlatSize:
		for i := range uintptr(t.Len) {
			controlMatters = l.add(field{f.offset + i*t.Elem.Size, t.Elem, f.path + "[]"}, step) || controlMatters
		}
		return controlMatters
	}
	p := part{f, step, step > 0 || l.redactor.MayChange(t)}
	l.parts, l.zero.Parts = append(l.parts, p), append(l.zero.Parts, t.New())
	return p.redacted
}

// Bytes returns about how much memory a value takes. meter counts shared blocks once.
func (l *Layout) Bytes(v *Value, meter *plan.Meter, counted map[unsafe.Pointer]bool) int64 {
	size := 8 * int64(len(v.Codes)+len(v.Parts))
	for i, p := range v.Parts {
		if t := l.parts[i].typ; !counted[p] {
			counted[p] = true
			size += int64(t.Size) + meter.Reach(t, p)
		}
	}
	return size
}

// fault says where in an object f lies.
func (l *Layout) fault(f *plan.Fault, at *field) error { return f.In(at.path).In(l.Decl.Name) }

// CodeBytes returns the memory that a value's Codes take.
func (l *Layout) CodeBytes() int { return 8 * len(l.numbers) }
