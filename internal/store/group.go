package store

import (
	"slices"
	"sync/atomic"
)

// A group is a sorted list of IDs that changes a little at a time. Moving its tail for
// each change would make large groups slow. So a removed ID stays as a gap, at
// generation 0, which keeps the order. New IDs wait in a second list, unless their slot
// has a gap. tidy merges them in, and closes the gaps once they are half of the list.
//
// A loop must go on over the list as it was. One over a small group takes a copy. One over
// a large group says that it is running, and the next change then leaves it the old list.

// Group is the objects that have one key. A nil Group is empty.
type Group struct {
	ids    []ID // sorted, with gaps
	first  int  // the index of the first that is no gap
	n      int  // how many are no gap
	added  []ID // to be merged in
	listed bool // its index will call tidy

	loops atomic.Int32 // how many are running over a large list
	lent  atomic.Bool  // a loop has begun over the present list
}

const smallGroup = 16

// Len counts the objects.
func (g *Group) Len() int {
	if g == nil {
		return 0
	}
	return g.n
}

// First returns the lowest ID, or 0.
func (g *Group) First() ID {
	if g.Len() == 0 {
		return 0
	}
	return g.ids[g.first]
}

// Each yields the IDs in order, less those that are destroyed or recycled meanwhile.
func (g *Group) Each(s Stamp, yield func(ID) bool) {
	if g.Len() == 0 {
		return
	}
	var small [smallGroup]ID
	ids := g.ids[g.first:]
	if len(ids) <= smallGroup {
		ids = small[:copy(small[:], ids)]
	} else {
		g.lent.Store(true)
		g.loops.Add(1)
		defer g.loops.Add(-1)
	}
	w := s.world
	version := w.boundaries.loopVersion
	for _, id := range ids {
		if id&GenMask == 0 || w.boundaries.loopVersion != version && !w.tables[id.Number()].has(id.Slot(), id) {
			continue
		}
		if !yield(id) {
			return
		}
		s.Check()
	}
}

// detach makes sure that no running loop sees a change to the list.
func (g *Group) detach() {
	if g.lent.Load() {
		if g.loops.Load() > 0 {
			g.ids = slices.Clone(g.ids)
		}
		g.lent.Store(false)
	}
}

// find returns where the ID or gap of a slot is, or would be.
func (g *Group) find(slot ID) (i int, found bool) {
	i, _ = slices.BinarySearch(g.ids, slot)
	return i, i < len(g.ids) && slotID(g.ids[i]) == slot
}

// add may be given an ID twice.
func (g *Group) add(id ID) {
	i, found := g.find(slotID(id))
	if found && g.ids[i] == id {
		return
	}
	if !found && i < len(g.ids) {
		g.added = append(g.added, id)
		return
	}
	g.detach()
	if found {
		g.ids[i] = id
	} else {
		g.ids = append(g.ids, id)
	}
	g.first = min(g.first, i)
	g.n++
}

// remove takes a slotID, and may be given one twice. That slot has not been added since
// the last tidy. gone says that its object no longer exists, so loops skip it anyway.
func (g *Group) remove(slot ID, gone bool) {
	i, found := g.find(slot)
	if !found || g.ids[i] == slot {
		return
	}
	if !gone {
		g.detach()
	}
	g.ids[i] = slot
	g.n--
	for g.first < len(g.ids) && g.ids[g.first]&GenMask == 0 {
		g.first++
	}
}

func (g *Group) tidy() {
	g.listed = false
	if 2*g.n < len(g.ids) {
		g.detach()
		g.ids, g.first = slices.DeleteFunc(g.ids, func(id ID) bool { return id&GenMask == 0 }), 0
		if cap(g.ids) > 8*(len(g.ids)+len(g.added))+smallGroup {
			g.ids = slices.Clone(g.ids)
		}
	}
	if len(g.added) == 0 {
		return
	}
	g.detach()
	slices.Sort(g.added)
	added := slices.Compact(g.added)
	end := len(g.ids) // of the part that has not been moved up yet
	g.ids = append(g.ids, added...)
	for k, id := range slices.Backward(added) {
		i, _ := slices.BinarySearch(g.ids[:end], id)
		copy(g.ids[i+k+1:], g.ids[i:end])
		g.ids[i+k], end = id, i
	}
	g.first = min(g.first, end)
	g.n += len(added)
	if g.added = g.added[:0]; cap(g.added) > len(g.ids)+smallGroup {
		g.added = nil
	}
}
