package main

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/biota/biota/examples/internal/paint"
	"github.com/biota/biota/fixed"
	"github.com/biota/biota/play/ebitengine"
)

// maxParticles bounds the work when a replay runs fast.
const maxParticles = 1500

// effects are sparks, captions and screen shake. They cannot touch the game, so
// they are free to use floats, real time and the global random numbers.
type effects struct {
	particles []particle
	shake     float64 // from 1 down to 0
}

type particle struct {
	shape        shape
	text         string // drawn in place of the shape
	color        paint.Color
	scale        float64
	x, y, dx, dy float64 // in pixels and seconds
	gravity      float64
	age, life    float64
}

func (e *effects) add(pos fixed.Vec2, p particle) {
	if len(e.particles) < maxParticles {
		p.x, p.y = p.x+pos.X.Float64(), p.y+pos.Y.Float64()
		e.particles = append(e.particles, p)
	}
}

func (e *effects) burst(pos fixed.Vec2, color paint.Color, sparks int, speed float64) {
	e.add(pos, particle{shape: glowShape, color: color.Light(0.8), scale: speed / 160, life: 0.25})
	for range sparks {
		sin, cos := math.Sincos(2 * math.Pi * rand.Float64())
		v := speed * (0.25 + rand.Float64())
		e.add(pos, particle{
			shape: dotShape, color: color.Mix(paint.White, 0.5*rand.Float64()).Light(1), scale: 0.15 + 0.25*rand.Float64(),
			dx: v * cos, dy: v * sin, gravity: 420, life: 0.35 + 0.5*rand.Float64(),
		})
	}
}

func (e *effects) shatter(pos fixed.Vec2, color paint.Color) {
	e.add(pos, particle{shape: haloShape, color: color.Mix(paint.White, 0.6).Light(1), scale: 1.1, life: 0.2})
	e.burst(pos, color, 16, 210)
	for range 9 {
		x, y := brickWidth*(rand.Float64()-0.5), brickHeight*(rand.Float64()-0.5)
		e.add(pos, particle{
			shape: sparkleShape, color: color.Fade(1.2), scale: 0.7 + 0.6*rand.Float64(),
			x: x, y: y, dx: 4 * x, dy: 7*y - 20, gravity: 620, life: 0.6 + 0.5*rand.Float64(),
		})
	}
	e.shake = max(e.shake, 0.4)
}

func (e *effects) caption(pos fixed.Vec2, text string) {
	e.add(pos, particle{text: text, color: paint.White, dy: -34, life: 0.8})
}

func (e *effects) update(f ebitengine.Frame) {
	if f.Rewinding || f.Jumped {
		e.particles, e.shake = e.particles[:0], 0 // they belong to another moment
	}
	e.shake = max(e.shake-2.5*f.Seconds, 0)
	for i := range e.particles {
		p := &e.particles[i]
		p.dy += p.gravity * f.Seconds
		p.x, p.y, p.age = p.x+p.dx*f.Seconds, p.y+p.dy*f.Seconds, p.age+f.Seconds
	}
	e.particles = slices.DeleteFunc(e.particles, func(p particle) bool { return p.age >= p.life })
}

func (e *effects) draw(dst *ebiten.Image, a *art) {
	for _, p := range e.particles {
		left := 1 - p.age/p.life
		color := p.color.Fade(paint.Clamp(1.6 * left))
		if p.text != "" {
			paint.Text(dst, p.text, p.x, p.y, paint.Style{Font: paint.Bold, Size: 17, Color: color, Align: paint.Center})
		} else {
			a.draw(dst, key{shape: p.shape}, p.x, p.y, p.scale*(0.35+0.65*left), color)
		}
	}
}

// jolt returns how far the shake moves the field.
func (e *effects) jolt() (x, y float64) {
	reach := 9 * e.shake * e.shake
	return math.Round(reach * math.Sin(47*e.shake)), math.Round(reach * math.Cos(31*e.shake))
}
