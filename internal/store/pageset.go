package store

import "math/bits"

// pageSet is a set of slots that finds the next page with any in a few steps,
// however many empty pages lie between. Only its changes write to it, so many
// goroutines may search it at once.
type pageSet struct {
	words []uint64 // by page

	// summaries[0] has a bit for each word that is not zero, and summaries[1] one
	// for each word of summaries[0] that is not.
	summaries [2][]uint64
}

func (s *pageSet) fit(pages int) {
	s.words = lengthen(s.words, pages)
	for level := range s.summaries {
		pages = (pages + 63) / 64
		s.summaries[level] = lengthen(s.summaries[level], pages)
	}
}

// add adds slots of one page.
func (s *pageSet) add(page uint32, mask uint64) {
	old := s.words[page]
	s.words[page] = old | mask
	if old == 0 {
		s.summarize(page, true)
	}
}

// remove removes slots of one page.
func (s *pageSet) remove(page uint32, mask uint64) {
	left := s.words[page] &^ mask
	s.words[page] = left
	if left == 0 {
		s.summarize(page, false)
	}
}

// set replaces the slots of one page.
func (s *pageSet) set(page uint32, word uint64) {
	if (s.words[page] == 0) != (word == 0) {
		s.summarize(page, word != 0)
	}
	s.words[page] = word
}

// summarize records whether a page has any slot.
func (s *pageSet) summarize(page uint32, used bool) {
	for _, summary := range s.summaries {
		i, bit := split(page)
		if summary[i] &^= bit; used {
			summary[i] |= bit
		}
		page, used = i, summary[i] != 0
	}
}

// next returns the first page at or after from that has a slot in the set, or -1.
func (s *pageSet) next(from int) int {
	if from >= len(s.words) {
		return -1
	}
	if s.words[from] != 0 {
		return from
	}
	low, high := s.summaries[0], s.summaries[1]
	i := from / 64
	if word := low[i] >> (from % 64); word != 0 {
		return from + bits.TrailingZeros64(word)
	}
	i++
	for k, ahead := i/64, fullPage<<(i%64); k < len(high); k, ahead = k+1, fullPage {
		if word := high[k] & ahead; word != 0 {
			i = 64*k + bits.TrailingZeros64(word)
			return 64*i + bits.TrailingZeros64(low[i])
		}
	}
	return -1
}

// pages yields in order each page that has slots in the set, with those.
func (s *pageSet) pages(yield func(page uint32, mask uint64) bool) {
	for page := s.next(0); page >= 0 && yield(uint32(page), s.words[page]); page = s.next(page + 1) {
	}
}

// hasAny reports whether the set has a slot from first up to end, which are one
// slot or whole pages.
func (s *pageSet) hasAny(first, end uint32) bool {
	page, bit := split(first)
	if end == first+1 {
		return s.words[page]&bit != 0
	}
	next := s.next(int(page))
	return next >= 0 && next < int(end>>pageShift)
}

func (s *pageSet) bytes() int64 {
	return int64(8 * (cap(s.words) + cap(s.summaries[0]) + cap(s.summaries[1])))
}
