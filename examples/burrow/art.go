package main

import (
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/biota/biota"
	"github.com/biota/biota/examples/burrow/rules"
	"github.com/biota/biota/examples/internal/paint"
)

// frames is how many pictures an animation has.
const frames = 8

// art makes each picture when it is first asked for, and keeps it.
type art struct{ images map[artKey]*ebiten.Image }

// artKey names a picture: what it shows, and which version of that.
type artKey struct {
	kind, name string
	version    int
}

func newArt() *art { return &art{map[artKey]*ebiten.Image{}} }

func (a *art) close() {
	for _, img := range a.images {
		img.Deallocate()
	}
}

func (a *art) shade(key artKey, width, height int, at func(x, y float64) paint.Color) *ebiten.Image {
	img := a.images[key]
	if img == nil {
		img = paint.Shade(width, height, at)
		a.images[key] = img
	}
	return img
}

func (a *art) figure(key artKey, size int, draw func(p *pen)) *ebiten.Image {
	return a.shade(key, size, size, func(x, y float64) paint.Color {
		p := pen{x: x, y: y}
		draw(&p)
		return p.color
	})
}

// frameOf returns the frame of an animation after some cycles, and its swing from -1 to 1.
func frameOf(cycles float64) (frame int, swing float64) {
	frame = int((cycles - math.Floor(cycles)) * frames)
	return frame, math.Sin(2 * math.Pi * float64(frame) / frames)
}

// inPattern returns a cell's place in the textures' pattern, and a number for that.
func inPattern(c rules.Cell) (rules.Cell, int) {
	c = rules.Cell{X: c.X & (patternTiles - 1), Y: c.Y & (patternTiles - 1)}
	return c, int(c.X + c.Y*patternTiles)
}

func (a *art) tile(tile rules.Tile, cell rules.Cell, open sides) *ebiten.Image {
	switch tile {
	case rules.LitTorch:
		return a.item(rules.Torch, 0)
	case rules.Toadstool:
		return a.item(rules.Mushroom, 0)
	}
	cell, place := inPattern(cell)
	return a.shade(artKey{"tile", "", int(tile)<<8 | place<<4 | int(open)}, tileSize, tileSize, func(x, y float64) paint.Color {
		return block(tile, cell, open, x, y)
	})
}

func (a *art) ore(tile rules.Tile, cell rules.Cell) *ebiten.Image {
	_, place := inPattern(cell)
	return a.shade(artKey{"ore", "", int(tile)<<4 | place}, tileSize, tileSize, func(x, y float64) paint.Color {
		return nuggets(tileColors[tile], place, x, y)
	})
}

// cracks spread from a tile's middle as the share that is dug grows.
func (a *art) cracks(share float64) *ebiten.Image {
	stage := int(paint.Clamp(share) * 5)
	return a.figure(artKey{"cracks", "", stage}, tileSize, func(p *pen) {
		for i := range 6 {
			angle, length := 1.05*float64(i)+random(i, 0, 9), 3+2.5*float64(stage)
			x, y := length/2*math.Cos(angle), length/2*math.Sin(angle)
			p.line(ink, 0, 0, x, y, 1.1)
			p.line(ink, x, y, length*math.Cos(angle+0.3), length*math.Sin(angle+0.3), 0.7)
		}
	})
}

func (a *art) mole(cycles float64) *ebiten.Image {
	frame, stride := frameOf(cycles)
	return a.figure(artKey{"mole", "", frame}, 40, func(p *pen) { p.mole(stride) })
}

func (a *art) pick(pick *rules.Pick) *ebiten.Image {
	return a.figure(artKey{"pick", "", pick.Tier}, 44, func(p *pen) { p.pick(itemColors[pick.Ore]) })
}

func (a *art) creature(species biota.Def[rules.Species], cycles float64) *ebiten.Image {
	frame, beat := frameOf(cycles)
	size := max(44, 2*int(1.4*tileSize*species.Get().Radius.Float64()))
	return a.figure(artKey{"creature", species.Name(), frame}, size, func(p *pen) { p.creature(species, beat) })
}

func (a *art) item(item biota.Def[rules.Item], cycles float64) *ebiten.Image {
	frame, beat := frameOf(cycles)
	return a.figure(artKey{"item", item.Name(), frame}, tileSize, func(p *pen) { p.item(item, beat) })
}

func (a *art) heart() *ebiten.Image {
	return a.figure(artKey{kind: "heart"}, 26, (*pen).heart)
}

func (a *art) sunstone() *ebiten.Image {
	return a.shade(artKey{kind: "sunstone"}, 48, 48, func(x, y float64) paint.Color { return gem(sunlight, 1.25*x, y, 21) })
}

func (a *art) glow() *ebiten.Image {
	return a.shade(artKey{kind: "glow"}, 64, 64, func(x, y float64) paint.Color {
		return paint.White.Fade(math.Pow(paint.Clamp(1-math.Hypot(x, y)/32), 2.2))
	})
}

func (a *art) cloud() *ebiten.Image {
	return a.shade(artKey{kind: "cloud"}, 200, 72, func(x, y float64) paint.Color {
		out := min(math.Hypot(x+8, y)-33, math.Hypot(x-36, y-10)-25, math.Hypot(x+50, y-14)-22, paint.BoxDistance(x, y-22, 180, 24, 12))
		return paint.White.Mix(paint.Hex(0xcfe2f5), (y+10)/45).Fade(0.9 * paint.Cover(max(out, y-34)/2))
	})
}

// plant returns one of the things that grow on the grass, standing on the picture's middle row.
func (a *art) plant(kind int) *ebiten.Image {
	if kind > 2 {
		return a.figure(artKey{"plant", "", kind}, tileSize, func(p *pen) {
			for i := range 6 {
				x := 26*random(kind, i, 1) - 13
				p.line(brighten(leaf, -0.15), x, 1, x+5*random(kind, i, 2)-2.5, -4-6*random(kind, i, 3), 0.9)
			}
			if petal := [...]paint.Color{paint.White, sunlight, blood}[kind%3]; kind < 6 {
				p.line(leaf, 2, 0, 3, -11, 0.8)
				p.spot(petal, 3, -12, 3, 3)
				p.spot(flame, 3, -12, 1.2, 1.2)
			}
		})
	}
	return a.shade(artKey{"plant", "", kind}, 4*tileSize, 10*tileSize, func(x, y float64) paint.Color {
		if y > 2 {
			return paint.Color{}
		}
		p, height := pen{x: x, y: y}, 78+16*float64(kind)
		p.line(brighten(timber, -0.25-x/30), 0, 0, 0, -height, 6)
		for i, at := range [...]point{{-28, 8}, {28, 6}, {0, 12}, {-16, -16}, {17, -18}, {0, -6}} {
			p.spot(brighten(leaf, -0.5+0.06*float64(i)-(y+height-at.y)/150), at.x, at.y-height, 30, 26)
		}
		return p.color
	})
}
