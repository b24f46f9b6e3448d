package store

import (
	"maps"
	"slices"
)

// Clone returns a world with the same state and none of the history.
func (w *World) Clone() *World {
	must("Clone", w.BeginRead("Clone"))
	w.ownership.updateAtBoundary()
	c := newWithoutSingletons(w.layout, w.options)
	for src := range w.Tables {
		c.tables[src.reg.Number].copyFrom(src)
	}
	c.tick, c.pcg = w.tick, w.pcg
	c.ownership.copyFrom(&w.ownership)
	c.events.copyFrom(&w.events)
	c.endBoundary()
	return c
}

// copyFrom gives an empty table a deep copy of the contents of src, which has no
// dying slots.
func (t *Table) copyFrom(src *Table) {
	for used := src.Used(); len(t.memory.pages)*pageSlots < used; {
		t.memory.grow()
	}
	pages := len(t.memory.pages)
	t.headers, t.largeCounts = slices.Clone(src.headers[:pages*pageSlots]), maps.Clone(src.largeCounts)
	t.live, t.n = slices.Clone(src.live[:pages]), src.n
	t.free.fit(pages)
	for page := range uint32(pages) {
		t.free.set(page, src.free.from(src.free.position, page))
	}
	if t.typ.Deep {
		for slot := range t.Live {
			t.panicOn(t.world.copier.Copy(t.typ, t.At(slot), src.At(slot)))
		}
	} else {
		for page, p := range t.memory.pages {
			t.reg.move(p, src.memory.pages[page], t.memory.pageLen())
		}
	}
	t.afterReplace()
}
