package store

import (
	"math/bits"
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

// A game keeps pointers to objects while it creates more, so objects never move.
// A table therefore grows by blocks, each one allocation that holds whole pages.
// The first block is one page, and each later one is as long as all before it, up
// to a limit. So a small table stays small, and a large one has long spans.

const (
	maxBlockPages = 16
	maxBlockBytes = 1 << 20 // bounds what a table of large objects wastes
)

// memory is where a table's objects lie.
type memory struct {
	pages      []unsafe.Pointer // the address of each page's first object
	size       uintptr          // of one object
	blockPages int              // of the longest block; a power of 2
	reg        *Registration
}

func (m *memory) init(reg *Registration) {
	*m = memory{size: reg.Type.Size, blockPages: maxBlockPages, reg: reg}
	for m.blockPages > 1 && uint64(m.blockPages)*pageSlots*uint64(m.size) > maxBlockBytes {
		m.blockPages /= 2
	}
}

func (m *memory) at(slot uint32) unsafe.Pointer {
	return unsafe.Add(m.pages[slot>>pageShift], uintptr(slot%pageSlots)*m.size)
}

// blockEnd returns the page after the last of the block that holds page.
func (m *memory) blockEnd(page int) int {
	return min((page|(m.blockPages-1))+1, 1<<bits.Len(uint(page)))
}

// pageLen is how many objects a page has memory for.
func (m *memory) pageLen() int {
	if m.reg.Role == plan.Singleton {
		return 1
	}
	return pageSlots
}

// grow adds a block, and returns how many pages there are now.
func (m *memory) grow() int {
	first := len(m.pages)
	n := m.blockEnd(first) - first
	block := m.reg.alloc(n * m.pageLen())
	for i := range n {
		m.pages = append(m.pages, m.reg.Type.At(block, i*pageSlots))
	}
	return len(m.pages)
}

func (m *memory) bytes() int64 {
	return int64(len(m.pages)*m.pageLen())*int64(m.size) + 8*int64(cap(m.pages))
}
