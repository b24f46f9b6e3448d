package biotatest_test

import (
	"errors"
	"testing"
	"testing/synctest"

	"github.com/biota/biota"
	"github.com/biota/biota/biotatest"
	"github.com/biota/biota/sim"
)

type Mine struct {
	Rock   biota.Grid[Ore]
	Carts  biota.List[int64]
	Claims biota.Map[string, int64]
}

func mineWith(bug func(w *biota.World, mine biota.Ref[Mine])) sim.Game[Stick] {
	schema := biota.NewSchema()
	biota.RegisterSingleton[Mine](schema, "Mine")
	return sim.Game[Stick]{
		Schema: schema,
		Setup: func(w *biota.World, _ int) {
			m := biota.Singleton[Mine](w).Write(w)
			m.Rock = biota.NewGrid[Ore](100, 50)
			for i := range 300 {
				m.Carts.Push(int64(i))
			}
			m.Claims.Set("north", 0)
			m.Claims.Set("south", 0)
		},
		Step: func(w *biota.World, _ []sim.Input[Stick]) {
			mine := biota.Singleton[Mine](w)
			if w.Tick() == 3 {
				bug(w, mine)
			} else {
				mine.Write(w).Rock.Set(w.Rand().IntN(50), 0, Ore{7})
			}
		},
	}
}

func TestADifferenceInAContainerIsNamedByItsCellOrKey(t *testing.T) {
	for path, set := range map[string]func(*Mine, int64){
		"Mine.Rock.Cells[70,31].Worth": func(m *Mine, n int64) { m.Rock.Set(70, 31, Ore{n}) },
		"Mine.Carts[257]":              func(m *Mine, n int64) { m.Carts.Set(257, n) },
		`Mine.Claims["south"]`:         func(m *Mine, n int64) { m.Claims.Set("south", n) },
	} {
		t.Run(path, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var counter int64
				err := biotatest.Sync(mineWith(func(w *biota.World, mine biota.Ref[Mine]) {
					counter++
					set(mine.Write(w), counter)
				}), biotatest.Ticks(5))
				wantError(t, err, "tick 3 ", path+" in Mine#0.1: first 1, then 3")
				if m, _ := errors.AsType[*biotatest.Mismatch](err); len(m.Differences) != 1 {
					t.Errorf("the differences are %v", m.Differences)
				}

				err = biotatest.Sync(mineWith(func(w *biota.World, mine biota.Ref[Mine]) { set(mine.Read(w), 9) }), biotatest.Ticks(5))
				wantError(t, err, "tick 3 ", path, "without Write")
			})
		})
	}
}
