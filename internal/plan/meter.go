package plan

import (
	"unsafe"

	"github.com/biota/biota/internal/blocks"
)

// Meter estimates the memory of values. It counts a block that containers share only
// for the first value that has it.
type Meter struct {
	Schema *Schema
	// Rough bounds the work for each container, by sampling those that are long. It then
	// does not notice the blocks that they share.
	Rough  bool
	blocks blocks.Meter
}

// Reach is [Meter.Reach] for one value by itself.
func (s *Schema) Reach(t *Type, p unsafe.Pointer) int64 { return (&Meter{Schema: s}).Reach(t, p) }

// Reach returns about how many bytes the value at p leads to, beyond itself.
func (m *Meter) Reach(t *Type, p unsafe.Pointer) (size int64) {
	// A cycle only cuts the estimate short.
	_ = m.Schema.Visit(t, p, func(t *Type, p unsafe.Pointer, _ *Path) bool {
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
			if dynamic, _ := t.Dynamic(p); dynamic != nil && !dynamic.direct {
				size += int64(dynamic.Size)
			}
		case Grid, List, SortedMap:
			size += m.container(Container{t, p})
			return false
		case Refused, Bool, Int, Uint, Float, Complex, Fixed, Def, Time, Handle, Array, Struct: // take no memory outside themselves
		}
		return t.Pointers
	})
	return size
}

func (m *Meter) container(c Container) (size int64) {
	if m.Rough && c.Len() > roughSamples {
		return c.estimate()
	}
	addStrings := func(t *Type, first unsafe.Pointer, n int) {
		for i := 0; t.Pointers && i < n; i++ {
			size += t.stringBytes(t.At(first, i))
		}
	}
	before := m.blocks.Bytes
	if c.Type.Kind == SortedMap {
		m.blocks.AddMap(c.tree(), func(r blocks.Run) {
			addStrings(c.Type.Key, r.Keys, r.Len)
			addStrings(c.Type.Elem, r.Values, r.Len)
		})
	} else {
		m.blocks.AddArray(c.array(), func(first unsafe.Pointer, n int) { addStrings(c.Type.Elem, first, n) })
	}
	return size + m.blocks.Bytes - before
}
