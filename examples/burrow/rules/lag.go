package rules

// Online, a player sees their own rock a little ahead of the server, and the creatures a little
// behind it. So a rock remembers the gap as it was at the throw, and in each tick of its flight
// it meets the creatures where they were that long ago.

import (
	"slices"

	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
	"github.com/biota/biota/space"
)

// maxLag is how far back a hit is tested, whatever a client claims.
const maxLag = second / 2

func (t *tick) lagOf(in Input) uint8 {
	now := t.w.Tick()
	if t.predicted || in.Drawn == 0 || in.Drawn > now {
		return 0
	}
	return uint8(min(now-in.Drawn, maxLag))
}

// leaveTrail notes where the creature is, before its move in this tick.
func (c *Creature) leaveTrail(now uint64) {
	if len(c.Trail) != maxLag || c.MovedAt != now { // it has just woken
		c.Trail = slices.Repeat([]fixed.Vec2{c.Pos}, maxLag)
	}
	c.Trail[now%maxLag] = c.Pos
}

// posAt returns where the creature was at a tick, up to maxLag ago.
func (c *Creature) posAt(tick uint64) fixed.Vec2 {
	if len(c.Trail) != maxLag || tick >= c.MovedAt {
		return c.Pos
	}
	return c.Trail[tick%maxLag]
}

// firstHit returns the first hostile creature in a rock's way in this tick.
func (t *tick) firstHit(m *Missile) (victim biota.Ref[Creature], found bool) {
	lag := min(m.Lag, maxLag)
	rock, soonest := space.Circle(m.Pos, missileRadius), fixed.Num(0)
	// Nothing moves faster than it falls, so this circle holds all that can have been in the way.
	for ref := range t.creatures.Overlapping(space.Circle(m.Pos, fixed.One+fallSpeed*fixed.Num(lag))) {
		c := ref.Read(t.w)
		if !c.hostile() {
			continue
		}
		hit, ok := space.Cast(rock, m.Vel, space.Circle(c.posAt(t.w.Tick()-uint64(lag)), c.Species.Get().Radius))
		if ok && (!found || hit.Time < soonest) {
			victim, soonest, found = ref, hit.Time, true
		}
	}
	return victim, found
}
