package store

import (
	"fmt"
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

// A loop gets its objects from a Cursor, a Batch at a time, and runs through each
// batch in code that is inlined into the game. After each object it compares
// boundaries.loopVersion. If that has changed, the rest of the batch may be out of
// date, so it sets Next and asks for a new one.

// Cursor is a loop's place in a table. It changes nothing in the world, beyond
// announcing writes. So a loop needs no cleaning up, and loops that only read may
// run at once.
type Cursor struct {
	t     *Table
	write bool
	Next  uint32 // the first slot not yet visited

	// As they were when the loop began.
	boundary uint64       // boundaries.count
	free     freePosition // the slots that were free hold only objects newer than the loop

	recycledSeen int               // how much of boundaries.recycled has been read
	recycled     map[uint32]uint64 // by page: the slots recycled since the loop began
}

// Cursor starts a loop over the objects that are live now.
func (t *Table) Cursor(write bool) Cursor {
	t.CheckReadable()
	b := &t.world.boundaries
	return Cursor{t: t, write: write, boundary: b.count, free: t.free.position, recycledSeen: len(b.recycled)}
}

// Table returns the table that the cursor is in.
func (c *Cursor) Table() *Table { return c.t }

// NextObjects fills b with the next objects, and reports whether there are any.
func (c *Cursor) NextObjects(b *Batch) bool {
	// A loop that has just begun may break, and one that destroys would list the same pages again and again.
	steady := b.LoopVersion != nil && *b.LoopVersion == b.SeenVersion
	mask := c.nextPage(b)
	if mask != fullPage {
		b.list(0, mask)
		if steady && mask != 0 && !c.announces() && !c.t.memory.separate() {
			c.listMore(b)
		}
		return mask != 0
	}
	// Announcing only a page ahead spares a loop that breaks, and suits the caches.
	if !c.announces() {
		c.extend()
	}
	b.Order[0], b.Len, b.Adjacent = 0, 1, uintptr(c.Next-b.Slot)
	return true
}

// NextSpans is NextObjects for runs of adjacent objects.
func (c *Cursor) NextSpans(b *Batch) bool {
	mask := c.nextPage(b)
	if mask != fullPage {
		b.list(0, mask^mask<<1)
		b.Order[b.Len] = pageSlots // ends a run that reaches the page's end
		return mask != 0
	}
	c.extend()
	for page := b.Slot>>pageShift + 1; c.announces() && page < c.Next>>pageShift; page++ {
		c.t.announce(Writing, page, fullPage)
	}
	b.Order[0], b.Order[1], b.Len = 0, uint16(c.Next-b.Slot), 2
	return true
}

// announces reports whether anyone needs to hear of the loop's writes, as in [Write].
func (c *Cursor) announces() bool {
	return c.write && (len(c.t.listeners) != 0 || c.t.history.savedAllFor != c.t.world.history.newest)
}

// extend moves on over the full pages that follow in the same block.
func (c *Cursor) extend() {
	t, page := c.t, int(c.Next>>pageShift)
	if c.recycled != nil {
		return
	}
	// A page that is full and had no free slot holds nothing newer than the loop.
	end := t.memory.blockEnd(page - 1)
	live, free := t.live.words[:end], t.free.words[:end]
	for page < end && live[page] == fullPage && (free[page] == 0 || page < c.free.nextPage-1) {
		page++
	}
	c.Next = uint32(page) << pageShift
}

// listMore adds to b the pages that follow in the same block, as far as it has room. The
// end of a batch with holes costs a mispredicted branch, so fewer batches are faster.
func (c *Cursor) listMore(b *Batch) {
	end := uint32(c.t.memory.blockEnd(int(b.Slot >> pageShift)))
	for page := c.Next >> pageShift; page < end && b.Len <= maxListed-pageSlots; page++ {
		mask := c.olderThanLoop(page)
		if mask == fullPage {
			return // a batch of its own is quicker
		}
		b.list(c.Next-b.Slot, mask)
		c.Next += pageSlots
	}
}

// nextPage starts b at the next page with objects to visit, and returns those.
func (c *Cursor) nextPage(b *Batch) uint64 {
	page, mask := c.seek()
	if b.Len, b.Adjacent = 0, 0; mask == 0 {
		return 0
	}
	t := c.t
	b.Slot, c.Next = page<<pageShift, (page+1)<<pageShift
	if t.memory.separate() {
		mask &= -mask
	}
	if c.announces() {
		t.announce(Writing, page, mask)
	}
	if t.memory.separate() { // the batch is one object
		b.Slot = lowest(page, mask)
		c.Next, mask = b.Slot+1, 1
	}
	b.ID, b.Values, b.Headers = t.base|ID(b.Slot)<<plan.SlotShift, t.At(b.Slot), unsafe.Pointer(&t.headers[b.Slot])
	b.LoopVersion = &t.world.boundaries.loopVersion
	b.SeenVersion = *b.LoopVersion
	return mask
}

// seek finds the next page with objects to visit.
func (c *Cursor) seek() (page uint32, mask uint64) {
	if b := &c.t.world.boundaries; b.count != c.boundary || len(b.recycled) != c.recycledSeen {
		c.catchUp()
	}
	live := &c.t.live
	for next := live.next(int(c.Next >> pageShift)); next >= 0; next = live.next(next + 1) {
		page = uint32(next)
		if mask = c.olderThanLoop(page); page == c.Next>>pageShift {
			mask &= fullPage << (c.Next % pageSlots)
		}
		if mask != 0 {
			return page, mask
		}
	}
	return 0, 0
}

// olderThanLoop returns a page's live objects that were there when the loop began.
func (c *Cursor) olderThanLoop(page uint32) uint64 {
	mask := c.t.live.words[page] &^ c.t.free.from(c.free, page)
	if c.recycled != nil {
		mask &^= c.recycled[page]
	}
	return mask
}

// catchUp panics after a boundary, and otherwise learns what has been recycled.
func (c *Cursor) catchUp() {
	b := &c.t.world.boundaries
	if b.count != c.boundary {
		panic(fmt.Sprintf("biota: a loop over %s went on after %s, which is a boundary: break out of the loop first, or collect the handles and loop over those",
			c.t.reg.Name, b.lastCall))
	}
	for _, id := range b.recycled[c.recycledSeen:] {
		if id.Number() == c.t.reg.Number && id.Slot() >= c.Next {
			if c.recycled == nil {
				c.recycled = map[uint32]uint64{}
			}
			page, bit := split(id.Slot())
			c.recycled[page] |= bit
		}
	}
	c.recycledSeen = len(b.recycled)
}

// Each visits the cursor's objects until yield returns false, and reports
// whether it reached the end.
func (c *Cursor) Each(yield func(ID, unsafe.Pointer) bool) bool {
	var b Batch
	for c.NextObjects(&b) {
		for k := range max(b.Len, int(b.Adjacent)) {
			i := k
			if b.Adjacent == 0 {
				i = int(b.Order[k])
			}
			if !yield(c.t.ID(b.Slot+uint32(i)), c.t.typ.At(b.Values, i)) {
				return false
			}
			if *b.LoopVersion != b.SeenVersion {
				c.Next = b.Slot + uint32(i) + 1
				break
			}
		}
	}
	return true
}
