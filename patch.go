package biota

import (
	"fmt"

	"github.com/biota/biota/internal/store"
)

// Patch is what happened between two states of a world, as a value: for redo, for branches of
// play, and to send or store only what changed. It holds the fields and the elements of
// containers that differ; a slice or a map that differs is held whole.
//
// A patch never changes, outlives its snapshot and its world, and applies to any world of the
// same schema that is in its starting state. Any number of goroutines may use one.
type Patch struct{ core store.Patch }

// ErrMismatch means that a patch starts from another state, or was taken under another schema.
var ErrMismatch = store.ErrMismatch

// Patch returns what has happened from since to the present. After the world's first
// [World.Checksum], which it takes if need be, it costs what has changed. It is a boundary.
//
// It returns an error if since has ended or is another world's, if a destroyed object awaits
// the sweep, or if the changes hold what could not be saved.
func (w *World) Patch(since Snapshot) (Patch, error) {
	p, err := w.core.Patch(since.core)
	if err != nil {
		return Patch{}, callError("Patch", err)
	}
	return Patch{p}, nil
}

// Apply takes the world to exactly the state in which p was taken, or returns an error and
// changes nothing. The error is [ErrMismatch] unless the world has p's starting state, by
// [World.Checksum], and its schema. A restore undoes it like any write. It is a boundary, and
// returns an error if a destroyed object awaits the sweep.
//
// It clears the events, and runs OnLoad, but no other hook, for the objects that it makes,
// recycles or changes. OnLoad may find fields tagged - already set: they stay as they were in
// the slot's own structs and arrays, and are zero behind a replaced slice, map, pointer or interface.
func (w *World) Apply(p Patch) error { return callError("Apply", w.core.Apply(p.core)) }

// MarshalBinary returns the patch as bytes, which every later release reads.
func (p Patch) MarshalBinary() ([]byte, error) {
	data, err := p.core.Marshal()
	return data, callError("MarshalBinary", err)
}

// UnmarshalBinary reads what [Patch.MarshalBinary] wrote, and leaves p as it was if it cannot.
// For bad bytes, the error of this call or of [World.Apply] matches one of package save's in
// [errors.Is]: ErrEmpty, ErrForeign, ErrCut, ErrDamaged, ErrNewer, or ErrTooLarge beyond 1 GiB.
func (p *Patch) UnmarshalBinary(data []byte) error {
	core, err := store.UnmarshalPatch(data)
	if err == nil {
		p.core = core
	}
	return callError("UnmarshalBinary", err)
}

// callError puts the package and the call before err, unless that is nil.
func callError(call string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("biota: %s: %w", call, err)
}
