package rules

import (
	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
)

// The paddle's measures.
const (
	PaddleHeight = 18 * fixed.One
	KeyMove      = 11 // how far a key or the bot moves it in a tick
	MaxMove      = 48 // and a mouse

	paddleWidth = 120 * fixed.One
	wideWidth   = 184 * fixed.One
)

// Paddle is the player's bat.
type Paddle struct {
	Pos     fixed.Vec2 `biota:"lerp"` // of its middle, as for all objects
	Width   fixed.Num  `biota:"lerp"`
	WideFor int32      // ticks
}

func newPaddle() Paddle {
	return Paddle{Pos: fixed.Vec2{X: Width / 2, Y: Height - 52*fixed.One}, Width: paddleWidth}
}

func firstPaddle(w *biota.World) (first biota.Ref[Paddle]) {
	for first = range biota.All[Paddle](w).Read() {
		break
	}
	return first
}

func (p *Paddle) update(in Input) {
	goal := paddleWidth
	if p.WideFor > 0 {
		p.WideFor--
		goal = wideWidth
	}
	p.Width = p.Width.Clamp(0, Width).Toward(goal, 4*fixed.One)
	move := fixed.FromInt(min(max(in.Move, -MaxMove), MaxMove))
	p.Pos.X = (p.Pos.X + move).Clamp(p.Width/2, Width-p.Width/2)
}

// perch is where a ball waits to be launched.
func (p *Paddle) perch() fixed.Vec2 {
	return fixed.Vec2{X: p.Pos.X, Y: p.Pos.Y - PaddleHeight/2 - BallRadius}
}

// touches reports whether the paddle meets a square that reaches that far from pos.
func (p *Paddle) touches(pos fixed.Vec2, reach fixed.Num) bool {
	d := pos.Sub(p.Pos)
	return d.X.Abs() < p.Width/2+reach && d.Y.Abs() < PaddleHeight/2+reach
}
