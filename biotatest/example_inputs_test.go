package biotatest_test

import (
	"fmt"
	"math/rand/v2"

	"github.com/biota/biota"
	"github.com/biota/biota/biotatest"
	"github.com/biota/biota/sim"
)

// Pad is one player's input.
type Pad struct {
	Lane  int8 // 0, 1 or 2
	Plant bool
}

type Tree struct{ X int32 }

func plantTrees(w *biota.World, inputs []sim.Input[Pad]) {
	laneX := [3]int32{10, 50, 90}
	for _, in := range inputs {
		if in.Value.Plant {
			biota.Create(w, Tree{X: laneX[in.Value.Lane]})
		}
	}
}

// A bot plays in place of random inputs, and chooses only lanes that exist.
func ExampleInputs() {
	schema := biota.NewSchema()
	biota.Register[Tree](schema, "Tree")
	game := sim.Game[Pad]{Schema: schema, Step: plantTrees}

	err := biotatest.Sync(game, biotatest.Ticks(50), biotatest.Players(4),
		biotatest.Inputs(func(w *biota.World, r *rand.Rand, inputs []sim.Input[Pad]) {
			for player := range inputs {
				inputs[player].Value = Pad{Lane: int8(r.IntN(3)), Plant: w.Len() < 20}
			}
		}))
	fmt.Println(err)
	// Output: <nil>
}
