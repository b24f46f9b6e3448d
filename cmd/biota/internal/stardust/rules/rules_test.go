package rules

import (
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/biotatest"
	"github.com/biota/biota/sim"
)

// The sync test finds what would split an online match, such as state outside the world.
func TestEveryMachinePlaysTheSameGame(t *testing.T) {
	biotatest.SyncTest(t, Game, biotatest.Players(4))
}

func TestBotsFinishARound(t *testing.T) {
	w, err := Game.NewWorld(2, biota.Checked())
	if err != nil {
		t.Fatal(err)
	}
	for !Over(w) {
		if w.Tick() > 120*second {
			t.Fatal("nobody has won after two minutes")
		}
		Game.Advance(w, []sim.Input[Input]{{Value: Bot(w, 0), Present: true}, {Value: Bot(w, 1), Present: true}})
	}
	if m := MatchOf(w); !m.Winner.Alive(w) {
		t.Errorf("the round is over with no winner: %+v", m)
	}
}
