package biotatest_test

import (
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/biotatest"
	"github.com/biota/biota/sim"
)

type Tally struct{ Presses int64 }

// newClicker returns a game that counts the ticks in which a button is down.
func newClicker() sim.Game[bool] {
	schema := biota.NewSchema()
	biota.Register[Tally](schema, "Tally")
	return sim.Game[bool]{
		Schema: schema,
		Setup:  func(w *biota.World, _ int) { biota.Create(w, Tally{}) },
		Step: func(w *biota.World, inputs []sim.Input[bool]) {
			for _, tally := range biota.All[Tally](w).Write() {
				if inputs[0].Value {
					tally.Presses++
				}
			}
		},
	}
}

func ExampleSyncTest() {
	// In a test file, this is func TestGameIsDeterministic(t *testing.T).
	_ = func(t *testing.T) {
		game := newClicker()
		biotatest.SyncTest(t, game)
	}
}
