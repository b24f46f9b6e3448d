package store

import "github.com/biota/biota/internal/plan"

// Each slot has a header of 32 bits. From the lowest bit up:
//
//	24 bits  the generation of the last object to use the slot
//	 1 bit   Dead
//	 1 bit   WorldOwned
//	 6 bits  the owner count: how many Own handles lead to the object
//
// The first two are the slot's identity, which a handle must match. The first
// three are its state, which is saved and hashed. A slot that was never used is
// Dead at generation 0.
const (
	GenMask    = plan.MaxGen
	Dead       = GenMask + 1 // the slot has no live object
	WorldOwned = Dead << 1   // the object lives whatever its owner count

	identityMask = GenMask | Dead
	stateMask    = identityMask | WorldOwned
	countShift   = 26
	manyOwners   = 1<<(32-countShift) - 1 // the real count is in Table.largeCounts

	retired = Dead | GenMask // the slot has run out of generations, and is never used again
)

// has reports whether slot holds the live object that id names.
func (t *Table) has(slot uint32, id ID) bool {
	return uint(slot) < uint(len(t.headers)) && t.headers[slot]&identityMask == id.Gen()
}

// ID returns the identity of the last object to use a slot.
func (t *Table) ID(slot uint32) ID {
	return t.base | ID(slot)<<plan.SlotShift | ID(t.headers[slot]&GenMask)
}

// State returns a slot's generation with its Dead and WorldOwned flags.
func (t *Table) State(slot uint32) uint32 {
	if int(slot) >= len(t.headers) {
		return Dead
	}
	return t.headers[slot] & stateMask
}

// IsWorldOwned reports whether the world owns a slot's object.
func (t *Table) IsWorldOwned(slot uint32) bool { return t.headers[slot]&WorldOwned != 0 }

// isUnowned reports whether a slot's object is alive and has no owner of either kind.
func (t *Table) isUnowned(slot uint32) bool { return t.headers[slot]&^GenMask == 0 }

func (t *Table) ownerCount(slot uint32) uint32 {
	if n := t.headers[slot] >> countShift; n < manyOwners {
		return n
	}
	return t.largeCounts[slot]
}

func (t *Table) setOwnerCount(slot, n uint32) {
	header := &t.headers[slot]
	if n >= manyOwners {
		if t.largeCounts == nil {
			t.largeCounts = map[uint32]uint32{}
		}
		t.largeCounts[slot] = n
	} else if *header>>countShift == manyOwners {
		delete(t.largeCounts, slot)
	}
	*header = *header&stateMask | min(n, manyOwners)<<countShift
}

// setHeader gives a slot any state and owner count, and files it as live, free or
// retired to match. No slots may be in the course of being handed out.
func (t *Table) setHeader(slot, state, count uint32) {
	page, bit := split(slot)
	if t.live.words[page]&bit != 0 {
		t.n--
	}
	t.setOwnerCount(slot, count)
	t.headers[slot] = t.headers[slot]&^stateMask | state
	live, free := t.live.words[page]&^bit, t.free.words[page]&^bit
	if state&Dead == 0 {
		live |= bit
		t.n++
	} else if state != retired {
		free |= bit
	}
	t.live.set(page, live)
	t.free.set(page, free)
}
