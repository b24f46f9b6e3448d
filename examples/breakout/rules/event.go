package rules

import "github.com/biota/biota/fixed"

// Event is something to be heard or seen. The rules emit events and never read them.
type Event struct {
	Kind   EventKind
	Pos    fixed.Vec2
	Color  Color // of the brick
	Points int32
	Prize  Prize
}

// EventKind says what happened.
type EventKind uint8

// The kinds of event.
const (
	WallHit EventKind = iota
	PaddleHit
	ShieldHit
	BrickCracked
	BrickBroke
	PrizeCaught
	BallFell
	LifeLost
	LevelCleared
)
