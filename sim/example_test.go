package sim_test

import (
	"fmt"
	"log"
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
		log.Fatal(err)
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

// A game's rules run with no clock and no window, as in a test.
func ExampleGame() {
	type Runner struct{ Player, Metres int }
	schema := biota.NewSchema()
	biota.Register[Runner](schema, "Runner")
	race := sim.Game[int8]{
		Name: "race", Version: 1, Schema: schema,
		Setup: func(w *biota.World, players int) {
			for player := range players {
				biota.Create(w, Runner{Player: player})
			}
		},
		Step: func(w *biota.World, inputs []sim.Input[int8]) {
			for _, r := range biota.All[Runner](w).Write() {
				if in := inputs[r.Player]; in.Present {
					r.Metres += int(in.Value)
				}
			}
		},
	}
	w, err := race.NewWorld(2)
	if err != nil {
		log.Fatal(err)
	}
	for range 10 {
		race.Advance(w, []sim.Input[int8]{{Value: 3, Present: true}, {}}) // the second player is away
	}
	for _, r := range biota.All[Runner](w).Read() {
		fmt.Println("player", r.Player, "ran", r.Metres, "m in", w.Tick(), "ticks")
	}
	// Output:
	// player 0 ran 30 m in 10 ticks
	// player 1 ran 0 m in 10 ticks
}

func ExampleClock() {
	clock := sim.NewClock(50) // a tick is 20 ms
	for _, frame := range []time.Duration{15 * time.Millisecond, 15 * time.Millisecond, 30 * time.Millisecond, time.Minute} {
		due := clock.Advance(frame)
		fmt.Printf("after %v: %d due, alpha %.2f\n", frame, due, clock.Alpha())
	}
	// Output:
	// after 15ms: 0 due, alpha 0.75
	// after 15ms: 1 due, alpha 0.50
	// after 30ms: 2 due, alpha 0.00
	// after 1m0s: 12 due, alpha 0.50
}

// Undo and redo in an editor, which records before each edit in place of each tick.
func ExampleHistory_Forward() {
	type Page struct{ Text string }
	schema := biota.NewSchema()
	biota.RegisterSingleton[Page](schema, "Page")
	w, err := biota.NewWorld(schema)
	if err != nil {
		log.Fatal(err)
	}
	page, history := biota.Singleton[Page](w), sim.NewHistory(w, 100)
	history.EnableRedo()
	for _, letter := range []string{"a", "b", "c"} {
		history.Record()
		page.Write(w).Text += letter
	}

	history.Rewind(2)
	fmt.Println(page.Read(w).Text, "with", history.Ahead(), "to redo")
	history.Forward(1)
	fmt.Println(page.Read(w).Text, "with", history.Ahead(), "to redo")
	// Output:
	// a with 2 to redo
	// ab with 1 to redo
}
