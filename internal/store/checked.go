package store

import (
	"cmp"
	"fmt"
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

// checker finds misuse by keeping a second copy of every object, as it was at
// the last boundary.
type checker struct {
	world    *World
	comparer plan.Comparer
	copier   plan.Copier
	bypass   string // the first write found that did not go through Write
	claims   []claim
	lent     map[unsafe.Pointer]ID // the old values that At has shown since the last boundary
	stacks   stacks
}

// tableShadow is a table's part of the checker.
type tableShadow struct {
	shadow  []unsafe.Pointer // by page
	written slotSet          // where the shadow may rightly be behind
}

func newChecker(w *World) *checker {
	c := &checker{world: w, lent: map[unsafe.Pointer]ID{}, copier: plan.Copier{Schema: w.Schema(), Reuse: true}}
	c.comparer.Schema = w.Schema()
	c.stacks.init(w)
	return c
}

func (t *Table) shadowAt(slot uint32) unsafe.Pointer {
	t.shadow = lengthen(t.shadow, len(t.pages))
	page := &t.shadow[slot>>pageShift]
	if *page == nil {
		*page = t.kind.alloc(t.pageLen())
	}
	return t.typ.At(*page, int(slot%pageSlots))
}

// beforeWrite catches a stray write before a proper one hides it.
func (c *checker) beforeWrite(t *Table, page uint32, mask uint64) {
	c.compare(t, page, mask)
	t.written.add(page, mask)
	if t.owns {
		c.stacks.writing(t, page, mask)
	}
}

func (c *checker) compare(t *Table, page uint32, mask uint64) {
	if c.world.options.Mode == Bulk {
		return
	}
	for mask &^= t.written.words[page]; mask != 0; mask &= mask - 1 {
		slot := lowest(page, mask)
		found := func(what string) {
			t.changed(split(slot)) // so that it is reported once
			c.bypass = cmp.Or(c.bypass, fmt.Sprintf("%s in %s", what, c.world.Schema().FormatID(t.ID(slot))))
		}
		f := c.comparer.Diff(t.typ, t.shadowAt(slot), t.At(slot), func(path, was, now string) {
			found(fmt.Sprintf("%s%s changed from %s to %s", t.kind.Name, path, was, now))
		})
		if f != nil {
			found(t.explain(f).Error())
		}
	}
}

// findBypass panics if an object has changed without Write.
func (c *checker) findBypass(call string) {
	for t := range c.world.Tables {
		for page, mask := range t.live {
			c.compare(t, uint32(page), mask)
		}
	}
	c.stacks.closeAll()
	if found := c.bypass; found != "" {
		c.bypass = ""
		panic(fmt.Sprintf("biota: %s: %s without Write: call Write, not Read, and call it again after each boundary", call, found))
	}
}

// findOnLoadChange panics if the world's state is no longer that which was loaded.
func (c *checker) findOnLoadChange(saved *World) {
	if found := differences(saved, c.world); found != nil {
		d, where := found[0], ""
		if d.ID != 0 {
			where = " in " + c.world.Schema().FormatID(d.ID)
		}
		panic(fmt.Sprintf("biota: loading: an OnLoad changed %s from %s to %s%s: let it set only fields tagged `biota:\"-\"`", d.Path, d.A, d.B, where))
	}
}

// remember updates the shadows of the objects that were written.
func (w *World) remember() {
	if w.checker != nil {
		must("Checked", w.checker.remember())
	}
}

func (c *checker) remember() error {
	for t := range c.world.Tables {
		for slot := range t.written.slots {
			if t.meta[slot]&Dead != 0 || c.world.options.Mode == Bulk {
				continue
			}
			if f := c.copier.Copy(t.typ, t.shadowAt(slot), t.At(slot)); f != nil {
				return t.explain(f)
			}
		}
		t.written.clear()
	}
	return nil
}

// accept panics if two fields share memory, and otherwise takes the objects as
// they are. An object that cannot be copied is an error.
func (c *checker) accept(call string) error {
	if err := c.remember(); err != nil {
		return err
	}
	return c.findSharing(call)
}
