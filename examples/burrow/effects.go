package main

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/biota/biota/examples/internal/paint"
)

const (
	maxParticles   = 900
	captionSeconds = 1.1
)

// effects are the chips, sparks, captions and shaking. They are no part of the world, so
// they may use floats and any random numbers.
type effects struct {
	particles []particle
	captions  []caption
	flashes   []flash // lights that fade
	halos     []flash // round what shines in this frame
	shake     float64
	pain      float64 // reddens the screen
	seconds   float64 // of this frame
}

// particle is a chip, which falls and is lit like a tile, or a spark, which floats and glows.
type particle struct {
	at, vel    point
	size, life float64
	color      paint.Color
	spark      bool
}

type caption struct {
	at    point
	text  string
	color paint.Color
	age   float64
}

type flash struct {
	at       point
	color    paint.Color
	strength float64
}

func (fx *effects) scatter(at point, c paint.Color, n int, speed float64, spark bool) {
	for range min(n, maxParticles-len(fx.particles)) {
		sin, cos := math.Sincos(2 * math.Pi * rand.Float64())
		v := speed * (0.3 + rand.Float64())
		fx.particles = append(fx.particles, particle{
			at: at.add(cos/4, sin/4), vel: point{v * cos, v*sin - speed/3}, spark: spark,
			size: 3 + 4*rand.Float64(), life: 0.3 + 0.5*rand.Float64(), color: brighten(c, 0.5*rand.Float64()-0.2),
		})
	}
}

func (fx *effects) chips(at point, c paint.Color, n int) { fx.scatter(at, c, n, 5, false) }

func (fx *effects) sparks(at point, c paint.Color, n int, speed float64) {
	fx.scatter(at, c, n, speed, true)
}

// simmer now and then lets a spark rise from lava.
func (fx *effects) simmer(at point) {
	if rand.Float64() < fx.seconds {
		fx.sparks(at.add(0, -0.5), flame, 1, 1.5)
	}
}

// say shows a caption, above any that it would cover.
func (fx *effects) say(at point, text string, c paint.Color) {
	for _, other := range fx.captions {
		if near := math.Abs(other.at.x-at.x) < 3 && math.Abs(other.at.y-at.y) < 0.55; near && other.text == text {
			return
		} else if near {
			at.y = other.at.y - 0.55
		}
	}
	fx.captions = append(fx.captions, caption{at: at, text: text, color: c})
}

// update ages everything, and returns how far the shaking moves the camera.
func (fx *effects) update(seconds float64) (jolt point) {
	fx.seconds = seconds
	for i := range fx.particles {
		p := &fx.particles[i]
		if p.spark {
			drag := math.Exp(-3 * seconds)
			p.vel = point{p.vel.x * drag, p.vel.y*drag - 2*seconds}
		} else {
			p.vel.y += 24 * seconds
		}
		p.at, p.life = p.at.add(p.vel.x*seconds, p.vel.y*seconds), p.life-seconds
	}
	for i := range fx.captions {
		fx.captions[i].age += seconds
		fx.captions[i].at.y -= seconds
	}
	for i := range fx.flashes {
		fx.flashes[i].strength *= math.Exp(-5 * seconds)
	}
	fx.particles = slices.DeleteFunc(fx.particles, func(p particle) bool { return p.life <= 0 })
	fx.captions = slices.DeleteFunc(fx.captions, func(c caption) bool { return c.age > captionSeconds })
	fx.flashes = slices.DeleteFunc(fx.flashes, func(f flash) bool { return f.strength < 0.05 })
	fx.shake, fx.pain = max(fx.shake-1.2*seconds, 0), max(fx.pain-3*seconds, 0)
	if seconds == 0 {
		return point{}
	}
	return point{fx.shake * (rand.Float64() - 0.5), fx.shake * (rand.Float64() - 0.5)}
}

func (s scene) drawParticles(sparks bool) {
	for _, p := range s.effects.particles {
		x, y := s.camera.onScreen(p.at)
		if size := p.size * paint.Clamp(4*p.life); p.spark && sparks {
			paint.Sprite(s.screen, s.art.glow(), x, y, size/16, p.color.Light(1))
		} else if !p.spark && !sparks {
			paint.Rect(s.screen, x-size/2, y-size/2, size, size, p.color)
		}
	}
}

// drawGlows draws what the darkness does not dim.
func (s scene) drawGlows() {
	for _, f := range slices.Concat(s.effects.halos, s.effects.flashes) {
		x, y := s.camera.onScreen(f.at)
		// A wide halo is faint, so that it does not wash out what it surrounds.
		paint.Sprite(s.screen, s.art.glow(), x, y, 1.6*f.strength, f.color.Light(min(0.5, 0.4/f.strength)))
	}
	s.drawParticles(true)
	for _, c := range s.effects.captions {
		x, y := s.camera.onScreen(c.at)
		s.shadowed(c.text, math.Round(x), math.Round(y), paint.Style{Font: paint.Bold, Size: 15, Align: paint.Center}, c.color, paint.Clamp(4*(captionSeconds-c.age)))
	}
	if s.effects.pain > 0 {
		paint.Rect(s.screen, 0, 0, screenWidth, screenHeight, blood.Fade(0.22*s.effects.pain))
	}
}
