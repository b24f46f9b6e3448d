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
	Next  uint32 // the first slot not yet visited
	epoch uint64

	// Where the table's next object would have gone when the loop began. Free
	// slots from there on can hold only objects newer than the loop.
	handing  int
	handable uint64

	recycled int               // how much of the world's list has been read
	reborn   map[uint32]uint64 // by page: recycled since the loop began
}

// Cursor starts a loop over the objects that are live now.
func (t *Table) Cursor(write bool) Cursor {
	w := t.world
	return Cursor{t: t, write: write, epoch: w.epoch, handing: t.handing, handable: t.handable, recycled: len(w.recycled)}
}

// NextObjects moves on, and reports whether there are more objects.
func (c *Cursor) NextObjects(b *Batch) bool {
	mask := c.nextPage(b)
	if b.Full = mask == fullPage; !b.Full {
		b.list(mask)
		return mask != 0
	}
	// Touching only a page ahead spares a loop that breaks, and suits the caches.
	if !c.touches() {
		c.extend()
	}
	b.Len = int(c.Next - b.Slot)
	return true
}

// NextSpans is NextObjects for runs of adjacent objects.
func (c *Cursor) NextSpans(b *Batch) bool {
	mask := c.nextPage(b)
	if mask != fullPage {
		b.list(mask ^ mask<<1)
		b.Order[b.Len] = pageSlots // ends a run that reaches the page's end
		return mask != 0
	}
	c.extend()
	for page := b.Slot>>pageShift + 1; c.touches() && page < c.Next>>pageShift; page++ {
		c.t.touch(page, fullPage)
	}
	b.Order[0], b.Order[1], b.Len = 0, uint16(c.Next-b.Slot), 2
	return true
}

func (c *Cursor) touches() bool { return c.write && (c.t.watched || c.t.saved != c.t.world.top) }

// extend moves on over the full pages that follow in the same block.
func (c *Cursor) extend() {
	t, page := c.t, int(c.Next>>pageShift)
	if c.reborn != nil {
		return
	}
	// A page that is full and had no free slot holds nothing newer than the loop.
	end := t.blockEnd(page - 1)
	live, free := t.live[:end], t.free.words[:end]
	for page < end && live[page] == fullPage && (free[page] == 0 || page < c.handing-1) {
		page++
	}
	c.count(page<<pageShift - int(c.Next))
	c.Next = uint32(page) << pageShift
}

// count tells Adaptive of n more writes.
func (c *Cursor) count(n int) {
	if c.write {
		c.t.writes += n
	}
}

func (c *Cursor) nextPage(b *Batch) uint64 {
	page, mask := c.seek()
	if mask == 0 {
		return 0
	}
	t, w := c.t, c.t.world
	if c.touches() {
		t.touch(page, mask)
	}
	c.count(bits.OnesCount64(mask))
	b.Slot = page << pageShift
	b.ID, b.Values, b.Meta = t.base|ID(b.Slot)<<plan.SlotShift, t.pages[page], unsafe.Pointer(&t.meta[b.Slot])
	b.Pulse, b.Seen = &w.pulse, w.pulse
	c.Next = b.Slot + pageSlots
	return mask
}

// Spans yields the first slot and the length of each run of adjacent live
// objects. The table must not change meanwhile.
func (t *Table) Spans(yield func(slot uint32, n int) bool) {
	var b Batch
	for c := t.Cursor(false); c.NextSpans(&b); {
		for i := 0; i < b.Len; i += 2 {
			if !yield(b.Slot+uint32(b.Order[i]), int(b.Order[i+1]-b.Order[i])) {
				return
			}
		}
	}
}

// seek finds the next page with objects to visit.
func (c *Cursor) seek() (page uint32, mask uint64) {
	if w := c.t.world; w.epoch != c.epoch || len(w.recycled) != c.recycled {
		c.catchUp()
	}
	ahead := fullPage << (c.Next % pageSlots)
	for page = c.Next >> pageShift; int(page) < len(c.t.live); page++ {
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
		if id.Number() == c.t.kind.Number && id.Slot() >= c.Next {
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
	var b Batch
	for c.NextObjects(&b) {
		order := b.Order[:]
		if b.Full {
			order = Counting[:]
		}
		for _, i := range order[:b.Len] {
			if !yield(c.t.ID(b.Slot+uint32(i)), c.t.typ.At(b.Values, int(i))) {
				return false
			}
			if *b.Pulse != b.Seen {
				c.Next = b.Slot + uint32(i) + 1
				break
			}
		}
	}
	return true
}

// Table returns the table that the cursor is in.
func (c *Cursor) Table() *Table { return c.t }
