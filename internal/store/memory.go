package store

import (
	"math/bits"
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

// A game keeps pointers to objects while it creates more, so objects never move.
// A table's memory therefore comes in blocks, each one allocation for whole pages.
// The first block is one page, and each later one is as long as all before it, up
// to a limit. So a small table stays small, and a large one has long spans. Where
// blocks begin depends on the type alone, and so spans are the same in every world
// with the same state.
//
// A singleton, or an object of over maxSharedSize, is a block by itself.
//
// The invariant: every live or dying object has memory. Other blocks may have none.
// One gets it when its first object arrives, and loses it when it has long been empty.

const (
	maxBlockPages = 16
	maxBlockBytes = 1 << 20 // bounds what an almost empty block wastes
	maxSharedSize = maxBlockBytes / pageSlots
)

// memory is where a table's objects lie.
type memory struct {
	// chunks has an address for each page, or for each slot if the objects are
	// separate. It is nil where there is no memory.
	chunks     []unsafe.Pointer
	chunkShift uint32  // of a slot, to get its index in chunks
	chunkMask  uint32  // of a slot, to get its index within the chunk
	size       uintptr // of one object
	blockPages int     // of the longest block; a power of 2
	slots      int     // how many have memory
	reg        *Registration
}

func (m *memory) init(reg *Registration) {
	*m = memory{size: reg.Type.Size, blockPages: 1, reg: reg}
	if m.size > maxSharedSize || reg.Role == plan.Singleton {
		return
	}
	m.chunkShift, m.chunkMask = pageShift, pageSlots-1
	for m.blockPages < maxBlockPages && uintptr(2*m.blockPages)*pageSlots*m.size <= maxBlockBytes {
		m.blockPages *= 2
	}
}

// separate reports whether each object is a block by itself.
func (m *memory) separate() bool { return m.chunkMask == 0 }

// fit makes room in chunks for a table's pages.
func (m *memory) fit(pages int) { m.chunks = lengthen(m.chunks, pages*pageSlots>>m.chunkShift) }

func (m *memory) has(slot uint32) bool { return m.chunks[slot>>(m.chunkShift&31)] != nil }

// at returns the address of a slot that has memory.
func (m *memory) at(slot uint32) unsafe.Pointer {
	return unsafe.Add(m.chunks[slot>>(m.chunkShift&31)], uintptr(slot&m.chunkMask)*m.size)
}

// provide makes sure that a slot has memory.
func (m *memory) provide(slot uint32) {
	if !m.has(slot) {
		m.allocate(slot)
	}
}

// provideAll is provide for some slots of one page.
func (m *memory) provideAll(page uint32, mask uint64) {
	for mask != 0 {
		start, _, run := m.firstRun(mask)
		m.provide(page<<pageShift | uint32(start))
		mask ^= run
	}
}

func (m *memory) allocate(slot uint32) {
	first, end := m.block(slot)
	block := m.reg.alloc(int(end - first))
	for s := first; s < end; s += m.chunkMask + 1 {
		m.chunks[s>>m.chunkShift] = m.reg.Type.At(block, int(s-first))
	}
	m.slots += int(end - first)
}

// block returns the first slot of the block that holds slot, and of the next block.
func (m *memory) block(slot uint32) (first, end uint32) {
	if m.separate() {
		return slot, slot + 1
	}
	page := int(slot >> pageShift)
	return uint32(max(page&^(m.blockPages-1), 1<<bits.Len(uint(page))>>1) * pageSlots), uint32(m.blockEnd(page) * pageSlots)
}

// blockEnd returns the page after the last of the block that holds page.
func (m *memory) blockEnd(page int) int {
	return min((page|(m.blockPages-1))+1, 1<<bits.Len(uint(page)))
}

// firstRun is [firstRun] for the slots whose objects are adjacent in memory.
func (m *memory) firstRun(mask uint64) (start, n int, run uint64) {
	if m.separate() {
		mask &= -mask
	}
	return firstRun(mask)
}

// releaseEmpty frees the blocks, from a page on, that have no slot in live.
func (m *memory) releaseEmpty(live *pageSet, fromPage int) {
	for slot := uint32(fromPage * pageSlots); int(slot>>m.chunkShift) < len(m.chunks); {
		first, end := m.block(slot)
		if first == slot && m.has(slot) && !live.hasAny(first, end) {
			clear(m.chunks[first>>m.chunkShift : end>>m.chunkShift])
			m.slots -= int(end - first)
		}
		slot = end
	}
}

func (m *memory) bytes() int64 { return int64(m.slots)*int64(m.size) + 8*int64(cap(m.chunks)) }
