package store

// lastSaved knows, for each slot of a table, the last snapshot whose journal has it.
// So [Snapshot.At] sees at once that an object has not changed, however many journals
// there are. Like a journalIndex it is built on demand, with history.reading locked.
//
// The invariant: after update, no journal later than what it says has the slot. It
// may say too late a snapshot, since a release moves slots to an older journal and a
// restore discards journals. That costs only time.
type lastSaved struct {
	pages []*[pageSlots]savedSeqs // nil for a page that no journal has had

	// The journals of the snapshots before this seq have gained nothing since they were read.
	readBefore uint64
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
			seqs := l.page(e.page)
			for mask := e.mask; mask != 0; mask &= mask - 1 {
				last := &seqs[lowest(0, mask)].value
				*last = max(*last, seq)
			}
		}
		for _, h := range j.headers[j.headersRead:] {
			last := &l.page(h.slot >> pageShift)[h.slot%pageSlots].header
			*last = max(*last, seq)
		}
		j.entriesRead, j.headersRead = len(j.entries), len(j.headers)
	}
	if newest != nil {
		l.readBefore = newest.snapshot.seq
	}
}

func (l *lastSaved) page(page uint32) *[pageSlots]savedSeqs {
	if l.pages = lengthen(l.pages, int(page)+1); l.pages[page] == nil {
		l.pages[page] = new([pageSlots]savedSeqs)
	}
	return l.pages[page]
}

func (l *lastSaved) of(slot uint32) savedSeqs {
	if page := int(slot >> pageShift); page < len(l.pages) && l.pages[page] != nil {
		return l.pages[page][slot%pageSlots]
	}
	return savedSeqs{}
}
