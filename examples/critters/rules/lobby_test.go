package rules

import (
	"testing"

	"github.com/biota/biota"
)

func TestLobbysMatchStartsWithItsSettingsAndKits(t *testing.T) {
	game := Game(DefaultCrowd)
	game.Setup = func(w *biota.World, _ int) {
		SetupMatch(w, Settings{Crowd: 16, Wave: 5}, []Kit{TwinGun, RapidFire, LongShield, ChargedNova})
	}
	w, err := game.NewWorld(4, biota.Checked())
	if err != nil {
		t.Fatal(err)
	}
	m := biota.Singleton[Match](w).Read(w)
	if m.Crowd != 16 || !m.BossWave() {
		t.Errorf("the crowd is %d and the wave %d", m.Crowd, m.Wave)
	}
	for i, seat := range m.Seats {
		ship := seat.Ship.Read(w)
		for kit, has := range []bool{ship.Gun.Barrels > 1, ship.Gun.Reload < 10, ship.Shield > 2*second, seat.Charge > 0} {
			if has != (kit == i) {
				t.Errorf("player %d has %v: %v", i, Kit(kit), has)
			}
		}
	}
}
