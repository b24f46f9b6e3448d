package rules

import (
	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
)

// Controller is a critter's mind: it picks targets and pulls triggers, and leaves
// most of the moving to the forces. One that remembers something is held by
// pointer, and is copied and saved with its critter all the same.
type Controller interface {
	control(t *turn, self Creature)
}

// thinks spreads the search for targets over the ticks.
func thinks(c *Critter) bool { return c.Age%16 == 0 }

// Follower swims after its target, or leads the school if it has none, and keeps
// clear of the nearest player.
type Follower struct{}

func (Follower) control(t *turn, self Creature) {
	c := self.Base()
	if !thinks(c) {
		return
	}
	c.fear(t.grid(Players).nearest(t.w, c.Pos))
	if !c.Target.Alive(t.w) {
		homeward := centre().Sub(c.Pos).Scale(px / 2500)
		c.Vel = c.Vel.Add(t.scatter(px / 2)).Add(homeward)
	}
}

// Hunter goes for the nearest player.
type Hunter struct{}

func (Hunter) control(t *turn, self Creature) {
	if c := self.Base(); thinks(c) || !c.Target.Alive(t.w) {
		c.Target = t.grid(Players).nearest(t.w, c.Pos)
	}
}

// Charger hunts, but every so often stops, takes aim and charges.
type Charger struct {
	Wait int32 // ticks until the next charge
}

// WindingUp reports whether a charge is about to come.
func (ch *Charger) WindingUp() bool { return ch.Wait < 40 }

func (ch *Charger) control(t *turn, self Creature) {
	Hunter{}.control(t, self)
	c := self.Base()
	prey := c.Target.Read(t.w)
	if prey == nil {
		return
	}
	line := prey.Shape().Pos.Sub(c.Pos)
	switch countDown(&ch.Wait); {
	case ch.Wait == 0:
		c.Vel, ch.Wait = line.WithLen(10*px), 3*second
	case ch.WindingUp():
		c.Vel = line.WithLen(px / 8)
	}
}

// Glutton steals pickups and eats the crowd until it is full grown, and then
// turns on the players.
type Glutton struct{}

const fullGrown = 32 * px

func (Glutton) control(t *turn, self Creature) {
	c := self.Base()
	if pickup, ok := c.Target.Read(t.w).(*Pickup); ok && c.touches(&pickup.Body) {
		c.Target.Destroy(t.w)
		emit(t.w, Eaten, c.Species, pickup.Pos)
	}
	for s := range t.grid(Prey).touching(c.Pos, c.Radius) {
		if c.Radius < fullGrown && s.who.Alive(t.w) {
			s.who.Destroy(t.w)
			c.Radius += px
			c.Health++
			c.MaxHealth++
			emit(t.w, Eaten, c.Species, s.pos)
		}
	}
	if !thinks(c) {
		return
	}
	c.Target = nearestPickup(t.w, c.Pos)
	if c.Target.IsNil() && c.Radius < fullGrown {
		c.Target = t.grid(Prey).nearest(t.w, c.Pos)
	}
	if c.Target.IsNil() {
		c.Target = t.grid(Players).nearest(t.w, c.Pos)
	}
}

// Gunner hunts, keeps its distance and shoots.
type Gunner struct{}

func (Gunner) control(t *turn, self Creature) {
	Hunter{}.control(t, self)
	c := self.Base()
	c.fear(c.Target)
	if s, ok := self.(Shooter); ok && s.Arms().track(t.w) {
		s.Arms().fire(t.w)
	}
}

// Matriarch goes round three attacks, and faster once she is badly hurt.
type Matriarch struct {
	Clock int32
}

func (m *Matriarch) control(t *turn, self Creature) {
	Hunter{}.control(t, self)
	s, ok := self.(Shooter)
	if !ok || !s.Arms().track(t.w) {
		return
	}
	a := s.Arms()
	beat := int32(6)
	if a.Health < a.MaxHealth/2 {
		beat = 4
	}
	const attack, pause = 4 * second, second
	m.Clock++
	now := m.Clock % attack
	if now < pause || now%beat != 0 {
		return
	}
	switch spin := fixed.FromInt(m.Clock) / 22; m.Clock / attack % 3 {
	case 0:
		a.volley(t.w, spin, 3, 2*fixed.Pi/3)
	case 1:
		if now%(7*beat) == 0 {
			a.volley(t.w, spin, 20, 2*fixed.Pi/20)
		}
	case 2:
		if now%(5*beat) == 0 {
			a.volley(t.w, a.Gun.Aim, 5, px/5)
			t.spill(a.Pos, 1)
		}
	}
}

// spill lets out nippers that need no hatching.
func (t *turn) spill(at fixed.Vec2, n int) {
	for range n {
		c := t.nipper(at.Add(t.scatter(10 * px)))
		c.Age, c.Vel = HatchTicks, t.scatter(4*px)
		biota.Create(t.w, c)
	}
}
