package biotatest_test

import (
	"fmt"

	"github.com/biota/biota"
	"github.com/biota/biota/biotatest"
	"github.com/biota/biota/sim"
)

type Player struct{ Score int64 }

// combo is the bug: a rollback does not restore a global. It should be a field of Player.
var combo int64

func awardCombo(w *biota.World, _ []sim.Input[bool]) {
	if w.Tick() < 37 {
		return
	}
	combo++
	for _, player := range biota.All[Player](w).Write() {
		player.Score = combo
	}
}

func ExampleSync() {
	combo = 0
	schema := biota.NewSchema()
	biota.Register[Player](schema, "Player")
	game := sim.Game[bool]{
		Schema: schema,
		Setup:  func(w *biota.World, _ int) { biota.Create(w, Player{}) },
		Step:   awardCombo,
	}
	fmt.Println(biotatest.Sync(game, biotatest.Seed(7)))
	// Output:
	// biotatest: rolling back and playing tick 37 again gave another state (seed 7, random inputs):
	// 	Player.Score in Player#0.1: first 1, then 3
	// Usually Step uses a global variable, map order, the clock, random numbers that are not w.Rand's, a service, or what a field tagged - points at.
}
