package rules

import "github.com/biota/biota/fixed"

// Art names a set of pictures. The world holds only this key, and the window the
// images, so that no rollback can leak one or free it twice.
type Art string

// Pose is how to draw a body at one moment.
type Pose struct {
	Art   Art
	Frame int
	Angle fixed.Num
}

// Sprite chooses a body's pose.
type Sprite interface{ Pose(b *Body) Pose }

// Still is one upright picture.
type Still struct{ Art Art }

// Pose implements [Sprite].
func (s Still) Pose(*Body) Pose { return Pose{Art: s.Art} }

// Frames is how many pictures a [Flipbook] has.
const Frames = 8

// Flipbook is a loop of pictures that faces the way the body is going.
type Flipbook struct {
	Art  Art
	Hold uint8 // ticks a frame
}

// Pose implements [Sprite].
func (s Flipbook) Pose(b *Body) Pose {
	frame := uint32(b.Age) / uint32(max(s.Hold, 1)) % Frames
	return Pose{Art: s.Art, Frame: int(frame), Angle: b.Vel.Angle()}
}

// Spinner is one picture that turns.
type Spinner struct {
	Art  Art
	Rate fixed.Num // radians a tick
}

// Pose implements [Sprite].
func (s Spinner) Pose(b *Body) Pose { return Pose{Art: s.Art, Angle: s.Rate * fixed.Num(b.Age)} }
