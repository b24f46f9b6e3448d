package store

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

// Owner is one reason why an object is alive.
type Owner struct {
	ID          ID
	Path, Stack string
}

// Owners lists the Own handles to a live object, after the world if that owns
// it. It visits every object that can own, and changes nothing.
func (w *World) Owners(id ID) (owners []Owner) {
	t, slot := w.Locate(id)
	if t == nil {
		return nil
	}
	if t.IsHeld(slot) {
		owners = append(owners, Owner{Path: "world"})
	}
	f := newFinder()
	w.eachOwner(func(t *Table, slot uint32) {
		if !slices.Contains(f.owned(t, t.At(slot)), id) {
			return
		}
		owner := Owner{ID: t.ID(slot)}
		if w.checker != nil {
			owner.Stack = w.checker.stacks.of(owner.ID, id)
		}
		t.check(w.Schema().Visit(t.typ, t.At(slot), func(part *plan.Type, p unsafe.Pointer, path *plan.Path) bool {
			if part.Strong && *(*ID)(p) == id {
				owner.Path = t.kind.Name + path.String()
				owners = append(owners, owner)
			}
			return part.Owns
		}))
	})
	slices.SortStableFunc(owners, func(a, b Owner) int { return cmp.Compare(a.ID, b.ID) })
	return owners
}

// children returns the live objects that a slot's object owns, in ID order, each once.
func (f *finder) children(t *Table, slot uint32) (ids []ID) {
	for _, id := range f.owned(t, t.At(slot)) {
		if child, _ := t.world.Locate(id); child != nil {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}
