package store

import (
	"fmt"
	"math/bits"
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

// Table holds the objects of one type. Each of its slots is live, dying
// (destroyed but not yet swept), free or retired.
type Table struct {
	typeWord unsafe.Pointer // see [plan.Word]
	contents

	listeners []Listener   // of the change feed
	history   tableHistory // the journals of its old values
	dying     dyingSlots   // what the sweep has to free

	world      *World
	reg        *Registration
	typ        *plan.Type
	base       ID // the type's bits of an ID
	singleton  bool
	plain      bool // creating an object is a shallow copy and no more
	needsVisit bool // the sweep must visit each dying object, for its hook or its Own handles
}

// contents is the part of a Table that a load replaces.
type contents struct {
	headers     []uint32          // by slot
	largeCounts map[uint32]uint32 // by slot: the owner counts that do not fit a header
	memory      memory            // the objects themselves
	live        pageSet           // the slots with a live object
	n           int               // how many those are
	free        freeSlots
}

func (t *Table) init(w *World, reg *Registration) {
	*t = Table{
		typeWord: reg.Type.Word(), world: w, reg: reg, typ: reg.Type,
		base:       plan.MakeID(reg.Number, 0, 0),
		singleton:  reg.Role == plan.Singleton,
		plain:      !reg.Type.Deep && reg.OnCreate == nil,
		needsVisit: reg.Owns || reg.OnDestroy != nil,
	}
	t.memory.init(reg)
}

// Decl describes the table's type.
func (t *Table) Decl() *plan.Decl { return &t.reg.Decl }

// World returns the world that the table belongs to.
func (t *Table) World() *World { return t.world }

// Len counts the live objects.
func (t *Table) Len() int { return t.n }

// pages counts the table's pages of 64 slots.
func (t *Table) pages() int { return len(t.live.words) }

// At returns the address of a slot's object, which is live or dying.
func (t *Table) At(slot uint32) unsafe.Pointer { return t.memory.at(slot) }

// Boxed returns a pointer to a slot's object, in an interface.
func (t *Table) Boxed(slot uint32) any { return t.typ.Boxed(t.At(slot)) }

// Live yields the slots of the live objects in order. The table must not
// change meanwhile.
func (t *Table) Live(yield func(slot uint32) bool) {
	for page, mask := range t.live.pages {
		for ; mask != 0; mask &= mask - 1 {
			if !yield(lowest(page, mask)) {
				return
			}
		}
	}
}

// Nth returns the slot of the n-th live object, counting from 0. It reads one
// word for each 64 slots before that.
func (t *Table) Nth(n int) (slot uint32, ok bool) {
	for page, mask := range t.live.pages {
		if count := bits.OnesCount64(mask); n >= count {
			n -= count
			continue
		}
		for range n {
			mask &= mask - 1
		}
		return lowest(page, mask), n >= 0
	}
	return 0, false
}

// grow adds as many free slots as the next block has. They get memory later.
func (t *Table) grow() {
	first := t.pages()
	if first*pageSlots >= plan.MaxSlots {
		panic("biota: " + t.errFull().Error())
	}
	pages := t.memory.blockEnd(first)
	t.memory.fit(pages)
	t.headers = lengthen(t.headers, pages*pageSlots)
	for i := first * pageSlots; i < len(t.headers); i++ {
		t.headers[i] = Dead
	}
	t.live.fit(pages)
	t.free.fit(pages)
	for page := first; page < pages; page++ {
		t.free.set(uint32(page), fullPage)
	}
	t.updateLookup()
}

// trim frees the memory of the blocks that are empty, unless objects were created
// that far up since the last trim.
func (t *Table) trim() {
	t.memory.releaseEmpty(&t.live, t.free.peakPage)
	t.free.peakPage = 0
}

func (t *Table) errFull() error {
	return fmt.Errorf("%s is full, at %d slots: destroy some of its objects, or split the type in two", t.reg.Name, plan.MaxSlots)
}

// setDefault makes the value at p a deep copy of the type's default, if it has one.
func (t *Table) setDefault(p unsafe.Pointer) {
	if t.reg.Default != nil {
		t.panicOn(t.world.copier.Copy(t.typ, p, t.reg.Default))
	}
}

// errorOf puts the type's name before a fault's path.
func (t *Table) errorOf(f *plan.Fault) error {
	if f == nil {
		return nil
	}
	return f.In(t.reg.Name)
}

func (t *Table) panicOn(f *plan.Fault) {
	if f != nil {
		panic("biota: " + t.errorOf(f).Error())
	}
}
