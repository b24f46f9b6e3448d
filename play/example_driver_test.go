package play_test

import (
	"fmt"
	"log"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/play"
	"github.com/biota/biota/sim"
)

// turns is a driver for a turn-based game. It plays a tick only when the player has moved.
type turns struct {
	rules  sim.Game[int8]
	world  *biota.World
	events []play.Event
}

func (d *turns) Update(_ time.Time, input func(player int) int8, ticked func()) error {
	d.events = d.events[:0]
	if move := input(0); move != 0 {
		d.rules.Advance(d.world, []sim.Input[int8]{{Value: move, Present: true}})
		for e := range biota.Events[Moved](d.world) {
			d.events = append(d.events, play.Event{Value: e, New: true, Confirmed: true})
		}
		ticked()
	}
	return nil
}

func (d *turns) World() *biota.World           { return d.world }
func (d *turns) Events() []play.Event          { return d.events }
func (d *turns) Draw(_ time.Time, draw func()) { d.world.Interpolate(biota.Snapshot{}, 1, draw) }
func (d *turns) Status() play.Status           { return play.Status{Local: []int{0}} }
func (d *turns) Close() error                  { return nil }

// Moved is the game's event.
type Moved struct{ By int8 }

func ExampleDriver() {
	rules := sim.Game[int8]{Name: "walk", Schema: biota.NewSchema(), Step: func(w *biota.World, inputs []sim.Input[int8]) {
		biota.Emit(w, Moved{inputs[0].Value})
	}}
	game := play.Game[int8]{Rules: rules, Connect: func(w *biota.World, _ play.Options) (play.Driver[int8], error) {
		return &turns{rules: rules, world: w}, nil
	}}

	s, err := play.Open(game, play.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, move := range []int8{0, 3, 0, 0, -1} {
		if err = s.Update(time.Now(), func(int) int8 { return move }, nil); err != nil {
			break
		}
		for e := range play.Events[Moved](s) {
			fmt.Println("turn", s.World().Tick(), "moves by", e.By)
		}
	}
	if err := s.Close(err); err != nil {
		log.Fatal(err)
	}
	// Output:
	// turn 1 moves by 3
	// turn 2 moves by -1
}
