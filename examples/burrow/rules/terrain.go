package rules

import (
	"image"
	"iter"

	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
	"github.com/biota/biota/space"
)

const (
	regionBits = 6
	regionSize = 1 << regionBits
)

// Cell is a tile's place.
type Cell struct{ X, Y int32 }

// CellAt returns the cell that holds a point.
func CellAt(p fixed.Vec2) Cell { return Cell{int32(p.X.Int()), int32(p.Y.Int())} }

// Add returns the cell that lies dx to the right and dy below.
func (c Cell) Add(dx, dy int32) Cell { return Cell{c.X + dx, c.Y + dy} }

// Center returns the cell's middle.
func (c Cell) Center() fixed.Vec2 {
	return fixed.Vec2{X: fixed.FromInt(c.X) + fixed.Half, Y: fixed.FromInt(c.Y) + fixed.Half}
}

// corner returns the top left cell of the region that holds c.
func (c Cell) corner() Cell { return Cell{c.X &^ (regionSize - 1), c.Y &^ (regionSize - 1)} }

// Region is a square of terrain. Each is an object of its own, so that a world can hold
// some and lack others.
type Region struct {
	Corner Cell
	Tiles  biota.Grid[Tile]
}

var regionsByCorner = biota.IndexOf(func(r *Region, add func(Cell)) { add(r.Corner) })

// Terrain reads and writes tiles across regions. Where there is no region, there is
// bedrock. Like the Lookup in it, it lasts until the next boundary.
type Terrain struct {
	w       *biota.World
	regions biota.Lookup[biota.Ref[Region], Cell]
	last    *Region // most reads are near the one before
}

// TerrainOf returns w's terrain.
func TerrainOf(w *biota.World) *Terrain { return &Terrain{w: w, regions: regionsByCorner.In(w)} }

// Regions yields the regions that lie within a distance of a point, along each axis.
func (t *Terrain) Regions(middle, distance fixed.Vec2) iter.Seq[biota.Ref[Region]] {
	from, to := CellAt(middle.Sub(distance)).corner(), CellAt(middle.Add(distance))
	return func(yield func(biota.Ref[Region]) bool) {
		for y := from.Y; y <= to.Y; y += regionSize {
			for x := from.X; x <= to.X; x += regionSize {
				if ref := t.regions.First(Cell{x, y}); !ref.IsNil() && !yield(ref) {
					return
				}
			}
		}
	}
}

// At returns a cell's tile.
func (t *Terrain) At(c Cell) Tile {
	corner := c.corner()
	if t.last == nil || t.last.Corner != corner {
		if t.last = t.regions.First(corner).Read(t.w); t.last == nil {
			return Bedrock
		}
	}
	return t.last.Tiles.Get(int(c.X-corner.X), int(c.Y-corner.Y))
}

func (t *Terrain) set(c Cell, tile Tile) {
	corner := c.corner()
	at := image.Pt(int(c.X-corner.X), int(c.Y-corner.Y))
	if r := t.regions.First(corner).Write(t.w); r != nil && at.In(r.Tiles.Bounds()) {
		r.Tiles.Set(at.X, at.Y, tile)
	}
}

func (t *Terrain) solidAt(p fixed.Vec2) bool { return t.At(CellAt(p)).Solid() }

func (c Cell) box() space.Shape {
	return space.Box(
		fixed.Vec2{X: fixed.FromInt(c.X), Y: fixed.FromInt(c.Y)},
		fixed.Vec2{X: fixed.FromInt(c.X + 1), Y: fixed.FromInt(c.Y + 1)})
}

// walls gives [space.Slide] the solid tiles that touch a box.
func (t *Terrain) walls(lo, hi fixed.Vec2, add func(Cell, space.Shape)) {
	from, to := CellAt(lo), CellAt(hi)
	for y := from.Y; y <= to.Y; y++ {
		for x := from.X; x <= to.X; x++ {
			if c := (Cell{x, y}); t.At(c).Solid() {
				add(c, c.box())
			}
		}
	}
}

// firstSolid returns the first solid tile along a line. It steps along one axis at a
// time, so it never passes between two tiles that meet at a corner.
func (t *Terrain) firstSolid(from, along fixed.Vec2) (Cell, bool) {
	steps := 4*max(along.X.Abs(), along.Y.Abs()).Int() + 4
	stride := along.Div(fixed.FromInt(steps))
	for range steps {
		if from.X += stride.X; t.solidAt(from) {
			return CellAt(from), true
		}
		if from.Y += stride.Y; t.solidAt(from) {
			return CellAt(from), true
		}
	}
	return Cell{}, false
}
