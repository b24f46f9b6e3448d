package store

import (
	"errors"
	"fmt"
	"unsafe"
)

// A game changes an object through a plain pointer, so the store never sees the
// change itself. It sees only the Write call that gave the pointer out. A boundary
// is a call, such as EndTick or Snapshot, after which the game may not use its old
// pointers. There the store knows that the announced writes are over, and can
// count, hash or copy the objects.
//
// A boundary starts with one of three calls:
//
//   - beginBoundary, if it will throw the present state away, as a restore does;
//   - beginKeeping, if it goes on from the present state, as a sweep does;
//   - BeginRead, if it also needs a state with no destruction pending.
//
// One that changes objects or snapshots finishes with endBoundary, except where
// that is known to have nothing to do.

// ErrPending is returned by a boundary that reads the state between a Destroy
// and the sweep.
var ErrPending = errors.New("a destroyed object awaits the sweep: call Sweep first")

// boundaries is what a running loop needs to know of the calls made inside it.
type boundaries struct {
	// loopVersion is incremented at each boundary, and when an object is destroyed
	// or recycled. Loops compare it after each object.
	loopVersion uint64
	count       uint64 // how many boundaries there have been
	lastCall    string // the name of the last one, for panics
	recycled    []ID   // the identities that Recycle has made since then
	hooks       int    // how many hooks are running; a boundary inside one panics
}

// advance ends every pointer and running loop.
func (b *boundaries) advance(call string) {
	b.count++
	b.loopVersion++
	b.lastCall, b.recycled = call, b.recycled[:0]
}

// checkBoundaryAllowed panics inside a hook or a parallel loop.
func (w *World) checkBoundaryAllowed(call string) {
	w.RefuseInParallel(call)
	if w.boundaries.hooks > 0 {
		panic(fmt.Sprintf("biota: %s was called inside a hook, or the function of a Build: it is a boundary, so call it after that has returned", call))
	}
}

// beginBoundary starts a boundary. call is the public method, for panics.
func (w *World) beginBoundary(call string) {
	w.checkBoundaryAllowed(call)
	w.beginUnchecked(call)
	if w.checker != nil {
		w.checker.findStrayWrites(call)
	}
}

// beginUnchecked is beginBoundary for cleaning up, which must not panic.
func (w *World) beginUnchecked(call string) {
	w.boundaries.advance(call)
	if w.options.Mode == Bulk {
		for t := range w.Tables {
			t.announceTable(Untracked)
		}
	}
}

// beginKeeping starts a boundary that goes on from the present state. Under
// Checked it returns an error for an object that cannot be copied.
func (w *World) beginKeeping(call string) error {
	w.beginBoundary(call)
	if w.checker != nil {
		return w.checker.accept(call)
	}
	return nil
}

// BeginRead starts a boundary that reads the whole state, such as a save.
func (w *World) BeginRead(call string) error {
	w.checkBoundaryAllowed(call)
	if w.sweeper.pending {
		return ErrPending
	}
	return w.beginKeeping(call)
}

// endBoundary makes the world ready for the game's writes again, after a boundary
// that changed objects or snapshots.
func (w *World) endBoundary() {
	w.updateChecker()
	if w.options.Mode == Bulk && w.history.newest != nil {
		// No write will be announced, so everything is saved beforehand.
		for t := range w.Tables {
			t.history.saveAll()
		}
	}
}

func (w *World) updateChecker() {
	if w.checker != nil {
		must("Checked", w.checker.updateShadows())
	}
}

// RunHook calls a hook, within which a boundary panics.
func (w *World) RunHook(hook Hook, p unsafe.Pointer, self ID) {
	w.EnterHook()
	defer w.LeaveHook()
	hook(w, p, self)
}

// EnterHook starts a stretch in which a boundary panics.
func (w *World) EnterHook() { w.boundaries.hooks++ }

// LeaveHook ends what [World.EnterHook] started.
func (w *World) LeaveHook() { w.boundaries.hooks-- }
