package store

import "math/bits"

// This file copies old values and headers into the newest snapshot's journal.

const (
	// A page with this many objects to save is copied whole, holes and all.
	wholePageMin = 12

	// The copies of a table this large would only push it out of the caches.
	streamBytes = 2 << 20
)

// saveHeaders saves the headers of the slots in mask.
func (h *tableHistory) saveHeaders(page uint32, mask uint64) {
	t, j := h.table, h.journal()
	for mask = j.saved.headers.addNew(page, mask); mask != 0; mask &= mask - 1 {
		slot := lowest(page, mask)
		j.headers = append(j.headers, savedHeader{slot, t.headers[slot] & stateMask, t.ownerCount(slot)})
	}
}

// saveValues saves the values of the live objects in mask.
func (h *tableHistory) saveValues(page uint32, mask uint64) {
	j := h.journal()
	switch mask &^= j.saved.values.mask(page); {
	case mask == 0:
	case h.table.typ.Deep:
		j.addDeep(page, mask)
	default:
		if j.copyOut(j.addEntry(page, mask)) {
			fence()
		}
	}
}

// saveAll saves the value of every live object.
func (h *tableHistory) saveAll() {
	t := h.table
	newest := t.world.history.newest
	if t.n == 0 || h.savedAllFor == newest {
		return
	}
	j := h.journal()
	if t.n > j.len {
		j.reserve(t.n - j.len)
	}
	entries, values := len(j.entries), j.len
	for page, mask := range t.live.pages {
		switch mask &^= j.saved.values.mask(page); {
		case mask == 0:
		case t.typ.Deep:
			j.addDeep(page, mask)
		default:
			j.addEntry(page, mask)
		}
	}
	if !t.typ.Deep {
		t.world.history.runCopyJob(copyJob{journal: j, entries: j.entries[entries:]}, j.len-values)
	}
	h.savedAllFor, j.savedAll = newest, true
}

// addEntry makes room for slots that are not yet saved. Their values are still to
// be copied.
func (j *journal) addEntry(page uint32, mask uint64) entry {
	if bits.OnesCount64(mask) >= wholePageMin && !j.table.memory.separate() {
		mask = ^j.saved.values.mask(page)
	}
	e, n := entry{mask, page, uint32(j.len)}, bits.OnesCount64(mask)
	j.reserve(n)
	j.entries, j.len = append(j.entries, e), j.len+n
	j.saved.values.add(page, mask)
	return e
}

// copyOut fills in an entry's values, and reports whether a [fence] must follow.
func (j *journal) copyOut(e entry) bool {
	t, next := j.table, int(e.first)
	firstSlot, size := e.page<<pageShift, t.typ.Size
	if e.mask == fullPage && !t.typ.Pointers && !t.memory.separate() && uintptr(t.n)*size >= streamBytes && uintptr(j.at(next))%16 == 0 {
		stream(j.at(next), t.At(firstSlot), pageSlots*size)
		return true
	}
	for mask := e.mask; mask != 0; {
		start, n, run := t.memory.firstRun(mask)
		t.reg.move(j.at(next), t.At(firstSlot+uint32(start)), n)
		next, mask = next+n, mask^run
	}
	return false
}

// addDeep saves objects with all that they point at, into the memory that the
// journal's earlier values left. If a copy panics, those before it are kept.
func (j *journal) addDeep(page uint32, mask uint64) {
	t := j.table
	j.reserve(bits.OnesCount64(mask))
	copier := &t.world.history.copier
	last := len(j.entries)
	for ; mask != 0; mask &= mask - 1 {
		t.panicOn(copier.Copy(t.typ, j.at(j.len), t.At(lowest(page, mask))))
		if len(j.entries) == last {
			j.entries = append(j.entries, entry{0, page, uint32(j.len)})
		}
		j.entries[last].mask |= mask & -mask
		j.saved.values.add(page, mask&-mask)
		j.len++
	}
}

// copyJob copies the values of whole entries out of their table, or back into it.
type copyJob struct {
	journal *journal
	entries []entry
	back    bool
}

// runCopyJob does a job that covers the given number of values.
func (h *history) runCopyJob(job copyJob, values int) {
	h.copyJob = job // kept in the history, so that running it allocates nothing
	h.world.workers.run(&h.copyJob, len(job.entries), uintptr(values)*job.journal.table.typ.Size)
	h.copyJob = copyJob{}
}

func (c *copyJob) do(_, first, end int) {
	for _, e := range c.entries[first:end] {
		if c.back {
			c.journal.copyBack(e, e.mask)
		} else {
			c.journal.copyOut(e)
		}
	}
	fence()
}
