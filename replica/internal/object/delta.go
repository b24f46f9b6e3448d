package object

// A difference starts with bits. Each number has one that says whether it differs from the
// baseline's, and if so, how far it is from a guess. Given an older value too, the guess
// carries on in a straight line, so a number that moves smoothly takes a few bits however
// old the baseline is. Then each part has a bit, and after those come the parts' deltas.

import (
	"unsafe"

	"github.com/biota/biota/internal/packet"
	"github.com/biota/biota/internal/plan"
)

// Baseline is what both ends already have of an object.
type Baseline struct {
	Base  *Value // nil for the zero value
	Older *Value // one from before Base, or nil
	Age   int64  // how many ticks ago Base was sent; used only with Older
	Gap   int64  // and Older before that
}

// guess returns what the i-th number probably is now. It may overflow, alike at both ends.
func (b *Baseline) guess(n *number, i int) int64 {
	code := b.Base.Codes[i]
	if b.Older == nil || n.typ.Kind == plan.Handle {
		return code
	}
	moved := (code - b.Older.Codes[i]) * b.Age
	if b.Gap > 1 {
		moved /= b.Gap
	}
	return code + moved
}

// Append appends the difference from a baseline to v.
func (c *Codec) Append(dst []byte, l *Layout, v *Value, from Baseline) ([]byte, error) {
	if from.Base == nil {
		from.Base = &l.zero
	}
	w := bitWriter{buf: dst}
	for i, code := range v.Codes {
		switch n := &l.numbers[i]; {
		case code == from.Base.Codes[i]:
			w.write(0, 1)
		case n.typ.Kind == plan.Bool:
			w.write(1, 1)
		default:
			w.writeChange(code - from.guess(n, i))
		}
	}
	e := &c.encoder
	e.Buf = e.Buf[:0]
	for i, now := range v.Parts {
		var bit uint64
		if old := from.Base.Parts[i]; old != now {
			changed, f := e.Delta(l.parts[i].typ, old, now)
			if f != nil {
				return dst, l.fault(f, &l.parts[i].field)
			}
			if changed {
				bit = 1
			}
		}
		w.write(bit, 1)
	}
	return append(w.finish(), e.Buf...), nil
}

// Read sets v to a baseline plus the difference at the start of data, and returns the rest.
// It takes the memory that it needs from budget, or returns [plan.ErrBudget].
func (c *Codec) Read(data []byte, l *Layout, v *Value, from Baseline, budget *int64) (rest []byte, err error) {
	if from.Base == nil {
		from.Base = &l.zero
	}
	v.Codes, v.Parts = append(v.Codes[:0], from.Base.Codes...), from.Base.Parts
	r := bitReader{data: data}
	for i := range v.Codes {
		n, word := &l.numbers[i], r.peek()
		if word&1 == 0 || n.typ.Kind == plan.Bool {
			v.Codes[i] ^= int64(word & 1)
			r.at++
			continue
		}
		code := from.guess(n, i) + r.readChange(word)
		if !n.Valid(code) || n.typ.Kind == plan.Handle && c.handles.Check(n.typ, plan.ID(code)) != nil {
			return nil, packet.ErrMalformed
		}
		v.Codes[i] = code
	}
	c.changed = c.changed[:0]
	for i := range l.parts {
		if r.read(1) != 0 {
			c.changed = append(c.changed, i)
		}
	}
	rest, ok := r.finish()
	if !ok {
		return nil, packet.ErrMalformed
	}
	if len(c.changed) == 0 {
		return rest, nil
	}
	d := &c.decoder
	d.Data, d.Budget = rest, *budget
	for _, i := range c.changed {
		fresh, f := c.readPart(l.parts[i].typ, v.Parts[i])
		*budget = d.Budget
		if f != nil {
			return nil, l.fault(f, &l.parts[i].field)
		}
		v.setPart(i, fresh, from.Base)
	}
	rest, d.Data = d.Data, nil
	return rest, nil
}

// readPart applies a delta to a copy of old.
func (c *Codec) readPart(t *plan.Type, old unsafe.Pointer) (unsafe.Pointer, *plan.Fault) {
	d, cost := &c.decoder, t.Size+64
	if t.Deep && !t.Kind.IsContainer() { // a container's copy shares its blocks
		cost += uintptr((&plan.Meter{Schema: d.Schema, Rough: true}).Reach(t, old))
	}
	if f := d.Spend(1, cost); f != nil {
		return nil, f
	}
	fresh := t.New()
	if f := c.copier.Copy(t, fresh, old); f != nil {
		return nil, f
	}
	return fresh, d.Apply(t, fresh)
}
