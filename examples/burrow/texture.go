package main

import (
	"math"

	"github.com/biota/biota/examples/burrow/rules"
	"github.com/biota/biota/examples/internal/paint"
)

// A texture repeats after this many tiles, each way.
const patternTiles = 4

// sides is a set of a tile's sides: those that are open to the air.
type sides uint8

const (
	top sides = 1 << iota
	bottom
	left
	right
	allSides = top | bottom | left | right
)

// random returns a number from 0 to 1 that depends on its arguments alone.
func random(x, y, salt int) float64 {
	n := uint32(x)*0x9e3779b1 + uint32(y)*0x85ebca6b + uint32(salt)*0xc2b2ae35
	n = (n ^ n>>15) * 0x2c1b3c6d
	return float64((n^n>>13)*0x297a2d39>>8) / (1 << 24)
}

// cobbles shades a pattern of stones, n to a repeat. Each pixel belongs to the nearest of
// some scattered points, and is in a crack if a second is about as near.
func cobbles(c paint.Color, x, y float64, n int, relief float64) paint.Color {
	x, y = x*float64(n)/(patternTiles*tileSize), y*float64(n)/(patternTiles*tileSize)
	first, second, tone := 9.0, 9.0, 0.0
	for row := int(y) - 1; row <= int(y)+1; row++ {
		for column := int(x) - 1; column <= int(x)+1; column++ {
			i, j := (column+n)%n, (row+n)%n
			dx, dy := x-float64(column)-random(i, j, 1), y-float64(row)-random(i, j, 2)
			if d := math.Sqrt(dx*dx + dy*dy); d < first {
				first, second, tone = d, first, 0.22*(random(i, j, 3)-0.5)-0.16*dy-0.06*dx
			} else if d < second {
				second = d
			}
		}
	}
	return brighten(c, relief*(tone-0.34*paint.Clamp(1-(second-first)*8)))
}

func brighten(c paint.Color, by float64) paint.Color {
	if by < 0 {
		return c.Mix(ink, -by)
	}
	return c.Mix(paint.White, 0.6*by)
}

// texture returns a material's colour at a pixel of its pattern.
func texture(tile rules.Tile, x, y float64) paint.Color {
	c := brighten(tileColors[tile], 0.07*(random(int(x/2), int(y/2), 4)-0.5))
	switch tile {
	case rules.Grass, rules.Dirt:
		return cobbles(c, x, y, 11, 0.42)
	case rules.Gravel:
		return cobbles(c, x, y, 19, 1.4)
	case rules.Brick:
		course := int(y / 8)
		x += float64(8 * (course % 2))
		if int(y)%8 == 7 || int(x)%16 == 15 {
			return brighten(c, -0.5)
		}
		return brighten(c, 0.25*(random(int(x/16)%8, course, 5)-0.5))
	case rules.Lava:
		return tileColors[tile].Mix(sunlight, 0.3+0.2*math.Sin(x*math.Pi/32+2*math.Sin(y*math.Pi/16))+0.1*math.Sin(y*math.Pi/32))
	}
	return cobbles(c, x, y, 7, 1)
}

// block returns a pixel of a solid tile, counted from its middle. Open sides are lit or
// shaded, and the corners between them are rounded.
func block(tile rules.Tile, at rules.Cell, open sides, x, y float64) paint.Color {
	const half, round = tileSize / 2, 8
	u, v := float64(at.X*tileSize)+x+half, float64(at.Y*tileSize)+y+half
	c := texture(tile, u, v)
	outX, outY := -99.0, -99.0 // how far past the nearest open side the pixel is
	if x < 0 && open&left != 0 || x > 0 && open&right != 0 {
		outX = math.Abs(x) - half
	}
	if y < 0 && open&top != 0 || y > 0 && open&bottom != 0 {
		outY = math.Abs(y) - half
	}
	out := math.Hypot(max(outX+round, 0), max(outY+round, 0)) + min(max(outX, outY)+round, 0) - round
	if tile == rules.Lava {
		return c.Mix(sunlight, paint.Clamp(1+outY/6))
	}
	if fringe := y + half - 10 - 2*math.Sin(u*math.Pi/4) - 2*math.Sin(u*math.Pi/16); tile == rules.Grass {
		c = brighten(c, -0.3*paint.Clamp(1-fringe/5)).Mix(brighten(leaf, -(y+half-4)/40), paint.Cover(fringe))
	}
	if rim := paint.Clamp(1 + out/5); y < 0 && outY >= outX {
		c = brighten(c, 0.45*rim)
	} else {
		c = brighten(c, -0.45*rim)
	}
	return c.Fade(paint.Cover(out))
}

// nuggets returns a pixel of what an ore adds to the rock that it lies in.
func nuggets(c paint.Color, variant int, x, y float64) (pixel paint.Color) {
	for i, at := range [...]point{{-7, -7}, {7, -5}, {-4, 7}, {8, 8}} {
		size := 4 + 3*random(variant, i, 6)
		pixel = gem(c, x-at.x+4*random(variant, i, 7)-2, y-at.y+4*random(variant, i, 8)-2, size).Over(pixel)
	}
	return pixel
}

// gem is a faceted lump, lit from the top left.
func gem(c paint.Color, x, y, size float64) paint.Color {
	out := max((math.Abs(x)+math.Abs(y)-size)*0.7, max(math.Abs(x), math.Abs(y))-0.8*size)
	switch {
	case x < 0 && y < 0:
		c = brighten(c, 0.6)
	case x > 0 && y > 0:
		c = brighten(c, -0.3)
	}
	return c.Fade(paint.Cover(out)).Over(ink.Fade(0.6 * paint.Cover(out-1.2)))
}
