package main

import (
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/biota/biota/examples/burrow/rules"
	"github.com/biota/biota/examples/internal/paint"
)

// soilDepth is how many rows under the grass have a back wall of earth.
const soilDepth = 9

func (s scene) drawSky() {
	corner := s.camera.corner()
	_, horizon := s.camera.cellOnScreen(rules.Cell{Y: s.land.Ground(corner.cell().X + columns/2)})
	if horizon < -16*tileSize {
		return
	}
	const band = 8
	for y := 0.0; y < min(screenHeight, horizon+16*tileSize); y += band {
		paint.Rect(s.screen, 0, y, screenWidth, band, paint.Hex(0x4f9be6).Mix(paint.Hex(0xffe9c8), y/520))
	}
	// What is further off moves less with the camera.
	rise := 48 - s.camera.middle.y
	paint.Sprite(s.screen, s.art.glow(), 930, 130+2*rise, 4, sunlight.Light(0.8))
	paint.Panel(s.screen, 900, 100+2*rise, 60, 60, 30, paint.Hex(0xfffae6))
	for i := range 5 {
		const span = screenWidth + 300
		x := float64(i)*span/5 + 6*s.clock - 3*corner.x
		paint.Sprite(s.screen, s.art.cloud(), math.Round(x-span*math.Floor(x/span)-150), math.Round(40+150*random(i, 1, 1)+4*rise), 1, paint.White)
	}
	for i, c := range [...]paint.Color{paint.Hex(0xa3bcd8), paint.Hex(0x7fae9e)} {
		near := float64(i + 1)
		for x := 0.0; x < screenWidth; x += 2 {
			u := (x+5*near*corner.x)/170*near + 9*near
			y := math.Round(200 + 45*near + 8*near*rise + (46*math.Sin(u*0.7)+20*math.Sin(u*1.7)+6*math.Sin(u*4.1))/near)
			paint.Rect(s.screen, x, y, 2, max(horizon+16*tileSize-y, 0), c)
		}
	}
	for x := corner.cell().X - 2; x < corner.cell().X+columns+2; x++ {
		root := rules.Cell{X: x, Y: s.land.Ground(x)}
		if kind := int(22 * random(int(x), 0, 2)); kind < 14 && (kind > 2 || x%2 == 0) && s.terrain.At(root) == rules.Grass {
			px, py := s.camera.cellOnScreen(root)
			paint.Sprite(s.screen, s.art.plant(kind), px+tileSize/2, py, 1, paint.White)
		}
	}
}

func (s scene) stamp(img *ebiten.Image, cell rules.Cell, shade float32) {
	var op ebiten.DrawImageOptions
	op.GeoM.Translate(s.camera.cellOnScreen(cell))
	op.ColorScale.Scale(shade, shade, shade, 1)
	s.screen.DrawImage(img, &op)
}

// openSides returns the sides of a cell whose neighbours are not solid.
func (s scene) openSides(c rules.Cell) (open sides) {
	for i, neighbour := range [...]rules.Cell{c.Add(0, -1), c.Add(0, 1), c.Add(-1, 0), c.Add(1, 0)} {
		if !s.terrain.At(neighbour).Solid() {
			open |= 1 << i
		}
	}
	return open
}

func (s scene) drawTiles() {
	corner := s.camera.corner().cell()
	for x := range int32(columns) {
		ground := s.land.Ground(corner.X + x)
		for y := range int32(rows) {
			s.drawTile(corner.Add(x, y), ground)
		}
	}
	if s.land.WonAt == 0 {
		s.drawSunstone(pointOf(s.land.Sunstone.Center()).add(0, -0.4))
		return
	}
	for _, p := range rules.Playing(s.w) {
		if p.Name == s.land.Winner {
			s.drawSunstone(pointOf(p.Pos).add(0, -1.4))
		}
	}
}

func (s scene) drawSunstone(at point) {
	at.y += 0.12 * math.Sin(2*s.clock)
	s.sprite(s.art.sunstone(), at, 1, 0, false, paint.White)
	s.shine(at, sunlight, 2.2)
}

func (s scene) drawTile(cell rules.Cell, ground int32) {
	tile, rock := s.terrain.At(cell), rules.Strata[s.land.StratumAt(cell.Y)].Rock
	if cell.Y < ground+soilDepth {
		rock = rules.Dirt
	}
	open := allSides
	if tile.Solid() {
		open = s.openSides(cell)
	}
	if open != 0 && cell.Y > ground {
		s.stamp(s.art.tile(rock, cell.Add(2, 1), 0), cell, 0.36) // the back wall
	}
	switch tile {
	case rules.Air, rules.Sunstone:
	case rules.LitTorch:
		s.stamp(s.art.item(rules.Torch, 2*s.clock+float64(cell.X)/3), cell, 1)
		s.shine(pointOf(cell.Center()).add(0, -0.15), flame, 1+0.08*math.Sin(11*s.clock+float64(cell.Y)))
	case rules.Lava:
		if open = 0; s.terrain.At(cell.Add(0, -1)) == rules.Air {
			open = top
			s.effects.simmer(pointOf(cell.Center()))
		}
		s.stamp(s.art.tile(tile, cell, open), cell, float32(1+0.08*math.Sin(3*s.clock)))
	case rules.CoalOre, rules.SulfurOre, rules.CopperOre, rules.IronOre, rules.CrystalOre, rules.GoldOre:
		s.stamp(s.art.tile(rock, cell, open), cell, 1)
		s.stamp(s.art.ore(tile, cell), cell, 1)
	default:
		s.stamp(s.art.tile(tile, cell, open), cell, 1)
	}
}
