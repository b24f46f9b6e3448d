package main

import (
	"math"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/biota/biota"
	"github.com/biota/biota/examples/burrow/rules"
	"github.com/biota/biota/examples/internal/paint"
	"github.com/biota/biota/space"
)

// scene is one frame being drawn.
type scene struct {
	*view
	screen  *ebiten.Image
	w       *biota.World
	land    *rules.Land
	terrain *rules.Terrain
	player  *rules.Player
}

func (s scene) draw() {
	s.lighting.begin(s.camera.corner().cell(), s.land, s.terrain)
	s.effects.halos = s.effects.halos[:0]
	s.drawSky()
	s.drawTiles()
	s.drawCreatures()
	for _, m := range biota.All[rules.Missile](s.w).Read() {
		size := 0.55
		if m.Item == rules.Bomb {
			size = 0.8
			s.shine(pointOf(m.Pos), flame, 0.7)
		}
		s.sprite(s.art.item(m.Item, 6*s.clock), pointOf(m.Pos), size, 2*m.Pos.X.Float64(), false, paint.White)
	}
	for _, p := range rules.Playing(s.w) {
		s.drawPlayer(p)
	}
	s.drawParticles(false)

	ambient := paint.Hex(0x1c1a28)
	if s.builder.active() || s.land.WonAt > 0 {
		ambient = paint.Hex(0x8c8478)
	}
	for _, f := range s.effects.flashes {
		s.lighting.add(f.at, f.color.Light(f.strength))
	}
	s.lighting.draw(s.screen, &s.camera, ambient)
	s.drawGlows()
	s.drawNames()
}

// sprite draws a figure that may be turned, and mirrored to face left.
func (s scene) sprite(img *ebiten.Image, at point, scale, angle float64, mirrored bool, tint paint.Color) {
	op := ebiten.DrawImageOptions{Filter: ebiten.FilterLinear}
	op.GeoM.Translate(-float64(img.Bounds().Dx())/2, -float64(img.Bounds().Dy())/2)
	op.GeoM.Rotate(angle)
	op.GeoM.Scale(scale, scale)
	if mirrored {
		op.GeoM.Scale(-1, 1)
	}
	x, y := s.camera.onScreen(at)
	op.GeoM.Translate(math.Round(x), math.Round(y))
	op.ColorScale.Scale(float32(tint.R), float32(tint.G), float32(tint.B), float32(tint.A))
	s.screen.DrawImage(img, &op)
}

// shine lights the tiles round a point, and gives it a halo.
func (s scene) shine(at point, c paint.Color, strength float64) {
	s.lighting.add(at, c.Mix(paint.White, 0.3).Light(strength))
	s.effects.halos = append(s.effects.halos, flash{at, c, strength})
}

const healthBarWidth = 26 // in pixels

func (s scene) drawCreatures() {
	corner := s.camera.corner()
	seen := space.Box(corner.add(-4, -4).vec(), corner.add(columns+4, rows+4).vec())
	for ref := range rules.CreaturesByPlace.In(s.w).Overlapping(seen) {
		c := ref.Read(s.w)
		at, cycles, tint := pointOf(c.Pos), float64(s.w.Tick())/20+float64(ref.ID()%7)/7, paint.White
		if c.Stunned > 0 {
			tint = paint.Color{R: 2, G: 0.7, B: 0.7, A: 1}
		}
		s.sprite(s.art.creature(c.Species, cycles), at, 1, 0, c.Heading.X < 0, tint)
		if light := speciesLight[c.Species]; light > 0 {
			s.shine(at, speciesColors[c.Species], light*(0.9+0.1*math.Sin(cycles*2)))
		} else {
			s.lighting.add(at, paint.White.Light(0.3)) // a danger can always be made out
		}
		if full := c.Species.Get().Health; c.Health < full && ref != s.land.Warden {
			x, y := s.camera.onScreen(at)
			s.bar(x-healthBarWidth/2, y-20, healthBarWidth, 4, float64(c.Health)/float64(full), blood)
		}
	}
}

// drawNames labels the other moles of an online game, with a bar for one that is hurt.
func (s scene) drawNames() {
	const lineHeight, width = 16, 70 // in pixels; a longer name may still touch another
	var labels []point
	for _, p := range rules.Playing(s.w) {
		if p.Name == "" || int(p.Seat) == s.seat {
			continue
		}
		x, y := s.camera.onScreen(pointOf(p.Pos))
		x, y = math.Round(x), math.Round(y)
		label := point{x, y - 32}
		for slices.ContainsFunc(labels, func(l point) bool { return math.Abs(l.x-x) < width && math.Abs(l.y-label.y) < lineHeight }) {
			label.y -= lineHeight
		}
		labels = append(labels, label)
		s.shadowed(p.Name, label.x, label.y, paint.Style{Font: paint.Bold, Size: 14, Align: paint.Center}, paint.White, 0.95)
		if full := p.Tool().Health; p.Health < full {
			s.bar(x-healthBarWidth/2, y-22, healthBarWidth, 4, float64(p.Health)/float64(full), blood)
		}
	}
}

func (s scene) drawPlayer(p *rules.Player) {
	if hardness := s.terrain.At(p.Digging).Material().Get().Hardness; p.Progress > 0 && hardness > 0 {
		s.stamp(s.art.cracks(float64(p.Progress)/float64(hardness)), p.Digging, 1)
	}
	at := pointOf(p.Pos)
	s.lighting.add(at, paint.Hex(0xffeccc).Light(1.9))
	if p.Health <= 0 {
		s.sprite(s.art.mole(0), at.add(0, 0.1), 1, -math.Pi/2, p.Left, paint.White.Fade(0.7))
		return
	}
	tint, stride, lean := paint.White, 0.0, 0.8*p.Vel.X.Abs().Float64()
	if now := s.w.Tick(); now < p.SafeUntil && now/4%2 == 0 {
		tint = paint.Color{R: 1.4, G: 0.5, B: 0.5, A: 1}
	}
	switch {
	case p.Climbing:
		stride, lean = at.y, -0.35
	case !p.Grounded:
		stride = 0.25
	case p.Vel.X != 0:
		stride = at.x / 2
	}
	s.sprite(s.art.mole(stride), at, 1, lean, p.Left, tint)

	swing, hand := -0.25, 0.2
	if p.Swinging {
		toward := pointOf(p.Digging.Center().Sub(p.Pos))
		if math.Hypot(toward.x, toward.y) > 4 {
			toward = point{1, 0} // at the air
		}
		swing = math.Atan2(toward.y, math.Abs(toward.x)) - 1.3 + 1.7*float64(s.w.Tick()%10)/9
	}
	if p.Left {
		hand = -hand
	}
	s.sprite(s.art.pick(p.Tool()), at.add(hand, 0.14), 1, swing, p.Left, paint.White)
}
