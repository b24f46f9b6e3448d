package store

import (
	"math/bits"
	"slices"
	"unsafe"
)

// Restore takes the world back to s, and ends the snapshots after it.
func (w *World) Restore(s Snapshot) error {
	w.checkBoundaryAllowed("Restore")
	switch {
	case !s.Valid():
		return ErrEnded
	case s.data.world != w:
		return ErrForeign
	case s.seq < w.history.floor:
		return ErrPredicting
	}
	w.beginBoundary("Restore")
	w.rewind(s.data)
	w.endBoundary()
	return nil
}

// rewind brings back the state at s, and leaves s the newest snapshot, with no journals.
func (w *World) rewind(s *snapshotData) {
	// A snapshot is taken with no destruction pending and the counts up to date.
	w.sweeper.reset()
	w.ownership.restore(&s.ownership)
	if w.checker != nil {
		w.checker.forgetShown() // those values are about to be live again
	}
	for j := range s.firstJournals {
		j.restore()
	}
	w.history.discardSince(s)
	w.tick, w.pcg = s.tick, s.pcg
	w.events.copyFrom(&s.events)
}

// discardSince discards the journals from s on, and ends the snapshots after it.
func (h *history) discardSince(s *snapshotData) {
	for {
		last := h.newest
		for _, j := range slices.Backward(last.journals) {
			j.table.history.discard(j)
		}
		if last == s {
			s.dropJournals()
			return
		}
		h.remove(last)
	}
}

// restore puts back each slot once, from the oldest of this journal and those
// after it that has the slot.
func (j *journal) restore() {
	t := j.table
	t.history.measure()
	done := t.history.takeSets()
	from := j
	if uintptr(j.len)*t.typ.Size >= parallelBytes {
		// All of the oldest journal is wanted, so it can go in one job.
		for _, e := range j.entries {
			done.values.add(e.page, e.mask)
			t.memory.provideAll(e.page, e.mask)
			t.tellListeners(Overwritten, e.page, e.mask)
		}
		t.world.history.runCopyJob(copyJob{journal: j, entries: j.entries, back: true}, j.len)
		from = j.newer
	}
	for ; from != nil; from = from.newer {
		t.reg.restore(from, &done.values)
	}
	// The headers come second, to empty the slots that were free.
	j.oldestHeaders(&done.headers, t.restoreHeader)
	t.history.returnSets(done)
}

// restoreValues returns to the table the journal's values that are not yet done.
// It is generic for the reason that [beforeWrite] is.
func restoreValues[T any](j *journal, done *slotSet) {
	t, values := j.table, unsafe.Slice((*T)(j.values), j.len)
	for i, e := range j.entries {
		if i%prefetchStep == 0 {
			j.prefetchFrom(i + prefetchStep)
		}
		mask := e.mask &^ done.words[e.page]
		if mask == 0 {
			continue
		}
		addScattered(done, e.page, mask)
		if len(t.listeners) != 0 {
			t.tellListeners(Overwritten, e.page, mask)
		}
		slot := e.page<<pageShift | uint32(bits.TrailingZeros64(mask))
		if e.mask&(e.mask-1) != 0 || unsafe.Sizeof(values[0]) > maxSharedSize || t.memory.chunks[e.page] == nil {
			t.memory.provideAll(e.page, mask)
			j.copyBack(e, mask)
			continue
		}
		*at[T](unsafe.Pointer(&t.memory.chunks[0]), uintptr(slot)) = values[e.first]
		if t.typ.Deep {
			values[e.first] = *new(T) // as in moveOut
		}
	}
}

const prefetchStep = 16

// prefetchFrom starts to fetch the objects that some entries, from the first-th on, will
// overwrite. In a large table each is a cache miss, and these then wait together.
func (j *journal) prefetchFrom(first int) {
	if m := &j.table.memory; first+prefetchStep <= len(j.entries) && !m.separate() {
		prefetch(&j.entries[first], prefetchStep, &m.chunks[0], m.size)
	}
}

// copyBack returns to the table the values of want, a part of e's mask.
func (j *journal) copyBack(e entry, want uint64) {
	j.eachRun(e, want, func(slot uint32, value unsafe.Pointer, n int) { j.moveOut(j.table.At(slot), value, n) })
}

func (t *Table) restoreHeader(old savedHeader) {
	if t.State(old.slot) != old.state {
		t.announceSlot(Overwritten, old.slot)
	}
	t.setHeader(old.slot, old.state, old.count)
	if old.state&Dead != 0 && t.memory.has(old.slot) {
		t.reg.dropPointers(t.At(old.slot), 1)
	}
}
