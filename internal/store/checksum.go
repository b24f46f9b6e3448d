package store

import (
	"cmp"
	"encoding/binary"
	"math/rand/v2"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/biota/biota/internal/plan"
)

// The checksum is built on a sum, so that any one term can be replaced without
// hashing the rest again. Each pair of slots has a cached term: the XXH3 of its
// live objects' encodings, seeded with its place and its states. One term a slot
// would cost as much memory as all else that a slot needs.
//
// The invariant: the term of each pair with no stale slot is right, and a table's
// sum is that of its cached terms.
//
// Replays store checksums, so the formula must never change.

// checksum is a world's cached hashes.
type checksum struct {
	world  *World
	tables []*tableHashes // by type number; nil before a table's first checksum
	job    hashJob
}

// tableHashes is one table's cached terms. It listens to the table.
type tableHashes struct {
	terms []uint64 // by slot / 2
	sum   uint64
	stale slotSet
}

// OnSlots marks the slots as stale.
func (h *tableHashes) OnSlots(_ *Table, _ SlotChange, page uint32, mask uint64) {
	h.stale.add(page, mask)
}

// OnTable marks every slot that may have changed as stale.
func (h *tableHashes) OnTable(t *Table, change TableChange) {
	switch change {
	case Replaced:
		t.world.checksum.tables[t.reg.Number] = nil
		t.StopListening(h)
	case Untracked:
		for page, mask := range t.live.pages {
			h.stale.add(page, mask)
		}
	}
}

// Checksum hashes the state.
func (w *World) Checksum() uint64 {
	must("Checksum", w.BeginRead("Checksum"))
	sum, err := w.checksum.ofState()
	if err != nil {
		panic("biota: " + err.Error())
	}
	return sum
}

// HasChecksum is for use after [World.BeginRead]. It is false for a state that has no
// checksum, such as one with a pointer cycle.
func (w *World) HasChecksum(want uint64) bool {
	sum, err := w.checksum.ofState()
	return err == nil && sum == want
}

// ofState is Checksum for use within a boundary.
func (c *checksum) ofState() (uint64, error) {
	sum, err := c.sum()
	return finishChecksum(c.world.tick, &c.world.pcg, sum), err
}

// sum brings every term up to date, and adds them.
func (c *checksum) sum() (sum uint64, err error) {
	for t := range c.world.Tables {
		if t.pages() > 0 {
			part, f := c.sumOf(t)
			if f != nil {
				return 0, t.errorOf(f)
			}
			sum += part
		}
	}
	return sum, nil
}

// sumInPast turns what sum has just returned into what it would have at a snapshot.
func (c *checksum) sumInPast(sum uint64, past []pastTable) (uint64, error) {
	h := &c.job.hashers[0]
	h.encoder.Schema = c.world.Schema()
	for _, p := range past {
		t := p.table
		for slots := p.slots; len(slots) > 0; {
			even := slots[0].slot &^ 1
			pair := [2]slotContents{t.present(even), t.present(even + 1)}
			for ; len(slots) > 0 && slots[0].slot&^1 == even; slots = slots[1:] {
				pair[slots[0].slot&1] = slots[0]
			}
			sum += h.termOf(t, pair) - c.hashesOf(t).terms[even/2]
		}
		if f := h.fault; f != nil {
			h.fault = nil
			return 0, t.errorOf(f)
		}
	}
	return sum, nil
}

func finishChecksum(tick uint64, pcg *rand.PCG, sum uint64) uint64 {
	hi, lo := wordsOf(pcg)
	var all [32]byte
	for i, word := range [...]uint64{tick, hi, lo, sum} {
		binary.LittleEndian.PutUint64(all[8*i:], word)
	}
	return xxh3.Hash(all[:])
}

// hashesOf returns a table's cache, or nil if it has none.
func (c *checksum) hashesOf(t *Table) *tableHashes {
	if t.reg.Number < len(c.tables) {
		return c.tables[t.reg.Number]
	}
	return nil
}

