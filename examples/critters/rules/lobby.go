package rules

import (
	"fmt"

	"github.com/biota/biota"
)

// Settings are what a lobby's host picks.
type Settings struct {
	Crowd int
	Wave  int32 // the first
}

// Kit is a player's choice: what their first ship has that a usual one does not.
type Kit uint8

// The kits.
const (
	TwinGun Kit = iota
	RapidFire
	LongShield
	ChargedNova
)

func (k Kit) String() string {
	if k > ChargedNova {
		return fmt.Sprint("Kit ", uint8(k))
	}
	return [...]string{"Twin gun", "Rapid fire", "Long shield", "Nova"}[k]
}

// SetupMatch fills a new world with what a lobby has agreed on.
func SetupMatch(w *biota.World, settings Settings, kits []Kit) {
	setup(w, len(kits), settings.Crowd)
	m := biota.Singleton[Match](w).Write(w)
	m.Wave = settings.Wave
	for i, kit := range kits {
		switch ship := m.Seats[i].Ship.Write(w); kit {
		case TwinGun:
			ship.Gun.Barrels = 2
		case RapidFire:
			ship.Gun.Reload = 6
		case LongShield:
			ship.Shield = 20 * second
		case ChargedNova:
			m.Seats[i].Charge = m.FullCharge()
		}
	}
}
