package store

import (
	"cmp"
	"encoding/binary"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/biota/biota/internal/plan"
)

// tableHashes caches a table's part of the checksum, which is a sum so that any
// term can be replaced. A term covers two slots: one each would cost as much
// memory as all else that a slot needs. Replays store checksums, so the formula
// is part of their format.
type tableHashes struct {
	hashes []uint64 // nil before the first checksum
	sum    uint64
	stale  slotSet
}

// hashing is the job of bringing a table's stale terms up to date.
type hashing struct {
	table   *Table
	workers [2]hasher
}

type hasher struct {
	encoder plan.Encoder
	buf     []byte
	gained  uint64
	fetched byte // only keeps the compiler from dropping the reads
	fault   *plan.Fault
	faultAt uint32
	_       [64]byte // keeps the workers off each other's cache lines
}

func (t *Table) fitHashes() {
	t.hashes = lengthen(t.hashes, len(t.meta)/2)
	t.stale.fit(len(t.pages))
}

// Checksum hashes the state.
func (w *World) Checksum() uint64 {
	must("Checksum", w.Look("Checksum"))
	var sum uint64
	for t := range w.Tables {
		if len(t.pages) > 0 {
			sum += t.checksum()
		}
	}
	hi, lo := w.RandState()
	var all [32]byte
	for i, word := range [...]uint64{w.tick, hi, lo, sum} {
		binary.LittleEndian.PutUint64(all[8*i:], word)
	}
	return xxh3.Hash(all[:])
}

func (t *Table) checksum() uint64 {
	w := t.world
	if t.hashes == nil || w.options.Mode == Bulk {
		t.fitHashes()
		t.rewatch()
		for page := range t.pages {
			t.stale.add(uint32(page), fullPage)
		}
	}
	if len(t.stale.pages) == 0 {
		return t.sum
	}
	h := &w.hashing
	h.table = t
	w.crew.run(h, len(t.stale.pages), uintptr(t.stale.len())*max(t.size, 64))
	a, b := &h.workers[0], &h.workers[1]
	t.sum += a.gained + b.gained
	if b.fault != nil && b.faultAt < a.faultAt {
		a, b = b, a
	}
	fault := cmp.Or(a.fault, b.fault)
	a.gained, b.gained, a.fault, b.fault = 0, 0, nil, nil
	t.check(fault)
	t.stale.clear()
	return t.sum
}

func (job *hashing) do(worker, first, end int) {
	t, h := job.table, &job.workers[worker]
	h.encoder.Schema = t.world.Schema()
	const evenSlots = 0x5555555555555555
	var slots [2 * pageSlots]uint32
	n := 0
	for _, page := range t.stale.pages[first:end] {
		mask := t.stale.words[page]
		for mask = (mask | mask>>1) & evenSlots; mask != 0; mask &= mask - 1 {
			slots[n] = lowest(page, mask)
			n++
		}
		if n >= pageSlots {
			h.rehash(t, slots[:n])
			n = 0
		}
	}
	h.rehash(t, slots[:n])
}

// rehash replaces the terms of the pairs that start at slots.
func (h *hasher) rehash(t *Table, slots []uint32) {
	// Scattered pairs are not in the cache. A short loop that reads a little of
	// each has many of them on their way at once.
	var lost uint64
	for _, slot := range slots {
		lost += t.hashes[slot/2]
		if t.size > 0 && !t.singleton {
			p := t.At(slot)
			h.fetched |= *(*byte)(p) | *(*byte)(unsafe.Add(p, 2*t.size-1)) | byte(t.meta[slot])
		}
	}
	h.gained -= lost
	for _, slot := range slots {
		term := h.pair(t, slot)
		h.gained += term
		t.hashes[slot/2] = term
	}
}

// pair hashes an even slot and the next: their live objects, seeded with their
// place and states. Slots that were never used count for nothing, since how many
// a table has is not state.
func (h *hasher) pair(t *Table, slot uint32) uint64 {
	a, b := t.meta[slot]&stateMask, t.meta[slot+1]&stateMask
	if a == Dead && b == Dead {
		return 0
	}
	var head [16]byte
	binary.LittleEndian.PutUint64(head[:], uint64(t.base)|uint64(slot)<<plan.SlotShift)
	binary.LittleEndian.PutUint64(head[8:], uint64(a)|uint64(b)<<32)
	seed := xxh3.Hash(head[:])
	if (a|b)&Dead == 0 && t.typ.IsEncoded(t.At(slot), 2) {
		return xxh3.HashSeed(plan.Bytes(t.At(slot), 2*t.size), seed)
	}
	h.buf = h.buf[:0]
	if a&Dead == 0 {
		h.encode(t, slot, t.At(slot))
	}
	if b&Dead == 0 {
		h.encode(t, slot+1, t.At(slot+1))
	}
	return xxh3.HashSeed(h.buf, seed)
}

// encode keeps the fault of the lowest slot, whoever meets it when.
func (h *hasher) encode(t *Table, slot uint32, p unsafe.Pointer) {
	var f *plan.Fault
	if h.buf, f = h.encoder.Append(h.buf, t.typ, p); f != nil && (h.fault == nil || slot < h.faultAt) {
		h.fault, h.faultAt = f, slot
	}
}
