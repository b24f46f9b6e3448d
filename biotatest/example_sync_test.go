package biotatest_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/biotatest"
	"github.com/biota/biota/sim"
)

func ExampleSyncTest() {
	game := mine(nil)
	// In a test file:
	_ = func(t *testing.T) {
		biotatest.SyncTest(t, game)
	}
}

func ExampleSync() {
	var combo int64 // should be a field of an object
	game := mine(func(w *biota.World, miner biota.Ref[Miner]) {
		combo++
		miner.Write(w).X = combo
	})
	fmt.Println(biotatest.Sync(game, biotatest.Seed(7)))
	// Output:
	// biotatest: rolling back and playing tick 37 again gave another state (seed 7, random inputs):
	// 	Miner.X in Miner#1.1: first 1, then 3
	// Usually Step uses a global variable, map order, the clock, random numbers that are not w.Rand's, a service, or what a field tagged - points at.
}

func ExampleInputs() {
	game := mine(nil)
	err := biotatest.Sync(game, biotatest.Ticks(50), biotatest.Players(4),
		biotatest.Inputs(func(w *biota.World, r *rand.Rand, inputs []sim.Input[Stick]) {
			for player := range inputs {
				inputs[player].Value = Stick{Move: int8(r.IntN(3) - 1), Drop: w.Len() > 20}
			}
		}))
	fmt.Println(err)
	// Output: <nil>
}
