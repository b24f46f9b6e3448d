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
	// Going back in time, each older copy replaces the newer one.
	state, value := t.State(slot), unsafe.Pointer(nil)
	for j := t.history.newest; j != nil && j.snapshot.seq >= s.seq; j = j.older {
		j.updateIndex()
		if old := j.findHeader(slot); old != nil {
			state = old.state
		}
		if old := j.findValue(slot); old != nil {
			value, j.shown = old, true
		}
	}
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
