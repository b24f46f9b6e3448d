package plan

// A patch replaces a changed slice or map whole, which is quick. On a network, bytes are
// dearer than time. So a fine delta edits every slice, map, pointer and interface that
// holds something before and after, in the forms that a patch uses for containers.

import (
	"bytes"
	"reflect"
	"unsafe"
)

// maxDropped is how many elements a slice may lose at its front for that to be noticed.
const maxDropped = 64

// canEditFinely reports whether the Slice, Map, Pointer or Interface at p holds something.
func (t *Type) canEditFinely(p unsafe.Pointer) bool {
	if t.Kind == Slice {
		_, n := Items(p)
		return n > 0 && t.Elem.Size > 0
	}
	return *(*unsafe.Pointer)(p) != nil
}

func (e *DeltaEncoder) fine(t *Type, old, now unsafe.Pointer) (changed bool, f *Fault) {
	if f := e.levels.descend(); f != nil {
		return false, f
	}
	defer e.levels.ascend()
	start := len(e.Buf)
	e.Buf = append(e.Buf, DeltaEdit)
	replace := false
	switch t.Kind {
	case Slice:
		changed, f = e.fineSlice(t.Elem, old, now)
		_, n := Items(now)
		replace = changed && !t.Elem.Pointers && len(e.Buf)-start > 2+n*t.Elem.MinSize
	case Map:
		changed, f = e.fineMap(t, old, now)
	case Pointer:
		changed, f = e.delta(t.Elem, *(*unsafe.Pointer)(old), *(*unsafe.Pointer)(now))
	case Interface:
		before, a := t.Dynamic(old)
		after, b := t.Dynamic(now)
		replace = before != after
		if !replace {
			changed, f = e.delta(after, a, b)
		}
	case Refused, Bool, Int, Uint, Float, Complex, Fixed, String, Def, Time, Handle, Array, Struct, Grid, List, SortedMap: // never come here
	}
	if replace && f == nil {
		e.Buf = append(e.Buf[:start], DeltaReplace)
		return true, e.whole(t, now)
	}
	return changed, f
}

func (e *DeltaEncoder) fineSlice(elem *Type, old, now unsafe.Pointer) (bool, *Fault) {
	a, before := Items(old)
	b, after := Items(now)
	dropped := e.dropped(elem, a, b, before, after)
	e.number(dropped)
	e.number(after)
	var zero unsafe.Pointer
	if after > before-dropped {
		zero = elem.New()
	}
	last := -1
	for i := range after {
		was := zero
		if i+dropped < before {
			was = elem.At(a, i+dropped)
		}
		if is := elem.At(b, i); !elem.sameBytes(was, is) {
			if f := e.element(elem, was, is, i, &last); f != nil {
				return false, f.at(i)
			}
		}
	}
	e.number(0)
	return last >= 0 || dropped > 0 || after != before, nil
}

// dropped guesses how many elements have gone from the front of a slice, as they do from a
// queue. It tries a few places for each number, and a wrong guess only costs bytes.
func (e *DeltaEncoder) dropped(elem *Type, old, now unsafe.Pointer, before, after int) int {
	const probes = 8
	best, most := 0, 0
	for dropped := range min(before, maxDropped+1) {
		kept, matches := min(before-dropped, after), 0
		for probe := range min(kept, probes) {
			i := probe * max(kept/probes, 1)
			if same, _ := e.Equal(elem, elem.At(old, i+dropped), elem.At(now, i)); same {
				matches++
			} else if dropped > 0 {
				break
			}
		}
		if matches > most {
			best, most = dropped, matches
		}
		if most >= min(kept, probes)-1 && most > 0 {
			break
		}
	}
	return best
}

func (e *DeltaEncoder) fineMap(t *Type, old, now unsafe.Pointer) (changed bool, f *Fault) {
	before, after := t.Entries(old), t.Entries(now)
	for f == nil && len(before)+len(after) > 0 {
		if len(after) == 0 || len(before) > 0 && bytes.Compare(before[0].Code, after[0].Code) < 0 {
			e.Buf, f = e.Append(append(e.Buf, DeltaDelete), t.Key, before[0].Key)
			before, changed = before[1:], true
			continue
		}
		entry, same := after[0], false
		after = after[1:]
		if len(before) > 0 && bytes.Equal(before[0].Code, entry.Code) {
			same, f = e.Equal(t.Elem, before[0].Value, entry.Value)
			before = before[1:]
		}
		if !same && f == nil {
			changed, f = true, e.put(t, entry.Key, entry.Value)
		}
		if f != nil {
			f = f.In(e.Schema.keyStep(t.Key, entry.Key))
		}
	}
	e.Buf = append(e.Buf, DeltaEnd)
	return changed, f
}

// fine reads what follows the byte DeltaEdit. All that the value at p leads to must be its own.
func (d *DeltaDecoder) fine(t *Type, p unsafe.Pointer) *Fault {
	if f := d.descend(); f != nil {
		return f
	}
	defer d.ascend()
	if t.Kind == Slice {
		return d.fineSlice(t, p)
	}
	if t.Kind == Map {
		return d.fineMap(t, t.Value(p))
	}
	if t.Kind == Pointer {
		return d.delta(t.Elem, *(*unsafe.Pointer)(p))
	}
	dynamic, _ := t.Dynamic(p)
	return d.delta(dynamic, t.unshare(p))
}

func (d *DeltaDecoder) fineSlice(t *Type, p unsafe.Pointer) *Fault {
	dropped, f := d.count()
	if f != nil {
		return f
	}
	n, f := d.count()
	if f != nil {
		return f
	}
	first, before := Items(p)
	if dropped >= before || n == 0 {
		return Misfit()
	}
	if dropped > 0 || n != before {
		if f := d.Spend(n, t.Elem.Size); f != nil {
			return f
		}
		kept := t.Value(p).Slice(dropped, before)
		first = t.MakeSlice(p, n)
		reflect.Copy(t.Value(p), kept)
	}
	return d.editElements(t.Elem, first, n)
}

func (d *DeltaDecoder) fineMap(t *Type, m reflect.Value) *Fault {
	remove := func(key unsafe.Pointer) bool {
		before := m.Len()
		m.SetMapIndex(t.Key.Value(key), reflect.Value{})
		return m.Len() < before
	}
	put := func(key, value unsafe.Pointer) bool {
		before := m.Len()
		m.SetMapIndex(t.Key.Value(key), t.Elem.Value(value))
		return m.Len() > before
	}
	return d.entryChanges(t, 2*(t.Key.Size+t.Elem.Size+1), put, remove)
}
