package store

import (
	"fmt"
	"math/bits"
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

// A slot's meta word holds its generation, these two flags and, above them,
// the number of Own handles to its object. A slot that was never used is Dead
// at generation 0.
const (
	GenMask = plan.MaxGen
	Dead    = GenMask + 1
	Held    = Dead << 1 // the world owns the object

	identityMask = GenMask | Dead
	stateMask    = identityMask | Held
	countShift   = 26
	manyOwners   = 1<<(32-countShift) - 1 // the real count is in Table.counts
)

const maxBlockPages = 16

// Table holds the objects of one type. Objects never move: they lie in blocks
// of whole pages, and a slot is live, dying (destroyed but not swept), free,
// or retired because its generation is spent.
type Table struct {
	word unsafe.Pointer
	contents

	world     *World
	kind      *Kind
	typ       *plan.Type
	size      uintptr
	base      ID // the type's bits of an ID
	blockMask int
	singleton bool
	owns      bool
	sweeps    bool // the sweep must visit each dying object
	adaptive  bool
	plain     bool // creating is a shallow copy and no more
}

// contents is the part of a Table that loading replaces.
type contents struct {
	meta    []uint32
	pages   []unsafe.Pointer
	watched bool // a write matters even with no snapshot held
	live    []uint64
	n       int

	// Between sweeps slots are handed out in rising order, and free stays as it
	// was, so that a loop can tell which objects are newer than it is.
	free     freeSet
	handing  int    // the page being handed out, plus 1; 0 before the first
	handable uint64 // what is left of it

	dying   slotSet
	unswept bool // it is in the sweeper's list
	spent   bool // a dying slot is at its last generation

	counts map[uint32]uint32
	noted  slotSet
	tally  []uint32
	tableHistory
	tableHashes
	tableShadow
}

func (t *Table) init(w *World, kind *Kind) {
	size := kind.Type.Size
	*t = Table{
		word: kind.Type.Word(), world: w, kind: kind, typ: kind.Type, size: size,
		base:      plan.MakeID(kind.Number, 0, 0),
		singleton: kind.Role == plan.Singleton,
		owns:      kind.Owns,
		sweeps:    kind.Owns || kind.OnDestroy != nil,
		plain:     !kind.Type.Deep && kind.OnCreate == nil,
		adaptive:  w.options.Mode == Adaptive && !kind.Type.Deep,
	}
	// Long blocks make long spans; the limit in bytes bounds what large objects waste.
	t.blockMask = maxBlockPages - 1
	for t.blockMask > 0 && uint64(t.blockMask+1)*pageSlots*uint64(size) > 1<<20 {
		t.blockMask >>= 1
	}
	t.rewatch()
}

func (t *Table) rewatch() { t.watched = t.owns || t.hashes != nil || t.world.checker != nil }

// Kind describes the table's type.
func (t *Table) Kind() *Kind { return t.kind }

// World returns the world that the table belongs to.
func (t *Table) World() *World { return t.world }

// Len counts the live objects.
func (t *Table) Len() int { return t.n }

func (t *Table) holds(slot uint32, id ID) bool {
	return uint(slot) < uint(len(t.meta)) && t.meta[slot]&identityMask == id.Gen()
}

// At returns the place of a slot's object, live or not.
func (t *Table) At(slot uint32) unsafe.Pointer {
	return unsafe.Add(t.pages[slot>>pageShift], uintptr(slot%pageSlots)*t.size)
}

// ID returns the identity of the last object to use a slot.
func (t *Table) ID(slot uint32) ID {
	return t.base | ID(slot)<<plan.SlotShift | ID(t.meta[slot]&GenMask)
}

// Live yields the slots of the live objects in order. The table must not
// change meanwhile.
func (t *Table) Live(yield func(slot uint32) bool) {
	for page, mask := range t.live {
		for ; mask != 0; mask &= mask - 1 {
			if !yield(lowest(uint32(page), mask)) {
				return
			}
		}
	}
}

// Nth returns the slot of the n-th live object from 0, at the cost of one word
// for 64 slots.
func (t *Table) Nth(n int) (slot uint32, ok bool) {
	for page, mask := range t.live {
		if count := bits.OnesCount64(mask); n >= count {
			n -= count
			continue
		}
		for range n {
			mask &= mask - 1
		}
		return lowest(uint32(page), mask), n >= 0
	}
	return 0, false
}

// blockPages returns the length of the block that starts at page. Blocks
// double in length up to a limit, so that a small table stays small.
func (t *Table) blockPages(page int) int { return min(max(page, 1), t.blockMask+1) }

// blockEnd returns the first page of the block after the one that holds page.
func (t *Table) blockEnd(page int) int { return min((page|t.blockMask)+1, 1<<bits.Len(uint(page))) }

// pageLen is how many objects a page has memory for.
func (t *Table) pageLen() int {
	if t.singleton {
		return 1
	}
	return pageSlots
}

// grow adds a block of free slots.
func (t *Table) grow() {
	first := len(t.pages)
	if first*pageSlots >= plan.MaxSlots {
		panic("biota: " + t.full().Error())
	}
	pages := first + t.blockPages(first)
	block := t.kind.alloc((pages - first) * t.pageLen())
	t.meta = lengthen(t.meta, pages*pageSlots)
	for i := first * pageSlots; i < len(t.meta); i++ {
		t.meta[i] = Dead
	}
	t.live = lengthen(t.live, pages)
	t.free.fit(pages)
	for page := first; page < pages; page++ {
		t.pages = append(t.pages, t.typ.At(block, (page-first)*pageSlots))
		t.free.set(uint32(page), fullPage)
	}
	t.dying.fit(pages)
	if t.owns {
		t.noted.fit(pages)
	}
	if t.hashes != nil {
		t.fitHashes()
	}
	if t.world.checker != nil {
		t.written.fit(pages)
	}
	t.publish()
	t.close() // the journal's marks are fitted when it is next opened
}

func (t *Table) full() error {
	return fmt.Errorf("%s is full, at %d slots: destroy some of its objects, or split the type in two", t.kind.Name, plan.MaxSlots)
}

// move copies n adjacent objects shallowly.
func (t *Table) move(dst, src unsafe.Pointer, n int) {
	if t.typ.Pointers {
		t.kind.move(dst, src, n)
		return
	}
	size := uintptr(n) * t.size
	copy(plan.Bytes(dst, size), plan.Bytes(src, size))
}

// forget lets the collector have what n adjacent objects point at.
func (t *Table) forget(p unsafe.Pointer, n int) {
	if t.typ.Pointers {
		t.kind.zero(p, n)
	}
}

// setDefault makes the value at p a deep copy of the type's default, if it has one.
func (t *Table) setDefault(p unsafe.Pointer) {
	if t.kind.Default != nil {
		t.check(t.world.copier.Copy(t.typ, p, t.kind.Default))
	}
}

// explain puts the type's name before a fault's path.
func (t *Table) explain(f *plan.Fault) error {
	if f == nil {
		return nil
	}
	return f.In(t.kind.Name)
}

func (t *Table) check(f *plan.Fault) {
	if f != nil {
		panic("biota: " + t.explain(f).Error())
	}
}
