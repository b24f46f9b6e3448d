package rules

import (
	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
)

// The ball's measures. Speeds are in pixels a tick.
const (
	BallRadius = 8 * fixed.One

	baseSpeed = 6 * fixed.One
	maxSpeed  = 15 * fixed.One
	speedUp   = fixed.One / 6     // at each return
	maxSlant  = fixed.Pi * 7 / 20 // from straight up, off the paddle's very end
	maxStray  = fixed.Pi / 30
	strides   = 3 // parts of a tick's flight, so that no corner is skipped
)

// Ball is a ball, flying or waiting.
type Ball struct {
	Pos    fixed.Vec2 `biota:"lerp=64"`
	Vel    fixed.Vec2
	HeldBy biota.Ref[Paddle] // until it is launched
}

func (b *Ball) update(w *biota.World, m *Match, in Input) {
	if b.Vel.Y == 0 && !b.HeldBy.Alive(w) {
		b.HeldBy = firstPaddle(w) // it would never come down
	}
	if paddle := b.HeldBy.Read(w); paddle != nil {
		b.Pos = paddle.perch()
		if in.Launch && m.Phase == Playing {
			// The aim swings from side to side while the ball waits.
			slant := (fixed.FromInt(w.Tick()%240) / 240).Mul(fixed.TwoPi).Sin().Mul(maxSlant / 2)
			speed := baseSpeed + fixed.FromInt(min(max(m.Level, 1), 10))/2
			b.HeldBy, b.Vel = biota.Ref[Paddle]{}, upward(slant, speed)
		}
		return
	}

	b.Vel = b.Vel.ClampLen(maxSpeed)
	near := bricksNear(w, b.Pos, BallRadius+2*maxSpeed, make([]biota.Ref[Brick], 0, 16))
	for range strides {
		b.Pos = b.Pos.Add(fixed.Vec2{X: b.Vel.X / strides, Y: b.Vel.Y / strides})
		b.meetWalls(w)
		b.meetPaddles(w, m)
		b.meetBricks(w, near)
	}
}

func upward(slant, speed fixed.Num) fixed.Vec2 {
	return fixed.FromAngle(slant - fixed.HalfPi).Scale(speed)
}

func (b *Ball) meetWalls(w *biota.World) {
	before := b.Vel
	if b.Pos.X < BallRadius {
		b.Pos.X, b.Vel.X = BallRadius, b.Vel.X.Abs()
	}
	if b.Pos.X > Width-BallRadius {
		b.Pos.X, b.Vel.X = Width-BallRadius, -b.Vel.X.Abs()
	}
	if b.Pos.Y < BallRadius {
		b.Pos.Y, b.Vel.Y = BallRadius, b.Vel.Y.Abs()
	}
	if b.Vel != before {
		biota.Emit(w, Event{Kind: WallHit, Pos: b.Pos})
	}
}

// meetPaddles returns the ball at a slant that grows with its distance from the
// paddle's middle, which is how a player aims.
func (b *Ball) meetPaddles(w *biota.World, m *Match) {
	for _, paddle := range biota.All[Paddle](w).Read() {
		if b.Vel.Y > 0 && paddle.touches(b.Pos, BallRadius) {
			slant := (b.Pos.X - paddle.Pos.X).MulDiv(maxSlant, paddle.Width/2+BallRadius)
			b.Vel = upward(slant, min(b.Vel.Len()+speedUp, maxSpeed))
			m.Combo = 0
			biota.Emit(w, Event{Kind: PaddleHit, Pos: b.Pos})
		}
	}
}

// meetBricks bounces off the one brick that the ball overlaps most, so that a row
// acts as a smooth wall.
func (b *Ball) meetBricks(w *biota.World, near []biota.Ref[Brick]) {
	var struck biota.Ref[Brick]
	var depth, away fixed.Vec2
	for _, ref := range near {
		brick := ref.Read(w)
		if brick == nil {
			continue // broken earlier in this tick
		}
		if d := brick.overlap(b.Pos, BallRadius); d.X > 0 && d.Y > 0 && d.X.Mul(d.Y) > depth.X.Mul(depth.Y) {
			struck, depth, away = ref, d, b.Pos.Sub(brick.Pos)
		}
	}
	if struck.IsNil() {
		return
	}

	pos, vel, out := &b.Pos.Y, &b.Vel.Y, depth.Y.Mul(away.Y.Sign())
	if depth.X < depth.Y {
		pos, vel, out = &b.Pos.X, &b.Vel.X, depth.X.Mul(away.X.Sign())
	}
	*pos += out
	if vel.Sign() != out.Sign() {
		*vel = -*vel
		if hurt := strike(w, struck); !hurt {
			b.stray(w)
		}
	}
}

// stray turns the ball a little, so that it cannot bounce for ever among bricks
// that will not break.
func (b *Ball) stray(w *biota.World) {
	turned := b.Vel.Rotate(fixed.Random(w.Rand(), -maxStray, maxStray))
	if turned.Y.Abs() > turned.X.Abs()/3 { // never so flat that it takes ages to come down
		b.Vel = turned
	}
}
