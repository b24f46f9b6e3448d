package store

import (
	"errors"
	"fmt"
	"math"
	"unsafe"

	"github.com/biota/biota/internal/fileerr"
	"github.com/biota/biota/internal/plan"
)

// A patch is encoded changes between two checksums. The first says which state it fits.
// The second proves that applying it has given the right one: it is applied in place, under
// a snapshot, and taken back if anything is wrong.

// ErrMismatch means that a patch is for another state or schema.
var ErrMismatch = errors.New("the patch does not fit this world")

// Patch is what happened between two states.
type Patch struct {
	fingerprint uint64 // of the schema
	start, end  uint64 // checksums
	changes     string // empty in the zero Patch
	budget      int64  // the memory that applying it may take
}

// patcher is what a world keeps between patches, so that a small one allocates little.
type patcher struct {
	encoder plan.DeltaEncoder
	handles *handleCheck
	buf     []byte
}

func (w *World) patcher() *patcher {
	if w.patches == nil {
		p := &patcher{handles: newHandleCheck(w)}
		p.encoder.Schema, p.encoder.Handles.Visit = w.Schema(), p.handles.check
		w.patches = p
	}
	return w.patches
}

// Patch returns what has happened since a snapshot.
func (w *World) Patch(since Snapshot) (Patch, error) {
	if err := w.beginLookingBack("Patch", since); err != nil {
		return Patch{}, err
	}
	sum, err := w.checksum.sum()
	if err != nil {
		return Patch{}, err
	}
	s, p := since.data, w.patcher()
	past := s.pastTables()
	changes, err := w.appendChanges(p.buf[:0], past)
	if err != nil {
		return Patch{}, err
	}
	if cap(changes) <= 64<<10 {
		p.buf = changes
	}
	pastSum, err := w.checksum.sumInPast(sum, past)
	return Patch{w.Schema().Fingerprint, finishChecksum(s.tick, &s.pcg, pastSum), finishChecksum(w.tick, &w.pcg, sum), string(changes), math.MaxInt64}, err
}

// Apply takes the world from a patch's first state to its last, or changes nothing.
func (w *World) Apply(p Patch) error {
	if err := w.BeginRead("Apply"); err != nil {
		return err
	}
	if p.changes == "" {
		return fmt.Errorf("%w: it is zero: get one from World.Patch or UnmarshalBinary", ErrMismatch)
	}
	if p.fingerprint != w.Schema().Fingerprint {
		return fmt.Errorf("%w: it was taken under another schema", ErrMismatch)
	}
	if sum, err := w.checksum.ofState(); err != nil {
		return err
	} else if sum != p.start {
		return fmt.Errorf("%w: it starts from the state with checksum %016x, and this is %016x", ErrMismatch, p.start, sum)
	}
	changed, err := w.applyOrUndo(p)
	if err != nil {
		return err
	}
	w.events.copyFrom(&events{})
	w.RunOnLoadFor(changed)
	return nil
}

// applyOrUndo returns the objects that need their OnLoad.
func (w *World) applyOrUndo(p Patch) (changed []ID, err error) {
	r := changeReader{world: w}
	r.Data, r.Budget = unsafe.Slice(unsafe.StringData(p.changes), len(p.changes)), p.budget
	before, applied := w.Snapshot("Apply"), false
	defer func() {
		if !applied {
			w.rewind(before.data)
		}
		before.Release()
		w.endBoundary()
	}()
	must("Apply", w.PutSlots("Apply", func(put Putter) { err = r.read(put) }))
	if err == nil {
		var sum uint64
		if sum, err = w.checksum.ofState(); err == nil && sum != p.end {
			err = errors.New("it does not lead to the state that it promises")
		}
	}
	if applied = err == nil; applied {
		return r.changed, nil
	}
	switch _, isName := errors.AsType[*plan.NameError](err); {
	case isName:
		return nil, fmt.Errorf("%w: %w", ErrMismatch, err)
	case errors.Is(err, plan.ErrBudget):
		return nil, patchErrorf(fileerr.ErrTooLarge, "is too large: it needs more than %d MiB", p.budget>>20)
	}
	return nil, patchErrorf(fileerr.ErrDamaged, "is damaged: %w", err)
}

// RunOnLoadFor runs the hooks of the objects that a patch or a [Putter] has changed. Each
// one's type must have an OnLoad.
func (w *World) RunOnLoadFor(ids []ID) {
	if len(ids) == 0 {
		return
	}
	var beforeHooks *World
	if w.checker != nil {
		beforeHooks = w.Clone()
	}
	defer w.endBoundary()
	for _, id := range ids {
		if t, slot := w.Locate(id); t != nil {
			t.BeforeWrite(slot) // so that a restore takes back what the hook sets
			w.RunHook(t.reg.OnLoad, t.At(slot), id)
		}
	}
	if beforeHooks != nil {
		w.checker.findOnLoadChange(beforeHooks)
	}
}
