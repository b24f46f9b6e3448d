package plan

import (
	"bytes"
	"unsafe"
)

// Absent stands in a difference for the side that lacks the element or object.
const Absent = "absent"

// Comparer compares values as the checksum sees them. It serves one goroutine.
type Comparer struct {
	Encoder
	a, b []byte
}

// Equal reports whether the values at a and b have the same encoding.
func (c *Comparer) Equal(t *Type, a, b unsafe.Pointer) (bool, *Fault) {
	if !t.Pointers && bytes.Equal(Bytes(a, t.Size), Bytes(b, t.Size)) {
		return true, nil
	}
	var f *Fault
	if c.a, f = c.Append(c.a[:0], t, a); f != nil {
		return false, f
	}
	if c.b, f = c.Append(c.b[:0], t, b); f != nil {
		return false, f
	}
	return bytes.Equal(c.a, c.b), nil
}

// Diff reports the smallest parts in which the values at a and b differ.
func (c *Comparer) Diff(t *Type, a, b unsafe.Pointer, report func(path, a, b string)) *Fault {
	same, f := c.Equal(t, a, b)
	if f == nil && !same {
		// Both encode, so neither has a cycle.
		d := differ{c, Path{schema: c.Schema}, report}
		d.value(t, a, b)
	}
	return f
}

type differ struct {
	*Comparer
	path   Path
	report func(path, a, b string)
}

// step compares a part that either side may lack.
func (d *differ) step(s step, t *Type, a, b unsafe.Pointer) {
	d.path.push(s)
	if a == nil || b == nil {
		d.differs(t, a, b)
	} else {
		d.value(t, a, b)
	}
	d.path.pop()
}

func (d *differ) differs(t *Type, a, b unsafe.Pointer) {
	text := func(p unsafe.Pointer) string {
		if p == nil {
			return Absent
		}
		return d.Schema.Format(t, p)
	}
	d.report(d.path.String(), text(a), text(b))
}

func (d *differ) value(t *Type, a, b unsafe.Pointer) {
	switch t.Kind {
	case Struct:
		for i := range t.Fields {
			if f := &t.Fields[i]; !f.Skip {
				d.step(step{field: f.Name}, f.Type, unsafe.Add(a, f.Offset), unsafe.Add(b, f.Offset))
			}
		}
	case Array:
		d.items(t.Elem, a, b, t.Len, t.Len)
	case Slice, Map, Pointer:
		toA, lenA := t.Leads(a)
		toB, lenB := t.Leads(b)
		switch {
		case toA == nil && toB == nil:
		case toA == nil || toB == nil:
			d.differs(t, a, b)
		case t.Kind == Slice:
			d.items(t.Elem, toA, toB, lenA, lenB)
		case t.Kind == Map:
			d.entries(t, t.Entries(a), t.Entries(b))
		default:
			d.value(t.Elem, toA, toB)
		}
	case Interface:
		heldA, valueA := t.Dynamic(a)
		heldB, valueB := t.Dynamic(b)
		if heldA != heldB {
			d.differs(t, a, b)
		} else if heldA != nil {
			d.value(heldA, valueA, valueB)
		}
	case Refused, Bool, Int, Uint, Float, Complex, Fixed, String, Time, Handle:
		if same, _ := d.Equal(t, a, b); !same {
			d.differs(t, a, b)
		}
	}
}

func (d *differ) items(t *Type, a, b unsafe.Pointer, lenA, lenB int) {
	at := func(p unsafe.Pointer, i, n int) unsafe.Pointer {
		if i >= n {
			return nil
		}
		return t.At(p, i)
	}
	for i := range max(lenA, lenB) {
		d.step(step{index: i}, t, at(a, i, lenA), at(b, i, lenB))
	}
}

func (d *differ) entries(t *Type, a, b []Entry) {
	for len(a) > 0 || len(b) > 0 {
		order := len(b) - len(a) // right whenever one side has run out
		if len(a) > 0 && len(b) > 0 {
			order = bytes.Compare(a[0].Code, b[0].Code)
		}
		var key, valueA, valueB unsafe.Pointer
		if order <= 0 {
			key, valueA, a = a[0].Key, a[0].Value, a[1:]
		}
		if order >= 0 {
			key, valueB, b = b[0].Key, b[0].Value, b[1:]
		}
		d.step(step{key: key, keys: t.Key}, t.Elem, valueA, valueB)
	}
}
