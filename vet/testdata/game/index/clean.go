package index

import (
	"github.com/biota/biota"
	"github.com/biota/biota/sim"
)

type Unit struct {
	Name string
	Mass float64
	Cell int `biota:"-"`
}

type Member interface{ Team() int }

func (u *Unit) OnLoad(*biota.World, biota.ID) { u.Cell = 1 }

func nameOf(u *Unit, add func(string)) { add(u.Name) }

var (
	byName = biota.IndexOf(nameOf)
)

var Game = sim.Game[int]{Setup: setup, Step: looksUp}

func setup(w *biota.World, _ int) { biota.IndexOf(nameOf).In(w).First("hero") }

func looksUp(w *biota.World, _ []sim.Input[int]) {
	for r := range byName.In(w).All("hero") {
		u := r.Write(w)
		u.Mass = float64(u.Cell)
	}
}
