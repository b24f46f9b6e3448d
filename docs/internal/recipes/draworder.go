// Package recipes holds the code of docs/recipes.md, to be copied, not imported.
package recipes

import (
	"cmp"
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
