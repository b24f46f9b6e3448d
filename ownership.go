package biota

import (
	"cmp"
	"slices"

	"github.com/biota/biota/internal/store"
)

// RefCount returns how many [Own] and [AnyOwn] handles in objects lead to id,
// plus 1 if the world owns it. It is 0 if the object is gone. Right after a sweep
// its cost is constant; later it visits the owners written since, and under
// [Bulk] always all of them.
func (w *World) RefCount(id ID) int { return w.core.RefCount(store.ID(id)) }

// Owner is one reason why an object is alive.
type Owner struct {
	ID    ID     // the object that holds the handle; 0 for the world
	Path  string // where, as in Critter.Bullets[2]; "world" for the world
	Stack string // with Checked: the Write or Create after which the handle was stored
}

// Owners lists what [World.RefCount] counts, in ID order. It visits every object
// that can own.
func (w *World) Owners(id ID) (owners []Owner) {
	for _, o := range w.core.Owners(store.ID(id)) {
		owners = append(owners, Owner{ID(o.ID), o.Path, o.Stack})
	}
	return owners
}

// Leak is an object that only an ownership cycle keeps alive.
type Leak struct {
	ID ID
	// Cycle is the objects that own each other, this one among them. It starts at
	// the lowest ID, and in a simple ring each owns the next. The leaks of one
	// cycle share the slice.
	Cycle []ID
}

// Leaks lists in ID order the objects on ownership cycles that the world does not
// reach. It visits every object.
func (w *World) Leaks() (leaks []Leak) {
	for _, ids := range w.core.Cycles() {
		cycle := make([]ID, len(ids))
		for i, id := range ids {
			cycle[i] = ID(id)
			leaks = append(leaks, Leak{ID(id), cycle})
		}
	}
	slices.SortFunc(leaks, func(a, b Leak) int { return cmp.Compare(a.ID, b.ID) })
	return leaks
}

// Collect sweeps, then destroys the [World.Leaks] and what only they own, and
// returns how many objects those are. It visits every object. It is a boundary.
func (w *World) Collect() int { return w.core.Collect() }
