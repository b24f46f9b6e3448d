package rules

import "testing"

func TestAwayPlayerHasNoShipAndKeepsTheScore(t *testing.T) {
	a := newArena(t, 2, 0)
	a.match().Seats[1].Score = 70
	a.inputs[1].Present = false
	a.play(1)
	if a.ship(1) != nil || a.match().Phase == Over {
		t.Fatalf("while away: %+v", a.match())
	}
	a.inputs[1].Present = true
	a.play(1)
	if a.ship(1) == nil || a.match().Seats[1].Score != 70 {
		t.Errorf("once back: %+v", a.match())
	}
}

func TestGameWaitsWhileAllAreAway(t *testing.T) {
	a := newArena(t, 1, 0)
	a.inputs[0].Present = false
	a.play(2 * RestTicks)
	if m := a.match(); m.Phase != Resting || m.Wave != 1 {
		t.Errorf("the game went on: %+v", m)
	}
}

func TestFallenPlayerReturnsWhileAnotherFlies(t *testing.T) {
	a := newArena(t, 2, 0)
	a.ship(0).Shield = 2 * respawnTicks
	a.kill(a.match().Seats[1].Ship.ID())
	if a.play(respawnTicks - 1); a.ship(1) != nil {
		t.Error("it came back early")
	}
	if a.play(1); a.ship(1) == nil {
		t.Error("it did not come back")
	}
}

func TestGameEndsWithTheLastShipAndFireRestartsIt(t *testing.T) {
	a := newArena(t, 1, 0)
	a.match().Wave, a.match().Seats[0].Score = 4, 900
	a.turn().hatchGulper(at(100, 100))
	a.kill(a.match().Seats[0].Ship.ID())
	a.inputs[0].Value.Fire = true
	if a.play(1); a.events(GameEnded) != 1 {
		t.Error("there was no event for the end")
	}
	if a.play(RestartTicks); a.match().Phase != Over {
		t.Fatal("a held trigger skipped the score")
	}
	a.play(2)
	if m := a.match(); m.Wave != 1 || m.Total() != 0 || m.Best != 900 || a.ship(0) == nil || a.w.Len() > 2 {
		t.Errorf("the new game is %+v, with %d objects", m, a.w.Len())
	}
}
