package store

import (
	"fmt"
	"maps"
	"slices"
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

// Saving reads a world through [World.Look], [Table.States] and [Table.Cursor].
// Loading fills a [World.Blank] through [Table.SetStates] and [Table.At], and
// hands it to [World.Adopt].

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

// SetStates gives a blank world's table its slots, once. Their objects are
// zero; a singleton stays at its default.
func (t *Table) SetStates(states []uint32) error {
	if t.singleton {
		if len(states) != 1 || states[0] != Held|1 {
			return fmt.Errorf("%s is a singleton, and must be one object that the world owns", t.kind.Name)
		}
		return nil
	}
	if len(states) > plan.MaxSlots {
		return t.full()
	}
	for slot, state := range states {
		if state&^stateMask != 0 || state&(Dead|Held) == Dead|Held || state&identityMask == 0 {
			return fmt.Errorf("slot %d of %s has the impossible state %#x", slot, t.kind.Name, state)
		}
	}
	t.fill(states)
	return nil
}

// fill gives an empty table the slots that metas describe.
func (t *Table) fill(metas []uint32) {
	t.meta = make([]uint32, 0, len(metas)+min(len(metas), (t.blockMask+1)*pageSlots))
	for len(t.meta) < len(metas) {
		t.grow()
	}
	copy(t.meta, metas)
	for page := range t.pages {
		var live, retired uint64
		for i, meta := range t.meta[page*pageSlots:][:pageSlots] {
			if meta&Dead == 0 {
				live |= 1 << i
				t.n++
			} else if meta&GenMask == GenMask {
				retired |= 1 << i
			}
		}
		t.live[page] = live
		t.free.set(uint32(page), ^(live | retired))
	}
}

// CheckHandles returns an error for the first handle that no run of this world
// could have made: one of the wrong type, or ahead of its slot's generation.
func (w *World) CheckHandles() error {
	type pair struct {
		handle *plan.Type
		number int
	}
	accepted := map[pair]bool{} // checking an interface is slow
	schema := w.Schema()
	walker := plan.HandleWalker{Visit: func(handle *plan.Type, at *ID) *plan.Fault {
		id := *at
		if id == 0 {
			return nil
		}
		d := schema.DeclOf(id)
		if d == nil {
			return plan.Faultf("holds the handle %v, of a type that does not exist", id)
		}
		if !handle.Poly || !accepted[pair{handle, d.Number}] {
			if !handle.Accepts(d) {
				return plan.Faultf("holds the handle %s, of the wrong type: it must lead to a %s", id.Named(d.Name), handle.Target)
			}
			if handle.Poly {
				accepted[pair{handle, d.Number}] = true
			}
		}
		if gen := w.tables[d.Number].State(id.Slot()) & GenMask; id.Gen() > gen || id.Gen() == 0 {
			return plan.Faultf("holds the handle %s, which is ahead of its slot's generation, %d: it is from another world, or from a future that was rolled back", id.Named(d.Name), gen)
		}
		return nil
	}}
	for t := range w.Tables {
		if !t.typ.Handles || t.spotsPass() {
			continue
		}
		for slot := range t.Live {
			if f := walker.Walk(t.typ, t.At(slot)); f != nil {
				return fmt.Errorf("%w (in %s)", t.explain(f), schema.FormatID(t.ID(slot)))
			}
		}
	}
	return nil
}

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
	w.replace("loading", loaded)
	defer w.reopen()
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
	return nil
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

// Clone returns a world with the same state and none of the history.
func (w *World) Clone() *World {
	must("Clone", w.Look("Clone"))
	w.settleAll()
	c := newBare(w.layout, w.options)
	for src := range w.Tables {
		t := &c.tables[src.kind.Number]
		t.fill(src.meta[:src.Used()])
		t.counts = maps.Clone(src.counts)
		if t.typ.Deep {
			for slot := range t.Live {
				t.check(c.copier.Copy(t.typ, t.At(slot), src.At(slot)))
			}
		} else {
			for page, p := range t.pages {
				t.move(p, src.pages[page], t.pageLen())
			}
		}
		t.arrived()
	}
	c.tick, c.pcg, c.early = w.tick, w.pcg, w.early
	c.events.copyFrom(&w.events)
	c.reopen()
	return c
}
