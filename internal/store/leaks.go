package store

import "github.com/biota/biota/internal/graph"

// Cycles returns the groups of objects that own each other and that the world
// does not reach, each in the order of a walk along its handles from its lowest
// ID. It changes nothing.
func (w *World) Cycles() [][]ID { return w.cyclesAmong(w.unreached()) }

// Collect destroys the ownership cycles, and counts them with what hung from them.
func (w *World) Collect() (n int) {
	w.sweep("Collect")
	lost := w.unreached()
	if len(lost) == 0 {
		return 0
	}
	for _, cycle := range w.cyclesAmong(lost) {
		for _, id := range cycle {
			w.tables[id.Number()].Destroy(id.Slot())
		}
	}
	w.sweep("Collect")
	for _, id := range lost {
		if t, _ := w.Locate(id); t == nil {
			n++
		}
	}
	return n
}

// unreached lists in ID order the live objects that no chain of owners joins to
// the world.
func (w *World) unreached() (lost []ID) {
	reached := make([][]uint64, len(w.tables))
	var todo []ID
	f := newFinder()
	reach := func(t *Table, slot uint32) {
		page, bit := split(slot)
		if word := &reached[t.kind.Number][page]; *word&bit == 0 {
			*word |= bit
			todo = append(todo, f.owned(t, t.At(slot))...)
		}
	}
	for t := range w.Tables {
		reached[t.kind.Number] = make([]uint64, len(t.pages))
		for slot := range t.Live {
			if t.IsHeld(slot) {
				reach(t, slot)
			}
		}
	}
	for len(todo) > 0 {
		t, slot := w.Locate(todo[len(todo)-1])
		if todo = todo[:len(todo)-1]; t != nil {
			reach(t, slot)
		}
	}
	for t := range w.Tables {
		for page, mask := range t.live {
			for mask &^= reached[t.kind.Number][page]; mask != 0; mask &= mask - 1 {
				lost = append(lost, t.ID(lowest(uint32(page), mask)))
			}
		}
	}
	return lost
}

// cyclesAmong finds the ownership cycles among ids, which are sorted.
func (w *World) cyclesAmong(ids []ID) [][]ID {
	f := newFinder()
	return graph.Cycles(ids, func(id ID) []ID { return f.children(&w.tables[id.Number()], id.Slot()) })
}
