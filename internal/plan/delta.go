package plan

// A delta turns one value into another of its type, and holds only the parts that differ.
// It is defined on the forms that saves have, so a program without the game's types can
// apply it too. docs/patch-format.md specifies the bytes.
//
// Structs, arrays and containers are gone into. A slice, map, pointer or interface is
// replaced whole, unless going into it spares a container. The network's deltas go into
// those too (deltafine.go).

import (
	"encoding/binary"
	"unsafe"
)

// DeltaEncoder writes deltas. It serves one goroutine.
type DeltaEncoder struct {
	Comparer
	// Handles, if it has a Visit, is given each handle that a delta holds.
	Handles HandleWalker
	Buf     []byte
	// Fine goes into every slice, map, pointer and interface that it can.
	Fine bool

	levels depthGuard // the Encoder's own starts afresh for each part
}

// Delta appends to Buf what turns the value at old into that at now. If they are equal it
// appends nothing, and reports false.
func (e *DeltaEncoder) Delta(t *Type, old, now unsafe.Pointer) (changed bool, f *Fault) {
	e.levels.reset()
	return e.delta(t, old, now)
}

func (e *DeltaEncoder) delta(t *Type, old, now unsafe.Pointer) (changed bool, f *Fault) {
	if t.sameBytes(old, now) {
		return false, nil
	}
	start := len(e.Buf)
	switch t.Kind {
	case Struct:
		changed, f = e.fields(t, old, now)
	case Array:
		changed, f = e.elements(t.Elem, old, now, t.Len)
	case Slice, Map, Pointer, Interface:
		changed, f = e.indirect(t, old, now)
	case Grid, List:
		changed, f = e.array(Container{t, old}, Container{t, now})
	case SortedMap:
		changed, f = e.entries(Container{t, old}, Container{t, now})
	case Bool, Int, Uint, Fixed, Handle: // other bytes are another value
		changed, f = true, e.whole(t, now)
	case Float:
		if changed = t.IsEncoded(now, 1); changed { // it is no NaN, so other bytes are another value
			e.Buf = append(e.Buf, Bytes(now, t.Size)...)
		} else {
			changed, f = e.wholeIfChanged(t, old, now)
		}
	case Complex, String, Def, Time, Refused:
		changed, f = e.wholeIfChanged(t, old, now)
	}
	if !changed {
		e.Buf = e.Buf[:start]
	}
	return changed, f
}

func (e *DeltaEncoder) number(n int) { e.Buf = binary.AppendUvarint(e.Buf, uint64(n)) }

func (e *DeltaEncoder) whole(t *Type, p unsafe.Pointer) (f *Fault) {
	if e.Buf, f = e.Append(e.Buf, t, p); f == nil && t.Handles && e.Handles.Visit != nil {
		f = e.Handles.Walk(t, p)
	}
	return f
}

func (e *DeltaEncoder) wholeIfChanged(t *Type, old, now unsafe.Pointer) (bool, *Fault) {
	if same, f := e.Equal(t, old, now); same || f != nil {
		return false, f
	}
	return true, e.whole(t, now)
}

func (e *DeltaEncoder) fields(t *Type, old, now unsafe.Pointer) (anyChanged bool, _ *Fault) {
	mask := len(e.Buf)
	e.Buf = append(e.Buf, make([]byte, (len(t.stateFields)+7)/8)...)
	for i, field := range t.stateFields {
		changed, f := e.delta(field.Type, unsafe.Add(old, field.Offset), unsafe.Add(now, field.Offset))
		if f != nil {
			return false, f.In("." + field.Name)
		}
		if changed {
			e.Buf[mask+i/8] |= 1 << (i % 8)
			anyChanged = true
		}
	}
	return anyChanged, nil
}

// element appends the change to the i-th element, if there is one. last is the index of the
// element that was appended before, or -1.
func (e *DeltaEncoder) element(t *Type, old, now unsafe.Pointer, i int, last *int) *Fault {
	start := len(e.Buf)
	e.number(i - *last)
	changed, f := e.delta(t, old, now)
	if changed {
		*last = i
	} else {
		e.Buf = e.Buf[:start]
	}
	return f
}

