package store

// Go cannot run code when an Own handle is assigned, so owners are counted after
// the fact. Before an object is written, the Own handles in it are noted. Later,
// updateCounts compares each note with the object: a handle that is new adds 1 to
// its target's owner count, and one that is gone takes 1 off.
//
// The invariant: an owner count is the number of Own handles to its object, taking
// a noted object's handles from its note. So with no notes left, the counts follow
// from the state alone. That lets a snapshot journal them like any other data, and
// a load work them out afresh.

// ownership keeps the owner counts.
type ownership struct {
	world   *World
	notes   notes
	unowned unownedList

	// hasFutureHandles is set while some Own handle names an object that does not
	// exist yet. No note would show that handle coming alive, so until it is gone all
	// counts are made afresh.
	hasFutureHandles bool

	finder  ownFinder
	tallies [][]uint32 // by type number and slot: recountAll's working memory
}

// savedOwnership is what a snapshot keeps besides the counts.
type savedOwnership struct {
	unowned          []ID
	hasFutureHandles bool
}

func (o *ownership) init(w *World) {
	o.world = w
	o.finder.init()
	o.notes.slots = make([]slotSet, len(w.tables))
	for t := range w.Tables {
		if t.reg.Owns {
			t.Listen(o)
		}
	}
}

// OnSlots notes the objects that are about to be written.
func (o *ownership) OnSlots(t *Table, change SlotChange, page uint32, mask uint64) {
	switch change {
	case Writing:
		if mask &^= o.notes.slots[t.reg.Number].mask(page); mask != 0 {
			o.notes.add(&o.finder, t, page, mask)
		}
	case Creating:
		o.notes.mark(t, page, mask)
	case Destroying: // its handles count until the sweep uncounts them
	case Recycling, ChangingState, Overwritten:
	}
}

// OnTable has nothing to do: Bulk mode recounts, and a load brings its counts.
func (o *ownership) OnTable(*Table, TableChange) {}

// setCount changes an owner count. That is no change of state, so it is not
// announced, but the history has to save it.
func (o *ownership) setCount(t *Table, slot, n uint32) {
	if o.world.history.newest != nil {
		t.history.saveHeaders(split(slot))
	}
	t.setOwnerCount(slot, n)
	if n == 0 && !t.IsWorldOwned(slot) {
		o.unowned.add(t.ID(slot))
	}
}

// count counts new Own handles.
func (o *ownership) count(ids []ID) {
	for _, id := range ids {
		if t, slot := o.world.Locate(id); t != nil {
			o.setCount(t, slot, t.ownerCount(slot)+1)
		} else if o.isFuture(id) {
			o.hasFutureHandles = true
		}
	}
}

// uncount stops counting Own handles.
func (o *ownership) uncount(ids []ID) {
	for _, id := range ids {
		// The count can be 0 already after a write that bypassed Write.
		if t, slot := o.world.Locate(id); t != nil && t.ownerCount(slot) > 0 {
			o.setCount(t, slot, t.ownerCount(slot)-1)
		}
	}
}

// replace counts the handles in now, in place of those in before.
func (o *ownership) replace(before, now []ID) {
	if len(before) == len(now) { // most are likely to have stayed in their places
		for i := range now {
			if now[i] != before[i] {
				o.count(now[i : i+1])
				o.uncount(before[i : i+1])
			}
		}
		return
	}
	o.count(now)
	o.uncount(before)
}

// isFuture reports whether id has a generation that its slot has not reached.
func (o *ownership) isFuture(id ID) bool {
	n, tables := id.Number(), o.world.tables
	return n > 0 && n < len(tables) && id.Gen() > tables[n].State(id.Slot())&GenMask
}

// mustRecount reports whether the notes may be missing something.
func (o *ownership) mustRecount() bool { return o.world.options.Mode == Bulk || o.hasFutureHandles }

