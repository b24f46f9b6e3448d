package store

import (
	"iter"
	"unsafe"
)

// journalIndex finds one slot in a journal. Most journals are only ever read
// through, so it is built on demand, and catches up as the journal grows.
type journalIndex struct {
	lastEntry map[uint32]int // by page: its latest entry, plus 1
	previous  []int          // by entry: the one before it on its page, plus 1
	headers   map[uint32]int // by slot: its place in the journal's headers
}

// updateIndex must come before entriesOf. Readers may run at once, so they call it with
// history.reading locked. Once it is up to date, finding a slot changes nothing.
func (j *journal) updateIndex() {
	if j.index == nil {
		j.index = &journalIndex{lastEntry: map[uint32]int{}, headers: map[uint32]int{}}
	}
	x := j.index
	for _, e := range j.entries[len(x.previous):] {
		x.previous = append(x.previous, x.lastEntry[e.page])
		x.lastEntry[e.page] = len(x.previous)
	}
	for i := len(x.headers); i < len(j.headers); i++ {
		x.headers[j.headers[i].slot] = i
	}
}

// entriesOf yields the journal's entries for one page.
func (j *journal) entriesOf(page uint32) iter.Seq[entry] {
	return func(yield func(entry) bool) {
		for i := j.index.lastEntry[page]; i > 0 && yield(j.entries[i-1]); i = j.index.previous[i-1] {
		}
	}
}

// findValue returns the journal's value for a slot, or nil.
func (j *journal) findValue(slot uint32) unsafe.Pointer {
	page, bit := split(slot)
	if j.saved != nil && j.saved.values.mask(page)&bit == 0 {
		return nil
	}
	j.updateIndex()
	for e := range j.entriesOf(page) {
		if e.mask&bit != 0 {
			return j.value(e, int(slot%pageSlots))
		}
	}
	return nil
}

// findHeader returns the journal's header for a slot, or nil.
func (j *journal) findHeader(slot uint32) *savedHeader {
	if page, bit := split(slot); len(j.headers) == 0 || j.saved != nil && j.saved.headers.mask(page)&bit == 0 {
		return nil
	}
	j.updateIndex()
	if i, ok := j.index.headers[slot]; ok {
		return &j.headers[i]
	}
	return nil
}
