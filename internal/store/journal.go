package store

import (
	"math/bits"
	"unsafe"
)

// journal is what one table held, before it changed, between one snapshot and
// the next. It has at most one value and one meta word for a slot, and owns
// all the memory that its values reach.
type journal struct {
	table        *Table
	frame        *frame
	older, newer *journal // of the same table

	entries  []entry
	values   unsafe.Pointer
	len, cap int
	metas    []savedMeta

	marks    *marks // nil while they are not worth their memory
	index    *journalIndex
	lent     bool   // At has shown its values, so their memory is not for reuse
	lastUsed uint64 // the world's age when it was last in use
	lastFull uint64 // and when it last used much of its capacity
}

// entry says that the values from at on are those of the slots in mask.
type entry struct {
	mask     uint64
	page, at uint32
}

type savedMeta struct{ slot, meta, count uint32 }

// marks are the slots that a journal has dealt with.
type marks struct{ values, metas slotSet }

// tableHistory is a table's part of the history.
type tableHistory struct {
	saved     *frame // the snapshot for which a write needs no more saving
	writes    int    // since the newest journal began
	bulkAfter int    // how many of those make a bulk copy pay

	newest *journal
	open   *journal // the newest, if its marks are loaded and fitted

	spareJournals []*journal
	spareMarks    []*marks
}

// close makes the next write look at the journal again.
func (t *Table) close() { t.open, t.saved = nil, nil }

// journal returns the journal of the newest snapshot.
func (t *Table) journal() *journal {
	if j := t.open; j != nil && j.frame == t.world.top {
		return j
	}
	return t.openJournal()
}

func (t *Table) openJournal() *journal {
	j, top := t.newest, t.world.top
	if j == nil || j.frame != top {
		if j = pop(&t.spareJournals); j == nil {
			j = &journal{table: t}
		}
		j.frame, j.older = top, t.newest
		if j.older != nil {
			j.older.newer = j
			// The one before keeps its marks, for when a prediction is taken back.
			if before := j.older.older; before != nil {
				before.shedMarks()
			}
		}
		t.newest, top.journals = j, append(top.journals, j)
		t.adapt()
	}
	j.loadMarks()
	t.open, t.saved = j, nil
	return j
}

func pop[T any](stack *[]*T) *T {
	last := len(*stack) - 1
	if last < 0 {
		return nil
	}
	v := (*stack)[last]
	(*stack)[last], *stack = nil, (*stack)[:last]
	return v
}

func (t *Table) takeMarks() *marks {
	m := pop(&t.spareMarks)
	if m == nil {
		m = new(marks)
	}
	m.fit(t)
	return m
}

func (m *marks) fit(t *Table) {
	m.values.fit(len(t.pages))
	m.metas.fit(len(t.pages))
}

func (t *Table) returnMarks(m *marks) {
	m.values.clear()
	m.metas.clear()
	t.spareMarks = append(t.spareMarks, m)
}

func (j *journal) loadMarks() {
	if j.marks != nil {
		j.marks.fit(j.table)
		return
	}
	j.marks = j.table.takeMarks()
	for _, e := range j.entries {
		j.marks.values.add(e.page, e.mask)
	}
	for _, m := range j.metas {
		j.marks.metas.add(split(m.slot))
	}
}

// shedMarks gives up marks that take more memory than the entries they stand
// for, so that a snapshot costs what changed, not what exists.
func (j *journal) shedMarks() {
	if j.marks != nil && j.len+len(j.metas) < len(j.table.pages)/4 {
		j.table.returnMarks(j.marks)
		j.marks = nil
	}
}

func (j *journal) at(i int) unsafe.Pointer { return j.table.typ.At(j.values, i) }

// reserve makes room for n more values.
func (j *journal) reserve(n int) {
	if j.len+n > j.cap {
		j.grow(n)
	}
}

func (j *journal) grow(n int) {
	t := j.table
	size := max(min(2*j.cap, len(t.pages)*t.pageLen()), j.len+n)
	values := t.kind.alloc(size)
	if j.cap > 0 {
		t.move(values, j.values, j.cap)
	}
	j.values, j.cap = values, size
}

// runs calls f for each run of adjacent slots in want, a part of e's mask, with
// the first of their values.
func (j *journal) runs(e entry, want uint64, f func(slot uint32, value unsafe.Pointer, n int)) {
	for want != 0 {
		start, n, run := firstRun(want)
		f(e.page<<pageShift|uint32(start), j.value(e, start), n)
		want ^= run
	}
}

// value returns what e holds for the i-th slot of its page.
func (j *journal) value(e entry, i int) unsafe.Pointer {
	return j.at(int(e.at) + bits.OnesCount64(e.mask&(1<<i-1)))
}

// handOver moves n values out of the journal, with the memory that they reach.
func (j *journal) handOver(dst, src unsafe.Pointer, n int) {
	j.table.move(dst, src, n)
	if j.table.typ.Deep {
		j.table.kind.zero(src, n)
	}
}

// foldInto adds to an older journal what that one lacks.
func (j *journal) foldInto(older *journal) {
	older.loadMarks()
	older.lent = older.lent || j.lent
	for _, e := range j.entries {
		mask := older.marks.values.claim(e.page, e.mask)
		if mask == 0 {
			continue
		}
		older.reserve(bits.OnesCount64(mask))
		older.entries = append(older.entries, entry{mask, e.page, uint32(older.len)})
		j.runs(e, mask, func(_ uint32, value unsafe.Pointer, n int) {
			j.handOver(older.at(older.len), value, n)
			older.len += n
		})
	}
	for _, m := range j.metas {
		if older.marks.metas.claim(split(m.slot)) != 0 {
			older.metas = append(older.metas, m)
		}
	}
}

// discard takes the journal out of its table's list and keeps its buffers.
func (j *journal) discard() {
	t := j.table
	if j.older != nil {
		j.older.newer = j.newer
	}
	if j.newer != nil {
		j.newer.older = j.older
	} else {
		t.newest = j.older
		t.close()
	}
	if j.marks != nil {
		t.returnMarks(j.marks)
	}
	if (!t.typ.Deep || j.lent) && j.len > 0 {
		t.forget(j.values, j.len)
	}
	age := t.world.age
	if 4*j.len >= j.cap && 4*len(j.metas)+64 >= cap(j.metas) {
		j.lastFull = age
	} else if age-j.lastFull > tidyTicks && (uintptr(j.cap)*t.size > 4096 || cap(j.metas) > 256) {
		*j = journal{}
	}
	*j = journal{
		table: t, entries: j.entries[:0], metas: j.metas[:0], values: j.values, cap: j.cap,
		lastUsed: age, lastFull: j.lastFull,
	}
	t.spareJournals = append(t.spareJournals, j)
}
