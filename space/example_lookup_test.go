package space_test

import (
	"fmt"
	"log"

	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
	"github.com/biota/biota/space"
)

// Each collision is dealt with once.
func ExampleLookup_Pairs() {
	type Ball struct {
		Name string
		X    fixed.Num
	}
	// In a game, this is a package-level variable.
	var balls = space.IndexOf(func(b *Ball) (space.Shape, bool) {
		return space.Circle(fixed.Vec2{X: b.X}, fixed.One), true
	})

	schema := biota.NewSchema()
	biota.Register[Ball](schema, "Ball")
	w, err := biota.NewWorld(schema)
	if err != nil {
		log.Fatal(err)
	}
	biota.Create(w, Ball{"red", 0})
	biota.Create(w, Ball{"green", fixed.One})
	biota.Create(w, Ball{"blue", 5 * fixed.Half})

	for a, b := range balls.In(w).Pairs() {
		fmt.Println(a.Read(w).Name, "hits", b.Read(w).Name)
	}
	// Output:
	// red hits green
	// green hits blue
}

// A tower picks its target.
func ExampleLookup_Nearest() {
	type Unit struct {
		X       fixed.Num
		Hostile bool
	}
	// In a game, this is a package-level variable.
	var units = space.IndexOf(func(u *Unit) (space.Shape, bool) {
		return space.Circle(fixed.Vec2{X: u.X}, fixed.One), true
	})

	schema := biota.NewSchema()
	biota.Register[Unit](schema, "Unit")
	w, err := biota.NewWorld(schema)
	if err != nil {
		log.Fatal(err)
	}
	biota.Create(w, Unit{X: 2 * fixed.One})
	biota.Create(w, Unit{X: 9 * fixed.One, Hostile: true})
	biota.Create(w, Unit{X: -6 * fixed.One, Hostile: true})

	hostile := func(u biota.Ref[Unit]) bool { return u.Read(w).Hostile }
	if target, ok := units.In(w).Nearest(fixed.Vec2{}, 10*fixed.One, hostile); ok {
		fmt.Println("fire at", target.Read(w).X)
	}
	// Output: fire at -6
}

// A ray finds the first thing in its way.
func ExampleLookup_Cast() {
	type Door struct {
		X    fixed.Num
		Open bool
	}
	// In a game, this is a package-level variable.
	var doors = space.IndexOf(func(d *Door) (space.Shape, bool) {
		return space.Box(fixed.Vec2{X: d.X, Y: -fixed.One}, fixed.Vec2{X: d.X + fixed.One, Y: fixed.One}), !d.Open
	})

	schema := biota.NewSchema()
	biota.Register[Door](schema, "Door")
	w, err := biota.NewWorld(schema)
	if err != nil {
		log.Fatal(err)
	}
	biota.Create(w, Door{X: 5 * fixed.One, Open: true})
	biota.Create(w, Door{X: 20 * fixed.One})

	ray := space.Circle(fixed.Vec2{}, 0)
	if door, hit, ok := doors.In(w).Cast(ray, fixed.Vec2{X: 100 * fixed.One}, nil); ok {
		fmt.Println("the door at", door.Read(w).X, "is hit at", hit.Point)
	}
	// Output: the door at 20 is hit at (20, 0)
}

// One body walks into another, and goes on along it.
func ExampleLookup_Slide() {
	type Block struct {
		Name  string
		Shape space.Shape
	}
	// In a game, this is a package-level variable.
	var blocks = space.IndexOf(func(b *Block) (space.Shape, bool) { return b.Shape, true })

	schema := biota.NewSchema()
	biota.Register[Block](schema, "Block")
	w, err := biota.NewWorld(schema)
	if err != nil {
		log.Fatal(err)
	}
	at := func(x, y int) fixed.Vec2 { return fixed.Vec2{X: fixed.FromInt(x), Y: fixed.FromInt(y)} }
	hero := biota.Create(w, Block{"hero", space.Box(at(0, 0), at(1, 1))})
	biota.Create(w, Block{"wall", space.Box(at(3, -10), at(4, 10))})

	others := func(b biota.Ref[Block]) bool { return b != hero }
	moved, bumps := blocks.In(w).Slide(hero.Read(w).Shape, at(4, 4), others)
	hero.Write(w).Shape = hero.Read(w).Shape.Moved(moved)
	fmt.Println("moved by", moved, "along the", bumps[0].With.Read(w).Name)
	// Output: moved by (2, 4) along the wall
}
