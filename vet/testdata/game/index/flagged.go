package index

import (
	"math"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/sim"
)

var byCell = biota.IndexOf(func(u *Unit, add func(int)) {
	add(u.Cell)                // want `an index's function reads Unit.Cell, which is tagged -.*remove the tag`
	add(int(math.Log(u.Mass))) // want `math.Log gives different results`
})

func (u *Unit) Team() int {
	return u.Cell // want `an index's function reads Unit.Cell.*index.teamOf → index.Unit.Team`
}

func teamOf(m Member, add func(int)) { add(m.Team()) }

var byTeam = biota.IndexAs(teamOf)

func declares(w *biota.World, _ []sim.Input[int]) {
	biota.IndexOf(nameOf).In(w) // want `biota.IndexOf makes a new index each time.*declare it once, in a package-level variable`
}

func (*Unit) OnCreate(*biota.World, biota.ID) {
	biota.IndexAs(func(Member, func(int)) {}) // want `biota.IndexAs makes a new index`
}

func age(_ biota.Ref[Unit], u *Unit) {
	u.Mass = float64(time.Now().Unix()) // want `time.Now reads the wall clock.*index.age`
}

// No step calls this, but its loops' bodies are game logic.
func update(w *biota.World) {
	biota.All[Unit](w).WriteParallel(age)
	biota.All[Unit](w).ReadParallel(func(int, biota.Ref[Unit], *Unit) {
		visited++ // want `changes the global visited`
	})
}

var visited int
