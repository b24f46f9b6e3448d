package store

import "maps"

// Clone returns a world with the same state and none of the history.
func (w *World) Clone() *World {
	must("Clone", w.Look("Clone"))
	w.settleAll()
	c := newBare(w.layout, w.options)
	for src := range w.Tables {
		t := &c.tables[src.kind.Number]
		t.fill(src.meta[:src.Used()])
		t.counts = maps.Clone(src.counts)
		if t.typ.Deep {
			for slot := range t.Live {
				t.check(c.copier.Copy(t.typ, t.At(slot), src.At(slot)))
			}
		} else {
			for page, p := range t.pages {
				t.move(p, src.pages[page], t.pageLen())
			}
		}
		t.arrived()
	}
	c.tick, c.pcg, c.early = w.tick, w.pcg, w.early
	c.events.copyFrom(&w.events)
	c.reopen()
	return c
}

// fill gives an empty table the slots that metas describe.
func (t *Table) fill(metas []uint32) {
	t.meta = make([]uint32, 0, len(metas)+min(len(metas), (t.blockMask+1)*pageSlots))
	for len(t.meta) < len(metas) {
		t.grow()
	}
	copy(t.meta, metas)
	for page := range t.pages {
		var live, retired uint64
		for i, meta := range t.meta[page*pageSlots:][:pageSlots] {
			if meta&Dead == 0 {
				live |= 1 << i
				t.n++
			} else if meta&GenMask == GenMask {
				retired |= 1 << i
			}
		}
		t.live[page] = live
		t.free.set(uint32(page), ^(live | retired))
	}
}
