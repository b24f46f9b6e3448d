package space_test

import (
	"fmt"
	"log"

	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
	"github.com/biota/biota/space"
)

func ExampleOverlap() {
	crate := space.Box(fixed.Vec2{}, fixed.Vec2{X: 4 * fixed.One, Y: 4 * fixed.One})
	ball := space.Circle(fixed.Vec2{X: 9 * fixed.Half, Y: fixed.One}, fixed.One)

	if contact, ok := space.Overlap(ball, crate); ok {
		ball = ball.Moved(contact.Normal.Scale(contact.Depth))
	}
	fmt.Println(ball.Points())
	// Output: [(5, 1)]
}

func ExampleCast() {
	wall := space.Capsule(fixed.Vec2{X: 250 * fixed.One, Y: -fixed.One}, fixed.Vec2{X: 250 * fixed.One, Y: fixed.One}, 0)
	bullet := space.Circle(fixed.Vec2{}, fixed.One/8)

	if hit, ok := space.Cast(bullet, fixed.Vec2{X: 1000 * fixed.One}, wall); ok {
		fmt.Println(hit.Point, hit.Normal)
	}
	// Output: (250, 0) (-1, 0)
}

func ExampleIndexOf() {
	type Rock struct {
		Name string
		Pos  fixed.Vec2
	}
	// In a game, this is a package-level variable.
	var rocks = space.IndexOf(func(r *Rock) (space.Shape, bool) {
		return space.Circle(r.Pos, fixed.One), true
	})

	schema := biota.NewSchema()
	biota.Register[Rock](schema, "Rock")
	w, err := biota.NewWorld(schema)
	if err != nil {
		log.Fatal(err)
	}
	biota.Create(w, Rock{"near", fixed.Vec2{X: 3 * fixed.One}})
	biota.Create(w, Rock{"far", fixed.Vec2{X: 30 * fixed.One}})

	blast := space.Circle(fixed.Vec2{}, 5*fixed.One)
	for rock := range rocks.In(w).Overlapping(blast) {
		fmt.Println(rock.Read(w).Name)
	}
	// Output: near
}

func ExampleSlide() {
	terrain := biota.NewGrid[bool](64, 16)
	for x := range 64 {
		terrain.Set(x, 10, true)
	}
	player := space.Box(fixed.Vec2{Y: 8 * fixed.One}, fixed.Vec2{X: fixed.One, Y: 9 * fixed.One})
	velocity := fixed.Vec2{X: 5 * fixed.One, Y: 2 * fixed.One}

	tile := space.Box(fixed.Vec2{}, fixed.Vec2{X: fixed.One, Y: fixed.One})
	tiles := func(lo, hi fixed.Vec2, add func([2]int, space.Shape)) {
		for y := lo.Y.Int(); y <= hi.Y.Int(); y++ {
			for x := lo.X.Int(); x <= hi.X.Int(); x++ {
				if terrain.Get(x, y) {
					add([2]int{x, y}, tile.Moved(fixed.Vec2{X: fixed.FromInt(x), Y: fixed.FromInt(y)}))
				}
			}
		}
	}
	moved, bumps := space.Slide(player, velocity, tiles)
	onGround := false
	for _, bump := range bumps {
		onGround = onGround || bump.Normal.Y < -fixed.Half
	}
	fmt.Println(moved, onGround)
	// Output: (5, 1) true
}

func ExamplePolygon() {
	at := func(x, y int) fixed.Vec2 { return fixed.Vec2{X: fixed.FromInt(x), Y: fixed.FromInt(y)} }
	ramp, err := space.Polygon(at(0, 0), at(4, 0), at(4, 3))
	if err != nil {
		log.Fatal(err)
	}
	ramp = ramp.Moved(at(10, 0))
	fmt.Println(ramp.Bounds())
	fmt.Println(ramp.Contains(at(13, 1)), ramp.Contains(at(11, 2)), ramp.Dist(at(16, 1)))
	// Output:
	// (10, 0) (14, 3)
	// true false 2
}
