package store

import "math/bits"

// pageSet is a set of slots that quickly finds the next page that has any.
type pageSet struct {
	words   []uint64 // by page
	summary []uint64 // has a bit for each word that is not zero
	low     int      // summary is zero below this index
}

func (s *pageSet) fit(pages int) {
	s.words = lengthen(s.words, pages)
	s.summary = lengthen(s.summary, (pages+63)/64)
}

// set replaces the slots of one page.
func (s *pageSet) set(page uint32, word uint64) {
	s.words[page] = word
	i, bit := split(page)
	if word == 0 {
		s.summary[i] &^= bit
		return
	}
	s.summary[i] |= bit
	s.low = min(s.low, int(i))
}

// next returns the first page at or after from that has a slot in the set, or -1.
func (s *pageSet) next(from int) int {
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

func (s *pageSet) bytes() int64 { return int64(8 * (cap(s.words) + cap(s.summary))) }
