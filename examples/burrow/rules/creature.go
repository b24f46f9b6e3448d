package rules

import (
	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
	"github.com/biota/biota/space"
)

const (
	thinkTicks  = 8 // between looks at the neighbours
	stunTicks   = 14
	summonTicks = 30 * thinkTicks
	maxSummoned = 5
	flockRadius = 3 * fixed.One
	elbowRoom   = 900 * milli
	hopSpeed    = 230 * milli
)

// wakeRange is how far from a player creatures move. It is well past the screen's edge.
var wakeRange = fixed.Vec2{X: 48 * fixed.One, Y: 32 * fixed.One}

// Creature is anything that lives in the caves.
type Creature struct {
	Species biota.Def[Species]
	Pos     fixed.Vec2 `biota:"lerp,quantize=0.01"`
	Vel     fixed.Vec2 `biota:"server"`
	Heading fixed.Vec2 `biota:"quantize=0.01"` // the velocity that it wants
	Health  int32
	Stunned uint8  // for this many more ticks
	Age     uint32 `biota:"server"` // in ticks awake, from a random start so that a group thinks in turns
	MovedAt uint64 `biota:"server"` // the tick after its last move, so that two players wake it once

	// Trail has its last positions, at the tick modulo the length. Only a hostile one that
	// has been near an online player has any.
	Trail []fixed.Vec2 `biota:"server"`
}

// CreaturesByPlace finds the creatures that are near something.
var CreaturesByPlace = space.IndexOf(func(c *Creature) (space.Shape, bool) {
	if c.Species.IsNil() { // as an edit may leave it; nothing finds it then
		return space.Shape{}, false
	}
	return space.Circle(c.Pos, c.Species.Get().Radius), true
})

func hatch(w *biota.World, species biota.Def[Species], pos fixed.Vec2) biota.Ref[Creature] {
	return biota.Create(w, Creature{Species: species, Pos: pos, Health: species.Get().Health, Age: w.Rand().Uint32N(256)})
}

func (c *Creature) hostile() bool { return c.Species.Get().Damage > 0 }

// moveCreatures moves those that are near a player. The rest are not written, so they
// cost nothing in a tick, a snapshot or a checksum.
func (t *tick) moveCreatures() {
	next := t.w.Tick() + 1
	for _, p := range Playing(t.w) {
		for ref := range t.creatures.Overlapping(space.Box(p.Pos.Sub(wakeRange), p.Pos.Add(wakeRange))) {
			c := ref.Write(t.w)
			if c.MovedAt == next {
				continue
			}
			if c.hostile() && p.Name != "" {
				c.leaveTrail(t.w.Tick())
			}
			c.MovedAt = next
			if c.Age++; c.Age%thinkTicks == 0 {
				t.think(ref, c)
			}
			t.crawl(c)
		}
	}
	for ref, p := range Playing(t.w) {
		for biter := range t.creatures.Overlapping(p.shape()) {
			if c := biter.Read(t.w); c.hostile() && c.Stunned == 0 {
				t.hurt(ref, c.Species.Get().Damage, c.Pos)
			}
		}
	}
}

// think chooses a heading: on as before with a wobble, bent by the neighbours, and by a
// player in sight most of all.
func (t *tick) think(self biota.Ref[Creature], c *Creature) {
	s, r := c.Species.Get(), t.w.Rand()
	wobble := fixed.Vec2{X: fixed.Random(r, -fixed.Half, fixed.Half), Y: fixed.Random(r, -fixed.Half, fixed.Half)}
	way, speed := c.Heading.Normalize().Add(wobble).Add(t.flock(self, c)), s.Speed/2

	prey, near := t.players.Nearest(c.Pos, s.Sight, nil)
	if near {
		toward := prey.Read(t.w).Pos.Sub(c.Pos)
		if !c.hostile() {
			toward = toward.Neg()
		}
		if _, hidden := t.terrain.firstSolid(c.Pos, toward); !hidden || !s.Summons.IsNil() {
			way, speed = way.Add(toward.WithLen(2*fixed.One)), s.Speed
		}
	}
	if !s.Summons.IsNil() {
		if lair := LandOf(t.w).Sunstone.Add(0, -4).Center(); !near || !c.Pos.Within(lair, lairWidth*fixed.One) {
			way = lair.Sub(c.Pos)
		} else if c.Age%summonTicks == 0 {
			t.summon(c)
		}
	}
	if !s.Flies {
		way.Y = 0
	}
	c.Heading = way.WithLen(speed)
}

