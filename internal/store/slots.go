package store

import "unsafe"

// StateRun returns the [Table.State] of a slot below end, and how many slots
// from there to end share it.
func (t *Table) StateRun(slot, end int) (state uint32, n int) {
	metas := t.meta[slot:end]
	state = metas[0] & stateMask
	for n = 1; n < len(metas) && metas[n]&stateMask == state; n++ {
	}
	return state, n
}

// ExpectSlots tells a blank world's table about how many slots are coming. The
// number may be a lie, so little is staked on it.
func (t *Table) ExpectSlots(n int) {
	if n = min(n, 1<<20); n > 0 && !t.singleton {
		t.meta = make([]uint32, 0, n+min(max(n, pageSlots), (t.blockMask+1)*pageSlots))
	}
}

// AppendSlots gives up to n slots of a blank world's table a valid state, and
// returns how many, with the place of their adjacent objects. Calls go in slot
// order, without gaps, so memory is taken only as the objects arrive.
func (t *Table) AppendSlots(slot int, state uint32, n int) (p unsafe.Pointer, done int) {
	if t.singleton {
		return t.At(0), 1
	}
	if slot == len(t.meta) {
		t.grow()
	}
	end := min(slot+n, len(t.meta))
	metas := t.meta[slot:end]
	for i := range metas {
		metas[i] = state
	}
	live := state&Dead == 0
	if live {
		t.n += len(metas)
	}
	for at := slot; at < end && (live || state&GenMask == GenMask); {
		page, first := at/pageSlots, at%pageSlots
		count := min(end-at, pageSlots-first)
		mask := fullPage >> (pageSlots - count) << first
		if live {
			t.live[page] |= mask
		}
		t.free.set(uint32(page), t.free.words[page]&^mask)
		at += count
	}
	return t.At(uint32(slot)), len(metas)
}
