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
	for page, mask := range t.live {
		j.save(uint32(page), mask)
	}
	fence()
	t.saved = t.world.top
}

// savePage keeps the values of the live objects in mask for the newest snapshot.
func (t *Table) savePage(page uint32, mask uint64) {
	if t.journal().save(page, mask) {
		fence()
	}
}

// save is [Table.savePage], and reports whether it owes a [fence].
func (j *journal) save(page uint32, mask uint64) bool {
	t, saved := j.table, j.marks.values.words[page]
	if mask &^= saved; mask == 0 {
		return false
	}
	if t.typ.Deep {
		j.copyDeep(page, mask)
		return false
	}
	if bits.OnesCount64(mask) >= densePage {
		mask = ^saved
	}
	j.reserve(bits.OnesCount64(mask))
	j.entries = append(j.entries, entry{mask, page, uint32(j.len)})
	j.marks.values.add(page, mask)
	if mask == fullPage && !t.typ.Pointers && uintptr(t.n)*t.size >= streamBytes && uintptr(j.at(j.len))%16 == 0 {
		stream(j.at(j.len), t.pages[page], pageSlots*t.size)
		j.len += pageSlots
		return true
	}
	for mask != 0 {
		start, n, run := firstRun(mask)
		t.move(j.at(j.len), t.typ.At(t.pages[page], start), n)
		j.len, mask = j.len+n, mask^run
	}
	return false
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
