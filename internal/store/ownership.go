package store

import "slices"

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
	world *World
	notes notes

	// unowned lists every live object that nothing owns, and maybe others. The sweep
	// destroys those that are still unowned.
	unowned scratch[ID]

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

// SlotsChange notes the objects that are about to be written.
func (o *ownership) SlotsChange(t *Table, change SlotChange, page uint32, mask uint64) {
	switch change {
	case Writing:
		if mask &^= o.notes.slots[t.reg.Number].mask(page); mask != 0 {
			o.note(t, page, mask)
		}
	case Creating:
		o.notes.mark(t, page, mask)
	case Destroying: // its handles count until the sweep releases them
	case ChangingState, Overwritten:
	}
}

// TableChanged has nothing to do: Bulk mode recounts, and a load brings its counts.
func (o *ownership) TableChanged(*Table, TableChange) {}

// note notes objects that are not noted yet.
func (o *ownership) note(t *Table, page uint32, mask uint64) {
	for ; mask != 0; mask &= mask - 1 {
		slot := lowest(page, mask)
		o.notes.add(t.ID(slot), o.finder.find(t, slot))
		o.notes.mark(t, page, mask&-mask)
	}
}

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

// retain counts new Own handles.
func (o *ownership) retain(ids []ID) {
	for _, id := range ids {
		if t, slot := o.world.Locate(id); t != nil {
			o.setCount(t, slot, t.ownerCount(slot)+1)
		} else if o.isFuture(id) {
			o.hasFutureHandles = true
		}
	}
}

// release stops counting Own handles.
func (o *ownership) release(ids []ID) {
	for _, id := range ids {
		// The count can be 0 already after a write that bypassed Write.
		if t, slot := o.world.Locate(id); t != nil && t.ownerCount(slot) > 0 {
			o.setCount(t, slot, t.ownerCount(slot)-1)
		}
	}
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
		id, before := n.get(n.done)
		t, slot := &o.world.tables[id.Number()], id.Slot()
		now := o.finder.find(t, slot)
		for len(now) > 0 && len(before) > 0 && now[0] == before[0] {
			now, before = now[1:], before[1:]
		}
		o.retain(now)
		o.release(before)
		page, bit := split(slot)
		n.slots[id.Number()].words[page] &^= bit
	}
	// What is still marked had no handles before.
	for _, t := range n.tables {
		marked := &n.slots[t.reg.Number]
		for _, page := range marked.pages {
			for word := &marked.words[page]; *word != 0; *word &= *word - 1 {
				o.retain(o.finder.find(t, lowest(page, *word)))
			}
		}
	}
	n.reset()
}

// updateAtBoundary makes every count right, and leaves in unowned only what
// belongs there.
func (o *ownership) updateAtBoundary() {
	if o.mustRecount() {
		o.recountAll()
	} else {
		o.updateCounts()
	}
	if len(o.unowned.items) > 0 {
		o.unowned.peak = max(o.unowned.peak, len(o.unowned.items))
		o.unowned.items = slices.DeleteFunc(o.unowned.items, func(id ID) bool {
			t, slot := o.world.Locate(id)
			return t == nil || !t.isUnowned(slot)
		})
	}
}

// eachOwner calls f for every object whose Own handles count: the live ones,
// and the dying ones whose handles the sweep has not yet released.
func (o *ownership) eachOwner(f func(t *Table, slot uint32)) {
	w := o.world
	for t := range w.Tables {
		if t.reg.Owns {
			for slot := range t.Live {
				f(t, slot)
			}
		}
	}
	for _, id := range w.sweeper.unreleased() {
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
				*tally = lengthen(*tally, len(t.headers))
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

// save follows updateAtBoundary.
func (o *ownership) save(to *savedOwnership) {
	to.unowned, to.hasFutureHandles = append(to.unowned[:0], o.unowned.items...), o.hasFutureHandles
}

// restore goes with a restore of the counts.
func (o *ownership) restore(from *savedOwnership) {
	o.notes.reset()
	o.unowned.items, o.hasFutureHandles = append(o.unowned.items[:0], from.unowned...), from.hasFutureHandles
}

func (o *ownership) trim() {
	o.notes.list.trim()
	o.notes.handles.trim()
	o.unowned.trim()
}

// copyFrom goes with taking over the counts of a world that has just had updateAtBoundary.
func (o *ownership) copyFrom(src *ownership) {
	o.restore(&savedOwnership{src.unowned.items, src.hasFutureHandles})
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
