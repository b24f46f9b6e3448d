package sim_test

import (
	"strings"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/sim"
)

type Score struct{ Points int }

// counting is a game in which each input is added to the score.
func counting() sim.Game[int] {
	schema := biota.NewSchema()
	biota.RegisterSingleton[Score](schema, "Score")
	return sim.Game[int]{
		Name: "counting", Version: 1, Schema: schema,
		Step: func(w *biota.World, inputs []sim.Input[int]) {
			for _, in := range inputs {
				biota.Singleton[Score](w).Write(w).Points += in.Value
			}
		},
	}
}

func TestNewWorldSetsUpAndSweeps(t *testing.T) {
	game := counting()
	biota.Register[int](game.Schema, "Token")
	game.Setup = func(w *biota.World, players int) {
		biota.Create(w, 0).Destroy(w)
		biota.Singleton[Score](w).Write(w).Points = players
	}
	w, err := game.NewWorld(3)
	if err != nil {
		t.Fatal(err)
	}
	if c := w.Clone(); c.Tick() != 0 || biota.Singleton[Score](c).Read(c).Points != 3 {
		t.Fatal("the world is not at the game's start")
	}
	game.Step = nil
	if _, err := game.NewWorld(1); err == nil || !strings.Contains(err.Error(), "no Step") {
		t.Fatalf("got %v", err)
	}
}
