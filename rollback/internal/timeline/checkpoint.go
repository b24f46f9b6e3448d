package timeline

import "github.com/biota/biota"

// Checkpoint returns the first checkpoint at or after tick whose checksum is,
// or will be, held.
func (t *Timeline) Checkpoint(tick uint64) uint64 {
	tick = max(tick, t.base+1, max(t.confirmed, t.Keep)-t.Keep)
	return (tick + t.Every - 1) / t.Every * t.Every
}

// Sum returns the checksum at a confirmed checkpoint, or false if it is not held.
func (t *Timeline) Sum(tick uint64) (uint64, bool) {
	return t.at(tick).sum, tick <= t.confirmed && t.Checkpoint(tick) == tick
}

// Visit calls look with the world as it was at a confirmed tick, and then runs
// the same rows again. It returns false if that tick is not held; the latest
// confirmed one always is.
func (t *Timeline) Visit(tick uint64, look func()) bool {
	now := t.World.Tick()
	if tick > t.confirmed || tick < t.kept || tick < now && t.restore(tick) != nil {
		return false
	}
	look()
	for t.reached < now {
		t.run(t.reached)
	}
	return true
}

// Trim releases the snapshots that are no longer needed, and with them the
// checkpoints before the given tick.
func (t *Timeline) Trim(checkpoint uint64) {
	end := min(t.confirmed, max(t.World.Tick(), 1)-1)
	// Oldest first: a snapshot with none before it has nothing to fold.
	for keep := min(end, t.Checkpoint(checkpoint)); t.kept < keep; t.kept++ {
		t.release(t.kept)
	}
	for t.thinned = max(t.thinned, t.kept); t.thinned < end; t.thinned++ {
		if t.thinned%t.Every != 0 {
			t.release(t.thinned)
		}
	}
}

// Release ends all of the timeline's snapshots.
func (t *Timeline) Release() {
	for ; t.kept <= t.reached; t.kept++ {
		t.release(t.kept)
	}
}

func (t *Timeline) release(tick uint64) {
	f := t.at(tick)
	f.before.Release()
	f.before = biota.Snapshot{}
}
