package store

import (
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

// spotsPass is the quick way through [World.CheckHandles], for a type whose
// handles are at fixed offsets. False only means that the walk must decide.
func (t *Table) spotsPass() bool {
	spots := t.typ.Spots()
	if spots == nil || t.n < pageSlots { // too few to repay the setting up
		return false
	}
	// For each spot and type number, the slots that the handle may lead to.
	targets := make([][][]uint32, len(spots))
	for i, spot := range spots {
		targets[i] = make([][]uint32, len(t.world.tables))
		for target := range t.world.Tables {
			if spot.Handle.Accepts(&target.kind.Decl) {
				targets[i][target.kind.Number] = target.meta
			}
		}
	}
	cursor := t.Cursor(false)
	for slot, n := cursor.NextSpan(); n > 0; slot, n = cursor.NextSpan() {
		for i, spot := range spots {
			if !handlesPass(unsafe.Add(t.At(slot), spot.Offset), t.size, n, targets[i]) {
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
		metas := targets[id.Number()]
		if uint(id.Slot()) >= uint(len(metas)) || id.Gen()-1 >= metas[id.Slot()]&GenMask {
			return false
		}
	}
	return true
}
