package rules

import (
	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
)

const (
	// DashTicks is the time from one dash to the next.
	DashTicks = second
	// NovaRadius is how far a nova reaches, in pixels.
	NovaRadius = 230

	novaDamage = 12
	thrust     = px / 2
	crawl      = px / 4096 // too slow to see, but it keeps a resting ship's heading
	catchReach = 8 * px
)

// Pilot does what a player says.
type Pilot struct{ Seat uint8 }

func (p Pilot) control(t *turn, self Creature) {
	seat := t.seatOf(self.Base())
	s, armed := self.(Shooter)
	if seat == nil || !armed {
		return
	}
	ship := s.Arms()
	in, _ := t.input(int(p.Seat))

	ship.Vel = ship.Vel.Add(in.Move.vec().Scale(thrust))
	if ship.Vel.Within(fixed.Vec2{}, crawl) {
		ship.Vel = ship.Vel.WithLen(crawl)
	}
	if countDown(&seat.DashWait); in.Dash && seat.DashWait == 0 {
		t.dash(ship, seat, in.Move)
	}

	ship.Target = t.grid(Foes).nearest(t.w, ship.Pos)
	switch {
	case in.Aim != 0:
		ship.Target, ship.Gun.Aim = biota.Any[Thing]{}, in.Aim.angle()
	case ship.track(t.w):
	case in.Move != 0:
		ship.Gun.Aim = in.Move.angle()
	}
	if in.Fire {
		ship.fire(t.w)
	}

	t.catchPrey(ship, seat)
	t.collect(ship, seat)
	for s := range t.grid(Foes).touching(ship.Pos, ship.Radius) {
		if s.who.Alive(t.w) && t.hurt(seat.Ship.ID(), 1, nil) {
			ship.Vel = ship.Pos.Sub(s.pos).WithLen(7 * px)
			t.hurt(s.who.ID(), 2, seat)
		}
	}
}

// dash is a burst of speed during which nothing hurts.
func (t *turn) dash(ship *Armed, seat *Seat, dir Dir) {
	seat.DashWait = DashTicks
	if dir != 0 {
		ship.Vel = dir.vec()
	}
	ship.Vel = ship.Vel.WithLen(16 * px)
	ship.Shield = max(ship.Shield, second/3)
	emit(t.w, Dashed, Ship, ship.Pos)
	if seat.Charge >= t.match.FullCharge() {
		seat.Charge = 0
		t.nova(ship, seat)
	}
}

// nova hurts and throws back the foes nearby, and wipes out their bullets.
func (t *turn) nova(ship *Armed, seat *Seat) {
	emit(t.w, Nova, Ship, ship.Pos)
	for s := range t.grid(Foes).touching(ship.Pos, NovaRadius*px) {
		if foe := s.who.Write(t.w); foe != nil {
			foe.Base().Vel = s.pos.Sub(ship.Pos).WithLen(8 * px)
			t.hurt(s.who.ID(), novaDamage, seat)
		}
	}
	for bullet, b := range biota.All[Bullet](t.w).Read() {
		if b.Team == Foes && b.Pos.Within(ship.Pos, NovaRadius*px) {
			bullet.Destroy(t.w)
		}
	}
}

func (t *turn) catchPrey(ship *Armed, seat *Seat) {
	for s := range t.grid(Prey).touching(ship.Pos, ship.Radius+catchReach) {
		if s.who.Alive(t.w) {
			s.who.Destroy(t.w)
			seat.Charge = min(seat.Charge+1, t.match.FullCharge())
			seat.award(5)
			emit(t.w, Caught, Gleam, s.pos)
		}
	}
}
