package store

import (
	"fmt"
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

// This file has the changes that a game makes to a slot's state.

// Alloc gives the lowest free slot a new identity. The slot's memory is zero only
// if the type holds pointers. The caller fills it and runs OnCreate.
func (t *Table) Alloc(worldOwned bool) (ID, unsafe.Pointer) {
	free := &t.free.position
	if free.left == 0 {
		t.beginFreePage()
	}
	page, bit := uint32(free.nextPage-1), free.left&-free.left
	slot := lowest(page, bit)
	if t.hasAudience() {
		t.announce(Creating, page, bit)
	}
	free.left ^= bit
	t.live.add(page, bit)
	t.n++
	header := t.headers[slot]&GenMask + 1
	id := t.base | ID(slot)<<plan.SlotShift | ID(header)
	if worldOwned {
		header |= WorldOwned
	} else {
		t.world.ownership.unowned.add(id)
	}
	t.headers[slot] = header
	if t.memory.has(slot) { // with no call in between, the block is looked up once
		return id, t.At(slot)
	}
	t.memory.allocate(slot)
	return id, t.At(slot)
}

// nextFree returns the address that the next Alloc will.
func (t *Table) nextFree() unsafe.Pointer {
	t.world.RefuseInParallel("Create")
	free := &t.free.position
	if free.left == 0 {
		t.beginFreePage()
	}
	slot := lowest(uint32(free.nextPage-1), free.left)
	t.memory.provide(slot)
	return t.At(slot)
}

// beginFreePage goes on to the next page with a free slot, or to a new one.
func (t *Table) beginFreePage() {
	t.world.RefuseInParallel("Create")
	if t.n > 0 {
		t.refuseSingleton("created")
	}
	page := t.free.next(t.free.position.nextPage)
	if page < 0 {
		page = t.pages()
		t.grow()
	}
	t.free.beginPage(page)
	if t.singleton {
		t.free.position.left = 1
	}
	t.world.sweeper.addTable(t)
}

// hasRoom reports whether n more objects fit.
func (t *Table) hasRoom(n int) bool { return t.free.atLeast(n - (plan.MaxSlots - len(t.headers))) }

func (t *Table) refuseSingleton(done string) {
	if t.singleton {
		panic(fmt.Sprintf("biota: %s is a singleton, which cannot be %s: change it through biota.Singleton, or register it with biota.Register", t.reg.Name, done))
	}
}

// Destroy ends a live object's identity, which leaves its slot dying. The sweep
// does the rest.
func (t *Table) Destroy(slot uint32) {
	w := t.world
	page, bit := split(slot)
	if t.hasAudience() || t.singleton {
		t.refuseSingleton("destroyed")
		t.announce(Destroying, page, bit)
	}
	if t.needsVisit {
		w.sweeper.queue.add(t.ID(slot))
	}
	header := &t.headers[slot]
	if *header>>countShift == manyOwners {
		delete(t.largeCounts, slot)
	}
	*header = *header&GenMask | Dead
	if *header == retired {
		t.dying.someRetire = true
	}
	t.n--
	w.boundaries.loopVersion++
	w.sweeper.pending = true
	// These may make calls. They come last, so that the lines above keep their values in registers.
	t.live.remove(page, bit)
	t.dying.slots.add(page, bit)
	w.sweeper.addTable(t)
}

// abandon destroys an object that was never finished, with no hook.
func (t *Table) abandon(id ID) {
	if queue, slot := &t.world.sweeper.queue, id.Slot(); t.has(slot, id) {
		before := queue.items
		t.reg.zero(t.At(slot), 1)
		t.Destroy(slot)
		queue.items = before
	}
}

// SetWorldOwned makes the world own a live object, or let go of it.
func (t *Table) SetWorldOwned(slot uint32, owned bool) {
	t.world.RefuseInParallel("Adopt or Disown")
	if t.IsWorldOwned(slot) == owned {
		return
	}
	t.refuseSingleton("disowned")
	t.announceSlot(ChangingState, slot)
	t.headers[slot] ^= WorldOwned
	if !owned {
		t.world.ownership.unowned.add(t.ID(slot))
	}
}

// Recycle gives a live object a new identity.
func (t *Table) Recycle(slot uint32) ID {
	t.refuseSingleton("recycled")
	w := t.world
	w.RefuseInParallel("Recycle")
	w.boundaries.loopVersion++
	if t.headers[slot]&GenMask >= plan.MaxGen-w.reservedGens {
		return t.moveAndRetire(slot)
	}
	t.announceSlot(Recycling, slot)
	t.setOwnerCount(slot, 0)
	t.headers[slot]++
	id := t.ID(slot)
	w.boundaries.recycled = append(w.boundaries.recycled, id)
	if !t.IsWorldOwned(slot) {
		w.ownership.unowned.add(id)
	}
	return id
}

// moveAndRetire is Recycle for a slot that has run out of generations.
func (t *Table) moveAndRetire(slot uint32) ID {
	page, bit := split(slot)
	t.announce(Writing, page, bit)
	id, p := t.Alloc(t.IsWorldOwned(slot))
	t.reg.move(p, t.At(slot), 1)
	t.reg.zero(t.At(slot), 1) // so that its Own handles count in the new slot alone
	t.announce(Destroying, page, bit)
	t.setOwnerCount(slot, 0)
	t.headers[slot] = retired
	t.live.remove(page, bit)
	t.n--
	return id
}
