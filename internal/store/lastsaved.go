package store

import "unsafe"

// lastSaved knows, for each slot of a table, the last snapshot whose journal has it.
// So [Snapshot.At] sees at once that an object has not changed, however many journals
// there are. Like a journalIndex it is built on demand, with history.reading locked.
//
// The invariant: after update, no journal later than what it says has the slot. It
// may say too late a snapshot, since a release moves slots to an older journal and a
// restore discards journals. That costs only time.
type lastSaved struct {
	pages []savedPage

	// The journals of the snapshots before this seq have gained nothing since they were read.
	readBefore uint64
}

type savedPage struct {
	whole uint64                // the seq of the last snapshot to save all its values at once, or 0
	slots *[pageSlots]savedSeqs // nil until a slot is saved in another way
}

// savedSeqs are the seqs of the last snapshots to save a slot's value and its header, or 0.
type savedSeqs struct{ value, header uint64 }

// willGrow is called before slots are added to the journal of a snapshot.
func (l *lastSaved) willGrow(s *snapshotData) { l.readBefore = min(l.readBefore, s.seq) }

// willMove is called before a journal's slots go to the snapshot before its own.
func (l *lastSaved) willMove(j *journal) {
	if j.snapshot.seq >= l.readBefore {
		l.willGrow(j.snapshot.older)
	}
}

// update reads what the journals have gained.
func (l *lastSaved) update(newest *journal) {
	for j := newest; j != nil && j.snapshot.seq >= l.readBefore; j = j.older {
		seq := j.snapshot.seq
		for _, e := range j.entries[j.entriesRead:] {
			if e.mask == fullPage {
				p := l.page(e.page)
				p.whole = max(p.whole, seq)
				continue
			}
			for mask := e.mask; mask != 0; mask &= mask - 1 {
				last := l.slot(lowest(e.page, mask))
				last.value = max(last.value, seq)
			}
		}
		for _, h := range j.headers[j.headersRead:] {
			last := l.slot(h.slot)
			last.header = max(last.header, seq)
		}
		j.entriesRead, j.headersRead = len(j.entries), len(j.headers)
	}
	if newest != nil {
		l.readBefore = newest.snapshot.seq
	}
}

func (l *lastSaved) page(page uint32) *savedPage {
	l.pages = lengthen(l.pages, int(page)+1)
	return &l.pages[page]
}

func (l *lastSaved) slot(slot uint32) *savedSeqs {
	p := l.page(slot >> pageShift)
	if p.slots == nil {
		p.slots = new([pageSlots]savedSeqs)
	}
	return &p.slots[slot%pageSlots]
}

func (l *lastSaved) of(slot uint32) (last savedSeqs) {
	if page := int(slot >> pageShift); page < len(l.pages) {
		p := l.pages[page]
		if p.slots != nil {
			last = p.slots[slot%pageSlots]
		}
		last.value = max(last.value, p.whole)
	}
	return last
}

func (l *lastSaved) bytes() int64 {
	size := uintptr(cap(l.pages)) * unsafe.Sizeof(savedPage{})
	for _, p := range l.pages {
		if p.slots != nil {
			size += unsafe.Sizeof(*p.slots)
		}
	}
	return int64(size)
}
