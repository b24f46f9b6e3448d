package object

import (
	"slices"
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

// Codec moves values of one schema to and from objects and bytes. It serves one goroutine.
type Codec struct {
	handles *HandleCheck
	copier  plan.Copier
	encoder plan.DeltaEncoder
	decoder plan.DeltaDecoder
	owned   plan.HandleWalker
	found   []plan.ID // by the walk for Own handles
	changed []int     // the parts whose deltas are being read
}

// NewCodec returns a Codec for the types of s.
func NewCodec(s *plan.Schema) *Codec {
	c := &Codec{handles: NewHandleCheck(s), copier: plan.Copier{Schema: s}}
	c.encoder.Schema, c.encoder.Fine, c.encoder.Handles.Visit = s, true, c.handles.Visit
	c.decoder.Schema, c.decoder.Fine, c.decoder.Handles.Visit = s, true, c.handles.Visit
	c.owned = plan.HandleWalker{OwnedOnly: true, Visit: func(_ *plan.Type, id *plan.ID) *plan.Fault {
		if *id != 0 {
			c.found = append(c.found, *id)
		}
		return nil
	}}
	return c
}

// Capture sets v to the object at p, and reports whether that differs from old, with which
// it shares the parts that do not. A nil old is the zero value.
func (c *Codec) Capture(l *Layout, v, old *Value, p unsafe.Pointer) (changed bool, err error) {
	if old == nil {
		old = &l.zero
	}
	v.Codes, v.Parts = append(v.Codes[:0], old.Codes...), old.Parts
	for i := range l.numbers {
		n := &l.numbers[i]
		if code := n.Code(unsafe.Add(p, n.offset)); code != v.Codes[i] {
			v.Codes[i], changed = code, true
			if n.typ.Kind == plan.Handle {
				if f := c.handles.Check(n.typ, plan.ID(code)); f != nil {
					return false, l.fault(f, &n.field)
				}
			}
		}
	}
	for i := range l.parts {
		fresh, f := c.capturePart(l, &l.parts[i], old.Parts[i], unsafe.Add(p, l.parts[i].offset))
		if f != nil {
			return false, l.fault(f, &l.parts[i].field)
		}
		if fresh != nil {
			v.setPart(i, fresh, old)
			changed = true
		}
	}
	return changed, nil
}

// setPart changes one part, in a slice that is no longer old's.
func (v *Value) setPart(i int, p unsafe.Pointer, old *Value) {
	if &v.Parts[0] == &old.Parts[0] {
		v.Parts = slices.Clone(old.Parts)
	}
	v.Parts[i] = p
}

// capturePart returns a copy of what the client gets of the part at live, or nil if that equals old.
func (c *Codec) capturePart(l *Layout, p *part, old, live unsafe.Pointer) (unsafe.Pointer, *plan.Fault) {
	if p.typ.Kind == plan.String && *(*string)(old) == *(*string)(live) {
		return nil, nil
	}
	// What is redacted already stays as it is, so this serves such parts too.
	if same, f := c.encoder.Equal(p.typ, old, live); same || f != nil {
		return nil, f
	}
	fresh := p.typ.New()
	if f := c.copier.Copy(p.typ, fresh, live); f != nil || !p.redacted {
		return fresh, f
	}
	l.redactor.Redact(p.typ, fresh, l.Exact, p.step)
	if same, f := c.encoder.Equal(p.typ, old, fresh); same || f != nil {
		return nil, f
	}
	return fresh, nil
}

// AppendOwned appends the Own handles in v that are not nil, in order.
func (c *Codec) AppendOwned(dst []plan.ID, l *Layout, v *Value) []plan.ID {
	c.found = dst
	for i := range l.numbers {
		if l.numbers[i].typ.Strong && v.Codes[i] != 0 {
			c.found = append(c.found, plan.ID(v.Codes[i]))
		}
	}
	for i := range l.parts {
		_ = c.owned.Walk(l.parts[i].typ, v.Parts[i]) // it was copied, so it holds no cycle
	}
	slices.Sort(c.found[len(dst):])
	dst, c.found = c.found, nil
	return dst
}

// Store writes v into the object at p, and leaves the fields tagged - alone. had is the Parts of
// the value of the same layout that the object holds, or nil if it may hold anything.
func (c *Codec) Store(l *Layout, p unsafe.Pointer, v *Value, had []unsafe.Pointer) {
	l.storeNumbers(p, v)
	for i, at := range v.Parts {
		if had == nil || had[i] != at {
			_ = c.copier.Copy(l.parts[i].typ, unsafe.Add(p, l.parts[i].offset), at) // it was copied or decoded, so it can be copied
		}
	}
}

// ClearHidden zeroes the fields of the object at p that are not in the layout.
func (l *Layout) ClearHidden(p unsafe.Pointer) {
	for _, f := range l.hidden {
		f.typ.Value(unsafe.Add(p, f.offset)).SetZero()
	}
}

// Lend writes as much of v into the object at p as a [plan.Blender] reads. The object then
// shares memory with v, and must not be changed.
func (l *Layout) Lend(p unsafe.Pointer, v *Value) {
	l.storeNumbers(p, v)
	for i := range l.parts {
		if t := l.parts[i].typ; t.Kind != plan.String {
			t.Value(unsafe.Add(p, l.parts[i].offset)).Set(t.Value(v.Parts[i]))
		}
	}
}

func (l *Layout) storeNumbers(p unsafe.Pointer, v *Value) {
	for i := range l.numbers {
		n := &l.numbers[i]
		n.Set(unsafe.Add(p, n.offset), v.Codes[i])
	}
}

// Same reports whether two values of one layout are surely equal. It does not look into parts.
func (v *Value) Same(other *Value) bool {
	return slices.Equal(v.Codes, other.Codes) && slices.Equal(v.Parts, other.Parts)
}
