package rules

import (
	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
)

// Body is what every object in the arena embeds.
type Body struct {
	Pos    fixed.Vec2 `biota:"lerp=64"`
	Vel    fixed.Vec2 `biota:"lerp"`
	Radius fixed.Num
	Age    int32
	Sprite Sprite
}

// Thing is any object in the arena: a critter, a bullet or a pickup.
type Thing interface{ Shape() *Body }

// Shape makes a [Thing] of whatever embeds a Body.
func (b *Body) Shape() *Body { return b }

func (b *Body) touches(o *Body) bool { return b.Pos.Within(o.Pos, b.Radius+o.Radius) }

// Team says who hurts whom.
type Team uint8

// The teams. The crowd is Prey: nobody shoots it, and both the others eat it.
const (
	Prey Team = iota
	Players
	Foes
	teams
)

// Critter is the base of all that lives.
type Critter struct {
	Body
	Name      string
	Species   Species
	Team      Team
	Health    int32
	MaxHealth int32
	Shield    int32 // ticks for which nothing hurts it
	Flash     int32 // ticks for which it shows a hit

	// Target is weak: it reads nil once that is gone, and nobody need be told.
	Target     biota.Any[Thing]
	Controller Controller
	Forces     []Force
}

// Creature is a [Critter], or any type that embeds one.
type Creature interface {
	Thing
	Base() *Critter
}

// Base makes a [Creature] of whatever embeds a Critter.
func (c *Critter) Base() *Critter { return c }

// HatchTicks is for how long a new foe is only a warning, which cannot move, hurt
// or be hurt.
const HatchTicks = 50

// Hatching reports whether c is still only a warning.
func (c *Critter) Hatching() bool { return c.Team == Foes && c.Age < HatchTicks }

// OnDestroy shows a burst however c went: shot, swept away by a new game, or
// with the boss that owned it.
func (c *Critter) OnDestroy(w *biota.World, _ biota.ID) {
	if c.Team != Prey {
		emit(w, Died, c.Species, c.Pos)
	}
}

// Armed is a critter with a gun. Its bullets live for as long as it holds them,
// so they vanish when it dies.
type Armed struct {
	Critter
	Gun     Gun
	Bullets []biota.Own[Bullet]
}

// Shooter is an [Armed], or any type that embeds one.
type Shooter interface {
	Creature
	Arms() *Armed
}

// Arms makes a [Shooter] of whatever embeds an Armed.
func (a *Armed) Arms() *Armed { return a }

// Boss owns its guards, which own their bullets: one Destroy ends them all.
type Boss struct {
	Armed
	Guards []biota.Own[Armed]
}

// move adds up the forces on c and moves it, bouncing off the walls.
func (c *Critter) move(w *biota.World) {
	var accel fixed.Vec2
	for _, f := range c.Forces {
		if f != nil {
			accel = accel.Add(f.Accel(w, c))
		}
	}
	c.Vel = c.Vel.Add(accel)
	free := c.Pos.Add(c.Vel)
	c.Pos = inArena(free, c.Radius)
	if c.Team == Players {
		return // a ship slides along a wall, facing the way that it is steered
	}
	if c.Pos.X != free.X {
		c.Vel.X /= -2
	}
	if c.Pos.Y != free.Y {
		c.Vel.Y /= -2
	}
}

// inArena returns the nearest place to p that is at least margin from the walls.
func inArena(p fixed.Vec2, margin fixed.Num) fixed.Vec2 {
	return p.Clamp(fixed.Vec2{X: margin, Y: margin}, fixed.Vec2{X: Width*px - margin, Y: Height*px - margin})
}

// countDown takes one tick off a timer that stops at zero.
func countDown(timer *int32) { *timer = max(*timer, 1) - 1 }
