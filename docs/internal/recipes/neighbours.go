package recipes

import (
	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
	"github.com/biota/biota/space"
)

type ball struct{ At fixed.Vec2 }

func (b *ball) shape() space.Shape { return space.Circle(b.At, fixed.One) }

var balls = space.IndexOf(func(b *ball) (space.Shape, bool) { return b.shape(), true })

// pushApart is called in each step, after things have moved.
func pushApart(w *biota.World) {
	for first, second := range balls.In(w).Pairs() {
		a, b := first.Write(w), second.Write(w)
		if contact, ok := space.Overlap(a.shape(), b.shape()); ok { // an earlier push may have parted them
			half := contact.Normal.Scale(contact.Depth / 2)
			a.At, b.At = a.At.Add(half), b.At.Sub(half)
		}
	}
}
