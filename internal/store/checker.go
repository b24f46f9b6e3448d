package store

import (
	"cmp"
	"fmt"
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

// The checker finds stray writes: changes to an object that were not announced,
// because the game made them through Read or through an old pointer. It keeps a
// shadow, a second copy of each object, and compares the two at each boundary.
//
// The invariant, for a game that makes none: each live object equals its shadow,
// unless a change to it has been announced since the shadows were last updated.

// checker finds misuse in a Checked world. It listens to every table.
type checker struct {
	world      *World
	tables     []tableShadows // by type number
	comparer   plan.Comparer
	copier     plan.Copier
	strayWrite string // describes the first that was found, for the next boundary's panic

	sharing sharingCheck // finds memory that two fields share
	stacks  ownerStacks  // remembers which write stored each Own handle
}

type tableShadows struct {
	memory    memory
	announced slotSet // where an object may rightly differ from its shadow
}

func newChecker(w *World) *checker {
	c := &checker{world: w, tables: make([]tableShadows, len(w.tables)), copier: plan.Copier{Schema: w.Schema(), Reuse: true}}
	c.comparer.Schema = w.Schema()
	c.sharing.init(w)
	c.stacks.init(w)
	for t := range w.Tables {
		c.tables[t.reg.Number].memory.init(t.reg)
		t.Listen(c)
	}
	return c
}

// OnSlots excuses the slots from the next comparison.
func (c *checker) OnSlots(t *Table, change SlotChange, page uint32, mask uint64) {
	switch change {
	case Writing, Destroying:
		c.compare(t, page, mask) // before this change can hide a stray one
		if t.reg.Owns {
			c.stacks.beginWrite(t, page, mask)
		}
	case Creating:
		if t.reg.Owns {
			c.stacks.beginCreate(t, page, mask)
		}
	case Recycling, ChangingState:
		return
	case Overwritten:
	}
	c.tables[t.reg.Number].announced.add(page, mask)
}

// OnTable starts afresh with a table that has been replaced.
func (c *checker) OnTable(t *Table, change TableChange) {
	if change != Replaced {
		return
	}
	shadows := &c.tables[t.reg.Number]
	*shadows = tableShadows{}
	shadows.memory.init(t.reg)
	for page, mask := range t.live.pages {
		shadows.announced.add(page, mask)
	}
	c.forgetShown()
	c.stacks.reset()
}

func (c *checker) shadowOf(t *Table, slot uint32) unsafe.Pointer {
	m := &c.tables[t.reg.Number].memory
	m.fit(t.pages())
	m.provide(slot)
	return m.at(slot)
}

// trim frees the shadows of blocks with no live object.
func (c *checker) trim() {
	for t := range c.world.Tables {
		c.tables[t.reg.Number].memory.releaseEmpty(&t.live, 0)
	}
}

// compare looks for stray writes to the live objects in mask.
func (c *checker) compare(t *Table, page uint32, mask uint64) {
	if c.world.options.Mode == Bulk {
		return
	}
	for mask &^= c.tables[t.reg.Number].announced.mask(page); mask != 0; mask &= mask - 1 {
		slot := lowest(page, mask)
		found := func(what string) {
			t.announceSlot(Overwritten, slot) // so that it is reported once
			c.strayWrite = cmp.Or(c.strayWrite, fmt.Sprintf("%s in %s", what, c.world.Schema().FormatID(t.ID(slot))))
		}
		f := c.comparer.Diff(t.typ, c.shadowOf(t, slot), t.At(slot), func(path, was, now string) {
			found(fmt.Sprintf("%s%s changed from %s to %s", t.reg.Name, path, was, now))
		})
		if f != nil {
			found(t.errorOf(f).Error())
		}
	}
}

// findStrayWrites panics if an object has changed without Write.
func (c *checker) findStrayWrites(call string) {
	for t := range c.world.Tables {
		for page, mask := range t.live.pages {
			c.compare(t, page, mask)
		}
	}
	c.stacks.endWrites()
	if found := c.strayWrite; found != "" {
		c.strayWrite = ""
		panic(fmt.Sprintf("biota: %s: %s without Write: call Write, not Read, and call it again after each boundary", call, found))
	}
}

// findOnLoadChange panics if the world's state is no longer that which was loaded.
func (c *checker) findOnLoadChange(loaded *World) {
	if found := differences(loaded, c.world); found != nil {
		d, where := found[0], ""
		if d.ID != 0 {
			where = " in " + c.world.Schema().FormatID(d.ID)
		}
		panic(fmt.Sprintf("biota: loading: an OnLoad changed %s from %s to %s%s: let it set only fields tagged `biota:\"-\"`", d.Path, d.A, d.B, where))
	}
}

// updateShadows copies the objects whose changes were announced.
func (c *checker) updateShadows() error {
	for t := range c.world.Tables {
		announced := &c.tables[t.reg.Number].announced
		for slot := range announced.slots {
			if t.headers[slot]&Dead != 0 || c.world.options.Mode == Bulk {
				continue
			}
			if f := c.copier.Copy(t.typ, c.shadowOf(t, slot), t.At(slot)); f != nil {
				return t.errorOf(f)
			}
		}
		announced.clear()
	}
	return nil
}

// accept takes the objects as they are, and panics if two fields share memory. An
// object that cannot be copied is an error.
func (c *checker) accept(call string) error {
	if err := c.updateShadows(); err != nil {
		return err
	}
	return c.sharing.check(call)
}

// addShown is told of an old value that Ref.At has pointed the game at.
func (c *checker) addShown(id ID, value unsafe.Pointer) { c.sharing.shown[value] = id }

func (c *checker) forgetShown() { clear(c.sharing.shown) }
