package store

import (
	"encoding/binary"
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

// Batch is the next objects for a loop to visit: those of one page, or of several
// full ones. It holds while *Pulse equals Seen.
type Batch struct {
	// Order lists Len slots, counted from the batch's first. For spans they are
	// in turn the start and the end of a run.
	Order [pageSlots + 8]uint16
	Len   int
	Full  bool // it is all of the Len slots, and Order is not set: see Counting

	Slot   uint32 // the first
	ID     ID     // its identity, at generation 0
	Values unsafe.Pointer
	Meta   unsafe.Pointer // to its meta word
	Pulse  *uint64
	Seen   uint64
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

func (c *Cursor) touches() bool { return c.write && (c.t.watched || c.t.world.top != nil) }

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
	c.Next = uint32(page) << pageShift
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
	b.Slot = page << pageShift
	b.ID, b.Values, b.Meta = t.base|ID(b.Slot)<<plan.SlotShift, t.pages[page], unsafe.Pointer(&t.meta[b.Slot])
	b.Pulse, b.Seen = &w.pulse, w.pulse
	c.Next = b.Slot + pageSlots
	return mask
}

// bitsOfByte lists the set bits of each byte, and Counting is the order of a
// full batch.
var bitsOfByte, Counting = func() (table [256][8]uint16, all [maxBlockPages * pageSlots]uint16) {
	for b := range table {
		for n, rest := 0, uint(b); rest != 0; n, rest = n+1, rest&(rest-1) {
			table[b][n] = uint16(bits.TrailingZeros(rest))
		}
	}
	for i := range all {
		all[i] = uint16(i)
	}
	return table, all
}()

// list sets Order to the set bits of mask. It goes a byte at a time, with no
// branch that the pattern of holes could make the processor guess wrong.
func (b *Batch) list(mask uint64) {
	const ones = 0x0001000100010001
	n := 0
	for base := uint64(0); base < pageSlots*ones; base += 8 * ones {
		from, to := (*[16]byte)(unsafe.Pointer(&bitsOfByte[uint8(mask)])), (*[16]byte)(unsafe.Pointer(&b.Order[n]))
		binary.NativeEndian.PutUint64(to[:], binary.NativeEndian.Uint64(from[:])+base)
		binary.NativeEndian.PutUint64(to[8:], binary.NativeEndian.Uint64(from[8:])+base)
		n += bits.OnesCount8(uint8(mask))
		mask >>= 8
	}
	b.Len = n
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

// NextSpan moves on to the next run of adjacent objects, and returns its first
// slot and its length, which is 0 at the end.
func (c *Cursor) NextSpan() (slot uint32, n int) {
	var b Batch
	if !c.NextSpans(&b) {
		return 0, 0
	}
	c.Next = b.Slot + uint32(b.Order[1])
	return b.Slot + uint32(b.Order[0]), int(b.Order[1] - b.Order[0])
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
