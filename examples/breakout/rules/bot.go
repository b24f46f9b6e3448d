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
		// It meets the ball off centre, by more or less as the score grows, to
		// vary its shots.
		score := biota.Singleton[Match](w).Read(w).Score
		goal = x + paddle.Width/8*fixed.Num(score/10%7-3) + fixed.FromInt(w.Tick()/600%5)
	} else {
		for _, capsule := range biota.All[Capsule](w).Read() {
			goal = capsule.Pos.X
		}
	}
	in.Move = int8(min(max((goal-paddle.Pos.X).Trunc().Int(), -KeyMove), KeyMove))
	return in
}

// nextLanding returns where a ball will next come down to the given height, if
// that is within the bot's sight.
func nextLanding(w *biota.World, height fixed.Num) (x fixed.Num, found bool) {
	falling := false
	for _, ball := range biota.All[Ball](w).Read() {
		falling = falling || ball.Vel.Y > 0
	}
	if !falling {
		return 0, false
	}
	Foresee(w, botSight, func() bool {
		for _, ball := range biota.All[Ball](w).Read() {
			if ball.Vel.Y > 0 && (ball.Pos.Y-height).Abs() <= ball.Vel.Y {
				x, found = ball.Pos.X, true
			}
		}
		return !found
	})
	return x, found
}
