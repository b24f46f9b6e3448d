package store

import (
	"cmp"
	"slices"
)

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

// cyclesAmong finds the strongly connected components of ids, which are sorted,
// by Tarjan's method, with a stack of its own since a cycle may be a million long.
func (w *World) cyclesAmong(ids []ID) (cycles [][]ID) {
	type node struct {
		order, low int // 0 before the visit
		children   []ID
		open, self bool
	}
	nodes := make([]node, len(ids))
	var path, open []int
	f, visits := newFinder(), 0
	visit := func(i int) {
		visits++
		children := f.children(&w.tables[ids[i].Number()], ids[i].Slot())
		nodes[i] = node{visits, visits, children, true, slices.Contains(children, ids[i])}
		path, open = append(path, i), append(open, i)
	}
	for root := range ids {
		if nodes[root].order == 0 {
			visit(root)
		}
		for len(path) > 0 {
			i := path[len(path)-1]
			n := &nodes[i]
			if len(n.children) > 0 {
				child, lost := slices.BinarySearch(ids, n.children[0])
				n.children = n.children[1:]
				if lost && nodes[child].order == 0 {
					visit(child)
				} else if lost && nodes[child].open {
					n.low = min(n.low, nodes[child].order)
				}
				continue
			}
			if path = path[:len(path)-1]; len(path) > 0 {
				parent := &nodes[path[len(path)-1]]
				parent.low = min(parent.low, n.low)
			}
			if n.low != n.order {
				continue
			}
			var cycle []ID
			for member := -1; member != i; {
				member, open = open[len(open)-1], open[:len(open)-1]
				nodes[member].open = false
				cycle = append(cycle, ids[member])
			}
			if len(cycle) > 1 || n.self {
				slices.Reverse(cycle)
				first := slices.Index(cycle, slices.Min(cycle))
				cycles = append(cycles, slices.Concat(cycle[first:], cycle[:first]))
			}
		}
	}
	slices.SortFunc(cycles, func(a, b []ID) int { return cmp.Compare(a[0], b[0]) })
	return cycles
}
