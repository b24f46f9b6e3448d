package main

import (
	"math"

	"github.com/biota/biota/examples/internal/paint"
)

// point is a place on the screen or in a drawing. The methods that are named for
// a shape return the distance to it, which is negative inside.
type point struct{ x, y float64 }

func polar(angle, length float64) point {
	return point{length * math.Cos(angle), length * math.Sin(angle)}
}

func (p point) plus(q point) point    { return point{p.x + q.x, p.y + q.y} }
func (p point) minus(q point) point   { return point{p.x - q.x, p.y - q.y} }
func (p point) times(k float64) point { return point{p.x * k, p.y * k} }
func (p point) length() float64       { return math.Sqrt(p.x*p.x + p.y*p.y) }

// mirrorX and mirrorY make a shape that is drawn on one side appear on both.
func (p point) mirrorX() point { return point{math.Abs(p.x), p.y} }
func (p point) mirrorY() point { return point{p.x, math.Abs(p.y)} }

// wedge makes a shape that is drawn along +x appear n times round the middle.
func (p point) wedge(n float64) point {
	return polar(math.Remainder(math.Atan2(p.y, p.x), 2*math.Pi/n), p.length())
}

func (p point) disc(middle point, radius float64) float64 { return p.minus(middle).length() - radius }

func (p point) line(a, b point) float64 { return p.taper(a, b, 0, 0) }

// taper is a line whose thickness goes from one radius to another.
func (p point) taper(a, b point, from, to float64) float64 {
	p, b = p.minus(a), b.minus(a)
	t := paint.Clamp((p.x*b.x + p.y*b.y) / (b.x*b.x + b.y*b.y))
	return p.disc(b.times(t), from+(to-from)*t)
}

// blend joins two shapes with a fillet.
func blend(a, b, fillet float64) float64 {
	overlap := max(fillet-math.Abs(a-b), 0)
	return min(a, b) - overlap*overlap/(4*fillet)
}

func cover(distance float64) float64 { return paint.Cover(distance * 1.3) }
