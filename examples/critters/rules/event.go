package rules

import (
	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
)

// Event is something to hear or to see sparks of. The rules never read one.
type Event struct {
	Kind    EventKind
	Species Species // whom it happened to
	X, Y    int16
}

// EventKind is what happened.
type EventKind uint8

// The kinds of event.
const (
	Fired EventKind = iota
	Hit
	Died
	Caught // a player caught one of the crowd
	Eaten  // a foe did
	Collected
	Dashed
	Nova
	WaveBegan
	GameEnded
)

// emit rounds the place off, so that a rollback which moves a hit by a hair
// finds the same event and does not play it twice.
func emit(w *biota.World, kind EventKind, who Species, at fixed.Vec2) {
	const grain = 8
	snap := func(n fixed.Num) int16 { return int16(n.Int()&^(grain-1) + grain/2) }
	biota.Emit(w, Event{Kind: kind, Species: who, X: snap(at.X), Y: snap(at.Y)})
}
