package main

import (
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/biota/biota/examples/burrow/rules"
	"github.com/biota/biota/fixed"
)

// Sizes in pixels.
const (
	screenWidth  = 1280
	screenHeight = 720
	tileSize     = 32
)

// How many tiles the screen can touch.
const (
	columns = screenWidth/tileSize + 1
	rows    = screenHeight/tileSize + 2
)

// point is a place in the world, in tiles.
type point struct{ x, y float64 }

func pointOf(v fixed.Vec2) point { return point{v.X.Float64(), v.Y.Float64()} }

func (p point) add(x, y float64) point { return point{p.x + x, p.y + y} }

func (p point) vec() fixed.Vec2 { return fixed.Vec2{X: fixed.FromFloat(p.x), Y: fixed.FromFloat(p.y)} }

func (p point) cell() rules.Cell { return rules.CellAt(p.vec()) }

// camera is the part of the world that is on the screen.
type camera struct {
	middle point
	jolt   point
}

// follow eases toward a place, or jumps there if it is off the screen.
func (c *camera) follow(to point, seconds float64) {
	dx, dy := to.x-c.middle.x, to.y-c.middle.y
	share := 1 - math.Exp(-9*seconds)
	if math.Abs(dx) > columns/2 || math.Abs(dy) > rows/2 {
		share = 1
	}
	c.middle = c.middle.add(dx*share, dy*share)
}

// corner returns the screen's top left corner, on a whole pixel so that tiles stay sharp.
func (c *camera) corner() point {
	return point{
		math.Round((c.middle.x+c.jolt.x)*tileSize-screenWidth/2) / tileSize,
		math.Round((c.middle.y+c.jolt.y)*tileSize-screenHeight/2) / tileSize,
	}
}

func (c *camera) onScreen(p point) (x, y float64) {
	corner := c.corner()
	return (p.x - corner.x) * tileSize, (p.y - corner.y) * tileSize
}

func (c *camera) cellOnScreen(cell rules.Cell) (x, y float64) {
	return c.onScreen(point{float64(cell.X), float64(cell.Y)})
}

// pointer returns the place under the mouse.
func (c *camera) pointer() point {
	x, y := ebiten.CursorPosition()
	return c.corner().add(float64(x)/tileSize, float64(y)/tileSize)
}
