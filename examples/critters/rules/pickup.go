package rules

import (
	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
)

// Pickup lies in the arena until it is taken or fades.
type Pickup struct {
	Body
	Gift Gift
}

// Gift is what a pickup does.
type Gift uint8

// The gifts. Those for the gun last as long as the ship.
const (
	Heart  Gift = iota // heals one hit
	Spread             // adds a barrel
	Rapid              // shortens the reload
	Aegis              // shields for a while
	gifts
)

// PickupTicks is how long a pickup lasts.
const PickupTicks = 10 * second

func (t *turn) drop(gift Gift, at fixed.Vec2) {
	const radius = 12 * px
	art := [gifts]Art{"heart", "spread", "rapid", "aegis"}[gift]
	biota.Create(t.w, Pickup{Gift: gift, Body: Body{Pos: inArena(at, radius), Radius: radius, Sprite: Still{art}}})
}

func (t *turn) agePickups() {
	for pickup, p := range biota.All[Pickup](t.w).Write() {
		if p.Age++; p.Age >= PickupTicks {
			pickup.Destroy(t.w)
		}
	}
}

// collect gives a ship the pickups that it touches, and draws in those nearby.
func (t *turn) collect(ship *Armed, seat *Seat) {
	for pickup, p := range biota.All[Pickup](t.w).Write() {
		if p.Pos.Within(ship.Pos, 70*px) {
			p.Pos = p.Pos.Add(ship.Pos.Sub(p.Pos).ClampLen(3 * px))
		}
		if !ship.touches(&p.Body) {
			continue
		}
		switch p.Gift {
		case Heart:
			ship.Health = min(ship.Health+1, ship.MaxHealth)
		case Spread:
			ship.Gun.Barrels = min(ship.Gun.Barrels+1, 4)
		case Rapid:
			ship.Gun.Reload = max(ship.Gun.Reload-1, 6)
		case Aegis:
			ship.Shield = 6 * second
		}
		seat.award(50)
		pickup.Destroy(t.w)
		emit(t.w, Collected, Ship, p.Pos)
	}
}

func nearestPickup(w *biota.World, pos fixed.Vec2) biota.Any[Thing] {
	var best biota.ID
	least := fixed.Max
	for pickup, p := range biota.All[Pickup](w).Read() {
		if d := p.Pos.DistSq(pos); d < least {
			best, least = pickup.ID(), d
		}
	}
	return thing(w, best)
}
