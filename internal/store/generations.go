package store

import "github.com/biota/biota/internal/plan"

// A client holds a server's objects under the server's handles, and predicts new ones
// beside them. A handle to an object that the client cannot see must never lead to a
// predicted one. So the two keep to different generations: the server leaves the highest
// unused, and the client predicts under those alone. No other world is affected.

// ReserveGenerations makes Recycle move an object to another slot sooner than give it one
// of the n highest generations. The caller must [Putter.Retire] the free slots that come near them.
func (w *World) ReserveGenerations(n uint32) { w.reservedGens = n }

// Retire takes a slot that has no object out of use for good.
func (p Putter) Retire(number int, slot uint32) { p.Put(number, slot, retired, nil) }

// GenerationFloor makes a world skip generations. It listens to every table.
type GenerationFloor struct {
	// Above, unless it is 0, is less than the generation of each object that is created or
	// recycled. It must be 0 during PutSlots.
	Above uint32
}

// NewGenerationFloor returns a floor of 0 in w. Listeners that were added earlier are
// told of a change before it raises the slot's generation.
func (w *World) NewGenerationFloor() *GenerationFloor {
	f := new(GenerationFloor)
	for t := range w.Tables {
		t.Listen(f)
	}
	return f
}

// OnSlots raises the generation to which Alloc or Recycle is about to add 1. Unlike other
// listeners it changes a header, so it has the history save that first.
func (f *GenerationFloor) OnSlots(t *Table, change SlotChange, page uint32, mask uint64) {
	if f.Above == 0 || change != Creating && change != Recycling {
		return
	}
	if t.world.history.newest != nil {
		t.history.saveHeaders(page, mask)
	}
	header := &t.headers[lowest(page, mask)]
	*header = *header&^GenMask | max(*header&GenMask, min(f.Above, plan.MaxGen-1))
}

// OnTable has nothing to do.
func (f *GenerationFloor) OnTable(*Table, TableChange) {}
