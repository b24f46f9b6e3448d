// Package testgame is a tiny game for the tests of package play: a fountain that moves, and
// whose drops come and go at random.
package testgame

import (
	"github.com/biota/biota"
	"github.com/biota/biota/sim"
)

// Input moves the fountain.
type Input struct{ Move int8 }

// Match is all but the drops.
type Match struct {
	X     float64 `biota:"lerp"`
	Lives int32
	Score int64
}

// Drop lasts until a tick.
type Drop struct{ Until uint64 }

// Splash is emitted in every tick.
type Splash struct{ Tick uint64 }

// Rules is the game.
var Rules = sim.Game[Input]{Name: "fountain", Version: 1, Schema: schema(), Setup: setup, Step: step}

func schema() *biota.Schema {
	s := biota.NewSchema()
	biota.RegisterSingleton[Match](s, "Match")
	biota.Register[Drop](s, "Drop")
	return s
}

func setup(w *biota.World, _ int) { spray(w) }

func spray(w *biota.World) { biota.Create(w, Drop{Until: w.Tick() + 2 + uint64(w.Rand().IntN(50))}) }

func step(w *biota.World, inputs []sim.Input[Input]) {
	m := biota.Singleton[Match](w).Write(w)
	for _, in := range inputs {
		m.X += float64(in.Value.Move)
	}
	for ref, drop := range biota.All[Drop](w).Read() {
		if drop.Until <= w.Tick() {
			ref.Destroy(w)
			m.Score++
		}
	}
	spray(w)
	biota.Emit(w, Splash{w.Tick()})
}

// Bot sways to and fro.
func Bot(w *biota.World, player int) Input {
	return Input{Move: int8((w.Tick()/7+uint64(player))%3) - 1}
}
