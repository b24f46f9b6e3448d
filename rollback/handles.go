package rollback

import (
	"unsafe"

	"github.com/biota/biota/internal/bridge"
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/rollback/internal/timeline"
)

// SafeHandles makes a handle in a local input nil, unless its object existed at
// Confirmed as that was before this Update.
//
// A newer object may turn out to have another handle after a rollback, and its old one
// to name another object. An input is never corrected, so without this option a player
// who clicks on a unit as soon as it shows can hit one that they never saw. With it, a
// new object cannot be named for about a round trip.
func SafeHandles() Option { return Option{func(s *settings) { s.safeHandles = true }} }

// handleFilter clears the handles that SafeHandles forbids.
//
// It goes by the tick that was confirmed before the Update, since the player chose the
// handle from the world as it was then. By the time that the input is asked for, a
// rollback may have given that handle to another object, and confirmed it.
type handleFilter[I any] struct {
	typ    *plan.Type
	walker plan.HandleWalker
	input  I // scratch memory, so that no input is moved to the heap
}

func newHandleFilter[I any](t *timeline.Timeline) *handleFilter[I] {
	world := bridge.Store(t.World)
	exists := func(id plan.ID) bool {
		if pinned := t.Pinned(); pinned.Valid() {
			table, _ := bridge.Snapshot(pinned).At(id)
			return table != nil
		}
		table, _ := world.Locate(id)
		return table != nil
	}
	clearUnsafe := func(_ *plan.Type, id *plan.ID) *plan.Fault {
		if *id != 0 && !exists(*id) {
			*id = 0
		}
		return nil
	}
	return &handleFilter[I]{typ: plan.For[I](), walker: plan.HandleWalker{Visit: clearUnsafe, Rewrite: true}}
}

func (f *handleFilter[I]) apply(input I) I {
	f.input = input
	_ = f.walker.Walk(f.typ, unsafe.Pointer(&f.input)) // a type of fixed size has no faults
	return f.input
}
