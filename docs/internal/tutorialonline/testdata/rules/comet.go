package rules

import (
	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
)

// CometRadius is a comet's size.
const CometRadius = 14 * px

// Comet chases whoever leads.
type Comet struct {
	Pos  fixed.Vec2 `biota:"lerp"`
	Vel  fixed.Vec2
	Prey biota.Ref[Ship]
}

// Struck is the event of a comet's end.
type Struck struct{ Pos fixed.Vec2 }

func moveComets(w *biota.World, m *Match) {
	comets := biota.All[Comet](w)
	if w.Tick()%(2*second) == 0 && comets.Len() < m.Settings.Comets {
		biota.Create(w, Comet{Pos: fixed.Vec2{X: anywhere(w).X, Y: -CometRadius}, Prey: m.leader(w)})
	}
	for ref, c := range comets.Write() {
		prey := c.Prey.Write(w)
		if prey == nil || !prey.Here {
			ref.Destroy(w)
			continue
		}
		c.Vel = c.Vel.Add(prey.Pos.Sub(c.Pos).WithLen(px / 12)).ClampLen(4 * px)
		c.Pos = c.Pos.Add(c.Vel)
		if c.Pos.Within(prey.Pos, CometRadius+prey.Radius()) {
			prey.Vel, prey.Score = c.Vel.Scale(3*px), max(prey.Score-1, 0)
			biota.Emit(w, Struck{Pos: c.Pos})
			ref.Destroy(w)
		}
	}
}

// leader returns the ship with the most stars, or nil if none has any.
func (m *Match) leader(w *biota.World) (leader biota.Ref[Ship]) {
	most := 0
	for _, seat := range m.Ships {
		if ship := seat.Read(w); ship.Here && ship.Score > most {
			leader, most = seat.Ref(), ship.Score
		}
	}
	return leader
}
