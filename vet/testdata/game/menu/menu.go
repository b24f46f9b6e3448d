// Package menu hands its logic to package play, and never names a sim.Game.
package menu

import (
	"math/rand/v2"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/play"
)

var Game = play.Game[int]{
	Online: play.Rollback[int]{Menu: play.Menu[int, int]{Setup: start}, Over: over},
	Bot:    func(*biota.World, int) int { return rand.Int() }, // an input may be anything
}

func start(*biota.World, int, []int) {
	_ = rand.Int() // want `menu.start`
}

func over(*biota.World) bool {
	return time.Now().Hour() > 22 // want `menu.over`
}
