package ignore

import (
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/sim"

	"game/ai"
	"game/model"
)

func above(c biota.Ref[model.Critter], w *biota.World) {
	//biota:ignore the world tracks in bulk,
	// and the reason may run on
	c.Read(w).HP++
}

//biota:ignore readonly: the world tracks in bulk
func wholeFunction(c biota.Ref[model.Critter], w *biota.World) {
	c.Read(w).HP++
	c.Read(w).HP--
}

func step(*biota.World, []sim.Input[int]) {
	trace() //biota:ignore what it calls only goes to the log
}

func trace() { println(ai.Uptime(time.Now())) }
