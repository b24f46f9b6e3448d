package store

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"unsafe"
)

// Validate returns an error for each invariant of the store that does not hold. It
// is for tests: it visits everything, and changes nothing. It may be called at any
// time outside a hook, and relies on the game having made no stray write.
func (w *World) Validate() error {
	var errs []error
	for t := range w.Tables {
		if err := errors.Join(t.validateSlots(), t.validateLookup(), t.history.validate(), w.checksum.validate(t)); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", t.reg.Name, err))
		}
	}
	return errors.Join(append(errs, w.sweeper.validate(), w.history.validate(), w.ownership.validate())...)
}

// validateSlots checks that each slot is exactly one of live, dying, free and
// retired, as its header says.
func (t *Table) validateSlots() error {
	pages := t.pages()
	if len(t.headers) != pages*pageSlots || len(t.free.words) != pages || len(t.memory.chunks)<<t.memory.chunkShift != len(t.headers) {
		return fmt.Errorf("it has %d pages, but %d headers, %d free words and %d chunks", pages, len(t.headers), len(t.free.words), len(t.memory.chunks))
	}
	n, large := 0, 0
	for page := range uint32(pages) {
		live, dying, free := t.live.words[page], t.dying.slots.mask(page), t.free.from(t.free.position, page)
		var alive, spent uint64
		for i, header := range t.headers[page*pageSlots:][:pageSlots] {
			switch {
			case header&Dead != 0 && header&^identityMask != 0:
				return fmt.Errorf("slot %d is dead, but has an owner", page*pageSlots+uint32(i))
			case header == retired:
				spent |= 1 << i
			case header&Dead == 0:
				alive |= 1 << i
			}
			if header>>countShift == manyOwners {
				large++
			}
		}
		for m := alive | dying; m != 0; m &= m - 1 {
			if !t.memory.has(lowest(page, m)) {
				return fmt.Errorf("slot %d has an object, but no memory", lowest(page, m))
			}
		}
		n += bits.OnesCount64(alive)
		if live != alive || live&dying != 0 || !t.singleton && free != ^(live|dying|spent) {
			return fmt.Errorf("page %d: by the headers %#x live and %#x retired, but filed as %#x live, %#x dying and %#x free", page, alive, spent, live, dying, free)
		}
	}
	if n != t.n || large != len(t.largeCounts) {
		return fmt.Errorf("it counts %d objects and %d large owner counts, but has %d and %d", t.n, len(t.largeCounts), n, large)
	}
	return errors.Join(t.live.validate(), t.free.validate())
}

func (s *pageSet) validate() error {
	words := s.words
	for _, summary := range s.summaries {
		for at, word := range words {
			if i, bit := split(uint32(at)); (word != 0) != (summary[i]&bit != 0) {
				return fmt.Errorf("a set's summary is wrong about word %d", at)
			}
		}
		words = summary
	}
	return nil
}

func (t *Table) validateLookup() error {
	l := lookupOf(t.world, t.base)
	if int(l.slots) != len(t.headers) ||
		l.slots > 0 && (l.table != t || l.headers != unsafe.Pointer(&t.headers[0]) || l.chunks != unsafe.Pointer(&t.memory.chunks[0])) {
		return errors.New("its lookup is out of date")
	}
	return nil
}

// validate checks that the sweeper knows of all the work that there is.
func (s *sweeper) validate() error {
	for t := range s.world.Tables {
		hasDying := len(t.dying.slots.pages) > 0
		if listed := slices.Contains(s.tables, t); listed != t.dying.listed || !listed && (hasDying || t.free.position != freePosition{}) || hasDying && !s.pending {
			return fmt.Errorf("the sweeper is wrong about whether %s has work for it", t.reg.Name)
		}
	}
	for _, id := range s.queue.items {
		if page, bit := split(id.Slot()); s.world.tables[id.Number()].dying.slots.mask(page)&bit == 0 {
			return fmt.Errorf("%v is in the sweeper's queue, but not dying", id)
		}
	}
	return nil
}

