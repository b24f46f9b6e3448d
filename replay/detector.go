package replay

import (
	"github.com/biota/biota"
	"github.com/biota/biota/internal/bridge"
)

// changeDetector tells whether a world has changed between two ticks. Comparing
// checksums would cost a large part of what a tick does. Instead it takes a snapshot,
// which is nearly free while nothing is written, and which a rewind or a load
// ends.
type changeDetector struct {
	world *biota.World
	since biota.Snapshot
	clock [3]uint64 // the tick and the random state then
}

func (d *changeDetector) start() {
	d.stop()
	d.since, d.clock = d.world.Snapshot(), d.readClock()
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
	return !bridge.Snapshot(d.since).SameStates()
}

func (d *changeDetector) readClock() [3]uint64 {
	hi, lo := bridge.Store(d.world).RandState()
	return [3]uint64{d.world.Tick(), hi, lo}
}
