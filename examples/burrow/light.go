package main

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/biota/biota/examples/burrow/rules"
	"github.com/biota/biota/examples/internal/paint"
)

// Light is worked out for each tile, and spreads to its neighbours, losing a share that is
// greater in rock. A few sweeps across the grid carry it round corners. The result is a
// tiny image, which is stretched over the screen and multiplies it.

const (
	lightMargin = 10 // tiles beyond the screen whose light still reaches it
	lightWidth  = columns + 2*lightMargin
	lightHeight = rows + 2*lightMargin

	keptInAir  = 0.88
	keptInRock = 0.70
)

var multiply = ebiten.Blend{
	BlendFactorSourceRGB: ebiten.BlendFactorDestinationColor, BlendFactorDestinationRGB: ebiten.BlendFactorZero,
	BlendFactorSourceAlpha: ebiten.BlendFactorZero, BlendFactorDestinationAlpha: ebiten.BlendFactorOne,
}

type lighting struct {
	corner rules.Cell
	cells  [lightWidth * lightHeight]litCell
	pixels [4 * lightWidth * lightHeight]byte
	image  *ebiten.Image
}

type litCell struct {
	light          [3]float32
	kept, diagonal float32 // the shares of it that reach a neighbour
}

func newLighting() *lighting { return &lighting{image: ebiten.NewImage(lightWidth, lightHeight)} }

// begin starts a frame with the light of the sky and of the tiles.
func (l *lighting) begin(screenCorner rules.Cell, land *rules.Land, terrain *rules.Terrain) {
	l.corner = screenCorner.Add(-lightMargin, -lightMargin)
	for x := range int32(lightWidth) {
		ground := land.Ground(l.corner.X + x)
		for y := range int32(lightHeight) {
			at := l.corner.Add(x, y)
			tile := terrain.At(at)
			c, cell := tileLight[tile], litCell{kept: keptInAir, diagonal: 0.835}
			if tile.Solid() {
				cell.kept, cell.diagonal = keptInRock, 0.604
			}
			if at.Y <= ground+1 {
				c = paint.White.Light(1.5)
			}
			cell.light = [3]float32{float32(c.R), float32(c.G), float32(c.B)}
			l.cells[y*lightWidth+x] = cell
		}
	}
}

// add lights the four cells round a point by their distance, so that a moving light glides.
func (l *lighting) add(at point, c paint.Color) {
	x, y := at.x-float64(l.corner.X)-0.5, at.y-float64(l.corner.Y)-0.5
	if x < 0 || y < 0 || x >= lightWidth-1 || y >= lightHeight-1 {
		return
	}
	for row := int(y); row <= int(y)+1; row++ {
		for column := int(x); column <= int(x)+1; column++ {
			dx, dy := float64(column)-x, float64(row)-y
			cell := &l.cells[row*lightWidth+column]
			cell.take(&[3]float32{float32(c.R), float32(c.G), float32(c.B)}, float32(1-0.15*(dx*dx+dy*dy)))
		}
	}
}

func (c *litCell) take(light *[3]float32, share float32) {
	for i, part := range light {
		if part *= share; part > c.light[i] {
			c.light[i] = part
		}
	}
}

// sweep passes light forwards through the grid if step is 1, and backwards if it is -1.
func (l *lighting) sweep(step int) {
	for n := lightWidth + 1; n < len(l.cells); n++ {
		i := n
		if step < 0 {
			i = len(l.cells) - 1 - n
		}
		if x := i % lightWidth; x == 0 || x == lightWidth-1 {
			continue
		}
		cell, row := &l.cells[i], i-step*lightWidth
		cell.take(&l.cells[i-step].light, l.cells[i-step].kept)
		cell.take(&l.cells[row].light, l.cells[row].kept)
		cell.take(&l.cells[row-1].light, l.cells[row-1].diagonal)
		cell.take(&l.cells[row+1].light, l.cells[row+1].diagonal)
	}
}

// draw darkens the screen. Ambient is the light that reaches everywhere.
func (l *lighting) draw(screen *ebiten.Image, c *camera, ambient paint.Color) {
	for _, step := range [...]int{1, -1, 1, -1} {
		l.sweep(step)
	}
	for i, cell := range l.cells {
		for part, least := range [...]float64{ambient.R, ambient.G, ambient.B} {
			l.pixels[4*i+part] = byte(255 * min(least+float64(cell.light[part]), 1))
		}
		l.pixels[4*i+3] = 255
	}
	l.image.WritePixels(l.pixels[:])
	op := ebiten.DrawImageOptions{Filter: ebiten.FilterLinear, Blend: multiply}
	op.GeoM.Scale(tileSize, tileSize)
	op.GeoM.Translate(c.cellOnScreen(l.corner))
	screen.DrawImage(l.image, &op)
}
