package rules

import (
	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
)

// Match is all that is not in the arena.
type Match struct {
	Crowd  int32 // how many harmless critters the arena is kept stocked with
	Seats  []Seat
	Phase  Phase
	Clock  int32 // ticks since the phase began
	Wave   int32 // from 1
	Budget int32 // what the wave may still spend on foes
	Best   int64 // the best total of any game
}

// Phase is the part of a game that is being played.
type Phase uint8

// The phases.
const (
	Resting Phase = iota // before a wave
	Fighting
	Over
)

// RestartTicks is for how long a finished game ignores Fire.
const RestartTicks = 2 * second

const respawnTicks = 6 * second

// Seat is what a player keeps from one ship to the next.
type Seat struct {
	Present  bool
	Ship     biota.Ref[Armed]
	Respawn  int32 // ticks until the next ship
	Score    int64
	Streak   int32 // kills since the ship was last hurt
	Charge   int32 // critters caught toward a nova
	DashWait int32
}

// Multiplier returns what the seat's points are multiplied by.
func (s *Seat) Multiplier() int32 { return min(1+s.Streak/10, 8) }

func (s *Seat) award(points int32) { s.Score += int64(points) * int64(s.Multiplier()) }

// Total returns the players' scores together.
func (m *Match) Total() (total int64) {
	for _, s := range m.Seats {
		total += s.Score
	}
	return total
}

// FullCharge returns how many critters a player must catch for a nova.
func (m *Match) FullCharge() int32 { return 8 + m.crowd()/8 }

func (m *Match) crowd() int32 { return min(max(m.Crowd, 0), MaxCrowd) }

func (m *Match) enter(p Phase) { m.Phase, m.Clock = p, 0 }

func setup(w *biota.World, players, crowd int) {
	m := biota.Singleton[Match](w).Write(w)
	*m = Match{Crowd: int32(min(max(crowd, 0), MaxCrowd)), Seats: make([]Seat, players), Wave: 1}
	t := &turn{w: w, match: m}
	for i := range m.Seats {
		m.Seats[i].Present = true
		t.launch(i)
	}
	t.refillCrowd()
}

// referee seats those who come and go, and ends and restarts the game.
func (t *turn) referee() {
	m := t.match
	m.Clock++
	var present, flying, firing bool
	for i := range m.Seats {
		seat := &m.Seats[i]
		var in Input
		in, seat.Present = t.input(i)
		switch {
		case !seat.Present:
			seat.Ship.Destroy(t.w)
		case !seat.Ship.Alive(t.w) && m.Phase != Over:
			if countDown(&seat.Respawn); seat.Respawn == 0 {
				t.launch(i)
			}
		}
		present = present || seat.Present
		flying = flying || seat.Ship.Alive(t.w)
		firing = firing || in.Fire
	}
	m.Best = max(m.Best, m.Total())

	switch {
	case m.Phase == Over && m.Clock > RestartTicks && firing:
		t.restart()
	case m.Phase != Over && present && !flying:
		m.enter(Over)
		emit(t.w, GameEnded, Ship, centre())
	}
}

func (t *turn) restart() {
	for who, creature := range biota.AllAs[Creature](t.w).Read() {
		if creature.Base().Team != Prey {
			who.Destroy(t.w)
		}
	}
	for pickup := range biota.All[Pickup](t.w).Read() {
		pickup.Destroy(t.w)
	}
	for i, seat := range t.match.Seats {
		t.match.Seats[i] = Seat{Present: seat.Present}
	}
	t.match.Wave, t.match.Budget = 1, 0
	t.match.enter(Resting)
}

// seatOf returns the seat of the player who flies c, or nil.
func (t *turn) seatOf(c *Critter) *Seat {
	if p, ok := c.Controller.(Pilot); ok && int(p.Seat) < len(t.match.Seats) {
		return &t.match.Seats[p.Seat]
	}
	return nil
}

func centre() fixed.Vec2 { return fixed.Vec2{X: Width * px / 2, Y: Height * px / 2} }