// sumOf brings a table's terms up to date, and returns their sum.
func (c *checksum) sumOf(t *Table) (uint64, *plan.Fault) {
	h := c.hashesOf(t)
	if h == nil {
		h = new(tableHashes)
		c.tables = lengthen(c.tables, len(c.world.tables))
		c.tables[t.reg.Number] = h
		t.Listen(h)
		h.stale.fit(t.pages())
		for page := range t.pages() {
			h.stale.add(uint32(page), fullPage)
		}
	}
	if len(h.stale.pages) == 0 {
		return h.sum, nil
	}
	h.terms = lengthen(h.terms, len(t.headers)/2)
	c.job.table, c.job.hashes = t, h
	c.world.workers.run(&c.job, len(h.stale.pages), uintptr(h.stale.len())*max(t.typ.Size, 64))
	a, b := &c.job.hashers[0], &c.job.hashers[1]
	h.sum += a.added + b.added
	if b.fault != nil && b.faultSlot < a.faultSlot {
		a, b = b, a
	}
	fault := cmp.Or(a.fault, b.fault)
	a.added, b.added, a.fault, b.fault, c.job.hashes = 0, 0, nil, nil, nil
	if fault == nil {
		h.stale.clear()
	}
	return h.sum, fault
}

// hashJob brings a table's stale terms up to date. Its parts are the stale pages.
type hashJob struct {
	table   *Table
	hashes  *tableHashes
	hashers [2]hasher
}

// hasher is one worker's share of a hashJob.
type hasher struct {
	encoder    plan.Encoder
	buf        []byte
	added      uint64 // what its new terms add to the sum, less the old ones
	prefetched byte   // only keeps the compiler from dropping the reads
	fault      *plan.Fault
	faultSlot  uint32
	_          [64]byte // keeps the workers off each other's cache lines
}

func (job *hashJob) do(worker, first, end int) {
	t, stale, h := job.table, &job.hashes.stale, &job.hashers[worker]
	h.encoder.Schema = t.world.Schema()
	const evenSlots = 0x5555555555555555
	var slots [2 * pageSlots]uint32
	n := 0
	for _, page := range stale.pages[first:end] {
		mask := stale.words[page]
		for mask = (mask | mask>>1) & evenSlots; mask != 0; mask &= mask - 1 {
			slots[n] = lowest(page, mask)
			n++
		}
		if n >= pageSlots {
			h.rehash(t, job.hashes.terms, slots[:n])
			n = 0
		}
	}
	h.rehash(t, job.hashes.terms, slots[:n])
}

// rehash replaces the terms of the pairs that start at slots.
func (h *hasher) rehash(t *Table, terms []uint64, slots []uint32) {
	// Scattered pairs are not in the cache. A short loop that reads a little of
	// each has many of them on their way at once.
	var old uint64
	size := t.typ.Size
	for _, slot := range slots {
		old += terms[slot/2]
		if size > 0 && !t.memory.separate() && t.memory.has(slot) {
			p := t.At(slot)
			h.prefetched |= *(*byte)(p) | *(*byte)(unsafe.Add(p, 2*size-1)) | byte(t.headers[slot])
		}
	}
	h.added -= old
	for _, slot := range slots {
		term := h.term(t, slot)
		h.added += term
		terms[slot/2] = term
	}
}

// term hashes an even slot and the next.
func (h *hasher) term(t *Table, slot uint32) uint64 {
	a, b := t.headers[slot]&stateMask, t.headers[slot+1]&stateMask
	if (a|b)&Dead == 0 && !t.memory.separate() && t.typ.IsEncoded(t.At(slot), 2) {
		return xxh3.HashSeed(plan.Bytes(t.At(slot), 2*t.typ.Size), termSeed(t, slot, a, b))
	}
	return h.termOf(t, [2]slotContents{t.present(slot), t.present(slot + 1)})
}

// termOf is term for any contents. Slots that were never used count for nothing, since how
// many a table has is not state.
func (h *hasher) termOf(t *Table, pair [2]slotContents) uint64 {
	if pair[0].state == Dead && pair[1].state == Dead {
		return 0
	}
	h.buf = h.buf[:0]
	for _, s := range pair {
		if s.state&Dead != 0 {
			continue
		}
		if t.typ.IsEncoded(s.value, 1) {
			h.buf = append(h.buf, plan.Bytes(s.value, t.typ.Size)...)
			continue
		}
		// Of several faults it keeps that of the lowest slot, so that timing cannot choose.
		var f *plan.Fault
		if h.buf, f = h.encoder.AppendForChecksum(h.buf, t.typ, s.value); f != nil && (h.fault == nil || s.slot < h.faultSlot) {
			h.fault, h.faultSlot = f, s.slot
		}
	}
	return xxh3.HashSeed(h.buf, termSeed(t, pair[0].slot, pair[0].state, pair[1].state))
}

func termSeed(t *Table, slot, a, b uint32) uint64 {
	var head [16]byte
	binary.LittleEndian.PutUint64(head[:], uint64(t.base)|uint64(slot)<<plan.SlotShift)
	binary.LittleEndian.PutUint64(head[8:], uint64(a)|uint64(b)<<32)
	return xxh3.Hash(head[:])
}
