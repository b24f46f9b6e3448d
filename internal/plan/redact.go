package plan

// A Redactor turns a value into what a server's client may have of it. Hidden fields become
// zero at any depth. Quantized numbers are rounded wherever a Blender would reach them,
// so not inside a map or a container.

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/zeebo/xxh3"
)

// Redactor applies the [Wire] tags of a schema's types. It never changes, so goroutines may share it.
type Redactor struct {
	inValues bool // some type that an interface may hold has a Wire tag
}

// Redactor returns the Redactor of s.
func (s *Schema) Redactor() Redactor {
	return Redactor{slices.ContainsFunc(s.Values, func(d *Decl) bool { return d.Type.WireTags })}
}

// MayChange reports whether a value of type t may hold a field with a Wire tag.
func (r Redactor) MayChange(t *Type) bool {
	return t.WireTags || r.inValues && t.Deep && t.Owns // Owns is set wherever there is an interface
}

// Redact changes the value at p, which a [Copier] has made, and which so holds no cycle. step is
// that of the quantize tag on the field that holds it, or 0.
func (r Redactor) Redact(t *Type, p unsafe.Pointer, controls bool, step float64) {
	redaction{r, controls, controls}.value(t, p, step)
}

type redaction struct {
	Redactor
	controls bool
	exact    bool // nothing is rounded
}

func (r redaction) value(t *Type, p unsafe.Pointer, step float64) {
	if r.exact {
		step = 0
	}
	if step == 0 && !r.MayChange(t) {
		return
	}
	switch t.Kind {
	case Int, Uint, Float, Fixed:
		n, _ := NumberOf(t, step)
		n.Set(p, n.Code(p))
	case Struct:
		for _, f := range t.stateFields {
			if at := unsafe.Add(p, f.Offset); f.Wire.Hides(r.controls) {
				f.Type.Value(at).SetZero()
			} else {
				r.value(f.Type, at, f.Wire.StepWithin(step))
			}
		}
	case Array:
		r.elements(t.Elem, p, t.Len, step)
	case Slice, Pointer:
		if to, n := t.Leads(p); to != nil {
			r.elements(t.Elem, to, n, step)
		}
	case Interface:
		if dynamic, _ := t.Dynamic(p); dynamic != nil && (step > 0 || r.MayChange(dynamic)) {
			r.value(dynamic, t.unshare(p), step)
		}
	case Map, Grid, List, SortedMap:
		r.exact = true
		if r.MayChange(t.Elem) && *(*unsafe.Pointer)(p) != nil {
			r.collection(t, p)
		}
	case Refused, Bool, Complex, String, Def, Time, Handle: // never rounded
	}
}

func (r redaction) elements(t *Type, first unsafe.Pointer, n int, step float64) {
	for i := range n {
		r.value(t, t.At(first, i), step)
	}
}

// collection redacts the elements of a map or a container. No key has a tag.
func (r redaction) collection(t *Type, p unsafe.Pointer) {
	element := func(elem *Type, value unsafe.Pointer) *Fault {
		r.value(elem, value, 0)
		return nil
	}
	entry := func(t *Type, _, value unsafe.Pointer) *Fault { return element(t.Elem, value) }
	switch c := (Container{t, p}); { // nothing here returns a fault
	case t.Kind == Map:
		_ = t.rewriteMap(p, entry)
	case t.Key != nil:
		_ = c.rewriteEntries(entry)
	default:
		_ = c.rewriteElements(element)
	}
}

// StepWithin returns the step of a field's numbers, given that of the fields around it.
func (w Wire) StepWithin(around float64) float64 {
	if w.Step > 0 {
		return w.Step
	}
	return around
}

// WireHash is equal for schemas of one Fingerprint whose fields have the same [Wire] tags.
func (s *Schema) WireHash() uint64 {
	var tags []byte
	seen := map[*Type]bool{}
	var add func(t *Type)
	add = func(t *Type) {
		if !t.WireTags || seen[t] {
			tags = append(tags, '.')
			return
		}
		seen[t] = true
		for _, f := range t.stateFields {
			tags = fmt.Appendf(tags, "%t %t %b,", f.Wire.Server, f.Wire.Private, f.Wire.Step)
		}
		for part := range t.Parts {
			add(part)
		}
	}
	for _, d := range slices.Concat(s.Objects, s.Values) {
		add(d.Type)
	}
	return xxh3.Hash(tags)
}
