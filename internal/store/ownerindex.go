package store

import (
	"slices"
	"sync"
)

// RefCount reads every noted object, and Owners every object that can own. If each
// hook of a long cascade asked, the sweep would take quadratic time. So once a hook
// has asked, the sweep keeps the answers ready:
//
//   - For RefCount, it updates the counts before the next hook, which empties the notes.
//   - For Owners, it keeps an index from each object to its owners.
//
// Both rely on a hook's pointers ending when it returns.

// hookQuestions is what the running sweep does for the questions of its hooks.
type hookQuestions struct {
	inSweep bool // a sweep has begun to run hooks

	mu          sync.Mutex // a hook may ask on several goroutines
	askedCount  bool       // since the last hook began
	askedOwners bool       // in this sweep
	index       *ownerIndex
}

// ownerIndex finds the objects that may own another. It listens to the tables of
// the types that can own.
type ownerIndex struct {
	finder    ownFinder
	owners    map[ID][]ID // by target: the slotIDs of all that have owned it, perhaps repeated
	written   []ID        // the slotIDs of those that the running hook may be changing
	uncounted map[ID]bool // the slotIDs of the dying objects whose handles no longer count
}

// beforeHook is called before the OnDestroy of a dying object.
func (q *hookQuestions) beforeHook(w *World, dying ID) {
	if q.askedCount {
		q.askedCount = false
		w.ownership.updateCounts()
	}
	if x := q.index; x != nil {
		for _, owner := range x.written {
			x.add(&w.tables[owner.Number()], owner.Slot())
		}
		x.written = append(x.written[:0], slotID(dying))
	}
}

// reset is called when a sweep ends, or is cut short.
func (q *hookQuestions) reset(w *World) {
	if q.index != nil {
		for t := range w.Tables {
			t.StopListening(q.index)
		}
	}
	q.inSweep, q.askedCount, q.askedOwners, q.index = false, false, false, nil
}

// noteRefCount is called by RefCount.
func (q *hookQuestions) noteRefCount() {
	if q.inSweep {
		q.mu.Lock()
		defer q.mu.Unlock()
		q.askedCount = true
	}
}

// possibleOwners returns the slotIDs of some objects whose handles count, among them
// all the owners of id. It reports false if the caller must look at every object.
func (q *hookQuestions) possibleOwners(w *World, id ID) ([]ID, bool) {
	if !q.inSweep || w.options.Mode == Bulk {
		return nil, false
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	if !q.askedOwners { // a single question is not worth an index
		q.askedOwners = true
		return nil, false
	}
	if q.index == nil {
		q.index = newOwnerIndex(w)
	}
	x := q.index
	for _, dying := range w.sweeper.queue.items[len(x.uncounted):w.sweeper.uncounted] {
		x.uncounted[slotID(dying)] = true
	}
	owners := slices.Concat(x.owners[id], x.written)
	slices.Sort(owners)
	return slices.DeleteFunc(slices.Compact(owners), func(owner ID) bool { return x.uncounted[owner] }), true
}

func newOwnerIndex(w *World) *ownerIndex {
	x := &ownerIndex{owners: map[ID][]ID{}, uncounted: map[ID]bool{}}
	x.finder.init()
	w.ownership.eachOwner(x.add)
	for t := range w.Tables {
		if t.reg.Owns {
			for slot := range w.ownership.notes.slots[t.reg.Number].slots {
				x.written = append(x.written, slotID(t.ID(slot)))
			}
			t.Listen(x)
		}
	}
	return x
}

func (x *ownerIndex) add(t *Table, slot uint32) {
	owner := slotID(t.ID(slot))
	for _, id := range x.finder.find(t, slot) {
		if owners := x.owners[id]; id != 0 && (len(owners) == 0 || owners[len(owners)-1] != owner) {
			x.owners[id] = append(owners, owner)
		}
	}
}

// OnSlots remembers the objects that the running hook gets pointers to.
func (x *ownerIndex) OnSlots(t *Table, change SlotChange, page uint32, mask uint64) {
	for ; mask != 0 && (change == Writing || change == Creating); mask &= mask - 1 {
		x.written = append(x.written, slotID(t.ID(lowest(page, mask))))
	}
}

// OnTable is never called, since a hook cannot reach a boundary.
func (x *ownerIndex) OnTable(*Table, TableChange) {}
