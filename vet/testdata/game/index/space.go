package index

import (
	"github.com/biota/biota"
	"github.com/biota/biota/sim"
	"github.com/biota/biota/space"
)

type Wall struct {
	Shape  space.Shape
	Hits   int
	Hidden bool `biota:"-"`
}

func shapeOf(wall *Wall) (space.Shape, bool) { return wall.Shape, true }

var (
	walls = space.IndexOf(shapeOf)
	shown = space.IndexOf(func(wall *Wall) (space.Shape, bool) {
		return wall.Shape, !wall.Hidden // want `an index's function reads Wall.Hidden`
	})
)

func collides(w *biota.World, _ []sim.Input[int]) {
	for a := range walls.In(w).Pairs() {
		a.Write(w).Hits++
	}
	space.IndexOf(shapeOf) // want `space.IndexOf makes a new index`
}
