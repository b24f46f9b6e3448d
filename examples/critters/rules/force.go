package rules

import (
	"cmp"

	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
)

// Force is one of the things that move a critter. A force whose handle leads
// nowhere does nothing.
type Force interface {
	Accel(w *biota.World, c *Critter) fixed.Vec2
}

// Drag takes a share of the speed each tick, which gives the other forces a limit.
type Drag struct{ Rate fixed.Num }

// Accel implements [Force].
func (f Drag) Accel(_ *biota.World, c *Critter) fixed.Vec2 { return c.Vel.Scale(-f.Rate) }

// Cruise pushes a critter on the way that it is going.
type Cruise struct{ Push fixed.Num }

// Accel implements [Force].
func (f Cruise) Accel(_ *biota.World, c *Critter) fixed.Vec2 { return c.Vel.WithLen(f.Push) }

// Seek pulls toward Goal, or with none toward the critter's Target.
type Seek struct {
	Goal biota.Any[Thing]
	Pull fixed.Num
}

// Accel implements [Force].
func (f Seek) Accel(w *biota.World, c *Critter) fixed.Vec2 {
	goal := cmp.Or(f.Goal, c.Target).Read(w)
	if goal == nil {
		return fixed.Vec2{}
	}
	return goal.Shape().Pos.Sub(c.Pos).WithLen(f.Pull)
}

// Evade pushes away from Threat while that is in range.
type Evade struct {
	Threat      biota.Any[Thing]
	Range, Push fixed.Num
}

// Accel implements [Force].
func (f Evade) Accel(w *biota.World, c *Critter) fixed.Vec2 {
	threat := f.Threat.Read(w)
	if threat == nil || !c.Pos.Within(threat.Shape().Pos, f.Range) {
		return fixed.Vec2{}
	}
	return c.Pos.Sub(threat.Shape().Pos).WithLen(f.Push)
}

// Orbit is a spring to a point that circles a boss.
type Orbit struct {
	Around        biota.Ref[Boss]
	Radius, Phase fixed.Num
}

// Accel implements [Force].
func (f Orbit) Accel(w *biota.World, c *Critter) fixed.Vec2 {
	boss := f.Around.Read(w)
	if boss == nil {
		return fixed.Vec2{}
	}
	angle := f.Phase + fixed.FromInt(boss.Age)/50
	post := boss.Pos.Add(fixed.FromAngle(angle).Scale(f.Radius))
	return post.Sub(c.Pos).Scale(fixed.One / 40)
}

// fear points c's Evade forces at threat.
func (c *Critter) fear(threat biota.Any[Thing]) {
	for i, f := range c.Forces {
		if evade, ok := f.(Evade); ok && evade.Threat != threat {
			evade.Threat = threat
			c.Forces[i] = evade
		}
	}
}
