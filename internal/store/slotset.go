package store

import (
	"math/bits"
	"slices"
)

// A page is the 64 slots that one word of a bitmap covers. Sets of slots are
// passed around as a page and a mask.
const (
	pageShift = 6
	pageSlots = 1 << pageShift
	fullPage  = ^uint64(0)
)

// split returns a slot's page, and its bit in that page's mask.
func split(slot uint32) (page uint32, bit uint64) {
	return slot >> pageShift, 1 << (slot % pageSlots)
}

// lowest returns the first slot of a mask that is not empty.
func lowest(page uint32, mask uint64) uint32 {
	return page<<pageShift | uint32(bits.TrailingZeros64(mask))
}

// firstRun returns the first run of set bits in a mask that is not empty.
func firstRun(mask uint64) (start, n int, run uint64) {
	run = mask &^ (mask + mask&-mask)
	start = bits.TrailingZeros64(mask)
	return start, bits.Len64(run) - start, run
}

// lengthen extends s with zeros to n elements. It relies on spare capacity
// being zero, so s must never have been longer.
func lengthen[T any](s []T, n int) []T {
	if n <= len(s) {
		return s
	}
	return slices.Grow(s, n-len(s))[:n]
}

// slotSet is a set of slots that costs what it holds, not what the table holds,
// to walk and to empty. The zero value is empty, and it grows as needed.
type slotSet struct {
	words []uint64 // by page
	pages []uint32 // lists every word that is not zero
}

// fit makes room for a table's pages at once.
func (s *slotSet) fit(pages int) { s.words = lengthen(s.words, pages) }

// mask returns the set's slots of one page.
func (s *slotSet) mask(page uint32) uint64 {
	if int(page) < len(s.words) {
		return s.words[page]
	}
	return 0
}

// add takes a mask that is not empty.
func (s *slotSet) add(page uint32, mask uint64) {
	for int(page) >= len(s.words) {
		s.words = append(s.words, 0)
	}
	word := &s.words[page]
	if *word == 0 {
		s.pages = append(s.pages, page)
	}
	*word |= mask
}

// addScattered is add for slots in random order, where the processor would
// mispredict a branch on whether the page is new. The set must have room for the
// page. It is generic so that it inlines into the game's package.
func addScattered[P ~uint32](s *slotSet, page P, mask uint64) {
	word, n := &s.words[page], len(s.pages)
	s.pages = append(s.pages, uint32(page))
	if *word == 0 {
		n++
	}
	s.pages = s.pages[:n]
	*word |= mask
}

// addNew adds mask and returns the part of it that was not in the set.
func (s *slotSet) addNew(page uint32, mask uint64) uint64 {
	if mask &^= s.mask(page); mask != 0 {
		s.add(page, mask)
	}
	return mask
}

func (s *slotSet) len() (n int) {
	for _, page := range s.pages {
		n += bits.OnesCount64(s.words[page])
	}
	return n
}

func (s *slotSet) clear() {
	for _, page := range s.pages {
		s.words[page] = 0
	}
	s.pages = s.pages[:0]
}

// slots yields the set's slots, in no useful order.
func (s *slotSet) slots(yield func(uint32) bool) {
	for _, page := range s.pages {
		for m := s.words[page]; m != 0; m &= m - 1 {
			if !yield(lowest(page, m)) {
				return
			}
		}
	}
}

func (s *slotSet) bytes() int64 { return int64(8*cap(s.words) + 4*cap(s.pages)) }
