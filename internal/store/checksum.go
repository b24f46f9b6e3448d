package store

import (
	"encoding/binary"
	"math/bits"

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

type hasher struct {
	encoder plan.Encoder
	buf     []byte
}

func (t *Table) fitHashes() {
	t.hashes = lengthen(t.hashes, len(t.meta)/2)
	t.stale.fit(len(t.pages))
}

// Checksum hashes the state.
func (w *World) Checksum() uint64 {
	must("Checksum", w.Look("Checksum"))
	h := &w.hasher
	h.encoder.Schema = w.Schema()
	var sum uint64
	for t := range w.Tables {
		if len(t.pages) > 0 {
			sum += t.checksum(h)
		}
	}
	hi, lo := w.RandState()
	h.buf = h.buf[:0]
	for _, word := range [...]uint64{w.tick, hi, lo, sum} {
		h.buf = binary.LittleEndian.AppendUint64(h.buf, word)
	}
	return xxh3.Hash(h.buf)
}

func (t *Table) checksum(h *hasher) uint64 {
	if t.hashes == nil || t.world.options.Mode == Bulk {
		t.fitHashes()
		t.rewatch()
		for page := range t.pages {
			t.stale.add(uint32(page), fullPage)
		}
	}
	const evenSlots = 0x5555555555555555
	for _, page := range t.stale.pages {
		mask := t.stale.words[page]
		for mask = (mask | mask>>1) & evenSlots; mask != 0; mask &= mask - 1 {
			slot := page<<pageShift | uint32(bits.TrailingZeros64(mask))
			term := h.pair(t, slot)
			t.sum += term - t.hashes[slot/2]
			t.hashes[slot/2] = term
		}
	}
	t.stale.clear()
	return t.sum
}

// pair hashes an even slot and the next. Slots that were never used count for
// nothing, since how many a table has is not state.
func (h *hasher) pair(t *Table, slot uint32) uint64 {
	states := [2]uint32{t.meta[slot] & stateMask, t.meta[slot+1] & stateMask}
	if states == [2]uint32{Dead, Dead} {
		return 0
	}
	le := binary.LittleEndian
	b := le.AppendUint64(h.buf[:0], uint64(t.base)|uint64(slot)<<plan.SlotShift)
	b = le.AppendUint64(b, uint64(states[0])|uint64(states[1])<<32)
	if t.typ.Dense && (states[0]|states[1])&Dead == 0 {
		b = plan.AppendDense(b, t.typ, t.At(slot), 2)
	} else {
		for i, state := range states {
			if state&Dead == 0 {
				var f *plan.Fault
				b, f = h.encoder.Append(b, t.typ, t.At(slot+uint32(i)))
				t.check(f)
			}
		}
	}
	h.buf = b
	return xxh3.Hash(b)
}
