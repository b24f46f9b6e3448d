package inspect

// The store only counts an object's owners, so to name them the inspector scans every
// handle into a sorted list of edges. Only that scan runs on the game's goroutine.
// Cycles and chains of owners are then found in the copy, on the request's goroutine.

import (
	"cmp"
	"slices"

	"github.com/biota/biota/internal/graph"
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/view"
)

type edge struct{ from, to plan.ID }

// ownership is a copy of who owns whom.
type ownership struct {
	owns, ownedBy []edge          // sorted; ownedBy has each edge reversed
	worldOwned    []plan.ID       // the owners that the world owns, sorted
	group         map[plan.ID]int // 1 plus the index in groups, for an object in a cycle
	groups        [][]plan.ID     // of objects that own each other; each starts with its lowest ID, and they are sorted by that
}

// chunkedList is a list that grows without copying, which would stall the game.
type chunkedList[T any] [][]T

func (c *chunkedList[T]) add(v T) {
	const size = 4096
	if len(*c) == 0 || len((*c)[len(*c)-1]) == size {
		*c = append(*c, make([]T, 0, size))
	}
	last := &(*c)[len(*c)-1]
	*last = append(*last, v)
}

// ownership scans the world. If weak is not nil, it is told of each weak handle, in
// no fixed order.
func (r *request) ownership(weak func(edge)) (*ownership, error) {
	var edges chunkedList[edge]
	var worldOwned chunkedList[plan.ID]
	var found []handle
	want := func(t objectType) bool { return t.owns || weak != nil && t.handles }
	err := r.scan(want, func(s source, id plan.ID, isWorldOwned bool) bool {
		ownedOnly := weak == nil
		if world, live := s.(*worldSource); !ownedOnly && live && world.reader.containers && isLarge(s.value(id)) {
			ownedOnly = true
			r.examine(statePair{}, s.value(id), nil, func(object, _ view.Value) {
				eachWeakHandle(object, func(to plan.ID) { weak(edge{id, to}) })
			}, nil)
		}
		found = s.handles(found[:0], id, ownedOnly)
		owner := false
		for _, h := range found {
			if h.owns && isAlive(s, h.id) {
				owner = true
				edges.add(edge{id, h.id})
			} else if !h.owns && weak != nil {
				weak(edge{id, h.id})
			}
		}
		if owner && isWorldOwned {
			worldOwned.add(id)
		}
		return true
	})
	if err != nil {
		return nil, err
	}
	o := &ownership{owns: sortEdges(slices.Concat(edges...)), worldOwned: slices.Concat(worldOwned...)}
	o.ownedBy = make([]edge, len(o.owns))
	for i, e := range o.owns {
		o.ownedBy[i] = edge{e.to, e.from}
	}
	o.ownedBy = sortEdges(o.ownedBy)
	o.findGroups()
	return o, nil
}

func sortEdges(edges []edge) []edge {
	slices.SortFunc(edges, func(a, b edge) int { return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to)) })
	return slices.Compact(edges)
}

// edgesFrom returns the edges that start at id.
func edgesFrom(edges []edge, id plan.ID) []edge {
	find := func(id plan.ID) int {
		i, _ := slices.BinarySearchFunc(edges, id, func(e edge, id plan.ID) int { return cmp.Compare(e.from, id) })
		return i
	}
	return edges[find(id):find(id+1)]
}

func (o *ownership) isWorldOwned(id plan.ID) bool {
	_, worldOwned := slices.BinarySearch(o.worldOwned, id)
	return worldOwned
}

func (o *ownership) inCycle(id plan.ID) bool { return o.group[id] != 0 }

// findGroups finds the objects that own each other. Only an object that both owns
// and is owned can be one.
func (o *ownership) findGroups() {
	var candidates []plan.ID
	for i, e := range o.owns {
		if (i == 0 || e.from != o.owns[i-1].from) && len(edgesFrom(o.ownedBy, e.from)) > 0 {
			candidates = append(candidates, e.from)
		}
	}
	o.groups = graph.Cycles(candidates, func(id plan.ID) (owned []plan.ID) {
		for _, e := range edgesFrom(o.owns, id) {
			owned = append(owned, e.to)
		}
		return owned
	})
	o.group = map[plan.ID]int{}
	for i, members := range o.groups {
		for _, id := range members {
			o.group[id] = i + 1
		}
	}
}

// chainTo returns a shortest chain of one or more owners that ends in id and starts
// at an object that is wanted, or nil. It goes only through objects that pass.
func (o *ownership) chainTo(id plan.ID, wanted, pass func(plan.ID) bool) (chain []plan.ID) {
	owned := map[plan.ID]plan.ID{id: 0} // by each owner that has been reached
	for todo := []plan.ID{id}; len(todo) > 0; todo = todo[1:] {
		for _, e := range edgesFrom(o.ownedBy, todo[0]) {
			if wanted(e.to) {
				for chain = []plan.ID{e.to}; e.from != 0; e.from = owned[e.from] {
					chain = append(chain, e.from)
				}
				return chain
			}
			if _, seen := owned[e.to]; !seen && pass(e.to) {
				owned[e.to], todo = e.from, append(todo, e.to)
			}
		}
	}
	return nil
}

// ring returns a shortest cycle from id round to id.
func (o *ownership) ring(id plan.ID) []plan.ID {
	return o.chainTo(id, func(owner plan.ID) bool { return owner == id }, func(owner plan.ID) bool { return o.group[owner] == o.group[id] })
}

// reached returns the objects that a chain of owners joins to the world.
func (o *ownership) reached() map[plan.ID]bool {
	reached := map[plan.ID]bool{}
	for todo := slices.Clone(o.worldOwned); len(todo) > 0; todo = todo[1:] {
		if id := todo[0]; !reached[id] {
			reached[id] = true
			for _, e := range edgesFrom(o.owns, id) {
				todo = append(todo, e.to)
			}
		}
	}
	return reached
}
