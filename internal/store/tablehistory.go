package store

import "slices"

// tableHistory is a table's list of journals. It listens to the table's change
// feed, and saves each slot in the newest snapshot's journal before its first change.
type tableHistory struct {
	// savedAllFor is the snapshot for which every live object has been saved. While
	// it equals the newest, which includes both being nil, a write needs no saving.
	savedAllFor *snapshotData

	// For Adaptive mode.
	saveAllAfter int // how many values in the newest journal make it better to save the whole table
	lastWritten  int // about how many objects were written in the last journal's time

	table    *Table
	newest   *journal
	journals int      // how many there are
	open     *journal // the newest, if that is in the newest snapshot and ready to be added to

	lastSaved lastSaved

	// What discarded journals have left for reuse.
	spareJournals []*journal
	spareSets     []*savedSlots
}

func (h *tableHistory) init(t *Table) { *h = tableHistory{table: t} }

// onSlots is called only while there is a snapshot.
func (h *tableHistory) onSlots(change SlotChange, page uint32, mask uint64) {
	switch change {
	case Writing:
		if h.savedAllFor == h.table.world.history.newest {
			return
		}
		if h.journal().len > h.saveAllAfter {
			h.saveAll()
		} else {
			h.saveValues(page, mask)
			h.allowShortcut()
		}
	case Creating:
		h.saveHeaders(page, mask)
		h.open.saved.values.add(page, mask) // there is no old value to keep
	case Destroying:
		h.saveValues(page, mask)
		h.saveHeaders(page, mask)
	case Recycling, ChangingState:
		h.saveHeaders(page, mask)
	case Overwritten:
	}
}

// allowShortcut lets [beforeWrite] add to the open journal, until that is out of room
// or the whole table is to be saved.
func (h *tableHistory) allowShortcut() {
	if j := h.open; !h.table.typ.Deep {
		j.shortcutLen = min(j.cap, j.len+cap(j.entries)-len(j.entries), h.saveAllAfter)
	}
}

func (h *tableHistory) onTable(change TableChange) {
	if change == Replaced {
		h.init(h.table) // every snapshot has ended
	}
}

// close makes the next change look for its journal again.
func (h *tableHistory) close() { h.open, h.savedAllFor = nil, nil }

// journal returns the table's journal in the newest snapshot.
func (h *tableHistory) journal() *journal {
	if h.open != nil {
		return h.open
	}
	return h.openJournal()
}

func (h *tableHistory) openJournal() *journal {
	j, s := h.newest, h.table.world.history.newest
	if j == nil || j.snapshot != s {
		h.measure()
		if j = pop(&h.spareJournals); j == nil {
			j = &journal{table: h.table}
		}
		j.snapshot, j.older = s, h.newest
		if j.older != nil {
			j.older.newer = j
			// The one before keeps its sets, since it is opened again when a
			// prediction is taken back.
			if before := j.older.older; before != nil {
				before.dropSavedSets()
			}
		}
		h.newest, s.journals = j, append(s.journals, j)
		h.journals++
		h.adapt()
	}
	j.loadSavedSets()
	h.lastSaved.willGrow(s)
	j.measured = false
	h.open, h.savedAllFor = j, nil
	return j
}

// firstSince returns the oldest journal from a snapshot on, or nil.
func (h *tableHistory) firstSince(s *snapshotData) (first *journal) {
	for _, j := range s.journals {
		if j.table == h.table {
			return j
		}
	}
	for j := h.newest; j != nil && j.snapshot.seq >= s.seq; j = j.older {
		first = j
	}
	return first
}

// takeSets returns two empty sets with room for the table's slots.
func (h *tableHistory) takeSets() *savedSlots {
	s := pop(&h.spareSets)
	if s == nil {
		s = new(savedSlots)
	}
	s.fit(h.table)
	return s
}

func (h *tableHistory) returnSets(s *savedSlots) {
	s.values.clear()
	s.headers.clear()
	h.spareSets = append(h.spareSets, s)
}

// takeSetsToRead and returnSetsFromReading are for calls that only read the world,
// and so may run on several goroutines at once.
func (h *tableHistory) takeSetsToRead() *savedSlots {
	h.table.world.history.reading.Lock()
	defer h.table.world.history.reading.Unlock()
	return h.takeSets()
}

func (h *tableHistory) returnSetsFromReading(s *savedSlots) {
	h.table.world.history.reading.Lock()
	defer h.table.world.history.reading.Unlock()
	h.returnSets(s)
}

// discard takes a journal out of the list, and keeps its buffers for another.
func (h *tableHistory) discard(j *journal) {
	h.journals--
	if j.older != nil {
		j.older.newer = j.newer
	}
	if j.newer != nil {
		j.newer.older = j.older
	} else {
		h.newest = j.older
		h.close()
	}
	j.returnSavedSets()
	j.reset()
	h.spareJournals = append(h.spareJournals, j)
}

// discardMerged is discard for a journal whose contents have moved to another. If
// many are merged at once, keeping all their buffers would hold the same values
// many times over.
func (h *tableHistory) discardMerged(j *journal) {
	const keep = 16
	if h.discard(j); len(h.spareJournals) > keep {
		pop(&h.spareJournals)
	}
}

// trim frees the spare journals that have gone unused for a while, and reports
// whether the table is left with no journal at all.
func (h *tableHistory) trim() (empty bool) {
	age := h.table.world.history.age
	h.spareJournals = slices.DeleteFunc(h.spareJournals, func(j *journal) bool { return age-j.lastUsed > trimTicks })
	if empty = h.newest == nil && len(h.spareJournals) == 0; empty {
		h.spareJournals, h.spareSets, h.lastSaved = nil, nil, lastSaved{}
	}
	return empty
}
