package rules

import "testing"

func TestCrowdIsKeptAtTheWorldsOwnNumber(t *testing.T) {
	a := newArena(t, 1, 33)
	a.inputs[0].Present = false
	gleams := a.all(Gleam)
	for _, gleam := range gleams[:20] {
		gleam.Destroy(a.w)
	}
	if a.play(second); len(gleams) != 33 || len(a.all(Gleam)) != 33 {
		t.Errorf("there were %d and are %d, want 33", len(gleams), len(a.all(Gleam)))
	}
}

func TestBotsMeetEverySpeciesAndBeatTheBoss(t *testing.T) {
	a := newArena(t, 2, 8)
	var met [Guard + 1]bool
	for a.match().Wave <= 5 && a.w.Tick() < 180*second {
		a.playBots(second / 2)
		for s := range met {
			met[s] = met[s] || a.all(Species(s)) != nil
		}
	}
	for s, ok := range met {
		if !ok {
			t.Errorf("species %d never came", s)
		}
	}
	if a.match().Wave <= 5 || a.w.Leaks() != nil {
		t.Errorf("the game is %+v, and leaks %v", a.match(), a.w.Leaks())
	}
}
