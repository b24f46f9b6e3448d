package main

import (
	"math"

	"github.com/biota/biota"
	"github.com/biota/biota/examples/burrow/rules"
	"github.com/biota/biota/examples/internal/paint"
)

// pen paints one pixel of a figure: each shape goes over what came before. Figures are
// measured in pixels from their middle, and face right.
type pen struct {
	x, y  float64
	color paint.Color
}

func (p *pen) fill(c paint.Color, out float64) { p.color = c.Fade(paint.Cover(out)).Over(p.color) }

func (p *pen) outside(x, y, rx, ry float64) float64 {
	return (math.Hypot((p.x-x)/rx, (p.y-y)/ry) - 1) * min(rx, ry)
}

func (p *pen) spot(c paint.Color, x, y, rx, ry float64) { p.fill(c, p.outside(x, y, rx, ry)) }

// ball is a spot with an outline, lit from above.
func (p *pen) ball(c paint.Color, x, y, rx, ry float64) {
	out := p.outside(x, y, rx, ry)
	p.fill(ink, out-1.1)
	p.fill(brighten(c, -0.3*(p.y-y)/ry), out)
}

func (p *pen) line(c paint.Color, x0, y0, x1, y1, radius float64) {
	dx, dy := x1-x0, y1-y0
	t := paint.Clamp(((p.x-x0)*dx + (p.y-y0)*dy) / (dx*dx + dy*dy))
	p.fill(c, math.Hypot(p.x-x0-t*dx, p.y-y0-t*dy)-radius)
}

func (p *pen) eye(c paint.Color, x, y, size float64) {
	p.spot(c, x, y, size, 1.15*size)
	p.spot(ink, x+0.3*size, y, 0.55*size, 0.7*size)
}

func (p *pen) fire(c paint.Color, x, y, size, sway float64) {
	for i, layer := range [...]paint.Color{c, sunlight, paint.White} {
		r := size * (1 - 0.3*float64(i))
		p.spot(layer, x, y+size-r, r, r)
		p.spot(layer, x+sway*r/3, y+size-1.7*r, r/2, r)
	}
}

// mole's stride runs from -1 to 1.
func (p *pen) mole(stride float64) {
	fur, pink := paint.Hex(0x8a6e78), paint.Hex(0xffa8a8)
	p.ball(pink, -4+4*stride, 12, 4, 2.2)
	p.ball(fur, 0, 1, 11, 11.5)
	p.spot(paint.Hex(0xd8bcae), 3, 6, 6, 5.5)
	p.ball(pink, 5-4*stride, 12, 4, 2.2)
	p.ball(paint.Hex(0xd8bcae), 9.5, -0.5, 5.5, 3.2)
	p.ball(paint.Hex(0xff7890), 14.5, -1.5, 2.3, 2.1)
	p.eye(paint.White, 5, -3.6, 2.5)
	if p.y < -6.5 {
		p.ball(paint.Hex(0xffc422), 0, -7, 10, 8)
	}
	p.line(paint.Hex(0xc88a14), -11, -7, 12, -7.6, 1.3)
	p.ball(paint.Hex(0xfffbe0), 8.5, -11.5, 2.8, 3)
}

// pick is held at the origin, and points right.
func (p *pen) pick(head paint.Color) {
	p.line(ink, 0, 0, 17, 0, 2.4)
	p.line(timber, 0, 0, 17, 0, 1.4)
	if width := 2.8 - math.Abs(p.y)/4.5; p.x > 0 && width > 0 {
		out := math.Abs(math.Hypot(p.x-2, p.y)-15) - width
		p.fill(ink, out-1)
		p.fill(brighten(head, 0.25-p.y/25), out)
	}
}

