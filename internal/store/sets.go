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

// slotSet is a set of slots that is walked and emptied at the cost of what it
// holds. pages lists every word that is not zero.
type slotSet struct {
	words []uint64
	pages []uint32
}

func (s *slotSet) fit(pages int) { s.words = lengthen(s.words, pages) }

// add takes a mask that is not empty.
func (s *slotSet) add(page uint32, mask uint64) {
	word := &s.words[page]
	if *word == 0 {
		s.pages = append(s.pages, page)
	}
	*word |= mask
}

// addSlots is add for scattered slots, where a branch on whether the page is new
// would be guessed wrong half the time. It is generic so that it inlines anywhere.
func addSlots[P ~uint32](s *slotSet, page P, mask uint64) {
	word, n := &s.words[page], len(s.pages)
	s.pages = append(s.pages, uint32(page))
	if *word == 0 {
		n++
	}
	s.pages = s.pages[:n]
	*word |= mask
}

// claim adds mask and returns the part of it that was not in the set.
func (s *slotSet) claim(page uint32, mask uint64) uint64 {
	if mask &^= s.words[page]; mask != 0 {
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

// freeSet is a set of slots that finds its lowest quickly. A bit of summary is
// set for each word that is not zero, and summary is zero below low.
type freeSet struct {
	words, summary []uint64
	low            int
}

func (s *freeSet) fit(pages int) {
	s.words = lengthen(s.words, pages)
	s.summary = lengthen(s.summary, (pages+63)/64)
}

func (s *freeSet) set(page uint32, word uint64) {
	s.words[page] = word
	i, bit := split(page)
	if word == 0 {
		s.summary[i] &^= bit
		return
	}
	s.summary[i] |= bit
	s.low = min(s.low, int(i))
}

// next returns the first page at or after from that has a free slot, or -1.
func (s *freeSet) next(from int) int {
	for i := max(from/64, s.low); i < len(s.summary); i++ {
		word := s.summary[i]
		if word == 0 && i == s.low {
			s.low++
		}
		if i == from/64 {
			word &= fullPage << (from % 64)
		}
		if word != 0 {
			return i*64 + bits.TrailingZeros64(word)
		}
	}
	return -1
}

// scratch is a buffer that is kept from tick to tick, so that steady play
// allocates nothing, and is let go after a burst.
type scratch[T any] struct {
	items []T
	peak  int
}

func (s *scratch[T]) add(v T) { s.items = append(s.items, v) }

func (s *scratch[T]) reset() {
	s.peak = max(s.peak, len(s.items))
	s.items = s.items[:0]
}

func (s *scratch[T]) trim() {
	if len(s.items) == 0 && cap(s.items) > 4*s.peak+256 {
		s.items = nil
	}
	s.peak = 0
}
