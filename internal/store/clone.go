package store

import "maps"

// Clone returns a world with the same state and none of the history.
func (w *World) Clone() *World {
	must("Clone", w.BeginRead("Clone"))
	c := newWithoutSingletons(w.layout, w.options)
	if err := c.copyState(w); err != nil {
		panic("biota: " + err.Error())
	}
	c.endBoundary()
	return c
}

// CopyFrom makes w a clone of src, in the memory that it has. If it returns an error, w is
// as it was.
func (w *World) CopyFrom(src *World) error {
	if err := w.CanLoad("CopyFrom"); err != nil {
		return err
	}
	if err := w.sameSchema(src); err != nil {
		return err
	}
	if err := w.BeginRead("CopyFrom"); err != nil {
		return err
	}
	if err := src.BeginRead("CopyFrom"); err != nil {
		return err
	}
	var err error
	if src == w {
		w.history.releaseAll()
	} else {
		err = w.copyState(src)
	}
	w.endBoundary()
	return err
}

// copyState replaces w's state with that of src, and ends its snapshots. Neither has a
// destruction pending.
func (w *World) copyState(src *World) error {
	src.ownership.updateAtBoundary()
	// Only a deep object can fail to be copied, so those go first, into new memory.
	var deep []contents
	for from := range src.Tables {
		if from.typ.Deep {
			var c contents
			c.memory.init(w.tables[from.reg.Number].reg)
			if err := c.copyFrom(from, w); err != nil {
				return err
			}
			deep = append(deep, c)
		}
	}
	w.history.removeAll()
	w.sweeper.reset()
	w.ownership.copyFrom(&src.ownership)
	for t := range w.Tables {
		from := &src.tables[t.reg.Number]
		if t.typ.Deep {
			t.contents, deep = deep[0], deep[1:]
		} else {
			_ = t.copyFrom(from, w) // a flat object cannot fail
		}
		t.afterReplace()
	}
	w.tick, w.pcg = src.tick, src.pcg
	w.events.copyFrom(&src.events)
	return nil
}

// copyFrom makes c, in world w, a deep copy of the contents of src, which has no dying
// slots. It reuses the memory that c has.
func (c *contents) copyFrom(src *Table, w *World) error {
	reg, pages := c.memory.reg, len(c.live.words)
	if used := src.Used(); used > pages*pageSlots {
		pages = src.memory.blockEnd((used - 1) / pageSlots)
	}
	for page, mask := range c.live.pages {
		for c.live.set(page, 0); mask != 0 && reg.Type.Pointers; {
			start, n, run := c.memory.firstRun(mask)
			reg.zero(c.memory.at(page<<pageShift|uint32(start)), n)
			mask ^= run
		}
	}
	c.headers, c.largeCounts, c.n = lengthen(c.headers, pages*pageSlots), maps.Clone(src.largeCounts), src.n
	for slot := copy(c.headers, src.headers); slot < len(c.headers); slot++ {
		c.headers[slot] = Dead
	}
	c.memory.fit(pages)
	c.live.fit(pages)
	c.free.fit(pages)
	for page := range uint32(pages) {
		free := fullPage
		if int(page) < src.pages() {
			free = src.free.from(src.free.position, page)
		}
		c.free.set(page, free)
	}
	for page, mask := range src.live.pages {
		c.live.add(page, mask)
		c.memory.provideAll(page, mask)
		if first := page << pageShift; !reg.Type.Deep && !c.memory.separate() {
			reg.move(c.memory.at(first), src.At(first), pageSlots)
			continue
		}
		for ; mask != 0; mask &= mask - 1 {
			slot := lowest(page, mask)
			if f := w.copier.Copy(reg.Type, c.memory.at(slot), src.At(slot)); f != nil {
				return src.errorOf(f)
			}
		}
	}
	return nil
}
