package main

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/biota/biota/examples/critters/rules"
	"github.com/biota/biota/examples/internal/paint"
)

const maxParticles = 1500

// effects are the sparks and the shaking. They are no part of the world, so they
// may use floats and any random numbers.
type effects struct {
	particles []particle
	shake     float64
	jolt      point // how far the shaking has moved the arena
}

type particle struct {
	art       rules.Art
	at, vel   point
	from, to  float64 // its radius
	age, life float64
	color     paint.Color
}

func (fx *effects) show(e rules.Event) {
	at, c := point{float64(e.X), float64(e.Y) + barHeight}, speciesColor(e.Species)
	switch e.Kind {
	case rules.Hit:
		fx.sparks(at, 4, 220, c)
		if e.Species == rules.Ship {
			fx.burst(at, 2, rose)
			fx.shake = 9
		}
	case rules.Died:
		size := 1.0
		switch e.Species {
		case rules.Gulper:
			size = 2
		case rules.Ship:
			size = 3
		case rules.Queen:
			size = 6
		}
		fx.burst(at, size, c)
		fx.shake = max(fx.shake, 2*size)
	case rules.Caught, rules.Eaten:
		fx.sparks(at, 3, 90, c)
	case rules.Collected:
		fx.ring(at, 50, 0.4, gold)
		fx.sparks(at, 12, 200, gold)
	case rules.Dashed:
		fx.ring(at, 36, 0.3, sky)
	case rules.Nova:
		fx.ring(at, rules.NovaRadius, 0.45, paint.White)
		fx.ring(at, rules.NovaRadius, 0.8, aqua)
		fx.sparks(at, 90, 950, aqua)
		fx.shake = 10
	}
}

func (fx *effects) add(p particle) {
	if len(fx.particles) < maxParticles {
		fx.particles = append(fx.particles, p)
	}
}

func (fx *effects) burst(at point, size float64, c paint.Color) {
	fx.add(particle{art: artGlow, at: at, from: 40 * size, to: 55 * size, life: 0.3, color: c.Mix(paint.White, 0.4)})
	fx.ring(at, 38*size, 0.3+size/10, c)
	fx.sparks(at, int(18*size), 240+90*size, c)
}

func (fx *effects) ring(at point, radius, life float64, c paint.Color) {
	fx.add(particle{art: artRing, at: at, from: radius / 6, to: radius, life: life, color: c})
}

func (fx *effects) sparks(at point, n int, speed float64, c paint.Color) {
	for range n {
		vel := polar(2*math.Pi*rand.Float64(), speed*(0.25+0.75*rand.Float64()))
		fx.add(particle{art: artGlow, at: at, vel: vel, from: 6, to: 3, life: 0.35 + 0.5*rand.Float64(), color: c.Fade(2)})
	}
}

// trail leaves a wake that is as bright as the ship is fast, at any frame rate.
func (fx *effects) trail(at point, travel float64, c paint.Color) {
	if travel > 0.005 {
		fx.add(particle{art: artGlow, at: at, from: 13, to: 4, life: 0.5, color: c.Fade(min(4*travel, 0.8))})
	}
}

func (fx *effects) update(seconds float64) {
	if seconds == 0 {
		return
	}
	drag := math.Exp(-4 * seconds)
	for i := range fx.particles {
		p := &fx.particles[i]
		p.age += seconds
		p.at, p.vel = p.at.plus(p.vel.times(seconds)), p.vel.times(drag)
	}
	fx.particles = slices.DeleteFunc(fx.particles, func(p particle) bool { return p.age >= p.life })
	fx.shake *= drag * drag
	fx.jolt = polar(2*math.Pi*rand.Float64(), fx.shake)
}

func (fx *effects) draw(screen *ebiten.Image, g *gallery) {
	for _, p := range fx.particles {
		left := 1 - p.age/p.life
		g.still(screen, p.art, stamp{
			at: p.at.plus(fx.jolt), radius: p.to + (p.from-p.to)*left*left*left, tint: p.color.Light(left),
			angle: math.Atan2(p.vel.y, p.vel.x), stretch: p.vel.length() / 70,
		})
	}
}
