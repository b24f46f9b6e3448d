package rules

import (
	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
	"github.com/biota/biota/sim"
)

// botSight is how many ticks the bot looks ahead. A fast ball can outrun it.
const botSight = 40

// Foresee plays up to the given number of ticks with the paddle still, calls look
// after each until that returns false, and then takes it all back.
func Foresee(w *biota.World, ticks int, look func() bool) {
	// Launching shows where a waiting ball would go.
	inputs := []sim.Input[Input]{{Value: Input{Launch: true}, Present: true}}
	w.Predict(func() {
		for range ticks {
			Game.Advance(w, inputs)
			if !look() {
				return
			}
		}
	})
}

// Bot plays from the world's state alone, so it plays a loaded game as it would
// have played the saved one.
func Bot(w *biota.World, _ int) Input {
	in := Input{Launch: true}
	ref := firstPaddle(w)
	if ref.IsNil() {
		return in
	}
	paddle := *ref.Read(w) // a copy: a pointer would not outlast the prediction

	goal := Width / 2
	if x, ok := nextLanding(w, paddle.perch().Y); ok {
		// It meets the ball as far off centre as sends it at a brick.
		to := target(w).Sub(fixed.Vec2{X: x, Y: paddle.Pos.Y})
		slant := fixed.Atan2(to.X, -to.Y).Clamp(-maxSlant*3/4, maxSlant*3/4)
		goal = x - slant.MulDiv(paddle.Width/2+BallRadius, maxSlant)
	} else {
		for _, capsule := range biota.All[Capsule](w).Read() {
			goal = capsule.Pos.X
		}
	}
	in.Move = int8(min(max((goal-paddle.Pos.X).Trunc().Int(), -KeyMove), KeyMove))
	return in
}

// target returns the place of a brick that can be hurt. It picks another every few
// seconds, in case the way to that one is blocked.
func target(w *biota.World) fixed.Vec2 {
	open := make([]fixed.Vec2, 0, 128)
	for _, brick := range biota.All[Brick](w).Read() {
		if !brick.Guard.Alive(w) {
			open = append(open, brick.Pos)
		}
	}
	if len(open) == 0 {
		return fixed.Vec2{}
	}
	const stride = 7919 // a prime, so that every brick gets its turn
	return open[w.Tick()/200*stride%uint64(len(open))]
}

// nextLanding returns where a ball will next come down to the given height, if
// that is within the bot's sight.
func nextLanding(w *biota.World, height fixed.Num) (x fixed.Num, found bool) {
	falling := false
	look := func() bool {
		for _, ball := range biota.All[Ball](w).Read() {
			drop := height - ball.Pos.Y
			falling = falling || ball.Vel.Y > 0
			if ball.Vel.Y > 0 && drop.Abs() <= ball.Vel.Y {
				x, found = ball.Pos.X+ball.Vel.X.MulDiv(drop, ball.Vel.Y), true
			}
		}
		return !found
	}
	if look() && falling {
		Foresee(w, botSight, look)
	}
	return x, found
}