// updateCounts brings the counts up to date with the noted objects, and drops the
// notes. If an object cannot be walked it panics, and can be called again.
func (o *ownership) updateCounts() {
	n := &o.notes
	if len(n.tables) == 0 {
		return
	}
	for ; n.done < len(n.list.items); n.done++ {
		note, before := n.get(n.done)
		if !plainlyUnchanged(note.table, note.page, note.mask, before) {
			o.replace(withoutCommonEnds(before, o.finder.findAll(note.table, note.page, note.mask)))
		}
		n.slots[note.table.reg.Number].words[note.page] &^= note.mask
	}
	// What is still marked had no handles before.
	for _, t := range n.tables {
		marked := &n.slots[t.reg.Number]
		for _, page := range marked.pages {
			for word := &marked.words[page]; *word != 0; *word &= *word - 1 {
				o.count(o.finder.find(t, lowest(page, *word)))
			}
		}
	}
	n.reset()
}

// updateAtBoundary makes every count right.
func (o *ownership) updateAtBoundary() {
	if o.mustRecount() {
		o.recountAll()
	} else {
		o.updateCounts()
	}
	if len(o.unowned.items) > o.unowned.shared {
		o.unowned.prune(o.world)
	}
}

// eachOwner calls f for every object whose Own handles count: the live ones,
// and the dying ones whose handles the sweep has not yet uncounted.
func (o *ownership) eachOwner(f func(t *Table, slot uint32)) {
	w := o.world
	for t := range w.Tables {
		if t.reg.Owns {
			for slot := range t.Live {
				f(t, slot)
			}
		}
	}
	for _, id := range w.sweeper.stillCounted() {
		f(&w.tables[id.Number()], id.Slot())
	}
}

// recountAll works out every count afresh.
func (o *ownership) recountAll() {
	w := o.world
	if !w.layout.anyOwns {
		o.hasFutureHandles = false
		return
	}
	o.tallies = lengthen(o.tallies, len(w.tables))
	for _, tally := range o.tallies {
		clear(tally)
	}
	hasFuture := false
	o.eachOwner(func(owner *Table, slot uint32) {
		for _, id := range o.finder.find(owner, slot) {
			if t, slot := w.Locate(id); t != nil {
				tally := &o.tallies[id.Number()]
				*tally = lengthen(*tally, int(slot)+1)
				(*tally)[slot]++
			} else if o.isFuture(id) {
				hasFuture = true
			}
		}
	})
	for t := range w.Tables {
		tally := o.tallies[t.reg.Number]
		for slot := range t.Live {
			var n uint32
			if int(slot) < len(tally) {
				n = tally[slot]
			}
			if t.ownerCount(slot) != n {
				o.setCount(t, slot, n)
			}
		}
	}
	if w.options.Mode != Bulk {
		o.tallies = nil
	}
	o.hasFutureHandles = hasFuture
	o.notes.reset()
}

// save must be called after updateAtBoundary.
func (o *ownership) save(to *savedOwnership) {
	*to = savedOwnership{o.unowned.share(), o.hasFutureHandles}
}

// restore is called when the counts are being restored.
func (o *ownership) restore(from *savedOwnership) {
	o.notes.reset()
	o.unowned.restore(from.unowned)
	o.hasFutureHandles = from.hasFutureHandles
}

func (o *ownership) trim() {
	o.notes.list.trim()
	o.notes.handles.trim()
	o.unowned.trim()
}

// copyFrom is called when the counts are taken from src, just after its updateAtBoundary.
func (o *ownership) copyFrom(src *ownership) {
	o.restore(&savedOwnership{nil, src.hasFutureHandles})
	o.unowned.items = append(o.unowned.items, src.unowned.items...)
}

// listUnowned fills in unowned for objects that were loaded, not created.
func (o *ownership) listUnowned() {
	o.unowned.reset()
	for t := range o.world.Tables {
		for slot := range t.Live {
			if t.isUnowned(slot) {
				o.unowned.add(t.ID(slot))
			}
		}
	}
}

// dropBuffers frees what was sized for tables that have been replaced. There must be no notes.
func (o *ownership) dropBuffers() {
	clear(o.notes.slots)
	o.tallies = nil
}
