package plan

import (
	"encoding/binary"
	"unsafe"

	"github.com/biota/biota/internal/blocks"
)

// DeltaDecoder applies what a [DeltaEncoder] wrote for the same Go type, and validates it
// as a [Decoder] does.
type DeltaDecoder struct {
	Decoder
	// Handles, if it has a Visit, is given each handle that a delta holds.
	Handles HandleWalker
	// Fine is as the encoder's.
	Fine bool
}

// Apply changes the value at p in place by one delta. Skipped fields stay as they are,
// except behind what is replaced. After a fault the value is half changed.
func (d *DeltaDecoder) Apply(t *Type, p unsafe.Pointer) *Fault {
	d.reset()
	return d.delta(t, p)
}

func (d *DeltaDecoder) delta(t *Type, p unsafe.Pointer) *Fault {
	switch t.Kind {
	case Struct:
		return d.fields(t, p)
	case Array:
		return d.editElements(t.Elem, p, t.Len)
	case Slice, Map, Pointer, Interface:
		return d.replaceOrEdit(t, p)
	case Grid:
		return d.editGrid(Container{t, p})
	case List:
		return d.editList(Container{t, p})
	case SortedMap:
		return d.editEntries(Container{t, p})
	case Bool, Int, Uint, Fixed, Handle, Float, Complex, String, Def, Time, Refused:
	}
	return d.whole(t, p)
}

func (d *DeltaDecoder) whole(t *Type, p unsafe.Pointer) *Fault {
	f := d.value(t, p)
	if f == nil && t.Handles && d.Handles.Visit != nil {
		f = d.Handles.Walk(t, p)
	}
	return f
}

// expect reads numbers that can have only one value.
func (d *DeltaDecoder) expect(numbers ...int) *Fault {
	for _, want := range numbers {
		if n, f := d.count(); f != nil {
			return f
		} else if n != want {
			return Misfit()
		}
	}
	return nil
}

func (d *DeltaDecoder) fields(t *Type, p unsafe.Pointer) *Fault {
	mask, f := ReadFieldMask(len(t.stateFields), func(n int) ([]byte, *Fault) { return d.take(uintptr(n)) })
	if f != nil {
		return f
	}
	for i, field := range t.stateFields {
		if mask.Has(i) {
			if f := d.delta(field.Type, unsafe.Add(p, field.Offset)); f != nil {
				return f.In("." + field.Name)
			}
		}
	}
	return nil
}

func (d *DeltaDecoder) editElements(t *Type, first unsafe.Pointer, n int) *Fault {
	return EachChangedIndex(n, d.count, func(i int) *Fault {
		if f := d.delta(t, t.At(first, i)); f != nil {
			return f.at(i)
		}
		return nil
	})
}

func (d *DeltaDecoder) replaceOrEdit(t *Type, p unsafe.Pointer) *Fault {
	how, f := d.count()
	if f != nil {
		return f
	}
	if how == DeltaReplace {
		return d.whole(t, p)
	}
	if d.Fine && how == DeltaEdit && t.canEditFinely(p) {
		return d.fine(t, p)
	}
	part, first, _, n := t.editable(p, p)
	if how != DeltaEdit || part == nil {
		return Misfit()
	}
	if f := d.descend(); f != nil {
		return f
	}
	defer d.ascend()
	if t.Kind == Interface {
		first = t.unshare(p)
	}
	if t.Kind != Slice {
		return d.delta(part, first)
	}
	if f := d.expect(0, n); f != nil {
		return f
	}
	return d.editElements(part, first, n)
}

func (d *DeltaDecoder) editGrid(c Container) *Fault {
	fields, f := d.take(1)
	if f != nil {
		return f
	}
	dropped := 0
	if fields[0] == allGridFields {
		size, f := d.take(16)
		if f != nil {
			return f
		}
		dropped = c.Len()
		if f := c.ResetGrid(int64(binary.LittleEndian.Uint64(size)), int64(binary.LittleEndian.Uint64(size[8:]))); f != nil {
			return f
		}
	} else if fields[0] != 1<<cellsField {
		return Misfit()
	}
	if f := d.expect(DeltaEdit, dropped, c.Len()); f != nil {
		return f
	}
	return d.editArray(c)
}

func (d *DeltaDecoder) editList(c Container) *Fault {
	if f := d.expect(DeltaEdit); f != nil {
		return f
	}
	dropped, f := d.count()
	if f != nil {
		return f
	}
	n, f := d.count()
	if f != nil {
		return f
	}
	if dropped > c.Len() || n > blocks.MaxLen {
		return Misfit()
	}
	c.PopFront(dropped)
	c.Resize(n)
	return d.editArray(c)
}

// editArray changes elements of a Grid or a List, and is charged for each block that it adds.
func (d *DeltaDecoder) editArray(c Container) *Fault {
	elem, arrays := c.Type.Elem, c.Type.ArrayType()
	value := elem.New()
	return EachChangedIndex(c.Len(), d.count, func(i int) (f *Fault) {
		if !c.array().Stored(i) {
			f = d.Spend(1, arrays.LeafCost())
		}
		if elem.assign(value, c.Get(i)); f == nil {
			f = d.delta(elem, value)
		}
		if f == nil {
			c.Set(i, value)
		}
		return c.inElement(f, i)
	})
}

func (d *DeltaDecoder) editEntries(c Container) *Fault {
	if f := d.expect(DeltaEdit); f != nil {
		return f
	}
	_, entryCost := c.Type.MapType().Cost()
	return d.entryChanges(c.Type, entryCost, c.Put, c.Delete)
}

// entryChanges reads the changes to a map of type t. put reports whether its key is new,
// and remove whether its key was there.
func (d *DeltaDecoder) entryChanges(t *Type, entryCost uintptr, put func(key, value unsafe.Pointer) bool, remove func(key unsafe.Pointer) bool) *Fault {
	key, value := t.Key.New(), t.Elem.New()
	for {
		how, f := d.count()
		switch {
		case f != nil || how == DeltaEnd:
			return f
		case how == DeltaDelete:
			if f = d.value(t.Key, key); f == nil && !remove(key) {
				f = Misfit()
			}
		case how == DeltaPut:
			if f = d.whole(t.Key, key); f == nil {
				f = d.whole(t.Elem, value)
			}
			if f == nil && put(key, value) {
				f = d.Spend(1, entryCost)
			}
		default:
			f = Misfit()
		}
		if f != nil {
			return f
		}
	}
}
