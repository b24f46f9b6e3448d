package store

import (
	"fmt"
	"math/bits"
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

// Cursor is a loop's place in a table. It changes nothing in the world but
// what it marks as written, so a loop needs no cleaning up, and loops that only
// read may run at once.
type Cursor struct {
	t     *Table
	write bool
	next  uint32 // the first slot not yet visited
	epoch uint64

	// Where the table's next object would have gone when the loop began. Free
	// slots from there on can hold only objects newer than the loop.
	handing  int
	handable uint64

	recycled int               // how much of the world's list has been read
	reborn   map[uint32]uint64 // by page: recycled since the loop began
}

// Page is the objects of one page that a loop has yet to visit. It holds until
// the world's pulse differs from Pulse.
type Page struct {
	Mask   uint64
	Values unsafe.Pointer
	Meta   *[pageSlots]uint32
	First  ID // of the first slot, at generation 0
	Pulse  uint64
}

// Pulse returns the number that a loop compares with [Page.Pulse].
func (w *World) Pulse() uint64 { return w.pulse }

// Cursor starts a loop over the objects that are live now.
func (t *Table) Cursor(write bool) Cursor {
	w := t.world
	return Cursor{t: t, write: write, epoch: w.epoch, handing: t.handing, handable: t.handable, recycled: len(w.recycled)}
}

// After makes the loop go on after the i-th slot of the last page.
func (c *Cursor) After(i int) { c.next += uint32(i) + 1 - pageSlots }

// NextPage moves on, and reports whether there are more objects.
func (c *Cursor) NextPage(p *Page) bool {
	page, mask := c.seek()
	if mask == 0 {
		return false
	}
	t := c.t
	if c.write {
		t.touch(page, mask)
	}
	first := page << pageShift
	c.next = first + pageSlots
	*p = Page{mask, t.pages[page], (*[pageSlots]uint32)(t.meta[first:]), t.base | ID(first)<<plan.SlotShift, t.world.pulse}
	return true
}

// NextSpan moves on to the next run of adjacent objects, and returns its first
// slot and its length, which is 0 at the end.
func (c *Cursor) NextSpan() (slot uint32, n int) {
	page, mask := c.seek()
	if mask == 0 {
		return 0, 0
	}
	t := c.t
	slot = lowest(page, mask)
	for {
		_, length, run := firstRun(mask)
		if c.write {
			t.touch(page, run)
		}
		n += length
		if page++; run>>(pageSlots-1) == 0 || t.startsBlock(int(page)) {
			break
		}
		if mask = c.visible(page); mask&1 == 0 {
			break
		}
	}
	c.next = slot + uint32(n)
	return slot, n
}

// seek finds the next page with objects to visit.
func (c *Cursor) seek() (page uint32, mask uint64) {
	if w := c.t.world; w.epoch != c.epoch || len(w.recycled) != c.recycled {
		c.catchUp()
	}
	ahead := fullPage << (c.next % pageSlots)
	for page = c.next >> pageShift; int(page) < len(c.t.live); page++ {
		if mask = c.visible(page) & ahead; mask != 0 {
			break
		}
		ahead = fullPage
	}
	return page, mask
}

func (c *Cursor) visible(page uint32) uint64 {
	mask := c.t.live[page]
	if int(page) >= c.handing {
		mask &^= c.t.free.words[page]
	} else if int(page) == c.handing-1 {
		mask &^= c.handable
	}
	if c.reborn != nil {
		mask &^= c.reborn[page]
	}
	return mask
}

func (c *Cursor) catchUp() {
	w := c.t.world
	if w.epoch != c.epoch {
		panic(fmt.Sprintf("biota: a loop over %s went on after %s, which is a boundary: break out of the loop first, or collect the handles and loop over those",
			c.t.kind.Name, w.lastBoundary))
	}
	for _, id := range w.recycled[c.recycled:] {
		if id.Number() == c.t.kind.Number && id.Slot() >= c.next {
			if c.reborn == nil {
				c.reborn = map[uint32]uint64{}
			}
			page, bit := split(id.Slot())
			c.reborn[page] |= bit
		}
	}
	c.recycled = len(w.recycled)
}

// Each visits the cursor's objects until yield returns false, and reports
// whether it reached the end.
func (c *Cursor) Each(yield func(ID, unsafe.Pointer) bool) bool {
	var p Page
	for c.NextPage(&p) {
		for mask := p.Mask; mask != 0; mask &= mask - 1 {
			i := bits.TrailingZeros64(mask)
			if !yield(p.ID(i), c.t.typ.At(p.Values, i)) {
				return false
			}
			if c.t.world.pulse != p.Pulse {
				c.After(i)
				break
			}
		}
	}
	return true
}

// ID returns the identity of the page's i-th slot.
func (p *Page) ID(i int) ID {
	return p.First | ID(i)<<plan.SlotShift | ID(p.Meta[i&(pageSlots-1)]&GenMask)
}

// Table returns the table that the cursor is in.
func (c *Cursor) Table() *Table { return c.t }
