package space_test

import (
	"fmt"
	"log"

	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
	"github.com/biota/biota/space"
)

// Solid is any object that has a shape.
type Solid interface{ Shape() space.Shape }

type (
	Barrel struct{ Pos fixed.Vec2 }
	Fence  struct{ From, To fixed.Vec2 }
)

func (b *Barrel) Shape() space.Shape { return space.Circle(b.Pos, fixed.One) }
func (f *Fence) Shape() space.Shape  { return space.Capsule(f.From, f.To, 0) }

var solids = space.IndexAs(func(s Solid) (space.Shape, bool) { return s.Shape(), true })

func ExampleIndexAs() {
	schema := biota.NewSchema()
	biota.Register[Barrel](schema, "Barrel")
	biota.Register[Fence](schema, "Fence")
	w, err := biota.NewWorld(schema)
	if err != nil {
		log.Fatal(err)
	}
	biota.Create(w, Barrel{fixed.Vec2{X: 2 * fixed.One}})
	biota.Create(w, Barrel{fixed.Vec2{X: 50 * fixed.One}})
	biota.Create(w, Fence{fixed.Vec2{Y: fixed.One}, fixed.Vec2{Y: 90 * fixed.One}})

	blast := space.Circle(fixed.Vec2{}, 3*fixed.One)
	for solid := range solids.In(w).Overlapping(blast) {
		fmt.Println(solid.Read(w).Shape().Points())
	}
	// Output:
	// [(2, 0)]
	// [(0, 1) (0, 90)]
}
