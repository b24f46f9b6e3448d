package store

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

// This file answers who owns an object. It changes nothing, so it cannot bring the
// counts up to date, and reads through the notes instead.

// RefCount returns how many owners a live object has now.
func (w *World) RefCount(id ID) int {
	w.RefuseInParallel("RefCount")
	t, slot := w.Locate(id)
	if t == nil {
		return 0
	}
	n, o := 0, &w.ownership
	if t.IsWorldOwned(slot) {
		n++
	}
	if !o.mustRecount() && len(o.notes.tables) == 0 {
		return n + int(t.ownerCount(slot))
	}
	w.sweeper.questions.noteRefCount()
	f := newOwnFinder()
	count := func(t *Table, slot uint32) { n += occurrences(f.find(t, slot), id) }
	if o.mustRecount() {
		o.eachOwner(count)
		return n
	}
	for _, t := range o.notes.tables {
		for slot := range o.notes.slots[t.reg.Number].slots {
			count(t, slot)
		}
	}
	return n + max(int(t.ownerCount(slot))-occurrences(o.notes.countedHandles(), id), 0)
}

func occurrences(ids []ID, id ID) (n int) {
	for _, other := range ids {
		if other == id {
			n++
		}
	}
	return n
}

// Owner is one reason why an object is alive.
type Owner struct {
	ID          ID
	Path, Stack string
}

// Owners lists the Own handles to a live object, after the world if that owns
// it.
func (w *World) Owners(id ID) (owners []Owner) {
	w.RefuseInParallel("Owners")
	t, slot := w.Locate(id)
	if t == nil {
		return nil
	}
	if t.IsWorldOwned(slot) {
		owners = append(owners, Owner{Path: "world"})
	}
	f := newOwnFinder()
	search := func(t *Table, slot uint32) {
		if !slices.Contains(f.find(t, slot), id) {
			return
		}
		owner := Owner{ID: t.ID(slot), Stack: w.OwnerStack(t.ID(slot), id)}
		t.panicOn(w.Schema().Visit(t.typ, t.At(slot), func(part *plan.Type, p unsafe.Pointer, path *plan.Path) bool {
			if part.Strong && *(*ID)(p) == id {
				owner.Path = t.reg.Name + path.String()
				owners = append(owners, owner)
			}
			return part.Owns
		}))
	}
	if possible, ok := w.sweeper.questions.possibleOwners(w, id); ok {
		for _, owner := range possible {
			search(&w.tables[owner.Number()], owner.Slot())
		}
	} else {
		w.ownership.eachOwner(search)
	}
	slices.SortStableFunc(owners, func(a, b Owner) int { return cmp.Compare(a.ID, b.ID) })
	return owners
}