// flock returns the neighbours' pull: with its own kind but not too close, after its prey,
// and away from what preys on it.
func (t *tick) flock(self biota.Ref[Creature], c *Creature) (pull fixed.Vec2) {
	for ref := range t.creatures.Overlapping(space.Circle(c.Pos, flockRadius)) {
		other := ref.Read(t.w)
		toward := other.Pos.Sub(c.Pos).Normalize()
		switch {
		case ref == self:
		case other.Species == c.Species.Get().Prey:
			pull = pull.Add(toward)
		case other.Species.Get().Prey == c.Species, other.Pos.Within(c.Pos, elbowRoom):
			pull = pull.Sub(toward)
		case other.Species == c.Species:
			pull = pull.Add(toward.Add(other.Heading.Normalize()).Scale(fixed.One / 6))
		}
	}
	return pull.ClampLen(fixed.One)
}

func (t *tick) summon(c *Creature) {
	servant, servants := c.Species.Get().Summons, 0
	for ref := range t.creatures.Overlapping(space.Circle(c.Pos, lairWidth*fixed.One)) {
		if ref.Read(t.w).Species == servant {
			servants++
		}
	}
	if servants < maxSummoned && !t.terrain.solidAt(c.Pos) {
		hatch(t.w, servant, c.Pos)
		hatch(t.w, servant, c.Pos)
		biota.Emit(t.w, Event{Kind: Summoned, Pos: c.Pos, Species: servant})
	}
}

func (t *tick) crawl(c *Creature) {
	s := c.Species.Get()
	if c.Stunned > 0 {
		c.Stunned--
	} else if s.Flies {
		c.Vel = c.Vel.Lerp(c.Heading, fixed.One/10)
	} else {
		c.Vel.X = c.Vel.X.Toward(c.Heading.X, runGrip)
	}
	if !s.Flies {
		c.Vel.Y = min(c.Vel.Y+gravity, fallSpeed)
	}
	if !s.Summons.IsNil() { // the Warden passes through rock
		c.Pos = c.Pos.Add(c.Vel)
		return
	}

	pos, blockedX, blockedY := t.terrain.nudge(c.Pos, c.Vel, s.Radius)
	hops := !s.Flies && blockedX && blockedY && c.Vel.Y > 0
	if c.Pos = pos; blockedX && s.Flies {
		c.Vel.X, c.Heading.X = 0, -c.Heading.X
	}
	if blockedY {
		c.Vel.Y, c.Heading.Y = 0, -c.Heading.Y
	}
	if hops && t.terrain.At(CellAt(pos).Add(int32(c.Vel.X.Sign().Int()), -1)).Solid() {
		c.Vel.X, c.Heading.X = 0, -c.Heading.X // too high
	} else if hops {
		c.Vel.Y = -hopSpeed
	}
}

// strike wounds a creature and knocks it back, and gives its loot to whoever slays it.
func (t *tick) strike(ref biota.Ref[Creature], damage int32, from fixed.Vec2, by biota.Ref[Player]) {
	if t.predicted {
		return
	}
	c := ref.Write(t.w)
	s := c.Species.Get()
	if s.Summons.IsNil() {
		c.Vel, c.Stunned = c.Pos.Sub(from).WithLen(170*milli), stunTicks
	}
	if c.Health -= damage; c.Health > 0 {
		biota.Emit(t.w, Event{Kind: Struck, Pos: c.Pos, Species: c.Species})
		return
	}
	biota.Emit(t.w, Event{Kind: Slain, Pos: c.Pos, Species: c.Species})
	if p := by.Write(t.w); p != nil {
		p.Kills++
		p.gain(t.w, s.Loot, c.Pos)
	}
	ref.Destroy(t.w)
}
