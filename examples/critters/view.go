package main

import (
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/biota/biota"
	"github.com/biota/biota/examples/critters/rules"
	"github.com/biota/biota/examples/internal/paint"
	"github.com/biota/biota/examples/internal/sound"
	"github.com/biota/biota/fixed"
	"github.com/biota/biota/play"
	"github.com/biota/biota/play/ebitengine"
)

const (
	barHeight    = 48
	screenWidth  = rules.Width
	screenHeight = rules.Height + barHeight
)

// view draws the world, and keeps all that is only for show.
type view struct {
	session  *play.Session[rules.Input]
	gallery  *gallery
	backdrop *ebiten.Image
	effects  effects
	band     band
	seconds  float64
}

func (v *view) open(w *ebitengine.Window[rules.Input]) {
	*v = view{session: w.Session(), gallery: newGallery(), backdrop: paint.Shade(screenWidth, screenHeight, seabed)}
	v.band.speaker = sound.For(v.session)
}

func (v *view) online() bool { return v.session.Match() != nil }

func onScreen(p fixed.Vec2) point { return point{p.X.Float64(), p.Y.Float64() + barHeight} }

func (v *view) show(e rules.Event) {
	v.effects.show(e)
	v.band.play(e, v.seconds)
}

func (v *view) update(f ebitengine.Frame) {
	v.seconds += f.Seconds
	v.band.speaker.Mute(f.Muted)
	// Online, sparks are shown on a guess, once however often their tick is played.
	// A game's end is too much to take back, so it waits until it is final.
	for e := range play.Events[rules.Event](f) {
		if e.Kind != rules.GameEnded {
			v.show(e)
		}
	}
	for e := range play.ConfirmedEvents[rules.Event](f) {
		if e.Kind == rules.GameEnded {
			v.show(e)
		}
	}
	for i, seat := range matchOf(f.World).Seats {
		if ship := seat.Ship.Read(f.World); ship != nil {
			v.effects.trail(onScreen(ship.Pos), ship.Vel.Len().Float64()*f.Seconds, seatColor(i))
		}
	}
	v.effects.update(f.Seconds)
	v.gallery.update(f.Seconds)
}

func seatColor(seat int) paint.Color { return seatColors[seat%len(seatColors)] }

func (v *view) draw(screen *ebiten.Image, f ebitengine.Frame) {
	w := f.World
	screen.DrawImage(v.backdrop, &ebiten.DrawImageOptions{Blend: ebiten.BlendCopy})
	v.drawSnow(screen)
	for _, p := range biota.All[rules.Pickup](w).Read() {
		v.drawPickup(screen, p)
	}
	for _, team := range [...]rules.Team{rules.Prey, rules.Foes} {
		for _, creature := range biota.AllAs[rules.Creature](w).Read() {
			if c := creature.Base(); c.Team == team {
				v.drawCritter(screen, c)
			}
		}
	}
	v.effects.draw(screen, v.gallery)
	m := matchOf(w)
	for i := range m.Seats {
		v.drawShip(screen, w, m, i)
	}
	for _, b := range biota.All[rules.Bullet](w).Read() {
		if b.Team == rules.Foes {
			v.drawBody(screen, &b.Body, 1, paint.White)
		}
	}
	v.drawHUD(screen, f)
}

func (v *view) place(b *rules.Body) point { return onScreen(b.Pos).plus(v.effects.jolt) }

func (v *view) drawBody(screen *ebiten.Image, b *rules.Body, scale float64, tint paint.Color) {
	if b.Sprite == nil {
		return
	}
	pose := b.Sprite.Pose(b)
	v.gallery.draw(screen, pictureKey{pose.Art, pose.Frame},
		stamp{at: v.place(b), radius: scale * b.Radius.Float64(), angle: pose.Angle.Float64(), tint: tint})
}

// drawSnow draws specks that sink through the water.
func (v *view) drawSnow(screen *ebiten.Image) {
	for i := range 60 {
		n := float64(i)
		near := math.Mod(n*0.37, 1)
		at := point{
			math.Mod(n*n*61.8, screenWidth) + 14*math.Sin(v.seconds/3+n),
			barHeight + math.Mod(n*97+v.seconds*(4+10*near), rules.Height),
		}
		v.gallery.still(screen, artGlow, stamp{at: at, radius: 2 + 3*near, tint: sky.Light(0.3)})
	}
}

func (v *view) drawPickup(screen *ebiten.Image, p *rules.Pickup) {
	strength := 1.0
	if rules.PickupTicks-p.Age < 150 && p.Age/8%2 == 0 {
		strength = 0.35
	}
	size := min(float64(p.Age)/10, 1) + 0.06*math.Sin(float64(p.Age)/8)
	v.drawBody(screen, &p.Body, size, paint.White.Fade(strength))
}

func (v *view) drawCritter(screen *ebiten.Image, c *rules.Critter) {
	at, radius := v.place(&c.Body), c.Radius.Float64()
	if c.Hatching() {
		t := float64(c.Age) / rules.HatchTicks
		v.gallery.still(screen, artRing, stamp{at: at, radius: radius * (3 - 2*t), tint: speciesColor(c.Species).Light(0.8 * t)})
		v.drawBody(screen, &c.Body, t, paint.White.Light(0.6*t))
		return
	}
	if charger, ok := c.Controller.(*rules.Charger); ok && charger.WindingUp() {
		angle, t := c.Vel.Angle().Float64(), 1-float64(charger.Wait)/40
		v.gallery.still(screen, artGlow, stamp{at: at.plus(polar(angle, 90)), radius: 7, stretch: 17, angle: angle, tint: amber.Light(0.7 * t)})
	}
	v.drawBody(screen, &c.Body, 1, paint.White)
	if c.Flash > 0 {
		// A big critter is hit all the time, and would be nothing but white.
		v.drawBody(screen, &c.Body, 1, paint.White.Light(2.5*float64(c.Flash)/max(radius, 1)))
	}
}

func (v *view) drawShip(screen *ebiten.Image, w *biota.World, m *rules.Match, player int) {
	seat, c := &m.Seats[player], seatColor(player)
	ship := seat.Ship.Read(w)
	if ship == nil {
		return
	}
	at := v.place(&ship.Body)
	for _, bullet := range ship.Bullets {
		if b := bullet.Read(w); b != nil {
			v.drawBody(screen, &b.Body, 1, c.Fade(0.9))
		}
	}
	if target := ship.Target.Read(w); target != nil {
		b := target.Shape()
		v.gallery.still(screen, artSights, stamp{at: v.place(b), radius: b.Radius.Float64() + 10, angle: 2*v.seconds + float64(player), tint: c.Light(0.7)})
	}
	v.gallery.still(screen, artGlow, stamp{at: at, radius: 60, tint: c.Light(0.22)})
	if seat.Charge >= m.FullCharge() {
		for i := range 5 {
			orbit := polar(5*v.seconds+2*math.Pi*float64(i)/5, 27)
			v.gallery.still(screen, artGlow, stamp{at: at.plus(orbit), radius: 6, tint: aqua.Light(1.6)})
		}
	}
	if ship.Shield > 0 {
		v.gallery.still(screen, artRing, stamp{at: at, radius: 23, tint: c.Light(min(float64(ship.Shield)/30, 1))})
	}
	v.drawBody(screen, &ship.Body, 1.1, c)
	v.gallery.still(screen, artBarrel, stamp{at: at, radius: 12, angle: ship.Gun.Aim.Float64(), tint: c.Light(0.9)})
}

func (v *view) close() {
	v.gallery.close()
	v.backdrop.Deallocate()
}
