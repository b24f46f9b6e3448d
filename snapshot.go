package biota

import (
	"fmt"
	"iter"

	"github.com/biota/biota/internal/store"
)

// Snapshot is a moment that a world can go back to. It ends when it is released,
// when an earlier one is restored, and when the world is loaded or reset. Copies
// of it are the same snapshot. The zero Snapshot has ended.
type Snapshot struct{ core store.Snapshot }

// Snapshot marks the present. Except under [Bulk] it copies no object: each is
// copied when it is first written afterwards. Release it when done. It is a boundary.
func (w *World) Snapshot() Snapshot { return Snapshot{w.core.Snapshot("Snapshot")} }

// Restore brings back all that the world was at s: objects, handles, order,
// counts, tick, random state and events. s stays valid, and later snapshots end.
// It runs no hooks, and costs what has changed since. It is a boundary.
//
// It returns an error and changes nothing if s has ended, is another world's, or
// is from before a running [World.Predict].
func (w *World) Restore(s Snapshot) error { return callError("Restore", w.core.Restore(s.core)) }

// Valid reports whether s has not ended.
func (s Snapshot) Valid() bool { return s.core.Valid() }

// Release ends s and frees what only it needed. Snapshots may be released in any
// order. It does nothing if s has ended.
func (s Snapshot) Release() { s.core.Release() }

// boxed returns a pointer to the object as it was, or nil.
func (s Snapshot) boxed(id ID) any {
	if t, p := s.core.At(store.ID(id)); t != nil {
		return t.Decl().Type.Boxed(p)
	}
	return nil
}

// Predict calls f and then takes back all that it did to the world, also if it
// panics. Predictions nest. It is a boundary, before f and after.
func (w *World) Predict(f func()) { w.core.Predict(f) }

// Predicting reports whether a [World.Predict] is running.
func (w *World) Predicting() bool { return w.core.Predicting() }

// Interpolate blends the fields tagged lerp or angle, calls draw, and puts
// everything back, what draw changed included. At alpha 0 they are as at from,
// and at 1 as now; alpha is clamped to that range. Objects created since from
// stay as they are, and so does all if from has ended. It costs what has changed
// since from. It is a boundary, before draw and after.
func (w *World) Interpolate(from Snapshot, alpha float64, draw func()) {
	w.core.Interpolate(from.core, alpha, draw)
}

// ChangeKind is what has happened to an object.
type ChangeKind int

// The kinds of change. A recycled object is one Destroyed and one Created.
const (
	Created   = ChangeKind(store.Created)
	Modified  = ChangeKind(store.Modified) // a field differs; a write alone is not enough
	Destroyed = ChangeKind(store.Destroyed)
)

// String returns the constant's name.
func (k ChangeKind) String() string {
	if k < Created || k > Destroyed {
		return fmt.Sprintf("ChangeKind(%d)", int(k))
	}
	return [...]string{Created: "Created", Modified: "Modified", Destroyed: "Destroyed"}[k]
}

// Change is what has happened to one object.
type Change struct {
	ID   ID
	Kind ChangeKind
}

// Changes yields in ID order the objects that differ between since and the start
// of the loop. It costs what has been written since. It panics if since has ended
// or is another world's.
func (w *World) Changes(since Snapshot) iter.Seq[Change] {
	return func(yield func(Change) bool) {
		for _, c := range w.core.Changes(since.core) {
			if !yield(Change{ID(c.ID), ChangeKind(c.Kind)}) {
				return
			}
		}
	}
}