// creature's beat runs from -1 to 1.
func (p *pen) creature(species biota.Def[rules.Species], beat float64) {
	c := speciesColors[species]
	switch species {
	case rules.Firefly:
		p.spot(paint.White.Fade(0.5), 0, -3+beat, 3, 1.6)
		p.spot(brighten(c, 0.6), 0, 0, 2.6, 2.2)
	case rules.Grub:
		for i := range 4 {
			n := float64(i)
			p.ball(c, (n-1.7)*(5.5+beat/2), 6-n/2-(1-beat)*math.Sin(n), 4.5+n/2, 4.5+n/2)
		}
		p.eye(blood, 10, 2.5, 2)
	case rules.Bat:
		for _, side := range [...]float64{-1, 1} {
			for _, tip := range [...]point{{17, -1}, {14, 3}, {10, 5}} {
				p.line(brighten(c, -0.3), 7*side, -3+3*beat, tip.x*side, tip.y+7*beat, 2.2)
			}
			p.line(c, 0, 0, 7*side, -3+3*beat, 2.6)
			p.line(c, 3*side, -4, 4.5*side, -9, 1.6)
		}
		p.ball(c, 0, 0, 6, 7)
		p.eye(sunlight, -1.8, -1, 1.9)
		p.eye(sunlight, 2.8, -1, 1.9)
	case rules.Beetle:
		for i, x := range [...]float64{-9, -2, 5} {
			p.line(brighten(c, -0.5), x, 6, x+3*beat*float64(1-i%2*2), 12.5, 1.3)
		}
		p.line(faint, 14, 2, 19, -7, 1.6)
		p.ball(brighten(c, -0.45), 11, 4, 5.5, 5)
		p.ball(c, -2, 1, 12, 8.5)
		p.spot(paint.White.Fade(0.45), -4, -3.5, 6, 1.8)
		p.eye(blood, 13, 3, 2)
	case rules.Ember:
		p.fire(c, 0, 1, 9.5, beat)
		p.spot(ink, -1.5, 3, 1.3, 2.3)
		p.spot(ink, 4, 3, 1.3, 2.3)
	case rules.Warden:
		for i := range 14 {
			sin, cos := math.Sincos(float64(i)*math.Pi/7 + beat/10)
			p.fire(c, 39*cos, 39*sin+3, 7+beat*float64(1-i%2*2), cos)
		}
		p.ball(paint.Hex(0x5a2838), 0, 0, 38, 38)
		p.ball(c, 2, -6, 23, 17)
		p.eye(sunlight, 4, -6, 12)
		p.line(ink, -22, -24, 2, -16, 3.5)
		p.line(ink, 26, -24, 2, -16, 3.5)
		p.line(ink, -15, 21, 19, 21, 6)
		for x := -14.0; x < 20; x += 8 {
			p.line(paint.White, x, 17.5, x, 22, 1.8)
		}
	}
}

func (p *pen) item(item biota.Def[rules.Item], beat float64) {
	c := itemColors[item]
	switch item {
	case rules.Torch:
		p.line(ink, 0, 0, 0, 13, 3)
		p.line(timber, 0, 0, 0, 13, 2)
		p.fire(c, 0, -3, 5.5, beat)
	case rules.Rock:
		p.ball(c, 0, 1, 10, 8)
		p.spot(brighten(c, 0.5), -3, -3, 4, 2)
	case rules.Bomb:
		p.line(timber, 2, -6, 6, -11, 1.3)
		p.spot(sunlight, 7, -12, 2.4+beat, 2.4+beat)
		p.ball(paint.Hex(0x565c74), 0, 2, 9, 9)
		p.spot(paint.White.Fade(0.6), -3, -2, 2.5, 2)
	case rules.Mushroom:
		p.ball(paint.Hex(0xeee4d0), 0, 9, 3.2, 7)
		if p.y < 4 {
			p.ball(c, 0, 3, 11, 10)
		}
		p.spot(paint.White, -4.5, -1, 2, 1.6)
		p.spot(paint.White, 3.5, -3, 2.2, 1.6)
	default:
		p.color = gem(c, p.x, p.y, 12)
	}
}

func (p *pen) heart() {
	x, y := math.Abs(p.x), p.y
	out := min(math.Hypot(x-5, y+4)-6, max((x+y-9.5)*0.707, -y, x-9))
	p.fill(ink, out-1.5)
	p.fill(brighten(blood, -(y+2)/25), out)
}
