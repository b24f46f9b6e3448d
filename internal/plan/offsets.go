package plan

import "unsafe"

// HandleOffset is a handle at a fixed offset in a value.
type HandleOffset struct {
	Offset uintptr
	Handle *Type
}

// HandleOffsets returns t's handles if every one is at a fixed offset, and
// otherwise nil.
func (t *Type) HandleOffsets() (offsets []HandleOffset) {
	for i := range t.handleOps {
		o := &t.handleOps[i]
		if o.code != opHandle {
			return nil
		}
		offsets = append(offsets, HandleOffset{o.off, o.typ})
	}
	return offsets
}

// OwnedRun is adjacent Own handles: a field, an array or the elements of a slice.
type OwnedRun struct {
	Offset uintptr
	Len    int // -1 for a slice
}

// In returns the run's handles in the value at p. They are not copied.
func (r OwnedRun) In(p unsafe.Pointer) []ID {
	if p = unsafe.Add(p, r.Offset); r.Len < 0 {
		return *(*[]ID)(p)
	}
	return unsafe.Slice((*ID)(p), r.Len)
}

// OwnedRuns returns t's Own handles if every one is in such a run, and otherwise nil.
func (t *Type) OwnedRuns() (runs []OwnedRun) {
	for i := range t.ownedOps {
		switch o := &t.ownedOps[i]; {
		case o.code == opHandle:
			runs = append(runs, OwnedRun{o.off, 1})
		case o.code == opArray && o.typ.Elem.Kind == Handle:
			runs = append(runs, OwnedRun{o.off, o.typ.Len})
		case o.code == opSlice && o.typ.Elem.Kind == Handle:
			runs = append(runs, OwnedRun{o.off, -1})
		default:
			return nil
		}
	}
	return runs
}
