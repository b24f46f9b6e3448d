package rules

import (
	"slices"

	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
)

// Gun is what an [Armed] critter shoots with.
type Gun struct {
	Aim     fixed.Num `biota:"angle"`
	Barrels int32
	Reload  int32 // ticks between shots
	Wait    int32 // ticks until the next
	Speed   fixed.Num
}

// Bullet belongs to the critter that fired it.
type Bullet struct {
	Body
	Team Team
}

// track aims at the target, a little ahead of it, and reports whether there is one.
func (a *Armed) track(w *biota.World) bool {
	target := a.Target.Read(w)
	if target == nil {
		return false
	}
	b := target.Shape()
	a.Gun.Aim = b.Pos.Add(b.Vel.Scale(8 * px)).Sub(a.Pos).Angle()
	return true
}

// fire shoots every barrel, if the gun is loaded.
func (a *Armed) fire(w *biota.World) {
	if a.Gun.Wait == 0 {
		a.Gun.Wait = a.Gun.Reload
		a.volley(w, a.Gun.Aim, a.Gun.Barrels, px/8)
	}
}

// volley shoots a fan of n bullets that are gap radians apart.
func (a *Armed) volley(w *biota.World, aim fixed.Num, n int32, gap fixed.Num) {
	var sprite Sprite = Still{"spit"}
	if a.Team == Players {
		sprite = Flipbook{"bolt", 1}
	}
	for i := range n {
		dir := fixed.FromAngle(aim + gap*fixed.Num(2*i+1-n)/2)
		a.Bullets = append(a.Bullets, biota.CreateOwned(w, Bullet{Team: a.Team, Body: Body{
			Pos: a.Pos.Add(dir.Scale(a.Radius)), Vel: dir.Scale(a.Gun.Speed), Radius: 4 * px, Sprite: sprite,
		}}))
	}
	emit(w, Fired, a.Species, a.Pos)
}

// flyBullets moves a's bullets. To drop a spent one from the slice is to destroy it.
func (t *turn) flyBullets(a *Armed) {
	countDown(&a.Gun.Wait)
	seat := t.seatOf(&a.Critter)
	a.Bullets = slices.DeleteFunc(a.Bullets, func(bullet biota.Own[Bullet]) bool {
		b := bullet.Write(t.w)
		return b == nil || t.fly(b, seat)
	})
}

// fly moves a bullet, and reports whether it is spent.
func (t *turn) fly(b *Bullet, by *Seat) bool {
	b.Age++
	b.Pos = b.Pos.Add(b.Vel)
	victims := Players
	if b.Team == Players {
		victims = Foes
	}
	for s := range t.grid(victims).touching(b.Pos, b.Radius) {
		if s.who.Alive(t.w) {
			t.hurt(s.who.ID(), 1, by)
			return true
		}
	}
	return b.Pos != inArena(b.Pos, 0)
}
