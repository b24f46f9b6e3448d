package play_test

import (
	"fmt"
	"log"

	"github.com/biota/biota"
	"github.com/biota/biota/play"
	"github.com/biota/biota/sim"
)

// Offline both loops see an event in one frame. In a match the second sees it later, and
// only if no rollback has taken it back.
func ExampleConfirmedEvents() {
	type Goal struct{ By int }
	rules := sim.Game[bool]{Name: "kick", Schema: biota.NewSchema(), Step: func(w *biota.World, inputs []sim.Input[bool]) {
		for player, kick := range inputs {
			if kick.Value {
				biota.Emit(w, Goal{By: player})
			}
		}
	}}
	s, err := play.Open(play.Game[bool]{Rules: rules, MinPlayers: 2}, play.Options{})
	if err != nil {
		log.Fatal(err)
	}
	s.Local().Step(func(player int) bool { return player == 1 })

	for range play.Events[Goal](s) {
		fmt.Println("shake the net")
	}
	for goal := range play.ConfirmedEvents[Goal](s) {
		fmt.Println("play the anthem of player", goal.By)
	}
	if err := s.Close(nil); err != nil {
		log.Fatal(err)
	}
	// Output:
	// shake the net
	// play the anthem of player 1
}
