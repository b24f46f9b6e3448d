package store

import (
	"slices"
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

// ownership keeps the counts of Own handles. A count is right as of the last
// settling; an object written since then is noted with the handles that it held
// before, and settling compares. A settled count depends on the state alone.
type ownership struct {
	noting  []*Table // those with noted slots
	notes   scratch[note]
	held    scratch[ID]
	settled int // how many notes have been dealt with, should a walk panic

	// unowned has every live object that nothing owns, and maybe others.
	unowned scratch[ID]

	// early is set while some Own handle names an object that does not exist yet.
	// Notes cannot see such a handle come alive, so the counts are made afresh.
	early  bool
	finder finder
}

// note is for an object that held handles. One that held none needs only its
// bit in Table.noted.
type note struct {
	id  ID
	end int // its handles end here in held, and start where the last note's end
}

// finder lists the Own handles of an object.
type finder struct {
	walker plan.HandleWalker
	found  []ID
}

func (f *finder) init() {
	f.walker = plan.HandleWalker{OwnedOnly: true, Visit: func(_ *plan.Type, id *ID) *plan.Fault {
		if *id != 0 {
			f.found = append(f.found, *id)
		}
		return nil
	}}
}

func newFinder() *finder {
	f := new(finder)
	f.init()
	return f
}

// owned returns a slice that is good until the next call, in no fixed order.
func (f *finder) owned(t *Table, p unsafe.Pointer) []ID {
	f.found = f.found[:0]
	if t.owns {
		t.check(f.walker.Walk(t.typ, p))
	}
	return f.found
}

func (t *Table) count(slot uint32) uint32 {
	if n := t.meta[slot] >> countShift; n < manyOwners {
		return n
	}
	return t.counts[slot]
}

func (t *Table) setCount(slot, n uint32) {
	meta := &t.meta[slot]
	if n >= manyOwners {
		if t.counts == nil {
			t.counts = map[uint32]uint32{}
		}
		t.counts[slot] = n
	} else if *meta>>countShift == manyOwners {
		delete(t.counts, slot)
	}
	*meta = *meta&stateMask | min(n, manyOwners)<<countShift
}

// recordCount is setCount for a change that a snapshot or the sweep must see.
func (t *Table) recordCount(slot, n uint32) {
	if t.world.top != nil {
		t.saveMeta(slot)
	}
	t.setCount(slot, n)
	if n == 0 && !t.IsHeld(slot) {
		t.world.unowned.add(t.ID(slot))
	}
}

func (w *World) retain(ids []ID) {
	for _, id := range ids {
		if t, slot := w.Locate(id); t != nil {
			t.recordCount(slot, t.count(slot)+1)
		} else if w.isAhead(id) {
			w.early = true
		}
	}
}

func (w *World) isAhead(id ID) bool {
	n := id.Number()
	return n > 0 && n < len(w.tables) && id.Gen() > w.tables[n].State(id.Slot())&GenMask
}

// recounts reports whether the notes may be missing something.
func (w *World) recounts() bool { return w.options.Mode == Bulk || w.early }

func (w *World) release(ids []ID) {
	for _, id := range ids {
		// The count can be 0 after a write that bypassed Write.
		if t, slot := w.Locate(id); t != nil && t.count(slot) > 0 {
			t.recordCount(slot, t.count(slot)-1)
		}
	}
}

func (t *Table) markNoted(page uint32, mask uint64) {
	if len(t.noted.pages) == 0 {
		t.world.noting = append(t.world.noting, t)
	}
	t.noted.add(page, mask)
}

func (t *Table) note(page uint32, mask uint64) {
	w := t.world
	for ; mask != 0; mask &= mask - 1 {
		slot := lowest(page, mask)
		if ids := w.finder.owned(t, t.At(slot)); len(ids) > 0 {
			w.held.items = append(w.held.items, ids...)
			w.notes.add(note{t.ID(slot), len(w.held.items)})
		}
		t.markNoted(page, mask&-mask)
	}
}

// unsettledHeld returns where the handles of the notes still to be settled start.
func (w *World) unsettledHeld() int {
	if w.settled == 0 {
		return 0
	}
	return w.notes.items[w.settled-1].end
}

// settle brings the counts up to date with what has been noted.
func (w *World) settle() {
	if len(w.noting) == 0 {
		return
	}
	for ; w.settled < len(w.notes.items); w.settled++ {
		n := w.notes.items[w.settled]
		t, slot := &w.tables[n.id.Number()], n.id.Slot()
		now, before := w.finder.owned(t, t.At(slot)), w.held.items[w.unsettledHeld():n.end]
		for len(now) > 0 && len(before) > 0 && now[0] == before[0] {
			now, before = now[1:], before[1:]
		}
		w.retain(now)
		w.release(before)
		page, bit := split(slot)
		t.noted.words[page] &^= bit
	}
	for _, t := range w.noting {
		for _, page := range t.noted.pages {
			for word := &t.noted.words[page]; *word != 0; *word &= *word - 1 {
				w.retain(w.finder.owned(t, t.At(lowest(page, *word))))
			}
		}
	}
	w.dropNotes()
}

func (w *World) dropNotes() {
	for _, t := range w.noting {
		t.noted.clear()
	}
	w.noting, w.settled = w.noting[:0], 0
	w.notes.reset()
	w.held.reset()
}

// settleAll is settle for the start of a boundary, where under Bulk any object
// may have been written. It leaves in unowned only what belongs there.
func (w *World) settleAll() {
	if w.recounts() {
		w.recount()
	} else {
		w.settle()
	}
	if len(w.unowned.items) > 0 {
		w.unowned.peak = max(w.unowned.peak, len(w.unowned.items))
		w.unowned.items = slices.DeleteFunc(w.unowned.items, func(id ID) bool {
			t, slot := w.Locate(id)
			return t == nil || !t.isUnowned(slot)
		})
	}
}

func (t *Table) isUnowned(slot uint32) bool { return t.meta[slot]&^GenMask == 0 }

// eachOwner calls f for every object whose Own handles count: the live ones,
// and the destroyed ones that the sweep has not yet made let go.
func (w *World) eachOwner(f func(t *Table, slot uint32)) {
	for t := range w.Tables {
		if t.owns {
			for slot := range t.Live {
				f(t, slot)
			}
		}
	}
	for _, id := range w.doomed.items[w.released:] {
		f(&w.tables[id.Number()], id.Slot())
	}
}

// recount works out every count afresh.
func (w *World) recount() {
	if !w.layout.owns {
		return
	}
	for t := range w.Tables {
		clear(t.tally)
	}
	early := false
	w.eachOwner(func(owner *Table, slot uint32) {
		for _, id := range w.finder.owned(owner, owner.At(slot)) {
			if t, slot := w.Locate(id); t != nil {
				t.tally = lengthen(t.tally, len(t.meta))
				t.tally[slot]++
			} else if w.isAhead(id) {
				early = true
			}
		}
	})
	for t := range w.Tables {
		for slot := range t.meta {
			var n uint32
			if slot < len(t.tally) {
				n = t.tally[slot]
			}
			if t.count(uint32(slot)) != n {
				t.recordCount(uint32(slot), n)
			}
		}
		if w.options.Mode != Bulk {
			t.tally = nil
		}
	}
	w.early = early
	w.dropNotes()
}

// RefCount returns how many owners a live object has now. It changes nothing.
func (w *World) RefCount(id ID) int {
	t, slot := w.Locate(id)
	if t == nil {
		return 0
	}
	n := 0
	if t.IsHeld(slot) {
		n++
	}
	occurrences := func(ids []ID) (k int) {
		for _, other := range ids {
			if other == id {
				k++
			}
		}
		return k
	}
	if !w.recounts() && len(w.noting) == 0 {
		return n + int(t.count(slot))
	}
	f := newFinder()
	count := func(t *Table, slot uint32) { n += occurrences(f.owned(t, t.At(slot))) }
	if w.recounts() {
		w.eachOwner(count)
		return n
	}
	for _, t := range w.noting {
		for slot := range t.noted.slots {
			count(t, slot)
		}
	}
	return n + max(int(t.count(slot))-occurrences(w.held.items[w.unsettledHeld():]), 0)
}
