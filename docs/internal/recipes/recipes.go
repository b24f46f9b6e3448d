// Package recipes holds the code of docs/recipes.md, to be copied, not imported.
package recipes

import (
	"cmp"
	"iter"
	"slices"

	"github.com/biota/biota"
)

type drawable interface {
	Depth() (layer int, y int32)
}

// drawList is kept by the renderer, outside the world.
type drawList []drawable

// fill lists the objects back to front. The list is good until the next boundary.
func (l *drawList) fill(w *biota.World) {
	*l = (*l)[:0]
	for _, d := range biota.AllAs[drawable](w).Read() {
		*l = append(*l, d)
	}
	// A stable sort leaves ties in loop order, so they do not flicker.
	slices.SortStableFunc(*l, func(a, b drawable) int {
		layerA, yA := a.Depth()
		layerB, yB := b.Depth()
		return cmp.Or(cmp.Compare(layerA, layerB), cmp.Compare(yA, yB))
	})
}

type body struct{ X, Y int32 }

const cellSize, gridCells = 32, 64

// grid is a service: it is made from the state, and is no part of it.
type grid struct {
	cells [gridCells][gridCells][]biota.Ref[body]
}

func cellOf(v int32) int32 { return min(max(v/cellSize, 0), gridCells-1) }

// buildGrid is called in each step, after things have moved.
func buildGrid(w *biota.World) *grid {
	g := biota.Service[*grid](w)
	if g == nil { // a new world or a clone
		g = new(grid)
		biota.SetService(w, g)
	}
	for y := range g.cells {
		for x := range g.cells[y] {
			g.cells[y][x] = g.cells[y][x][:0]
		}
	}
	for ref, b := range biota.All[body](w).Read() {
		cell := &g.cells[cellOf(b.Y)][cellOf(b.X)]
		*cell = append(*cell, ref)
	}
	return g
}

// near yields the bodies in the cells that the square round (x, y) touches.
func (g *grid) near(x, y, radius int32) iter.Seq[biota.Ref[body]] {
	return func(yield func(biota.Ref[body]) bool) {
		for row := cellOf(y - radius); row <= cellOf(y+radius); row++ {
			for column := cellOf(x - radius); column <= cellOf(x+radius); column++ {
				for _, ref := range g.cells[row][column] {
					if !yield(ref) {
						return
					}
				}
			}
		}
	}
}
