package timeline

import "github.com/biota/biota"

// pin keeps the world of one confirmed tick readable while later ticks are confirmed.
type pin struct {
	active bool
	tick   uint64
	kept   biota.Snapshot // that tick's, once its entry has let go of it
}

// Pin keeps the latest confirmed tick for Pinned, until Unpin. Neither Visit nor
// Restart may be called meanwhile.
func (t *Timeline) Pin() { t.pin = pin{active: true, tick: t.confirmed} }

// Pinned returns the world as it was at the pinned tick. The snapshot is not valid if
// the world is still at that tick.
func (t *Timeline) Pinned() biota.Snapshot {
	if t.pin.kept.Valid() {
		return t.pin.kept
	}
	return t.at(t.pin.tick).before
}

// Unpin ends Pin.
func (t *Timeline) Unpin() {
	t.pin.kept.Release()
	t.pin = pin{}
}
