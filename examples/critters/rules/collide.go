package rules

import "github.com/biota/biota"

// jostle pushes c away from the team-mates that it overlaps. It stops at a few, so
// that a crush costs no more than a crowd.
func (t *turn) jostle(self biota.Any[Creature], c *Critter) {
	if c.Species == Queen {
		return
	}
	felt := 0
	for s := range t.grid(c.Team).touching(c.Pos, c.Radius) {
		if s.who == self {
			continue
		}
		c.Vel = c.Vel.Add(c.Pos.Sub(s.pos).WithLen(px / 6))
		if felt++; felt == 4 {
			break
		}
	}
}

// hurt takes health from a critter of any kind, and reports whether it could. A
// kill scores for by, which may be nil.
func (t *turn) hurt(victim biota.ID, damage int32, by *Seat) bool {
	who, ok := biota.As[Creature](t.w, victim)
	if !ok {
		return false
	}
	c := who.Write(t.w).Base()
	if c.Shield > 0 {
		return false
	}
	c.Health -= damage
	c.Flash = 5
	emit(t.w, Hit, c.Species, c.Pos)

	seat := t.seatOf(c)
	if seat != nil {
		seat.Streak, c.Shield = 0, 3*second/2
	}
	if c.Health > 0 {
		return true
	}
	who.Destroy(t.w)
	if seat != nil {
		seat.Respawn = respawnTicks
	}
	if by != nil {
		by.award(c.Species.points())
		by.Streak++
	}
	t.leaveBehind(c)
	return true
}

// leaveBehind makes what comes out of a dead critter.
func (t *turn) leaveBehind(c *Critter) {
	switch {
	case c.Species == Gulper:
		t.spill(c.Pos, c.Radius.Int()/7)
	case c.Species == Queen:
		for gift := range gifts {
			t.drop(gift, c.Pos.Add(t.scatter(50*px)))
		}
	case c.Team == Foes && t.w.Rand().Int32N(100) < 6+c.Species.points()/20:
		t.drop(Gift(t.w.Rand().Int32N(int32(gifts))), c.Pos)
	}
}
