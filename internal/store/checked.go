package store

import (
	"cmp"
	"fmt"
	"slices"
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
	stacks   stacks
}

// tableShadow is a table's part of the checker.
type tableShadow struct {
	shadow  []unsafe.Pointer // by page
	written slotSet          // where the shadow may rightly be behind
}

func newChecker(w *World) *checker {
	c := &checker{world: w, copier: plan.Copier{Schema: w.Schema(), Reuse: true}}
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

// claim is a stretch of memory that part of an object uses.
type claim struct {
	start, end uintptr
	id         ID
	nth        int // among the object's claims; 0 is the object itself
}

// accept panics if two fields share memory, and otherwise takes the objects as
// they are. An object that cannot be copied is an error.
func (c *checker) accept(call string) error {
	if err := c.remember(); err != nil {
		return err
	}
	c.claims = c.claims[:0]
	if !slices.ContainsFunc(c.world.Schema().Objects, func(d *plan.Decl) bool { return d.Type.Deep }) {
		return nil
	}
	for t := range c.world.Tables {
		for slot := range t.Live {
			id, nth := t.ID(slot), 0
			f := t.eachClaim(slot, func(p unsafe.Pointer, size uintptr, _ *plan.Path) {
				if size > 0 {
					c.claims = append(c.claims, claim{uintptr(p), uintptr(p) + size, id, nth})
				}
				nth++
			})
			if f != nil {
				return t.explain(f)
			}
		}
	}
	slices.SortFunc(c.claims, func(a, b claim) int { return cmp.Compare(a.start, b.start) })
	for i := 1; i < len(c.claims); i++ {
		if a, b := c.claims[i-1], c.claims[i]; b.start < a.end {
			names := []string{c.describe(a), c.describe(b)}
			slices.Sort(names)
			panic(fmt.Sprintf("biota: %s: %s and %s share memory, which a rollback or a load would part: assign biota.Copy of the value, or share through a handle", call, names[0], names[1]))
		}
	}
	return nil
}

// eachClaim calls f for the memory of an object and then for each slice, map
// and pointer in it, in a fixed order.
func (t *Table) eachClaim(slot uint32, f func(p unsafe.Pointer, size uintptr, path *plan.Path)) *plan.Fault {
	f(t.At(slot), t.size, &plan.Path{})
	if !t.typ.Deep {
		return nil
	}
	return t.world.Schema().Visit(t.typ, t.At(slot), func(part *plan.Type, p unsafe.Pointer, path *plan.Path) bool {
		if part.Kind != plan.Slice && part.Kind != plan.Pointer && part.Kind != plan.Map {
			return part.Deep
		}
		if to, n := part.Leads(p); to != nil && part.Kind == plan.Map {
			f(to, 1, path)
		} else if to != nil {
			f(to, uintptr(n)*part.Elem.Size, path)
		}
		return part.Elem.Deep
	})
}

func (c *checker) describe(cl claim) (text string) {
	t, nth := &c.world.tables[cl.id.Number()], 0
	t.check(t.eachClaim(cl.id.Slot(), func(_ unsafe.Pointer, _ uintptr, path *plan.Path) {
		if nth++; nth == cl.nth+1 {
			text = fmt.Sprintf("%s%s in %s", t.kind.Name, path, c.world.Schema().FormatID(cl.id))
		}
	}))
	return text
}
