package replay

import (
	"slices"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/bridge"
)

// changeDetector tells whether a world has changed between two ticks. Comparing
// checksums would cost a large part of what a tick does. Instead it takes a snapshot,
// which is nearly free while nothing is written, and which a rewind or a load
// invalidates. What a snapshot's list of changes leaves out is copied and compared.
type changeDetector struct {
	world *biota.World
	since biota.Snapshot

	clock      [3]uint64 // the tick and the random state
	slots, now []uint32  // each slot's generation and whether it is world-owned: at start, and scratch
}

func (d *changeDetector) start() {
	d.stop()
	d.since, d.clock, d.slots = d.world.Snapshot(), d.readClock(), d.readSlots(d.slots)
}

func (d *changeDetector) stop() { d.since.Release() }

// changed reports whether the world has changed since start. After stop it is true.
func (d *changeDetector) changed() bool {
	if !d.since.Valid() || d.clock != d.readClock() {
		return true
	}
	for range d.world.Changes(d.since) {
		return true
	}
	d.now = d.readSlots(d.now)
	return !slices.Equal(d.slots, d.now)
}

func (d *changeDetector) readClock() [3]uint64 {
	hi, lo := bridge.Store(d.world).RandState()
	return [3]uint64{d.world.Tick(), hi, lo}
}

func (d *changeDetector) readSlots(buf []uint32) []uint32 {
	buf = buf[:0]
	for t := range bridge.Store(d.world).Tables {
		buf = t.States(append(buf, uint32(t.Used())))
	}
	return buf
}
