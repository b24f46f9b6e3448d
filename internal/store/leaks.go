package store

import (
	"slices"

	"github.com/biota/biota/internal/graph"
)

// Cycles returns the groups of objects that own each other and that the world
// does not reach, each in the order of a walk along its handles from its lowest
// ID. It changes nothing.
func (w *World) Cycles() [][]ID { return w.cyclesAmong(w.unreached()) }

// Collect destroys the ownership cycles, and counts them with what only they owned.
func (w *World) Collect() (n int) {
	w.sweeper.sweep("Collect")
	unreached := w.unreached()
	if len(unreached) == 0 {
		return 0
	}
	for _, cycle := range w.cyclesAmong(unreached) {
		for _, id := range cycle {
			w.tables[id.Number()].Destroy(id.Slot())
		}
	}
	w.sweeper.sweep("Collect")
	for _, id := range unreached {
		if t, _ := w.Locate(id); t == nil {
			n++
		}
	}
	return n
}

// unreached lists in ID order the live objects that no chain of owners joins to
// the world.
func (w *World) unreached() (unreached []ID) {
	w.RefuseInParallel("Leaks")
	reached := newReach(w)
	for t := range w.Tables {
		for slot := range t.Live {
			if t.IsWorldOwned(slot) {
				reached.add(t, slot)
			}
		}
	}
	reached.follow()
	for t, slot := range reached.others {
		unreached = append(unreached, t.ID(slot))
	}
	return unreached
}

// cyclesAmong finds the ownership cycles among ids, which are sorted.
func (w *World) cyclesAmong(ids []ID) [][]ID {
	f := newOwnFinder()
	return graph.Cycles(ids, func(id ID) []ID { return f.children(&w.tables[id.Number()], id.Slot()) })
}

// children returns the live objects that a slot's object owns, in ID order, each once.
func (f *ownFinder) children(t *Table, slot uint32) (ids []ID) {
	for _, id := range f.find(t, slot) {
		if child, _ := t.world.Locate(id); child != nil {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}
