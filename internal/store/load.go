package store

import (
	"slices"
	"unsafe"
)

// Saving reads a world through [World.Look], [Table.StateRun] and [Table.Spans].
// Loading fills a [World.Blank] through [Table.AppendSlots], and hands it to
// [World.Adopt].

// State returns a slot's generation with its Dead and Held flags.
func (t *Table) State(slot uint32) uint32 {
	if int(slot) >= len(t.meta) {
		return Dead
	}
	return t.meta[slot] & stateMask
}

// Used returns how many slots there are up to the last that was ever used.
func (t *Table) Used() int {
	n := len(t.meta)
	for n > 0 && t.meta[n-1] == Dead {
		n--
	}
	return n
}

// States appends the [Table.State] of each of the [Table.Used] slots to dst.
func (t *Table) States(dst []uint32) []uint32 {
	used := t.meta[:t.Used()]
	dst = slices.Grow(dst, len(used))
	for _, meta := range used {
		dst = append(dst, meta&stateMask)
	}
	return dst
}

// Footprint returns the most memory that n slots take, what their objects point
// at aside.
func (t *Table) Footprint(n int) int64 {
	if n == 0 || t.singleton {
		return 0
	}
	const overhead = 10 // a meta word, a count while loading, bitmaps and slack
	slots := int64(n) + int64(min(max(n, pageSlots), (t.blockMask+1)*pageSlots))
	return slots * (int64(t.size) + overhead)
}

// Blank returns a world as NewWorld would, with w's schema and seed.
func (w *World) Blank() *World { return New(w.layout, Options{Seed: w.options.Seed}) }

// SetClock sets a blank world's tick.
func (w *World) SetClock(tick uint64) { w.tick = tick }

// SetRandState is the inverse of [World.RandState], for a blank world.
func (w *World) SetRandState(hi, lo uint64) { w.pcg.Seed(hi, lo) }

// CanLoad returns an error if the world's contents must not be replaced now.
func (w *World) CanLoad(call string) error {
	w.refuseInHook(call)
	if w.floor != 0 {
		return ErrPredicting
	}
	return nil
}

// Adopt replaces w's contents with those of a filled [World.Blank], ends all
// snapshots and runs OnLoad. If it returns an error, w is as it was.
func (w *World) Adopt(loaded *World) error {
	if err := w.CanLoad("loading"); err != nil {
		return err
	}
	if err := loaded.CheckHandles(); err != nil {
		return err
	}
	loaded.recount()
	var saved *World
	if w.checker != nil {
		saved = loaded.Clone()
	}
	w.replace("loading", loaded)
	defer w.reopen()
	w.runOnLoad()
	if saved != nil {
		w.checker.findOnLoadChange(saved)
	}
	return nil
}

func (w *World) runOnLoad() {
	var cursors []Cursor
	for t := range w.Tables {
		if t.kind.OnLoad != nil {
			cursors = append(cursors, t.Cursor(false))
		}
	}
	for _, c := range cursors {
		c.Each(func(id ID, p unsafe.Pointer) bool {
			w.RunHook(c.t.kind.OnLoad, p, id)
			return true
		})
	}
}

// Reset makes the world as it was when new.
func (w *World) Reset() {
	must("Reset", w.CanLoad("Reset"))
	w.replace("Reset", w.Blank())
	w.reopen()
}

// replace takes over the tables of src, whose counts are right.
func (w *World) replace(call string, src *World) {
	w.boundary(call)
	for w.top != nil {
		w.top.end()
	}
	w.dropPending()
	w.dropNotes()
	src.dropPending()
	src.dropNotes()
	w.unowned.reset()
	for t := range w.Tables {
		t.contents = src.tables[t.kind.Number].contents
		t.arrived()
	}
	w.tick, w.pcg, w.early = src.tick, src.pcg, src.early
	w.events.copyFrom(&events{})
	if w.checker != nil {
		w.checker = newChecker(w)
	}
}

// arrived fits a table's bookkeeping to objects that it did not see being made.
func (t *Table) arrived() {
	w := t.world
	t.publish()
	t.rewatch()
	for slot, meta := range t.meta {
		if meta&^GenMask == 0 {
			w.unowned.add(t.ID(uint32(slot)))
		}
	}
	if w.checker != nil {
		t.written.fit(len(t.pages))
		for page, mask := range t.live {
			if mask != 0 {
				t.written.add(uint32(page), mask)
			}
		}
	}
}
