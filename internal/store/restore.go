package store

import (
	"math/bits"
	"slices"
	"unsafe"
)

// Restore takes the world back to s, and ends the snapshots after it.
func (w *World) Restore(s Snapshot) error {
	w.refuseInHook("Restore")
	switch {
	case !s.Valid():
		return ErrEnded
	case s.frame.world != w:
		return ErrForeign
	case s.seq < w.floor:
		return ErrPredicting
	}
	w.boundary("Restore")
	w.rewind(s.frame)
	w.reopen()
	return nil
}

// rewind leaves f the newest frame, with no journals.
func (w *World) rewind(f *frame) {
	// Nothing was pending or unsettled at the snapshot, so all of that came later.
	w.dropPending()
	w.dropNotes()
	if w.checker != nil {
		clear(w.checker.lent) // those values are about to be live again
	}
	for j := range f.firstJournals {
		j.restore()
	}
	for {
		g := w.top
		for _, j := range slices.Backward(g.journals) {
			j.discard()
		}
		if g == f {
			break
		}
		g.end()
	}
	f.dropJournals()
	w.tick, w.pcg, w.early = f.tick, f.pcg, f.early
	w.events.copyFrom(&f.events)
	w.unowned.items = append(w.unowned.items[:0], f.unowned...)
}

// restore puts back each slot once, from the oldest of this journal and those
// after it that has the slot.
func (j *journal) restore() {
	t := j.table
	done := t.takeMarks()
	from := j
	if uintptr(j.len)*t.size >= parallelBytes {
		// All of the oldest journal is wanted, so it can go in one job.
		for _, e := range j.entries {
			done.values.add(e.page, e.mask)
			t.changed(e.page, e.mask)
		}
		t.world.copyEntries(copying{journal: j, entries: j.entries, back: true}, j.len)
		from = j.newer
	}
	for ; from != nil; from = from.newer {
		t.kind.restore(from, &done.values)
	}
	// The metas come second, to empty the slots that were free.
	j.oldestMetas(&done.metas, t.restoreMeta)
	t.returnMarks(done)
}

// restoreTyped returns to the table the journal's values that are not yet done.
// It is typed for the reason that [touchTyped] is.
func restoreTyped[T any](j *journal, done *slotSet) {
	t, values := j.table, unsafe.Slice((*T)(j.values), j.len)
	for _, e := range j.entries {
		mask := e.mask &^ done.words[e.page]
		if mask == 0 {
			continue
		}
		addSlots(done, e.page, mask)
		if t.watched {
			t.changed(e.page, mask)
		}
		if e.mask&(e.mask-1) != 0 {
			j.copyBack(e, mask)
			continue
		}
		*at[T](unsafe.Pointer(&t.pages[0]), uintptr(e.page)<<pageShift|uintptr(bits.TrailingZeros64(mask))) = values[e.at]
		if t.typ.Deep {
			values[e.at] = *new(T) // as in handOver
		}
	}
}

// copyBack returns to the table the values of want, a part of e's mask.
func (j *journal) copyBack(e entry, want uint64) {
	j.runs(e, want, func(slot uint32, value unsafe.Pointer, n int) { j.handOver(j.table.At(slot), value, n) })
}

// oldestValues calls f for the part of each entry, from j on, that no earlier
// entry covers.
func (j *journal) oldestValues(done *slotSet, f func(from *journal, e entry, mask uint64)) {
	for ; j != nil; j = j.newer {
		for _, e := range j.entries {
			if mask := done.claim(e.page, e.mask); mask != 0 {
				f(j, e, mask)
			}
		}
	}
}

func (j *journal) oldestMetas(done *slotSet, f func(savedMeta)) {
	for ; j != nil; j = j.newer {
		for _, m := range j.metas {
			if done.claim(split(m.slot)) != 0 {
				f(m)
			}
		}
	}
}

func (t *Table) restoreMeta(m savedMeta) {
	page, bit := split(m.slot)
	if (t.meta[m.slot]^m.meta)&stateMask != 0 {
		t.changed(page, bit)
	}
	if t.live[page]&bit != 0 {
		t.n--
	}
	t.setCount(m.slot, m.count)
	t.meta[m.slot] = m.meta
	t.place(m.slot)
	if m.meta&Dead != 0 {
		t.forget(t.At(m.slot), 1)
	}
}

// place files a slot as live, free or retired by its meta word, and counts it
// if it is live.
func (t *Table) place(slot uint32) {
	page, bit := split(slot)
	live, free := t.live[page]&^bit, t.free.words[page]&^bit
	switch meta := t.meta[slot]; {
	case meta&Dead == 0:
		live |= bit
		t.n++
	case meta&GenMask != GenMask:
		free |= bit
	}
	t.live[page] = live
	t.free.set(page, free)
}
