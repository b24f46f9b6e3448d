package floats

import (
	"math"
	"testing"

	"github.com/biota/biota"
)

func TestHelpersAreCloseToPackageMath(t *testing.T) {
	for x := 0.25; x < 20; x += 0.37 {
		for name, pair := range map[string][2]float64{
			"sin": {sin(x), math.Sin(x)}, "cos": {cos(x), math.Cos(x)}, "atan2": {atan2(x, -3), math.Atan2(x, -3)},
			"pow": {pow(x, 1.5), math.Pow(x, 1.5)}, "hypot": {hypot(x, 3), math.Hypot(x, 3)},
		} {
			if math.Abs(pair[0]-pair[1]) > 1e-8 {
				t.Errorf("at %v, %s gives %v and package math %v", x, name, pair[0], pair[1])
			}
		}
	}
}

// The bits are from amd64, and must be the same on every architecture.
func TestTheMissileFliesAlikeEverywhere(t *testing.T) {
	game := NewGame()
	w, err := game.NewWorld(1)
	if err != nil {
		t.Fatal(err)
	}
	for range 100 {
		game.Advance(w, nil)
	}
	var got Missile
	for _, m := range biota.All[Missile](w).Read() {
		got = *m
	}
	if want := (Missile{57.38232888671279, -76.5097718482828}); got != want {
		t.Errorf("the missile is at %v, want %v", got, want)
	}
}
