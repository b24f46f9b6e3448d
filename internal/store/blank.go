package store

import (
	"iter"
	"slices"
	"unsafe"
)

// A load that fails must leave the world as it was. So it fills a blank world
// through this file, and hands that to [World.Load] only when all has gone well.
// A blank world has no snapshots, and nothing here is announced.

// Blank returns a world as NewWorld would, with w's schema and seed.
func (w *World) Blank() *World { return New(w.layout, Options{Seed: w.options.Seed}) }

// BlankForDiff returns a blank world to load a save into only to compare it. It runs
// no OnLoad, which sets nothing that is compared, and which would either miss the
// game's services or point them at the wrong world.
func (w *World) BlankForDiff() *World {
	return New(w.layout, Options{Seed: w.options.Seed, skipOnLoad: true})
}

// SetTick sets a blank world's tick.
func (w *World) SetTick(tick uint64) { w.tick = tick }

// SetRandState is the inverse of [World.RandState], for a blank world.
func (w *World) SetRandState(hi, lo uint64) { w.pcg.Seed(hi, lo) }

// withSlack returns the most slots that a table has once it has grown to hold n.
func (t *Table) withSlack(n int) int {
	return n + min(max(n, pageSlots), t.memory.blockPages*pageSlots)
}

// slotOverhead is what a slot is charged for its header, a count while loading, bitmaps and slack.
const slotOverhead = 10

// Footprint returns the most memory that a table of so many slots takes, given the
// first slot and the length of each run of live objects, in order. It leaves out
// what the objects point at.
func (t *Table) Footprint(slots int, live iter.Seq2[int, int]) int64 {
	if slots == 0 || t.singleton {
		return 0
	}
	overhead := int64(slotOverhead)
	if t.memory.separate() {
		overhead += 10 // an address
	}
	var withMemory int64
	covered := uint32(0)
	for slot, n := range live {
		first, _ := t.memory.block(uint32(slot))
		_, end := t.memory.block(uint32(slot + n - 1))
		withMemory += int64(end - max(first, covered))
		covered = end
	}
	return int64(t.withSlack(slots))*overhead + withMemory*int64(t.typ.Size)
}

// ExpectSlots tells a blank world's table about how many slots are coming. The
// number comes from a file and may be false, so only so much memory is taken.
func (t *Table) ExpectSlots(n int) {
	if n = min(n, 1<<20); n > 0 && !t.singleton {
		t.headers = make([]uint32, 0, t.withSlack(n))
	}
}

// AppendSlots gives up to n slots of a blank world's table a valid state, and
// returns how many, with the address of their adjacent objects if they are live. Calls go in slot
// order, without gaps, so memory is taken only as the objects arrive.
func (t *Table) AppendSlots(slot int, state uint32, n int) (p unsafe.Pointer, done int) {
	if t.singleton {
		return t.At(0), 1
	}
	if slot == len(t.headers) {
		if state&Dead != 0 { // the run is all there is to these slots, so it is no false claim
			t.headers = slices.Grow(t.headers, t.withSlack(n))
		}
		t.grow()
	}
	end, live := min(slot+n, len(t.headers)), state&Dead == 0
	if live {
		_, blockEnd := t.memory.block(uint32(slot))
		end = min(end, int(blockEnd))
		t.memory.provide(uint32(slot))
		p = t.At(uint32(slot))
		t.n += end - slot
	}
	headers := t.headers[slot:end]
	for i := range headers {
		headers[i] = state
	}
	for at := slot; at < end && (live || state == retired); {
		page, first := at/pageSlots, at%pageSlots
		count := min(end-at, pageSlots-first)
		mask := fullPage >> (pageSlots - count) << first
		if live {
			t.live.add(uint32(page), mask)
		}
		t.free.set(uint32(page), t.free.words[page]&^mask)
		at += count
	}
	return p, len(headers)
}
