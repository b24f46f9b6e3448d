package store

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

// This file answers questions about a snapshot without restoring it.

// At returns the object that id named at the snapshot and its table, or nil.
func (s Snapshot) At(id ID) (*Table, unsafe.Pointer) {
	if !s.Valid() {
		return nil, nil
	}
	w, slot := s.data.world, id.Slot()
	w.RefuseInParallel("At")
	if id.Number() >= len(w.tables) || int(slot) >= len(w.tables[id.Number()].headers) {
		return nil, nil
	}
	t := &w.tables[id.Number()]
	w.history.reading.Lock()
	defer w.history.reading.Unlock()
	state, value := t.history.find(s.data, slot)
	if state&identityMask != id.Gen() {
		return nil, nil
	}
	if value == nil {
		return t, t.At(slot)
	}
	if w.checker != nil && t.typ.Deep {
		w.checker.addShown(id, value)
	}
	return t, value
}

// find returns a slot's state at a snapshot, and its value then if a journal has that.
func (h *tableHistory) find(s *snapshotData, slot uint32) (state uint32, value unsafe.Pointer) {
	h.lastSaved.update(h.newest)
	state, last := h.table.State(slot), h.lastSaved.of(slot)
	if max(last.header, last.value) < s.seq {
		return state, nil
	}
	first := h.firstSince(s)
	for j := first; j != nil && j.snapshot.seq <= last.header; j = j.newer {
		if old := j.findHeader(slot); old != nil {
			state = old.state
			break
		}
	}
	for j := first; j != nil && j.snapshot.seq <= last.value; j = j.newer {
		if old := j.findValue(slot); old != nil {
			j.shown = true
			return state, old
		}
	}
	return state, nil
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
	w.RefuseInParallel("Changes")
	comparer := plan.Comparer{Encoder: plan.Encoder{Schema: w.Schema()}}
	for j := range s.data.firstJournals {
		t := j.table
		done := t.history.takeSetsToRead()
		j.oldestHeaders(&done.headers, func(old savedHeader) {
			now := t.State(old.slot)
			if (old.state^now)&identityMask == 0 {
				return
			}
			done.values.add(split(old.slot))
			if old.state&Dead == 0 {
				changes = append(changes, Change{t.ID(old.slot)&^GenMask | ID(old.state&GenMask), Destroyed})
			}
			if now&Dead == 0 {
				changes = append(changes, Change{t.ID(old.slot), Created})
			}
		})
		j.oldestValues(&done.values, func(slot uint32, old unsafe.Pointer) {
			same, f := comparer.Equal(t.typ, old, t.At(slot))
			t.panicOn(f)
			if !same {
				changes = append(changes, Change{t.ID(slot), Modified})
			}
		})
		t.history.returnSetsFromReading(done)
	}
	slices.SortFunc(changes, func(a, b Change) int { return cmp.Compare(a.ID, b.ID) })
	return changes
}

// SameStates reports whether every slot has the state that it had at a valid
// snapshot. [World.Changes] leaves out what the world owns, and objects that came and went.
func (s Snapshot) SameStates() bool {
	same := true
	for j := range s.data.firstJournals {
		t := j.table
		done := t.history.takeSetsToRead()
		j.oldestHeaders(&done.headers, func(old savedHeader) { same = same && old.state == t.State(old.slot) })
		t.history.returnSetsFromReading(done)
	}
	return same
}
