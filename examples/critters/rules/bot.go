package rules

import (
	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
)

// Bot plays for a player. It only reads the world and remembers nothing, so a
// game that is saved and loaded goes on as it would have.
func Bot(w *biota.World, player int) Input {
	m := biota.Singleton[Match](w).Read(w)
	if player >= len(m.Seats) {
		return Input{}
	}
	seat := &m.Seats[player]
	ship := seat.Ship.Read(w)
	if ship == nil {
		return Input{Fire: m.Phase == Over}
	}

	// The goal is a pickup, or else a point that tours the arena.
	tour := fixed.FromInt(w.Tick()%(1<<20))/70 + fixed.FromInt(2*player)
	goal := centre().Add(fixed.Vec2{X: 330 * tour.Cos(), Y: 170 * (2 * tour).Sin()})
	if pickup := nearestPickup(w, ship.Pos).Read(w); pickup != nil {
		goal = pickup.Shape().Pos
	}
	// The ship's own speed counts too, which keeps the bot from dithering.
	wish := goal.Sub(ship.Pos).WithLen(px).Add(ship.Vel.Scale(px / 8))

	var cornered bool
	avoid := func(b *Body) {
		const wary = 90 * px
		soon := b.Pos.Add(b.Vel.Scale(6 * px))
		if !soon.Within(ship.Pos, wary+b.Radius) {
			return
		}
		gap := soon.Dist(ship.Pos) - b.Radius
		wish = wish.Add(ship.Pos.Sub(soon).WithLen((wary - gap) / 25))
		cornered = cornered || gap < 16*px
	}
	for _, creature := range biota.AllAs[Creature](w).Read() {
		if c := creature.Base(); c.Team == Foes {
			avoid(&c.Body)
		}
	}
	for _, b := range biota.All[Bullet](w).Read() {
		if b.Team == Foes {
			avoid(&b.Body)
		}
	}
	return Input{Move: Toward(wish, 16), Fire: ship.Target.Alive(w), Dash: cornered && seat.DashWait == 0}
}
