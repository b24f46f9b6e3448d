package store

import (
	"bytes"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

// ownFinder lists the Own handles in objects. It serves one goroutine, so a call
// that only reads the world makes its own.
//
// Most types have their handles at fixed offsets or in plain slices, from where they
// are copied directly, nil ones included. Other types need a walk.
type ownFinder struct {
	walker plan.HandleWalker
	walked []ID
	found  []ID
}

func (f *ownFinder) init() {
	f.walker = plan.HandleWalker{OwnedOnly: true, Visit: func(_ *plan.Type, id *ID) *plan.Fault {
		if *id != 0 {
			f.walked = append(f.walked, *id)
		}
		return nil
	}}
}

func newOwnFinder() *ownFinder {
	f := new(ownFinder)
	f.init()
	return f
}

// find returns the Own handles in a slot's object, in no fixed order. Some may be
// nil. The slice is good until the next call.
func (f *ownFinder) find(t *Table, slot uint32) []ID {
	page, bit := split(slot)
	return f.findAll(t, page, bit)
}

// findAll is find for some objects of one page.
func (f *ownFinder) findAll(t *Table, page uint32, mask uint64) []ID {
	f.found = f.append(f.found[:0], t, page, mask)
	return f.found
}

// append is findAll into dst.
func (f *ownFinder) append(dst []ID, t *Table, page uint32, mask uint64) []ID {
	dst, fault := f.tryAppend(dst, t, page, mask)
	t.panicOn(fault)
	return dst
}

// tryAppend stops at an object that cannot be walked.
func (f *ownFinder) tryAppend(dst []ID, t *Table, page uint32, mask uint64) (_ []ID, fault *plan.Fault) {
	if !t.reg.Owns {
		return dst, nil
	}
	if t.reg.owned == nil {
		f.walked = dst
		for ; mask != 0 && fault == nil; mask &= mask - 1 {
			fault = f.walker.Walk(t.typ, t.At(lowest(page, mask)))
		}
		dst, f.walked = f.walked, nil
		return dst, fault
	}
	for _, run := range t.reg.owned {
		if run.Len == 1 && !t.memory.separate() {
			dst = appendField(dst, unsafe.Add(t.At(page<<pageShift), run.Offset), t.typ.Size, mask)
			continue
		}
		for m := mask; m != 0; m &= m - 1 {
			dst = append(dst, run.In(t.At(lowest(page, m)))...)
		}
	}
	return dst, nil
}

// appendField appends one handle of each object in mask, given that of the page's first.
func appendField(dst []ID, first unsafe.Pointer, stride uintptr, mask uint64) []ID {
	start, n := len(dst), bits.OnesCount64(mask)
	dst = slices.Grow(dst, n)[:start+n]
	if mask == fullPage {
		ids := (*[pageSlots / 4][4]ID)(unsafe.Pointer(&dst[start]))
		for i := range ids {
			to := &ids[i]
			to[0], to[1], to[2], to[3] = fourFields(unsafe.Add(first, uintptr(i)*4*stride), stride)
		}
		return dst
	}
	for i := start; mask != 0; i, mask = i+1, mask&(mask-1) {
		dst[i] = *(*ID)(unsafe.Add(first, uintptr(bits.TrailingZeros64(mask))*stride))
	}
	return dst
}

// fourFields reads one handle of each of four adjacent objects, to unroll a loop.
func fourFields(p unsafe.Pointer, stride uintptr) (a, b, c, d ID) {
	return *(*ID)(p), *(*ID)(unsafe.Add(p, stride)), *(*ID)(unsafe.Add(p, 2*stride)), *(*ID)(unsafe.Add(p, 3*stride))
}

// plainlyUnchanged reports whether the objects' handles still equal those in before. It knows
// only the usual case, a full page whose handles are single fields, and is false for any other.
func plainlyUnchanged(t *Table, page uint32, mask uint64, before []ID) bool {
	if mask != fullPage || t.memory.separate() || len(before) != pageSlots*len(t.reg.owned) {
		return false
	}
	var differences ID
	for k, run := range t.reg.owned {
		if run.Len != 1 {
			return false
		}
		first, stride := unsafe.Add(t.At(page<<pageShift), run.Offset), t.typ.Size
		ids := (*[pageSlots / 4][4]ID)(unsafe.Pointer(&before[k*pageSlots]))
		for i := range ids {
			a, b, c, d := fourFields(unsafe.Add(first, uintptr(i)*4*stride), stride)
			differences |= (a ^ ids[i][0]) | (b ^ ids[i][1]) | (c ^ ids[i][2]) | (d ^ ids[i][3])
		}
	}
	return differences == 0
}

// withoutCommonEnds returns what is left of a and b without the handles that both
// start with, and those that both end with.
func withoutCommonEnds(a, b []ID) (_, _ []ID) {
	if len(a) == len(b) && bytes.Equal(idBytes(a), idBytes(b)) {
		return nil, nil
	}
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return a, b
}

func idBytes(ids []ID) []byte {
	return plan.Bytes(unsafe.Pointer(unsafe.SliceData(ids)), uintptr(len(ids))*unsafe.Sizeof(ID(0)))
}
