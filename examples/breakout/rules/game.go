// Package rules is Breakout without its pictures: the objects, what a tick does to
// them, and a bot. It has no code to copy, save, hash or rewind any of it.
//
// Lengths are in pixels from the field's top left corner, and times in ticks. All
// numbers are integers or fixed-point, so every machine plays the same game.
package rules

import (
	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
	"github.com/biota/biota/sim"
)

// The size of the field.
const (
	Width  = 880 * fixed.One
	Height = 720 * fixed.One
)

// Input is what the player does in one tick.
type Input struct {
	Move    int8 // pixels to the right, up to MaxMove either way
	Launch  bool // also starts a new game once this one is over
	Restart bool
}

// Game is Breakout.
var Game = sim.Game[Input]{
	Name:    "breakout",
	Version: 1,
	Schema:  schema(),
	Setup:   func(w *biota.World, _ int) { restart(w) },
	Step:    step,
}

// schema lists the types. A level that is written by hand may leave out any field,
// and gets the default.
func schema() *biota.Schema {
	s := biota.NewSchema()
	biota.RegisterSingleton[Match](s, "Match", biota.Default(Match{Phase: Playing, Level: 1, Lives: startLives}))
	biota.Register[Background](s, "Background", biota.Default(Background{Sky: "dusk"}))
	biota.Register[Paddle](s, "Paddle", biota.Default(newPaddle()))
	biota.Register[Ball](s, "Ball")
	biota.Register[Brick](s, "Brick", biota.Default(newBrick("blue")))
	biota.Register[Capsule](s, "Capsule", biota.Default(Capsule{Prize: Wide}))
	return s
}

func step(w *biota.World, inputs []sim.Input[Input]) {
	var in Input
	if len(inputs) > 0 {
		in = inputs[0].Value
	}
	match := biota.Singleton[Match](w).Write(w)
	match.update(w, in)

	for _, background := range biota.All[Background](w).Write() {
		background.Drift += fixed.One / 8
	}
	for _, paddle := range biota.All[Paddle](w).Write() {
		paddle.update(in)
	}
	for ref, ball := range biota.All[Ball](w).Write() {
		ball.update(w, match, in)
		if ball.Pos.Y > Height+BallRadius {
			ref.Destroy(w)
			match.loseBall(w, ball.Pos)
		}
	}
	for ref, capsule := range biota.All[Capsule](w).Write() {
		if gone := capsule.update(w, match); gone {
			ref.Destroy(w)
		}
	}
}
