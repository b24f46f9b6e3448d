package replay

import (
	"slices"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/bridge"
)

// watch tells whether a world has changed between two ticks. A checksum at every
// tick would too, but costs a good part of what the tick does. A snapshot is
// nearly free while nothing is written, and a rewind or a load ends it.
type watch struct {
	world *biota.World
	since biota.Snapshot

	// What a snapshot's list of changes leaves out.
	clock      [3]uint64
	slots, now []uint32 // generations, and what the world owns
}

func (w *watch) start() {
	w.stop()
	w.since, w.clock, w.slots = w.world.Snapshot(), w.readClock(), w.readSlots(w.slots)
}

func (w *watch) stop() { w.since.Release() }

// changed is true of a watch that has been stopped.
func (w *watch) changed() bool {
	if !w.since.Valid() || w.clock != w.readClock() {
		return true
	}
	for range w.world.Changes(w.since) {
		return true
	}
	w.now = w.readSlots(w.now)
	return !slices.Equal(w.slots, w.now)
}

func (w *watch) readClock() [3]uint64 {
	hi, lo := bridge.Store(w.world).RandState()
	return [3]uint64{w.world.Tick(), hi, lo}
}

func (w *watch) readSlots(buf []uint32) []uint32 {
	buf = buf[:0]
	for t := range bridge.Store(w.world).Tables {
		buf = t.States(append(buf, uint32(t.Used())))
	}
	return buf
}
