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
