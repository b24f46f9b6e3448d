package rules

import (
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/sim"
)

func TestACometCostsTheLeaderAStar(t *testing.T) {
	w, err := Game.NewWorld(2, biota.Checked())
	if err != nil {
		t.Fatal(err)
	}
	for star := range biota.All[Star](w).Read() {
		star.Destroy(w)
	}
	leader := MatchOf(w).Ships[1]
	leader.Write(w).Score = 5
	for w.Tick() < 10*second && leader.Read(w).Score == 5 {
		Game.Advance(w, []sim.Input[Input]{{Present: true}, {Present: true}})
	}
	if score := leader.Read(w).Score; score != 4 {
		t.Errorf("the leader has %d stars, want 4", score)
	}
}
