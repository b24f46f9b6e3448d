package store

import (
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

// handleCheck refuses a handle that no run of its world could have made: one of the wrong
// type, or ahead of its slot's generation.
type handleCheck struct {
	world    *World
	accepted map[handleTarget]bool // checking an interface is slow
}

type handleTarget struct {
	handle *plan.Type
	number int
}

// check is a Visit for a [plan.HandleWalker].
func (c *handleCheck) check(handle *plan.Type, at *ID) *plan.Fault {
	id := *at
	if id == 0 {
		return nil
	}
	d := c.world.Schema().DeclOf(id)
	if d == nil {
		return plan.Faultf("holds the handle %v, of a type that does not exist", id)
	}
	if target := (handleTarget{handle, d.Number}); !handle.Poly || !c.accepted[target] {
		if !handle.Accepts(d) {
			return plan.Faultf("holds the handle %s, of the wrong type: it must lead to a %s", id.Named(d.Name), handle.Target)
		}
		if handle.Poly {
			c.accepted[target] = true
		}
	}
	if gen := c.world.tables[d.Number].State(id.Slot()) & GenMask; id.Gen() > gen || id.Gen() == 0 {
		return plan.Faultf("holds the handle %s, which is ahead of its slot's generation, %d: it is from another world, or from a future that was rolled back", id.Named(d.Name), gen)
	}
	return nil
}

func newHandleCheck(w *World) *handleCheck { return &handleCheck{w, map[handleTarget]bool{}} }

// CheckHandles returns an error for the first handle that [handleCheck] refuses.
func (w *World) CheckHandles() error {
	walker := plan.HandleWalker{Visit: newHandleCheck(w).check}
	for t := range w.Tables {
		if !t.typ.Handles || t.fixedHandlesPass() {
			continue
		}
		for slot := range t.Live {
			if f := walker.Walk(t.typ, t.At(slot)); f != nil {
				return t.errorIn(slot, f)
			}
		}
	}
	return nil
}

// fixedHandlesPass is the quick way through [World.CheckHandles], for a type whose
// handles are at fixed offsets. False only means that the walk must decide.
func (t *Table) fixedHandlesPass() bool {
	offsets := t.typ.HandleOffsets()
	if offsets == nil || t.n < pageSlots { // too few to repay the setting up
		return false
	}
	// For each offset and type number, the slots that the handle may lead to.
	targets := make([][][]uint32, len(offsets))
	for i, at := range offsets {
		targets[i] = make([][]uint32, len(t.world.tables))
		for target := range t.world.Tables {
			if at.Handle.Accepts(&target.reg.Decl) {
				targets[i][target.reg.Number] = target.headers
			}
		}
	}
	for slot, n := range t.Spans {
		for i, at := range offsets {
			if !handlesPass(unsafe.Add(t.At(slot), at.Offset), t.typ.Size, n, targets[i]) {
				return false
			}
		}
	}
	return true
}

// handlesPass checks n handles, stride bytes apart. It is a loop without calls
// so that the CPU overlaps the lookups, which miss the cache.
func handlesPass(first unsafe.Pointer, stride uintptr, n int, targets [][]uint32) bool {
	for i := range uintptr(n) {
		id := *(*plan.ID)(unsafe.Add(first, i*stride))
		if id == 0 {
			continue
		}
		if id.Number() >= len(targets) {
			return false
		}
		headers := targets[id.Number()]
		if uint(id.Slot()) >= uint(len(headers)) || id.Gen()-1 >= headers[id.Slot()]&GenMask {
			return false
		}
	}
	return true
}
