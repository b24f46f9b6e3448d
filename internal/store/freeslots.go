package store

import "math/bits"

// A new object takes the lowest free slot, so that handles depend on the state
// alone. Slots become free only at a boundary, such as a sweep. In between they are
// therefore handed out in rising order, and one position says which are gone.
//
// Until the next sweep the set itself is left as it was. A loop that remembers the
// position at its start can then tell which objects are newer than itself: those
// in slots that are in the set, from that position on. So loops need no lock.

// freeSlots is the slots that were free at the last sweep, and how far they have
// been handed out since.
type freeSlots struct {
	pageSet
	position freePosition
	peakPage int // the greatest position.nextPage since the table was last trimmed
}

// freePosition is a place in the rising order of the free slots.
type freePosition struct {
	nextPage int    // the first page that has not been begun
	left     uint64 // what is still free of the page before that
}

// beginPage moves the position on to a page that has free slots.
func (f *freeSlots) beginPage(page int) { f.position = freePosition{page + 1, f.words[page]} }

// from returns the slots of a page that were still free at position p.
func (f *freeSlots) from(p freePosition, page uint32) uint64 {
	switch {
	case int(page) >= p.nextPage:
		return f.words[page]
	case int(page) == p.nextPage-1:
		return p.left
	}
	return 0
}

// commit takes the slots that have been handed out off the set.
func (f *freeSlots) commit() {
	if f.position.nextPage == 0 {
		return
	}
	last := f.position.nextPage - 1
	for page := f.next(0); page < last; page = f.next(page) {
		f.set(uint32(page), 0)
	}
	f.set(uint32(last), f.position.left)
	f.position, f.peakPage = freePosition{}, max(f.peakPage, f.position.nextPage)
}

// atLeast reports whether n or more slots are still free.
func (f *freeSlots) atLeast(n int) bool {
	n -= bits.OnesCount64(f.position.left)
	for page := f.position.nextPage; n > 0 && page < len(f.words); page++ {
		n -= bits.OnesCount64(f.words[page])
	}
	return n <= 0
}
