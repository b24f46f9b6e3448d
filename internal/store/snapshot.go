package store

import (
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/biota/biota/internal/plan"
)

// The reasons why a world cannot go back to a snapshot.
var (
	ErrEnded      = errors.New("the snapshot has ended: it was released, or an earlier one was restored, or the world was loaded or reset")
	ErrForeign    = errors.New("the snapshot is of another world: use the world that took it")
	ErrPredicting = errors.New("it would undo the start of the running Predict or Interpolate: do it after that has returned")
)

// frame is one snapshot: the world's small state as it was then, and a journal
// for each table that changed before the next snapshot.
type frame struct {
	world        *World
	seq          uint64 // rises with each snapshot; 0 once it has ended
	older, newer *frame
	journals     []*journal

	tick    uint64
	pcg     rand.PCG
	events  events
	unowned []ID
	early   bool
}

type history struct {
	seq         uint64
	floor       uint64 // the snapshot that the innermost Predict or Interpolate returns to
	predictions int
	spareFrames []*frame

	journalCopier plan.Copier
}

// Snapshot names a frame for as long as that has not ended.
type Snapshot struct {
	frame *frame
	seq   uint64
}

// Valid reports whether the snapshot can still be restored.
func (s Snapshot) Valid() bool { return s.frame != nil && s.frame.seq == s.seq }

// World returns the world that took a valid snapshot.
func (s Snapshot) World() *World { return s.frame.world }

// Snapshot starts a frame. call names the boundary.
func (w *World) Snapshot(call string) Snapshot {
	must(call, w.Look(call))
	w.settleAll()
	f := pop(&w.spareFrames)
	if f == nil {
		f = &frame{world: w}
	}
	w.seq++
	f.seq, f.older, f.tick, f.pcg = w.seq, w.top, w.tick, w.pcg
	f.early = w.early
	f.unowned = append(f.unowned[:0], w.unowned.items...)
	f.events.copyFrom(&w.events)
	if w.top != nil {
		w.top.newer = f
	}
	w.top = f
	s := Snapshot{f, f.seq}
	if w.options.Mode == Bulk {
		w.copyOrRelease(s)
	}
	return s
}

// copyOrRelease leaves no snapshot behind if an object cannot be copied.
func (w *World) copyOrRelease(s Snapshot) {
	defer func() { s.Release() }()
	w.reopen()
	s = Snapshot{}
}

// Release ends the snapshot. What it kept goes to the one before, which may
// need it.
func (s Snapshot) Release() {
	if !s.Valid() {
		return
	}
	f := s.frame
	for _, j := range f.journals {
		switch {
		case f.older == nil:
			j.discard()
		case j.older != nil && j.older.frame == f.older:
			j.foldInto(j.older)
			j.discard()
		default:
			j.frame, f.older.journals = f.older, append(f.older.journals, j)
			j.table.close()
		}
	}
	f.end()
}

// end unlinks a frame whose journals have been dealt with.
func (f *frame) end() {
	w := f.world
	if f.older != nil {
		f.older.newer = f.newer
	}
	if f.newer != nil {
		f.newer.older = f.older
	} else {
		w.top = f.older
	}
	f.seq, f.older, f.newer = 0, nil, nil
	f.dropJournals()
	w.spareFrames = append(w.spareFrames, f)
}

func (f *frame) dropJournals() {
	clear(f.journals)
	f.journals = f.journals[:0]
}

// firstJournals yields, for each table that has changed since f, the oldest
// journal since f. The later ones follow from it.
func (f *frame) firstJournals(yield func(*journal) bool) {
	for g := f; g != nil; g = g.newer {
		for _, j := range g.journals {
			if (j.older == nil || j.older.frame.seq < f.seq) && !yield(j) {
				return
			}
		}
	}
}

// Predicting reports whether a Predict is running.
func (w *World) Predicting() bool { return w.predictions > 0 }

// Predict calls f and takes back all that it did.
func (w *World) Predict(f func()) {
	s := w.Snapshot("Predict")
	w.predictions++
	defer func() { w.predictions-- }()
	w.tentatively("Predict", s, f)
}

// tentatively calls f, then restores and releases s, even if f panics.
func (w *World) tentatively(call string, s Snapshot, f func()) {
	floor := w.floor
	w.floor = s.seq
	defer func() {
		w.floor = floor
		w.advance(call)
		w.rewind(s.frame)
		s.Release()
		w.reopen()
	}()
	f()
	w.boundary(call)
}

// tidyHistory frees the buffers that no snapshot has needed for a while.
func (w *World) tidyHistory() {
	idle := w.top == nil
	for t := range w.Tables {
		t.spareJournals = slices.DeleteFunc(t.spareJournals, func(j *journal) bool { return w.age-j.lastUsed > tidyTicks })
		if t.newest == nil && len(t.spareJournals) == 0 {
			t.spareJournals, t.spareMarks = nil, nil
		}
		idle = idle && t.spareJournals == nil
	}
	if idle && len(w.spareFrames) > 16 {
		w.spareFrames = slices.Clone(w.spareFrames[:16])
	}
}
