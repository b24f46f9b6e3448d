package rules

import (
	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
)

// Event is something to be heard or seen. The rules emit events and never read them.
type Event struct {
	Kind    EventKind
	Pos     fixed.Vec2
	Tile    Tile
	Item    biota.Def[Item]
	Species biota.Def[Species]

	Seat      int32 // of the player, in an event that has one
	Predicted bool  // that player's client emits it too, in Predict
}

// befell emits what has happened to a player.
func (p *Player) befell(w *biota.World, e Event) {
	e.Seat = p.Seat
	biota.Emit(w, e)
}

// did emits what a player has done, in the part of a tick that Predict runs too.
func (p *Player) did(w *biota.World, e Event) {
	e.Predicted = true
	p.befell(w, e)
}

// EventKind says what happened.
type EventKind uint8

// The kinds of event.
const (
	Jumped EventKind = iota
	Landed
	Chipped
	TooHard
	Dug
	Built
	Gained
	Ate
	Forged
	Thrown
	Shattered
	Exploded
	Struck
	Slain
	Summoned
	Hurt
	Fainted
	Revived
	Descended // into a stratum, for the first time
	Won
)
