package timeline

import "github.com/biota/biota"

// A checkpoint is a tick that is a multiple of ChecksumEvery. Peers compare their
// checksums there, and exchange their worlds if they differ. So a checkpoint's
// snapshot outlives its confirmation, until the caller's Trim or CheckpointLife
// ends it. Other snapshots are released as soon as their tick is confirmed.

// NextCheckpoint returns the first checkpoint at or after tick whose checksum is,
// or will be, available.
func (t *Timeline) NextCheckpoint(tick uint64) uint64 {
	tick = max(tick, t.base+1, max(t.confirmed, t.CheckpointLife)-t.CheckpointLife)
	return (tick + t.ChecksumEvery - 1) / t.ChecksumEvery * t.ChecksumEvery
}

// Checksum returns the checksum at a confirmed checkpoint, or false if it is not available.
func (t *Timeline) Checksum(tick uint64) (uint64, bool) {
	return t.at(tick).checksum, tick <= t.confirmed && t.NextCheckpoint(tick) == tick
}

// Visit calls f with the world as it was at a confirmed tick, and then runs
// the same rows again. It returns false if that tick is no longer kept; the latest
// confirmed one always is.
func (t *Timeline) Visit(tick uint64, f func()) bool {
	now := t.World.Tick()
	if tick > t.confirmed || tick < t.oldest || tick < now && t.restore(tick) != nil {
		return false
	}
	f()
	for t.reached < now {
		t.run(t.reached)
	}
	return true
}

// Trim releases the snapshots that are no longer needed, and with them the
// checkpoints before the given tick.
func (t *Timeline) Trim(checkpoint uint64) {
	end := min(t.confirmed, max(t.World.Tick(), 1)-1)
	// Oldest first: a snapshot with none before it is released without merging its changes into another.
	for keep := min(end, t.NextCheckpoint(checkpoint)); t.oldest < keep; t.oldest++ {
		t.release(t.oldest)
	}
	for t.thinned = max(t.thinned, t.oldest); t.thinned < end; t.thinned++ {
		if t.thinned%t.ChecksumEvery != 0 {
			t.release(t.thinned)
		}
	}
}

// Release ends all of the timeline's snapshots.
func (t *Timeline) Release() {
	for ; t.oldest <= t.reached; t.oldest++ {
		t.release(t.oldest)
	}
}

func (t *Timeline) release(tick uint64) {
	e := t.at(tick)
	if t.pin.active && t.pin.tick == tick && e.before.Valid() {
		t.pin.kept = e.before
	} else {
		e.before.Release()
	}
	e.before = biota.Snapshot{}
}