// validate checks that the snapshots are linked in order, and own their journals.
func (h *history) validate() error {
	var newer *snapshotData
	for s := h.newest; s != nil; newer, s = s, s.older {
		if s.newer != newer || s.seq == 0 || newer != nil && s.seq >= newer.seq {
			return fmt.Errorf("snapshot %d is out of order", s.seq)
		}
		for _, j := range s.journals {
			if j.snapshot != s {
				return fmt.Errorf("snapshot %d lists another's journal of %s", s.seq, j.table.reg.Name)
			}
		}
	}
	return nil
}

// validate checks that the journals are linked in the order of their snapshots.
func (h *tableHistory) validate() error {
	if h.open != nil && (h.open != h.newest || h.open.snapshot != h.table.world.history.newest || h.open.saved == nil) {
		return errors.New("its open journal is not the newest, or not ready")
	}
	var newer *journal
	n := 0
	for j := h.newest; j != nil; newer, j = j, j.older {
		n++
		if j.newer != newer || !slices.Contains(j.snapshot.journals, j) || newer != nil && j.snapshot.seq >= newer.snapshot.seq {
			return fmt.Errorf("its journal in snapshot %d is out of order", j.snapshot.seq)
		}
		if err := j.validate(); err != nil {
			return fmt.Errorf("its journal in snapshot %d %w", j.snapshot.seq, err)
		}
	}
	if n != h.journals {
		return fmt.Errorf("it counts %d journals, but has %d", h.journals, n)
	}
	return nil
}

// validate checks that the journal has each slot at most once, and knows that it has.
func (j *journal) validate() error {
	var seen savedSlots
	n := 0
	for _, e := range j.entries {
		if int(e.first) != n || seen.values.addNew(e.page, e.mask) != e.mask || j.saved != nil && e.mask&^j.saved.values.mask(e.page) != 0 {
			return fmt.Errorf("has a wrong entry for page %d", e.page)
		}
		n += bits.OnesCount64(e.mask)
	}
	for _, h := range j.headers {
		if page, bit := split(h.slot); seen.headers.addNew(page, bit) == 0 || j.saved != nil && j.saved.headers.mask(page)&bit == 0 {
			return fmt.Errorf("has a wrong header for slot %d", h.slot)
		}
	}
	if room := min(j.cap-j.len, cap(j.entries)-len(j.entries)); j.shortcutLen > j.len+room {
		return fmt.Errorf("lets writes add values up to %d, but has %d and room for %d more", j.shortcutLen, j.len, room)
	}
	if n != j.len || n > j.cap {
		return fmt.Errorf("has entries for %d values, a length of %d and room for %d", n, j.len, j.cap)
	}
	return nil
}

// validate hashes again all that is not stale.
func (c *checksum) validate(t *Table) error {
	h := c.hashesOf(t)
	if h == nil || c.world.options.Mode == Bulk {
		return nil
	}
	var fresh hasher
	fresh.encoder.Schema = c.world.Schema()
	var sum uint64
	for pair, term := range h.terms {
		sum += term
		if page, bit := split(uint32(2 * pair)); h.stale.mask(page)&(3*bit) == 0 && term != fresh.term(t, uint32(2*pair)) {
			return fmt.Errorf("the cached hash of slots %d and %d is wrong, and not marked as stale", 2*pair, 2*pair+1)
		}
	}
	if sum != h.sum {
		return errors.New("its sum is not that of its cached hashes")
	}
	return nil
}

// validate counts the Own handles again, by the invariant in ownership.go.
func (o *ownership) validate() error {
	want, listed, f := map[ID]int{}, map[ID]bool{}, newOwnFinder()
	for _, id := range o.notes.countedHandles() {
		want[id]++
	}
	o.eachOwner(func(t *Table, slot uint32) {
		if page, bit := split(slot); o.notes.slots[t.reg.Number].mask(page)&bit == 0 {
			for _, id := range f.find(t, slot) {
				want[id]++
			}
		}
	})
	for _, id := range o.unowned.items {
		listed[id] = true
	}
	for t := range o.world.Tables {
		for slot := range t.Live {
			id := t.ID(slot)
			if got := int(t.ownerCount(slot)); got != want[id] && !o.mustRecount() {
				return fmt.Errorf("%v has an owner count of %d, and %d Own handles", id, got, want[id])
			}
			if t.isUnowned(slot) && !listed[id] {
				return fmt.Errorf("%v has no owner, and is not listed for the sweep", id)
			}
		}
	}
	return nil
}
