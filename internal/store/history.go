package store

import (
	"errors"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/biota/biota/internal/plan"
)

// Taking a snapshot copies no object. Instead, the first change to a slot after a
// snapshot copies the slot's old contents into a journal. Each snapshot has one
// journal for each table that changed before the next snapshot:
//
//	snapshots   oldest ------ ... ------ newest      the present
//	table A     journal ---------------- journal     live objects
//	table B               journal                    live objects
//
// The invariant: what a slot held at a snapshot is in the first journal, from that
// snapshot on, that has the slot. If none has it, the slot has not changed since.

// The reasons why a world cannot go back to a snapshot.
var (
	ErrEnded      = errors.New("the snapshot has ended: it was released, or an earlier one was restored, or the world was loaded or reset")
	ErrForeign    = errors.New("the snapshot is of another world: use the world that took it")
	ErrPredicting = errors.New("it would undo the start of the running Predict or Interpolate: do it after that has returned")
)

// history is a world's list of snapshots.
type history struct {
	newest  *snapshotData // nil if there is none
	world   *World
	lastSeq uint64
	spare   []*snapshotData // ended, and kept for their memory

	// floor is the seq of the snapshot that the innermost Predict or Interpolate will
	// go back to, or 0. Nothing older may be restored meanwhile.
	floor       uint64
	predictions int // how many Predict calls are running

	// age counts the ticks that have ever ended outside Interpolate, rolled back or not.
	// It only says when to free buffers.
	age uint64

	copier  plan.Copier // fills journals, reusing the memory of their earlier values
	copyJob copyJob
	reading sync.Mutex // lets concurrent readers build the journals' indexes, and borrow sets
}

// snapshotData is one snapshot: a copy of the world's few fields that are not in
// tables, and the journals.
type snapshotData struct {
	world        *World
	seq          uint64 // rises with each snapshot; 0 once this one has ended
	older, newer *snapshotData
	journals     []*journal

	tick      uint64
	pcg       rand.PCG
	events    events
	ownership savedOwnership
}

// Snapshot is a handle to a snapshot, which can tell when that has ended.
type Snapshot struct {
	data *snapshotData
	seq  uint64
}

func (h *history) init(w *World) {
	h.world, h.copier = w, plan.Copier{Schema: w.Schema(), Reuse: true}
	for t := range w.Tables {
		t.history.init(t)
	}
}

// Valid reports whether the snapshot can still be restored.
func (s Snapshot) Valid() bool { return s.data != nil && s.data.seq == s.seq }

// World returns the world that took a valid snapshot.
func (s Snapshot) World() *World { return s.data.world }

// Tick returns the world's tick at a valid snapshot.
func (s Snapshot) Tick() uint64 { return s.data.tick }

// Snapshot marks the present. It is a boundary, whose name in panics is call.
func (w *World) Snapshot(call string) Snapshot {
	must(call, w.BeginRead(call))
	w.ownership.updateAtBoundary()
	data := w.history.push()
	data.tick, data.pcg = w.tick, w.pcg
	data.events.copyFrom(&w.events)
	w.ownership.save(&data.ownership)
	s := Snapshot{data, data.seq}
	if w.options.Mode == Bulk {
		w.endBoundaryOrRelease(s)
	}
	return s
}

// endBoundaryOrRelease leaves no snapshot behind if an object cannot be copied.
func (w *World) endBoundaryOrRelease(s Snapshot) {
	defer func() { s.Release() }()
	w.endBoundary()
	s = Snapshot{}
}

// push adds a snapshot with no journals.
func (h *history) push() *snapshotData {
	s := pop(&h.spare)
	if s == nil {
		s = &snapshotData{world: h.world}
	}
	h.lastSeq++
	s.seq, s.older = h.lastSeq, h.newest
	if h.newest != nil {
		h.newest.newer = s
		for _, j := range h.newest.journals {
			j.table.history.open = nil
		}
	}
	h.newest = s
	return s
}

// Release ends the snapshot. Its journals go to the one before, which needs them.
func (s Snapshot) Release() {
	if !s.Valid() {
		return
	}
	s.data.world.RefuseInParallel("Release")
	older := s.data.older
	for _, j := range s.data.journals {
		h := &j.table.history
		if j == h.newest {
			h.measure()
		}
		if older != nil {
			h.lastSaved.willMove(j)
		}
		switch {
		case older == nil:
			h.discard(j)
		case j.older != nil && j.older.snapshot == older:
			j.mergeInto(j.older)
			h.discardMerged(j)
		default:
			j.snapshot, older.journals = older, append(older.journals, j)
			h.close()
		}
	}
	s.data.world.history.remove(s.data)
}

// remove ends a snapshot whose journals have been dealt with.
func (h *history) remove(s *snapshotData) {
	if s.older != nil {
		s.older.newer = s.newer
	}
	if s.newer != nil {
		s.newer.older = s.older
	} else {
		h.newest = s.older
	}
	s.seq, s.older, s.newer, s.ownership = 0, nil, nil, savedOwnership{}
	s.dropJournals()
	h.spare = append(h.spare, s)
}

// removeAll ends every snapshot, for a world whose tables are about to be replaced.
func (h *history) removeAll() {
	for h.newest != nil {
		h.remove(h.newest)
	}
}

// releaseAll releases every snapshot.
func (h *history) releaseAll() {
	for h.newest != nil {
		Snapshot{h.newest, h.newest.seq}.Release()
	}
}

// oldestSeq returns the seq of the oldest snapshot, or of the next if there is none.
func (h *history) oldestSeq() uint64 {
	seq := h.lastSeq + 1
	for s := h.newest; s != nil; s = s.older {
		seq = s.seq
	}
	return seq
}

func (s *snapshotData) dropJournals() {
	clear(s.journals)
	s.journals = s.journals[:0]
}

// firstJournals yields, for each table that has changed since s, the oldest
// journal since s. The later ones are linked from it.
func (s *snapshotData) firstJournals(yield func(*journal) bool) {
	for later := s; later != nil; later = later.newer {
		for _, j := range later.journals {
			if (j.older == nil || j.older.snapshot.seq < s.seq) && !yield(j) {
				return
			}
		}
	}
}

// trim frees the buffers that no snapshot has needed for a while.
func (h *history) trim() {
	const keep = 16
	idle := h.newest == nil
	for t := range h.world.Tables {
		idle = t.history.trim() && idle
	}
	if idle && len(h.spare) > keep {
		h.spare = slices.Clone(h.spare[:keep])
	}
}

func (w *World) refuseForeign(call string, s Snapshot) {
	if s.Valid() && s.data.world != w {
		must(call, ErrForeign)
	}
}
