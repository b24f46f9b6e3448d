package store

import (
	"math/bits"
	"sort"
	"unsafe"
)

// journal is what one table's slots held, before they changed, between one
// snapshot and the next. It has at most one value and one header for a slot, and
// owns all the memory that its values point at.
type journal struct {
	table        *Table
	snapshot     *snapshotData
	older, newer *journal // of the same table
	journalData

	shown    bool   // Ref.At has pointed at its values, so what they point at is not for reuse
	lastUsed uint64 // the history's age when it was last in use
	lastFull uint64 // and when it last used much of its capacity

	// For Adaptive mode.
	savedAll bool // the whole table was saved in it
	measured bool // it has been measured since it was last open
	wasteful bool // most of its values had not changed by then
}

// journalData is what a journal holds.
type journalData struct {
	entries  []entry        // say which slot each value came from
	values   unsafe.Pointer // an array of the table's type
	len, cap int            // of values
	headers  []savedHeader

	// While len is below shortcutLen there is room for an entry and a value, and
	// [beforeWrite] may add them itself.
	shortcutLen int

	saved *savedSlots   // nil while an old journal does without
	index *journalIndex // nil until someone looks for one slot

	entriesRead, headersRead int // how many of each [lastSaved] has read
}

// entry says that the values from index first on are those of the slots in mask.
type entry struct {
	mask        uint64
	page, first uint32
}

// savedHeader is a slot's old state and owner count.
type savedHeader struct{ slot, state, count uint32 }

// savedSlots are the slots whose value, and those whose header, need no more saving.
type savedSlots struct{ values, headers slotSet }

func (s *savedSlots) fit(t *Table) {
	s.values.fit(t.pages())
	s.headers.fit(t.pages())
}

// loadSavedSets makes sure that j.saved is there.
func (j *journal) loadSavedSets() {
	if j.saved != nil {
		return
	}
	j.saved = j.table.history.takeSets()
	for _, e := range j.entries {
		j.saved.values.add(e.page, e.mask)
	}
	for _, h := range j.headers {
		j.saved.headers.add(split(h.slot))
	}
}

// dropSavedSets gives up j.saved if that takes more memory than the entries that
// it stands for, so that a snapshot costs what changed, not what exists.
func (j *journal) dropSavedSets() {
	if j.saved != nil && j.len+len(j.headers) < j.table.pages()/4 {
		j.returnSavedSets()
	}
}

// returnSavedSets gives up j.saved, if it is there.
func (j *journal) returnSavedSets() {
	if j.saved == nil {
		return
	}
	// [beforeWrite] sets bits without listing their pages.
	words := j.saved.values.words
	if len(j.entries) > len(words)/8 {
		clear(words)
	} else {
		for _, e := range j.entries {
			words[e.page] = 0
		}
	}
	j.table.history.returnSets(j.saved)
	j.saved = nil
}

// at returns the i-th value.
func (j *journal) at(i int) unsafe.Pointer { return j.table.typ.At(j.values, i) }

// value returns what e holds for the i-th slot of its page.
func (j *journal) value(e entry, i int) unsafe.Pointer {
	return j.at(int(e.first) + bits.OnesCount64(e.mask&(1<<i-1)))
}

// slotOf returns the slot that the i-th value came from.
func (j *journal) slotOf(i int) uint32 {
	e := j.entries[sort.Search(len(j.entries), func(k int) bool { return int(j.entries[k].first) > i })-1]
	for range i - int(e.first) {
		e.mask &= e.mask - 1
	}
	return lowest(e.page, e.mask)
}

// reserve makes room for n more values.
func (j *journal) reserve(n int) {
	if j.len+n > j.cap {
		j.grow(n)
	}
}

func (j *journal) grow(n int) {
	t := j.table
	size := max(min(2*j.cap, t.memory.slots), j.len+n)
	values := t.reg.alloc(size)
	if j.cap > 0 {
		t.reg.move(values, j.values, j.cap)
	}
	j.values, j.cap = values, size
}

// eachRun calls f for each run of adjacent slots in want, a part of e's mask, with
// the first of their values.
func (j *journal) eachRun(e entry, want uint64, f func(slot uint32, value unsafe.Pointer, n int)) {
	for want != 0 {
		start, n, run := j.table.memory.firstRun(want)
		f(e.page<<pageShift|uint32(start), j.value(e, start), n)
		want ^= run
	}
}

// moveOut moves n values out of the journal, with the memory that they point at.
func (j *journal) moveOut(dst, src unsafe.Pointer, n int) {
	j.table.reg.move(dst, src, n)
	if j.table.typ.Deep {
		j.table.reg.zero(src, n)
	}
}

// reset empties the journal. It keeps its buffers, unless they have long been far
// too large. Deep values stay in them, since the next copy reuses their slices.
func (j *journal) reset() {
	t := j.table
	if (!t.typ.Deep || j.shown) && j.len > 0 {
		t.reg.dropPointers(j.values, j.len)
	}
	age := t.world.history.age
	if 4*j.len >= j.cap && 4*len(j.headers)+64 >= cap(j.headers) {
		j.lastFull = age
	} else if age-j.lastFull > trimTicks && (uintptr(j.cap)*t.typ.Size > 4096 || cap(j.headers) > 256) {
		*j = journal{}
	}
	*j = journal{
		table: t, lastUsed: age, lastFull: j.lastFull,
		journalData: journalData{entries: j.entries[:0], headers: j.headers[:0], values: j.values, cap: j.cap},
	}
}

// oldestHeaders calls f with the oldest header, from j on, of each slot that has
// one and is not in done. It adds those slots to done.
func (j *journal) oldestHeaders(done *slotSet, f func(savedHeader)) {
	for ; j != nil; j = j.newer {
		for _, h := range j.headers {
			if done.addNew(split(h.slot)) != 0 {
				f(h)
			}
		}
	}
}

// oldestValues is oldestHeaders for the values of the slots that are live now.
func (j *journal) oldestValues(done *slotSet, f func(slot uint32, old unsafe.Pointer)) {
	for ; j != nil; j = j.newer {
		for _, e := range j.entries {
			for mask := done.addNew(e.page, e.mask) & j.table.live.words[e.page]; mask != 0; mask &= mask - 1 {
				slot := lowest(e.page, mask)
				f(slot, j.value(e, int(slot%pageSlots)))
			}
		}
	}
}
