package rules

import "github.com/biota/biota/fixed"

// Input is what one player does in one tick.
type Input struct {
	Move Dir
	Aim  Dir  // with none, the gun follows the nearest foe
	Fire bool // also starts the next game
	Dash bool // sets off a nova, if one is charged
}

// Dir is no direction if it is zero, and else one of Dirs, clockwise from east.
// Coarse directions change seldom, which makes them easy to guess and to pack.
type Dir uint8

// Dirs is how many directions there are.
const Dirs = 64

const dirAngle = 2 * fixed.Pi / Dirs

// Toward returns the direction nearest to v out of an even spread of n, which
// must divide Dirs. The zero vector has none.
func Toward(v fixed.Vec2, n int) Dir {
	if v == (fixed.Vec2{}) {
		return 0
	}
	stride := Dirs / n
	i := v.Angle().Div(dirAngle * fixed.Num(stride)).Round().Int()
	return Dir((i+n)%n*stride + 1)
}

func (d Dir) angle() fixed.Num { return fixed.Num((d-1)%Dirs) * dirAngle }

func (d Dir) vec() fixed.Vec2 {
	if d == 0 {
		return fixed.Vec2{}
	}
	return fixed.FromAngle(d.angle())
}
