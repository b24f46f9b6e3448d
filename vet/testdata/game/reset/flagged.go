package reset

import (
	"github.com/biota/biota"
	"github.com/biota/biota/save"
	"github.com/biota/biota/sim"
)

var Game = sim.Game[int]{Setup: setup, Step: step}

func step(w *biota.World, inputs []sim.Input[int]) {
	w.Reset()                 // want `Reset replaces the world and ends its snapshots, so the tick cannot be rolled back: use w.DestroyAll`
	save.ReadFile("level", w) // want `ReadFile replaces the world`
	loadInto(w)               // want `the ReadFile in loadInto replaces the world`
	w.CopyFrom(w.Clone())     // want `CopyFrom replaces the world`
	w.EndTick()               // want `EndTick ends the tick, which the caller of Step does too`
	for _, run := range systems {
		run(w)
	}
	nextLevel(w)
}

var systems = []func(*biota.World){gameOver, lookAhead}

func gameOver(world *biota.World) {
	world.Reset() // want `Reset replaces.*reset.step → reset.gameOver`
}

type Boss struct{}

func (*Boss) OnDestroy(w *biota.World, _ biota.ID) {
	w.Reset() // want `Reset replaces`
}
