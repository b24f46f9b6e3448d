package plan

// Copying, encoding and finding handles run for every changed object in every tick,
// so they do not walk a type's tree. Each type is flattened once: nested structs and
// short arrays are replaced by their leaves, each with its offset, and each job gets
// a list of ops over those leaves. Adjacent leaves that can move as bytes are merged
// into one block, so a struct of plain numbers is a single op. A block for copying
// may include padding and skipped fields; a block for encoding never does.

import (
	"encoding/binary"
	"fmt"
	"reflect"
	"unsafe"
)

var littleEndian = binary.NativeEndian.Uint16([]byte{1, 0}) == 1

// leaf is a part of a value that is not a struct or a short array.
type leaf struct {
	off     uintptr
	typ     *Type        // nil for a skipped field
	skipped reflect.Type // its Go type then
	path    string       // from the value that holds it
}

// op is one step of a job on a value: a leaf, or a block of adjacent leaves that moves
// as bytes.
type op struct {
	leaf
	code opCode
	size uintptr // of a block
	swap int     // the width of a block's numbers on a big-endian machine

	// The parts of a block whose bytes are not simply copied: NaNs are made
	// canonical when encoding, and bools are checked when decoding.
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
	opArray // one that is too long to be flattened
	opSlice
	opMap
	opPointer
	opInterface
	opDef
	opContainer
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
	case Def:
		o.code = opDef
	case Grid, List, SortedMap:
		o.code = opContainer
	case Bool, Float, Complex, Fixed, Struct:
		panic("biota: internal error: a " + l.typ.Go.String() + " is always flattened or merged into a block")
	}
	return o
}

// run is n adjacent numbers, off bytes into a block.
type run struct{ off, n uintptr }

// maxInlined is the most leaves that an array is flattened into.
const maxInlined = 32

// flatten derives t's op lists from its leaves.
func (t *Type) flatten() {
	if t.leaves != nil {
		return
	}
	t.leaves = t.findLeaves()
	for _, l := range t.leaves {
		t.addCopyOp(l)
		if l.typ == nil {
			continue
		}
		t.addCodingOp(l)
		if l.typ.Handles {
			t.handleOps = append(t.handleOps, opFor(l))
		}
		if l.typ.Owns {
			t.ownedOps = append(t.ownedOps, opFor(l))
		}
	}
	t.Dense = len(t.codingOps) == 1 && t.codingOps[0].code == opBlock && t.codingOps[0].size == t.Size && t.codingOps[0].swap <= 1
}

func (t *Type) findLeaves() []leaf {
	leaves := []leaf{}
	inline := func(part *Type, off uintptr, path string) {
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
			inline(f.Type, f.Offset, "."+f.Name)
		}
		return leaves
	case Array:
		t.Elem.flatten()
		if t.Len <= maxInlined && t.Len*len(t.Elem.leaves) <= maxInlined {
			for i := range t.Len {
				inline(t.Elem, uintptr(i)*t.Elem.Size, fmt.Sprintf("[%d]", i))
			}
			return leaves
		}
	case Refused, Bool, Int, Uint, Float, Complex, Fixed, String, Def, Time, Handle, Slice, Map, Pointer, Interface, Grid, List, SortedMap:
	}
	return append(leaves, leaf{typ: t})
}

func (t *Type) addCopyOp(l leaf) {
	g := l.skipped
	if l.typ != nil {
		g = l.typ.Go
	}
	last := len(t.copyOps) - 1
	switch {
	case g.Size() == 0:
	case !hasPointers(g) && last >= 0 && t.copyOps[last].code == opBlock:
		t.copyOps[last].size = l.off + g.Size() - t.copyOps[last].off // padding is copied too
	case !hasPointers(g):
		t.copyOps = append(t.copyOps, op{leaf: l, code: opBlock, size: g.Size()})
	case l.typ == nil || l.typ.Kind == Refused:
		l.skipped = g
		t.copyOps = append(t.copyOps, op{leaf: l, code: opShallow, size: g.Size()})
	default:
		t.copyOps = append(t.copyOps, opFor(l))
	}
}

func (t *Type) addCodingOp(l leaf) {
	number, count := l.typ, uintptr(1)
	if number.Kind == Array && number.Elem.Width > 0 {
		number, count = number.Elem, uintptr(number.Len)
	}
	if number.Width == 0 || uintptr(number.Width) != number.Size {
		t.codingOps = append(t.codingOps, opFor(l))
		t.MinSize += l.typ.leafMinSize()
		return
	}
	t.MinSize += int(l.typ.Size)
	width := number.Size
	if number.Kind == Complex {
		width, count = width/2, count*2
	}
	last := len(t.codingOps) - 1
	if !littleEndian || last < 0 || t.codingOps[last].code != opBlock || t.codingOps[last].off+t.codingOps[last].size != l.off {
		t.codingOps = append(t.codingOps, op{leaf: l, code: opBlock})
		last++
	}
	b := &t.codingOps[last]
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
	case Grid:
		return 8 + 8 + 1
	case Refused, String, Def, Slice, Map, Pointer, Interface, List, SortedMap: // a length, or the mark for nil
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
