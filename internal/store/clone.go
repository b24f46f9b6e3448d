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
	pages := 0
	if used := src.Used(); used > 0 {
		pages = src.memory.blockEnd((used - 1) / pageSlots)
	}
	t.headers, t.largeCounts, t.n = slices.Clone(src.headers[:pages*pageSlots]), maps.Clone(src.largeCounts), src.n
	t.memory.fit(pages)
	t.live.fit(pages)
	t.free.fit(pages)
	for page := range uint32(pages) {
		t.free.set(page, src.free.from(src.free.position, page))
	}
	for page, mask := range src.live.pages {
		t.live.add(page, mask)
		t.memory.provideAll(page, mask)
		if first := page << pageShift; !t.typ.Deep && !t.memory.separate() {
			t.reg.move(t.At(first), src.At(first), pageSlots)
			continue
		}
		for ; mask != 0; mask &= mask - 1 {
			slot := lowest(page, mask)
			t.panicOn(t.world.copier.Copy(t.typ, t.At(slot), src.At(slot)))
		}
	}
	t.afterReplace()
}
