package rules

import (
	"testing"

	"github.com/biota/biota"
)

func TestALevelOfBricksAloneIsServed(t *testing.T) {
	w := emptyField(t)
	run(w, 1, Input{})
	if paddles, balls := biota.All[Paddle](w).Len(), biota.All[Ball](w).Len(); paddles != 1 || balls != 1 {
		t.Errorf("there are %d paddles and %d balls, want one of each", paddles, balls)
	}
}

func TestOnlyTheLastBallCostsALife(t *testing.T) {
	w := emptyField(t)
	biota.Create(w, Ball{Pos: at(20, 720), Vel: at(0, 10)})
	biota.Create(w, Ball{Pos: at(20, 650), Vel: at(0, 10)})
	wantEvents(t, run(w, 2, Input{}), BallFell)
	wantEvents(t, run(w, 10, Input{}), BallFell, LifeLost)
	if lives := match(w).Lives; lives != startLives-1 {
		t.Errorf("%d lives are left, want %d", lives, startLives-1)
	}
}

func TestBallsThatFallTogetherCostOneLife(t *testing.T) {
	w := emptyField(t)
	biota.Create(w, Ball{Pos: at(20, 720), Vel: at(0, 10)})
	biota.Create(w, Ball{Pos: at(60, 720), Vel: at(0, 10)})
	wantEvents(t, run(w, 3, Input{}), BallFell, BallFell, LifeLost)
}

func TestLaunchStartsAgainAfterAGameOver(t *testing.T) {
	w := emptyField(t)
	*match(w) = Match{Phase: Playing, Level: 4, Lives: 1, Score: 70, Best: 70}
	biota.Create(w, Ball{Pos: at(20, 720), Vel: at(0, 10)})
	run(w, 10, Input{Launch: true})
	run(w, 2*bannerTicks, Input{})
	if m := *match(w); m.Phase != Over || m.Score != 70 {
		t.Fatalf("the match is %+v, want it over and its score still showing", m)
	}
	run(w, 1, Bot(w, 0))
	if m, want := *match(w), (Match{Phase: Starting, Wait: bannerTicks, Level: 1, Lives: startLives, Best: 70}); m != want {
		t.Errorf("the match is %+v, want %+v", m, want)
	}
}

func TestRestartScoresNothingAndLeavesNothing(t *testing.T) {
	w := newGame(t)
	objects := w.Len()
	run(w, bannerTicks+10, Input{Launch: true})
	firstPaddle(w).Write(w).WideFor = wideTicks
	wantEvents(t, run(w, 1, Input{Restart: true}))
	if got := *firstPaddle(w).Read(w); got != newPaddle() {
		t.Errorf("the paddle is %+v, want a new one", got)
	}
	if m := *match(w); m.Score != 0 || m.Lives != startLives || w.Len() != objects {
		t.Errorf("the match is %+v with %d objects, want a new one with %d", m, w.Len(), objects)
	}
}

func TestTheLastBrickLeadsToTheNextLevel(t *testing.T) {
	w := emptyField(t)
	biota.Create(w, Ball{Pos: at(30, 40), Vel: at(0, -9)})
	wantEvents(t, run(w, bannerTicks+5, Input{}), BrickBroke, LevelCleared)
	if m := *match(w); m.Level != 2 || m.Lives != startLives || biota.All[Brick](w).Len() == 0 {
		t.Errorf("the match is %+v, want level 2 laid out and no life lost", m)
	}
}
