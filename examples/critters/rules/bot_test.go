package rules

import (
	"testing"

	"github.com/biota/biota"
)

func TestBotOnlyReadsAndChangesItsInputSeveralTimesASecond(t *testing.T) {
	const seconds = 20
	a, changes := newArena(t, 1, 4, biota.Checked()), 0
	for range seconds * second {
		before, in := a.w.Checksum(), Bot(a.w, 0)
		if a.w.Checksum() != before {
			t.Fatal("the bot changed the world")
		}
		if in != a.inputs[0].Value {
			changes++
		}
		a.inputs[0].Value = in
		a.play(1)
	}
	if rate := changes / seconds; rate < 3 || rate > 12 {
		t.Errorf("%d changes a second, want 3 to 12", rate)
	}
}

func TestBotRestartsAFinishedGame(t *testing.T) {
	a := newArena(t, 1, 0)
	a.kill(a.match().Seats[0].Ship.ID())
	if a.playBots(RestartTicks + 3); a.ship(0) == nil {
		t.Errorf("the game is %+v", a.match())
	}
}
