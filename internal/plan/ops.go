package plan

import (
	"encoding/binary"
	"fmt"
	"reflect"
	"unsafe"
)

var littleEndian = binary.NativeEndian.Uint16([]byte{1, 0}) == 1

// leaf is a part of a value that is not a struct or a short array: what is
// left when those are opened up.
type leaf struct {
	off     uintptr
	typ     *Type        // nil for a skipped field
	skipped reflect.Type // its Go type then
	path    string       // from the value that holds it
}

// op is one step of a plan: a leaf, or a block of adjacent leaves that moves
// as bytes.
type op struct {
	leaf
	code opCode
	size uintptr // of a block
	swap int     // the width of a block's numbers on a big-endian machine

	// The parts of a block that need a second look.
	floats32, floats64, bools []run
}

// opCode says what an op works on. Unlike a [Kind], its value is never stored.
type opCode uint8

const (
	opBlock   opCode = iota // adjacent leaves that move as bytes
	opShallow               // a skipped field, or a Refused value, that holds a pointer
	opInt                   // an int that is narrower in memory than in its encoding
	opUint                  // the same for a uint
	opString
	opTime
	opHandle
	opArray // one that is too long to be opened into leaves
	opSlice
	opMap
	opPointer
	opInterface
)

// opFor returns the op for a leaf that is not part of a block.
func opFor(l leaf) op {
	o := op{leaf: l}
	switch l.typ.Kind {
	case Refused:
		o.code = opShallow
	case Int:
		o.code = opInt
	case Uint:
		o.code = opUint
	case String:
		o.code = opString
	case Time:
		o.code = opTime
	case Handle:
		o.code = opHandle
	case Array:
		o.code = opArray
	case Slice:
		o.code = opSlice
	case Map:
		o.code = opMap
	case Pointer:
		o.code = opPointer
	case Interface:
		o.code = opInterface
	case Bool, Float, Complex, Fixed, Struct:
		panic("biota: internal error: a " + l.typ.Go.String() + " is always opened into leaves or joined to a block")
	}
	return o
}

// run is n adjacent numbers, off bytes into a block.
type run struct{ off, n uintptr }

// maxOpened bounds the leaves that an array is opened into.
const maxOpened = 32

// flatten derives t's plans from its leaves.
func (t *Type) flatten() {
	if t.leaves != nil {
		return
	}
	t.leaves = t.findLeaves()
	for _, l := range t.leaves {
		t.planCopy(l)
		if l.typ == nil {
			continue
		}
		t.planCoding(l)
		if l.typ.Handles {
			t.handles = append(t.handles, opFor(l))
		}
		if l.typ.Owns {
			t.owned = append(t.owned, opFor(l))
		}
	}
	t.Dense = len(t.coding) == 1 && t.coding[0].code == opBlock && t.coding[0].size == t.Size && t.coding[0].swap <= 1
}

func (t *Type) findLeaves() []leaf {
	leaves := []leaf{}
	open := func(part *Type, off uintptr, path string) {
		for _, l := range part.leaves {
			l.off, l.path = off+l.off, path+l.path
			leaves = append(leaves, l)
		}
	}
	switch t.Kind {
	case Struct:
		for _, f := range t.Fields {
			if f.Skip {
				leaves = append(leaves, leaf{off: f.Offset, skipped: f.goType})
				continue
			}
			f.Type.flatten()
			open(f.Type, f.Offset, "."+f.Name)
		}
		return leaves
	case Array:
		t.Elem.flatten()
		if t.Len <= maxOpened && t.Len*len(t.Elem.leaves) <= maxOpened {
			for i := range t.Len {
				open(t.Elem, uintptr(i)*t.Elem.Size, fmt.Sprintf("[%d]", i))
			}
			return leaves
		}
	case Refused, Bool, Int, Uint, Float, Complex, Fixed, String, Time, Handle, Slice, Map, Pointer, Interface:
	}
	return append(leaves, leaf{typ: t})
}

func (t *Type) planCopy(l leaf) {
	g := l.skipped
	if l.typ != nil {
		g = l.typ.Go
	}
	last := len(t.copying) - 1
	switch {
	case g.Size() == 0:
	case !hasPointers(g) && last >= 0 && t.copying[last].code == opBlock:
		t.copying[last].size = l.off + g.Size() - t.copying[last].off // padding goes along
	case !hasPointers(g):
		t.copying = append(t.copying, op{leaf: l, code: opBlock, size: g.Size()})
	case l.typ == nil || l.typ.Kind == Refused:
		l.skipped = g
		t.copying = append(t.copying, op{leaf: l, code: opShallow, size: g.Size()})
	default:
		t.copying = append(t.copying, opFor(l))
	}
}

func (t *Type) planCoding(l leaf) {
	number, count := l.typ, uintptr(1)
	if number.Kind == Array && number.Elem.Width > 0 {
		number, count = number.Elem, uintptr(number.Len)
	}
	if number.Width == 0 || uintptr(number.Width) != number.Size {
		t.coding = append(t.coding, opFor(l))
		t.MinSize += l.typ.leafMinSize()
		return
	}
	t.MinSize += int(l.typ.Size)
	width := number.Size
	if number.Kind == Complex {
		width, count = width/2, count*2
	}
	last := len(t.coding) - 1
	if !littleEndian || last < 0 || t.coding[last].code != opBlock || t.coding[last].off+t.coding[last].size != l.off {
		t.coding = append(t.coding, op{leaf: l, code: opBlock})
		last++
	}
	b := &t.coding[last]
	if !littleEndian {
		b.swap = int(width)
	}
	switch {
	case number.Kind == Bool:
		b.bools = addRun(b.bools, b.size, count, 1)
	case number.Kind != Float && number.Kind != Complex:
	case width == 4:
		b.floats32 = addRun(b.floats32, b.size, count, 4)
	default:
		b.floats64 = addRun(b.floats64, b.size, count, 8)
	}
	b.size += l.typ.Size
}

func (t *Type) leafMinSize() int {
	switch t.Kind {
	case Int, Uint:
		return t.Width
	case Time:
		return 12
	case Array:
		return t.Len * t.Elem.MinSize
	case Refused, String, Slice, Map, Pointer, Interface: // a length, or the mark for nil
	case Bool, Float, Complex, Fixed, Handle, Struct: // never a leaf outside a block
	}
	return 1
}

func addRun(runs []run, off, n, width uintptr) []run {
	if last := len(runs) - 1; last >= 0 && runs[last].off+runs[last].n*width == off {
		runs[last].n += n
		return runs
	}
	return append(runs, run{off, n})
}

// Skips reports whether p lies in a skipped field of the value at base.
func (t *Type) Skips(base, p unsafe.Pointer) bool {
	off := uintptr(p) - uintptr(base)
	for _, l := range t.leaves {
		if l.typ == nil && off-l.off < l.skipped.Size() {
			return true
		}
		if l.typ != nil && l.typ.Kind == Array && off-l.off < l.typ.Size {
			return l.typ.Elem.Skips(unsafe.Add(base, off-(off-l.off)%l.typ.Elem.Size), p)
		}
	}
	return false
}
