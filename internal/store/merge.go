package store

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

var errSchemas = errors.New("the worlds have different schemas: make both with NewWorld from one Schema")

func (w *World) sameSchema(other *World) error {
	if !w.Schema().Same(other.Schema()) {
		return errSchemas
	}
	ours, theirs := w.Schema().Catalogs, other.Schema().Catalogs
	for _, c := range slices.Concat(ours, theirs) {
		if !slices.Contains(ours, c) || !slices.Contains(theirs, c) {
			return fmt.Errorf("the worlds do not share the catalog %s: make both with NewWorld from one Schema", c.Name)
		}
	}
	return nil
}

// Merge copies in src's objects, singletons aside. It only reads src.
func (w *World) Merge(src *World) (map[ID]ID, error) {
	w.checkBoundaryAllowed("Merge")
	if err := w.sameSchema(src); err != nil {
		return nil, err
	}
	src.RefuseInParallel("Merge")
	if src.sweeper.pending {
		must("Merge", ErrPending)
	}
	must("Merge", w.BeginRead("Merge"))
	ids := make([]ID, 0, src.Len())
	for t := range src.Tables {
		for slot := range t.Live {
			if !t.singleton {
				ids = append(ids, t.ID(slot))
			}
		}
	}
	copies, err := w.copyIn(src, ids)
	w.endBoundary()
	return copies, err
}

// Spawn copies in a live object of src with all that it owns.
func (w *World) Spawn(src *World, root ID) ID {
	w.RefuseInParallel("Spawn")
	src.RefuseInParallel("Spawn")
	must("Spawn", w.sameSchema(src))
	src.tables[root.Number()].refuseSingleton("spawned")
	seen := map[ID]bool{root: true}
	f := newOwnFinder()
	for todo := []ID{root}; len(todo) > 0; todo = todo[1:] {
		t := &src.tables[todo[0].Number()]
		for _, id := range f.find(t, todo[0].Slot()) {
			if child, _ := src.Locate(id); child != nil && !child.singleton && !seen[id] {
				seen[id], todo = true, append(todo, id)
			}
		}
	}
	copies, err := w.copyIn(src, slices.Sorted(maps.Keys(seen)))
	must("Spawn", err)
	return copies[root]
}

// copyIn copies the objects that ids, which are sorted, name in src. It creates
// none unless it can create all.
func (w *World) copyIn(src *World, ids []ID) (map[ID]ID, error) {
	values := make([]unsafe.Pointer, 0, len(ids))
	for rest := ids; len(rest) > 0; {
		number := rest[0].Number()
		n, _ := slices.BinarySearchFunc(rest, number+1, func(id ID, number int) int { return id.Number() - number })
		t, from := &w.tables[number], &src.tables[number]
		if !t.hasRoom(n) {
			return nil, t.errFull()
		}
		block := t.reg.alloc(n)
		for i, id := range rest[:n] {
			values = append(values, t.typ.At(block, i))
			if f := w.copier.Copy(t.typ, t.typ.At(block, i), from.At(id.Slot())); f != nil {
				return nil, t.errorOf(f)
			}
		}
		rest = rest[n:]
	}

	copies := make(map[ID]ID, len(ids))
	for i, id := range ids {
		t := &w.tables[id.Number()]
		fresh, p := t.Alloc(src.tables[id.Number()].IsWorldOwned(id.Slot()))
		t.reg.move(p, values[i], 1)
		copies[id], values[i] = fresh, p
	}
	remap := plan.HandleWalker{Rewrite: true, Visit: func(_ *plan.Type, id *ID) *plan.Fault {
		if fresh, copied := copies[*id]; copied || w != src {
			*id = fresh
		}
		return nil
	}}
	for i, id := range ids {
		t := &w.tables[id.Number()]
		t.panicOn(remap.Walk(t.typ, values[i]))
	}
	for i, id := range ids {
		if hook := w.layout.types[id.Number()].OnCreate; hook != nil {
			w.RunHook(hook, values[i], copies[id])
		}
	}
	return copies, nil
}
