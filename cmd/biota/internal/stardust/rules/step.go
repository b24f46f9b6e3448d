package rules

import (
	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
	"github.com/biota/biota/sim"
)

// StarRadius is a star's size.
const StarRadius = 12 * px

// step plays one tick, from the world and the inputs alone.
func step(w *biota.World, inputs []sim.Input[Input]) {
	m := biota.Singleton[Match](w).Write(w)
	for player, in := range inputs[:min(len(inputs), len(m.Ships))] {
		ship := m.Ships[player].Write(w)
		if ship.Here = in.Present; !ship.Here {
			continue
		}
		ship.fly(in.Value)
		for _, earlier := range m.Ships[:player] {
			ship.bump(earlier.Write(w))
		}
		if !m.Winner.Alive(w) {
			ship.catchStars(w, player)
			if ship.Score >= m.Settings.Goal {
				m.Winner = m.Ships[player].Ref()
			}
		}
	}
	if m.Winner.Alive(w) {
		m.celebrate(w)
	}
}

// Radius returns the ship's size.
func (s *Ship) Radius() fixed.Num {
	if s.Hull == Heavy {
		return 26 * px
	}
	return 18 * px
}

func (s *Ship) fly(in Input) {
	thrust := fixed.Vec2{X: fixed.FromInt(in.X), Y: fixed.FromInt(in.Y)}.WithLen((6 * px).Div(s.Radius()))
	s.Vel = s.Vel.Add(thrust).Scale(fixed.Ratio(95, 100))
	corner := fixed.Vec2{X: s.Radius(), Y: s.Radius()}
	wanted := s.Pos.Add(s.Vel)
	s.Pos = wanted.Clamp(corner, fixed.Vec2{X: Width * px, Y: Height * px}.Sub(corner))
	if s.Pos.X != wanted.X {
		s.Vel.X = -s.Vel.X
	}
	if s.Pos.Y != wanted.Y {
		s.Vel.Y = -s.Vel.Y
	}
}

// bump throws two ships that touch apart, each by the other's size.
func (s *Ship) bump(other *Ship) {
	if other.Here && s.Pos.Within(other.Pos, s.Radius()+other.Radius()) {
		away := s.Pos.Sub(other.Pos)
		s.Vel, other.Vel = away.WithLen(other.Radius()/3), away.WithLen(-s.Radius()/3)
	}
}

func (s *Ship) catchStars(w *biota.World, player int) {
	for _, star := range biota.All[Star](w).Write() {
		if s.Pos.Within(star.Pos, s.Radius()+StarRadius) {
			biota.Emit(w, Caught{Pos: star.Pos, Player: player})
			s.Score++
			star.Pos = anywhere(w)
		}
	}
}

// celebrate shows the winner for a while, and then starts the next round.
func (m *Match) celebrate(w *biota.World) {
	if m.WonFor++; m.WonFor < 4*second {
		return
	}
	m.Winner, m.WonFor = biota.Ref[Ship]{}, 0
	for _, ship := range m.Ships {
		ship.Write(w).Score = 0
	}
}

// Over takes the players of an online match back to their lobby, just before the next round.
func Over(w *biota.World) bool { return MatchOf(w).WonFor >= 3*second }

// Bot heads for the nearest star.
func Bot(w *biota.World, player int) Input {
	ships := MatchOf(w).Ships
	if player >= len(ships) {
		return Input{}
	}
	ship, way := ships[player].Read(w), fixed.Vec2{X: Width * px, Y: Height * px}
	for _, star := range biota.All[Star](w).Read() {
		if to := star.Pos.Sub(ship.Pos); to.LenSq() < way.LenSq() {
			way = to
		}
	}
	way = way.Sub(ship.Vel.Scale(8 * px)) // where it is drifting anyway
	return Input{X: int8(way.X.Sign().Int()), Y: int8(way.Y.Sign().Int())}
}
