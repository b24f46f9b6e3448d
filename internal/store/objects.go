package store

import (
	"fmt"
	"math/bits"
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

// Alloc gives the lowest free slot a new identity. What is in the slot is zero
// only if the type holds pointers. The caller runs OnCreate.
func (t *Table) Alloc(held bool) (ID, unsafe.Pointer) {
	if t.handable == 0 {
		t.nextPage()
	}
	page, bit := uint32(t.handing-1), t.handable&-t.handable
	slot := lowest(page, bit)
	if t.world.top != nil || t.watched {
		t.beforeBirth(slot)
	}
	t.handable ^= bit
	t.live[page] |= bit
	t.n++
	gen := t.meta[slot]&GenMask + 1
	id := t.base | ID(slot)<<plan.SlotShift | ID(gen)
	if held {
		gen |= Held
	} else {
		t.world.unowned.add(id)
	}
	t.meta[slot] = gen
	return id, t.At(slot)
}

// vacancy returns the place that the next Alloc will.
func (t *Table) vacancy() unsafe.Pointer {
	if t.handable == 0 {
		t.nextPage()
	}
	return t.At(lowest(uint32(t.handing-1), t.handable))
}

// deepen gives the value in the vacancy memory of its own.
func (t *Table) deepen(p unsafe.Pointer) {
	if f := t.world.copier.Copy(t.typ, p, p); f != nil {
		t.forget(p, 1)
		t.check(f)
	}
}

func (t *Table) nextPage() {
	if t.singleton && t.n > 0 {
		t.refuseSingleton("created")
	}
	page := t.free.next(t.handing)
	if page < 0 {
		page = len(t.pages)
		t.grow()
	}
	t.handing, t.handable = page+1, t.free.words[page]
	if t.singleton {
		t.handable = 1
	}
	t.enlist()
}

// handedOut takes what has been handed out off the free set.
func (t *Table) handedOut() {
	if t.handing == 0 {
		return
	}
	last := t.handing - 1
	for page := t.free.next(0); page < last; page = t.free.next(page) {
		t.free.set(uint32(page), 0)
	}
	t.free.set(uint32(last), t.handable)
	t.handing, t.handable = 0, 0
}

// room reports whether n more objects fit.
func (t *Table) room(n int) bool {
	n -= plan.MaxSlots - len(t.meta) + bits.OnesCount64(t.handable)
	for page := t.handing; n > 0 && page < len(t.pages); page++ {
		n -= bits.OnesCount64(t.free.words[page])
	}
	return n <= 0
}

func (t *Table) beforeBirth(slot uint32) {
	page, bit := split(slot)
	if t.world.top != nil {
		t.saveMeta(slot)
		t.open.marks.values.add(page, bit) // there is no old value to keep
	}
	t.changed(page, bit)
	if t.owns {
		t.markNoted(page, bit)
		if c := t.world.checker; c != nil {
			c.stacks.born(t, slot)
		}
	}
}

// beforeMeta comes before a change to a slot's state.
func (t *Table) beforeMeta(slot uint32) {
	if t.world.top != nil {
		t.saveMeta(slot)
	}
	if t.hashes != nil {
		t.stale.add(split(slot))
	}
}

func (t *Table) refuseSingleton(done string) {
	if t.singleton {
		panic(fmt.Sprintf("biota: %s is a singleton, which cannot be %s: change it through biota.Singleton, or register it with biota.Register", t.kind.Name, done))
	}
}

// Destroy ends a live object's identity. The sweep does the rest.
func (t *Table) Destroy(slot uint32) {
	w := t.world
	if w.top != nil || t.watched || t.singleton {
		t.refuseSingleton("destroyed")
		t.beforeDeath(slot)
	}
	if t.sweeps {
		w.doomed.add(t.ID(slot))
	}
	page, bit := split(slot)
	meta := &t.meta[slot]
	if *meta>>countShift == manyOwners {
		delete(t.counts, slot)
	}
	*meta = *meta&GenMask | Dead
	if *meta == GenMask|Dead {
		t.spent = true
	}
	t.live[page] &^= bit
	t.dying.add(page, bit)
	t.n--
	w.pulse++
	w.pending = true
	t.enlist()
}

// abandon destroys an object that was never finished, with no hook.
func (t *Table) abandon(id ID) {
	if w, slot := t.world, id.Slot(); t.holds(slot, id) {
		doomed := w.doomed.items
		t.kind.zero(t.At(slot), 1)
		t.Destroy(slot)
		w.doomed.items = doomed
	}
}

func (t *Table) beforeDeath(slot uint32) {
	page, bit := split(slot)
	if c := t.world.checker; c != nil {
		c.beforeWrite(t, page, bit)
	}
	if t.world.top != nil {
		t.savePage(page, bit)
	}
	t.beforeMeta(slot)
}

// IsHeld reports whether the world owns a slot's object.
func (t *Table) IsHeld(slot uint32) bool { return t.meta[slot]&Held != 0 }

// SetHeld makes the world own a live object, or let go of it.
func (t *Table) SetHeld(slot uint32, held bool) {
	if t.IsHeld(slot) == held {
		return
	}
	t.refuseSingleton("disowned")
	t.beforeMeta(slot)
	t.meta[slot] ^= Held
	if !held {
		t.world.unowned.add(t.ID(slot))
	}
}

// Recycle gives a live object a new identity.
func (t *Table) Recycle(slot uint32) ID {
	t.refuseSingleton("recycled")
	w := t.world
	w.pulse++
	if t.meta[slot]&GenMask == plan.MaxGen {
		return t.rehouse(slot)
	}
	t.beforeMeta(slot)
	t.setCount(slot, 0)
	t.meta[slot]++
	id := t.ID(slot)
	w.recycled = append(w.recycled, id)
	if !t.IsHeld(slot) {
		w.unowned.add(id)
	}
	return id
}

// rehouse moves an object out of a slot whose generation is spent.
func (t *Table) rehouse(slot uint32) ID {
	page, bit := split(slot)
	t.touch(page, bit)
	id, p := t.Alloc(t.IsHeld(slot))
	t.move(p, t.At(slot), 1)
	t.kind.zero(t.At(slot), 1) // so the sweep sees it let go of what it owned
	t.beforeMeta(slot)
	t.setCount(slot, 0)
	t.meta[slot] = GenMask | Dead
	t.live[page] &^= bit
	t.n--
	return id
}
