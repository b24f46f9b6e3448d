package store

import "unsafe"

// Putter sets slots to states and values that were decided elsewhere, such as in
// another world. It runs no hook and chooses no slot. Its changes go through the
// change feed, so a restore undoes them like any write.
type Putter struct{ world *World }

// PutSlots calls f with a Putter, inside a boundary whose name in panics is call. It returns
// an error, and does not call f, while a destruction is pending.
func (w *World) PutSlots(call string, f func(Putter)) error {
	if err := w.BeginRead(call); err != nil {
		return err
	}
	w.sweeper.reset()
	f(Putter{w})
	w.endBoundary()
	return nil
}

// Put gives a slot of the numbered type a state and, if that state is live, the
// object at value. The object is moved in, so what it points at becomes the
// world's. With a nil value, a slot that was live keeps its object, and any other gets a zero one.
//
// The state must be one that [Table.State] could return, and a singleton's must
// not change. A slot that Put leaves without an object is free at once.
func (p Putter) Put(number int, slot, state uint32, value unsafe.Pointer) {
	t := &p.world.tables[number]
	for int(slot) >= len(t.headers) {
		t.grow()
	}
	old := t.State(slot)
	wasLive, isLive := old&Dead == 0, state&Dead == 0
	if wasLive && (value != nil || !isLive) {
		t.announceSlot(Writing, slot)
	}
	if state != old {
		p.putState(t, slot, old, state)
	}
	if wasLive && !isLive {
		t.reg.zero(t.At(slot), 1) // so that its Own handles stop counting
	} else if isLive && value != nil {
		t.memory.provide(slot)
		t.reg.move(t.At(slot), value, 1)
	} else if isLive && !wasLive {
		t.memory.provide(slot)
		t.reg.zero(t.At(slot), 1)
	}
}

// Write returns a live object, to be changed in place.
func (p Putter) Write(number int, slot uint32) unsafe.Pointer {
	t := &p.world.tables[number]
	t.BeforeWrite(slot)
	return t.At(slot)
}

// Cost returns the most memory that a table takes on if a slot is put, with an object or
// without, however far past its end that lies.
func (t *Table) Cost(slot uint32, withObject bool) (cost int64) {
	isNew := int(slot) >= len(t.headers)
	if isNew { // the table grows to the end of the slot's block
		cost = int64(t.memory.blockEnd(int(slot>>pageShift))-t.pages()) * pageSlots * slotOverhead
		if t.memory.separate() {
			cost *= 2 // an address each
		}
	}
	if withObject && (isNew || !t.memory.has(slot)) {
		first, end := t.memory.block(slot)
		cost += int64(end-first) * int64(t.typ.Size)
	}
	return cost
}

// HasOnLoad reports whether the table's type has that hook.
func (t *Table) HasOnLoad() bool { return t.reg.OnLoad != nil }

func (p Putter) putState(t *Table, slot, old, state uint32) {
	change := ChangingState
	if old&Dead != 0 && state&Dead == 0 {
		change = Creating
	} else if old&Dead == 0 && state&Dead != 0 {
		change = Destroying
	} else if state&Dead == 0 && (old^state)&GenMask != 0 {
		change = Recycling
	}
	t.announceSlot(change, slot)

	var count uint32
	if (old^state)&identityMask == 0 {
		count = t.ownerCount(slot)
	} else if state&GenMask <= old&GenMask && state != old&GenMask|Dead {
		// The slot goes back in time, so stale handles to it may count again.
		p.world.ownership.hasFutureHandles = true
	}
	t.setHeader(slot, state, count)
	if t.isUnowned(slot) {
		p.world.ownership.unowned.add(t.ID(slot))
	}
}
