package store

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

// journalIndex finds a slot in a journal. It is built only for those that are
// asked, and catches up as they grow.
type journalIndex struct {
	last   map[uint32]int // by page: its latest entry, plus 1
	before []int          // by entry: the one before it on its page, plus 1
	metas  map[uint32]uint32
}

func (j *journal) indexed() *journalIndex {
	if j.index == nil {
		j.index = &journalIndex{last: map[uint32]int{}, metas: map[uint32]uint32{}}
	}
	x := j.index
	for _, e := range j.entries[len(x.before):] {
		x.before = append(x.before, x.last[e.page])
		x.last[e.page] = len(x.before)
	}
	for _, m := range j.metas[len(x.metas):] {
		x.metas[m.slot] = m.meta
	}
	return x
}

func (j *journal) find(slot uint32) unsafe.Pointer {
	page, bit := split(slot)
	for i := j.index.last[page]; i > 0; i = j.index.before[i-1] {
		if e := j.entries[i-1]; e.mask&bit != 0 {
			return j.value(e, int(slot%pageSlots))
		}
	}
	return nil
}

// At returns the object that id named at the snapshot and its table, or nil.
func (s Snapshot) At(id ID) (*Table, unsafe.Pointer) {
	if !s.Valid() {
		return nil, nil
	}
	w, slot := s.frame.world, id.Slot()
	if id.Number() >= len(w.tables) || int(slot) >= len(w.tables[id.Number()].meta) {
		return nil, nil
	}
	t := &w.tables[id.Number()]
	w.indexing.Lock()
	defer w.indexing.Unlock()
	// Going back in time, each older copy replaces the newer one.
	meta, value := t.meta[slot], unsafe.Pointer(nil)
	for j := t.newest; j != nil && j.frame.seq >= s.seq; j = j.older {
		if old, ok := j.indexed().metas[slot]; ok {
			meta = old
		}
		if old := j.find(slot); old != nil {
			value, j.lent = old, true
		}
	}
	if meta&identityMask != id.Gen() {
		return nil, nil
	}
	if value == nil {
		return t, t.At(slot)
	}
	if w.checker != nil && t.typ.Deep {
		w.checker.lent[value] = id
	}
	return t, value
}

// ChangeKind says what happened to an object.
type ChangeKind int

// The kinds of change.
const (
	Created ChangeKind = iota + 1
	Modified
	Destroyed
)

// Change is what happened to one object.
type Change struct {
	ID   ID
	Kind ChangeKind
}

// Changes lists in ID order the objects that differ from what they were at s.
func (w *World) Changes(s Snapshot) (changes []Change) {
	if !s.Valid() {
		must("Changes", ErrEnded)
	}
	w.refuseForeign("Changes", s)
	comparer := plan.Comparer{Encoder: plan.Encoder{Schema: w.Schema()}}
	for j := range s.frame.firstJournals {
		t := j.table
		var done marks // its own, since readers may run at once
		done.fit(t)
		j.oldestMetas(&done.metas, func(m savedMeta) {
			now := t.meta[m.slot]
			if (m.meta^now)&identityMask == 0 {
				return
			}
			done.values.add(split(m.slot))
			if m.meta&Dead == 0 {
				changes = append(changes, Change{t.ID(m.slot)&^GenMask | ID(m.meta&GenMask), Destroyed})
			}
			if now&Dead == 0 {
				changes = append(changes, Change{t.ID(m.slot), Created})
			}
		})
		j.survivors(&done.values, func(slot uint32, old unsafe.Pointer) {
			same, f := comparer.Equal(t.typ, old, t.At(slot))
			t.check(f)
			if !same {
				changes = append(changes, Change{t.ID(slot), Modified})
			}
		})
	}
	slices.SortFunc(changes, func(a, b Change) int { return cmp.Compare(a.ID, b.ID) })
	return changes
}

// survivors calls f with the oldest value, from j on, of each live object that
// has one and is not in skip.
func (j *journal) survivors(skip *slotSet, f func(slot uint32, old unsafe.Pointer)) {
	t := j.table
	j.oldestValues(skip, func(from *journal, e entry, mask uint64) {
		for mask &= t.live[e.page]; mask != 0; mask &= mask - 1 {
			slot := lowest(e.page, mask)
			f(slot, from.value(e, int(slot%pageSlots)))
		}
	})
}

func (w *World) refuseForeign(call string, s Snapshot) {
	if s.Valid() && s.frame.world != w {
		must(call, ErrForeign)
	}
}