func (e *DeltaEncoder) elements(t *Type, old, now unsafe.Pointer, n int) (bool, *Fault) {
	last := -1
	for i := range n {
		if a, b := t.At(old, i), t.At(now, i); !t.sameBytes(a, b) {
			if f := e.element(t, a, b, i, &last); f != nil {
				return false, f.at(i)
			}
		}
	}
	e.number(0)
	return last >= 0, nil
}

func (e *DeltaEncoder) indirect(t *Type, old, now unsafe.Pointer) (changed bool, f *Fault) {
	if e.Fine && t.canEditFinely(old) && t.canEditFinely(now) {
		return e.fine(t, old, now)
	}
	part, a, b, n := t.editable(old, now)
	if part == nil {
		e.Buf = append(e.Buf, DeltaReplace)
		return e.wholeIfChanged(t, old, now)
	}
	if f := e.levels.descend(); f != nil {
		return false, f
	}
	defer e.levels.ascend()
	if e.Buf = append(e.Buf, DeltaEdit); t.Kind != Slice {
		return e.delta(part, a, b)
	}
	e.number(0)
	e.number(n)
	return e.elements(part, a, b, n)
}

// editable returns the type and the addresses of what two slices, pointers or interfaces
// lead to, and how many those are, if they match and hold a container. Otherwise it
// returns a nil type.
func (t *Type) editable(old, now unsafe.Pointer) (part *Type, a, b unsafe.Pointer, n int) {
	if t.Kind == Interface {
		before, a := t.Dynamic(old)
		if after, b := t.Dynamic(now); after != nil && after == before && after.Containers {
			return after, a, b, 1
		}
	} else if t.Kind != Map && t.Containers {
		a, before := t.Leads(old)
		if b, after := t.Leads(now); a != nil && b != nil && before == after && (after > 0 || t.Kind == Pointer) {
			return t.Elem, a, b, after
		}
	}
	return nil, nil, nil, 0
}

// array writes a List as a slice, and a Grid as a struct that ends in one.
func (e *DeltaEncoder) array(old, now Container) (bool, *Fault) {
	r := ReshapeOf(old, now)
	dropped := r.Popped
	if r.Reset {
		le := binary.LittleEndian
		e.Buf = le.AppendUint64(le.AppendUint64(append(e.Buf, allGridFields), uint64(r.Width)), uint64(r.Height))
		dropped = old.Len()
	} else if now.Type.Kind == Grid {
		e.Buf = append(e.Buf, 1<<cellsField)
	}
	e.Buf = append(e.Buf, DeltaEdit)
	e.number(dropped)
	e.number(r.Len)
	var inElement *Fault
	last := -1
	f := e.ElementChanges(old, now, func(c ElementChange) bool {
		before := now.Type.ArrayType().Zero()
		if c.Index < old.Len()-dropped {
			before = old.Get(c.Index + dropped)
		}
		inElement = now.inElement(e.element(now.Type.Elem, before, c.New, c.Index, &last), c.Index)
		return inElement == nil
	})
	if f == nil {
		f = inElement
	}
	e.number(0)
	return last >= 0 || r.Reset || dropped > 0 || r.Len != old.Len(), f
}

const allGridFields = 1<<len(GridFields) - 1

func (e *DeltaEncoder) entries(old, now Container) (changed bool, _ *Fault) {
	t := now.Type
	e.Buf = append(e.Buf, DeltaEdit)
	var inEntry *Fault
	f := e.ElementChanges(old, now, func(c ElementChange) bool {
		changed = true
		if c.New == nil {
			e.Buf, inEntry = e.Append(append(e.Buf, DeltaDelete), t.Key, c.Key)
		} else {
			inEntry = e.put(t, c.Key, c.New)
		}
		if inEntry != nil {
			inEntry = inEntry.In(e.Schema.keyStep(t.Key, c.Key))
		}
		return inEntry == nil
	})
	if f == nil {
		f = inEntry
	}
	e.Buf = append(e.Buf, DeltaEnd)
	return changed, f
}

// put appends the change that gives a map's key a value.
func (e *DeltaEncoder) put(t *Type, key, value unsafe.Pointer) *Fault {
	e.Buf = append(e.Buf, DeltaPut)
	if f := e.whole(t.Key, key); f != nil {
		return f
	}
	return e.whole(t.Elem, value)
}
