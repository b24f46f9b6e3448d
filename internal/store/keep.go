package store

import (
	"math"
	"math/bits"
	"unsafe"
)

// This file fills the newest snapshot's journal.

const (
	// Adaptive copies a whole table of at least bulkMin objects once its writes
	// exceed one in bulkShare of them. Writes to the same object count
	// again, so that the copy never costs more than a few times those writes.
	bulkShare = 20
	bulkMin   = 256

	// A page with this many objects to save is copied whole, holes and all.
	densePage = 12

	// The copies of a table this large would only push it out of the caches.
	streamBytes = 2 << 20
)

// adapt decides, as a journal begins, after how many writes the table
// is copied whole: at once, if the last journal had that many.
func (t *Table) adapt() {
	switch limit := t.n / bulkShare; {
	case !t.adaptive || t.n < bulkMin:
		t.bulkAfter = math.MaxInt
	case t.writes > limit:
		t.bulkAfter = -1
	default:
		t.bulkAfter = limit
	}
	t.writes = 0
}

// touchTyped is [Table.Touch] with a short way for the usual case. The object is
// seldom in the cache, and the fewer instructions lie between two writes, the more
// of those misses the processor overlaps. It returns p, so that the caller need
// not keep that on the stack.
func touchTyped[T any](t *Table, slot uint32, p *T) *T {
	j := t.open
	if j == nil || j.frame != t.world.top || t.writes > t.bulkAfter || t.typ.Deep || j.len == j.cap || len(j.entries) == cap(j.entries) {
		t.touch(split(slot))
		return p
	}
	page, bit := slot>>pageShift, uint64(1)<<(slot%pageSlots)
	if marks := &j.marks.values; marks.words[page]&bit == 0 {
		*(*T)(unsafe.Add(j.values, uintptr(j.len)*unsafe.Sizeof(*p))) = *p
		j.entries = append(j.entries, entry{bit, page, uint32(j.len)})
		j.len++
		addSlots(marks, page, bit)
	}
	if t.watched {
		t.watch(page, bit)
	}
	return p
}

// saveAll keeps the value of every live object for the newest snapshot.
func (t *Table) saveAll() {
	if t.n == 0 || t.saved == t.world.top {
		return
	}
	j := t.journal()
	if t.n > j.len {
		j.reserve(t.n - j.len)
	}
	entries, values := len(j.entries), j.len
	for page, mask := range t.live {
		switch mask &^= j.marks.values.words[page]; {
		case mask == 0:
		case t.typ.Deep:
			j.copyDeep(uint32(page), mask)
		default:
			j.enter(uint32(page), mask)
		}
	}
	if !t.typ.Deep {
		t.world.copyEntries(copying{journal: j, entries: j.entries[entries:]}, j.len-values)
	}
	t.saved = t.world.top
}

// savePage keeps the values of the live objects in mask for the newest snapshot.
func (t *Table) savePage(page uint32, mask uint64) {
	j := t.journal()
	switch mask &^= j.marks.values.words[page]; {
	case mask == 0:
	case t.typ.Deep:
		j.copyDeep(page, mask)
	default:
		if j.copyOut(j.enter(page, mask)) {
			fence()
		}
	}
}

// enter adds an entry for slots that are not yet saved. The values are still to
// be copied.
func (j *journal) enter(page uint32, mask uint64) entry {
	if bits.OnesCount64(mask) >= densePage {
		mask = ^j.marks.values.words[page]
	}
	e, n := entry{mask, page, uint32(j.len)}, bits.OnesCount64(mask)
	j.reserve(n)
	j.entries, j.len = append(j.entries, e), j.len+n
	j.marks.values.add(page, mask)
	return e
}

// copyOut fills in an entry's values, and reports whether it owes a [fence].
func (j *journal) copyOut(e entry) bool {
	t, at := j.table, int(e.at)
	if e.mask == fullPage && !t.typ.Pointers && uintptr(t.n)*t.size >= streamBytes && uintptr(j.at(at))%16 == 0 {
		stream(j.at(at), t.pages[e.page], pageSlots*t.size)
		return true
	}
	for mask := e.mask; mask != 0; {
		start, n, run := firstRun(mask)
		t.move(j.at(at), t.typ.At(t.pages[e.page], start), n)
		at, mask = at+n, mask^run
	}
	return false
}

// copying is the job of copying the values of whole entries out of their table,
// or back into it.
type copying struct {
	journal *journal
	entries []entry
	back    bool
}

func (w *World) copyEntries(c copying, values int) {
	w.copying = c
	w.crew.run(&w.copying, len(c.entries), uintptr(values)*c.journal.table.size)
	w.copying = copying{}
}

func (c *copying) do(_, first, end int) {
	for _, e := range c.entries[first:end] {
		if c.back {
			c.journal.copyBack(e, e.mask)
		} else {
			c.journal.copyOut(e)
		}
	}
	fence()
}

// copyDeep saves objects with all that they reach, into the memory that the
// journal's earlier values left. If a copy panics, those before it are kept.
func (j *journal) copyDeep(page uint32, mask uint64) {
	t := j.table
	j.reserve(bits.OnesCount64(mask))
	copier := &t.world.journalCopier
	first := len(j.entries)
	for ; mask != 0; mask &= mask - 1 {
		t.check(copier.Copy(t.typ, j.at(j.len), t.At(lowest(page, mask))))
		if len(j.entries) == first {
			j.entries = append(j.entries, entry{0, page, uint32(j.len)})
		}
		j.entries[first].mask |= mask & -mask
		j.marks.values.add(page, mask&-mask)
		j.len++
	}
}

func (t *Table) saveMeta(slot uint32) {
	if j := t.journal(); j.marks.metas.claim(split(slot)) != 0 {
		j.metas = append(j.metas, savedMeta{slot, t.meta[slot], t.count(slot)})
	}
}
