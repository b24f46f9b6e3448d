package space

import "github.com/biota/biota/fixed"

// sweep is the path of a moving box, widened by the slack. A shape cannot hit another
// whose bounds the sweep of its own bounds does not meet.
type sweep struct {
	start  box
	move   fixed.Vec2
	bounds box // of the part of the path that still matters
}

func newSweep(start box, move fixed.Vec2) sweep {
	start = start.grown(slack)
	return sweep{start, move, start.swept(move)}
}

// endAt drops the part of the path that only hits later than time can need.
func (s *sweep) endAt(time fixed.Num) {
	s.bounds = s.start.swept(s.move.Scale(min(time+fixed.Step, fixed.One)))
}

func (s *sweep) meets(b box) bool {
	if !s.bounds.meets(b) {
		return false
	}
	if onAxis(s.move) {
		return true
	}
	// A slanting path fills little of its bounds. It must also pass between the two
	// corners that stand furthest to its left and its right.
	r := b.minus(s.start)
	left, right := r.hi, r.lo
	if s.move.Y > 0 {
		left.X, right.X = right.X, left.X
	}
	if s.move.X < 0 {
		left.Y, right.Y = right.Y, left.Y
	}
	return cross(s.move, left).sign() >= 0 && cross(s.move, right).sign() <= 0
}
