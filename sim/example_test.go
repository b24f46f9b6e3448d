package sim_test

import (
	"fmt"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/sim"
)

func Example() {
	type Score struct{ Points int }
	schema := biota.NewSchema()
	biota.RegisterSingleton[Score](schema, "Score")
	game := sim.Game[int]{
		Name: "counting", Version: 1, Schema: schema,
		Step: func(w *biota.World, inputs []sim.Input[int]) {
			biota.Singleton[Score](w).Write(w).Points += inputs[0].Value
		},
	}
	w, err := game.NewWorld(1)
	if err != nil {
		panic(err)
	}
	clock, history := sim.NewClock(60), sim.NewHistory(w, 600)

	// One frame, which took 60 ms.
	for range clock.Advance(60 * time.Millisecond) {
		history.Record()
		game.Advance(w, []sim.Input[int]{{Value: 10, Present: true}})
	}
	w.Interpolate(history.Ago(1), clock.Alpha(), func() {
		fmt.Println("tick", w.Tick(), "score", biota.Singleton[Score](w).Read(w).Points)
	})

	history.Rewind(2)
	fmt.Println("tick", w.Tick(), "score", biota.Singleton[Score](w).Read(w).Points)
	// Output:
	// tick 3 score 30
	// tick 1 score 10
}
