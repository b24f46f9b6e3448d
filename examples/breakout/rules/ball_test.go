package rules

import (
	"slices"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
)

func TestAHeldBallFollowsThePaddleUntilLaunched(t *testing.T) {
	w := emptyField(t)
	ball := biota.Create(w, Ball{}) // as a level may list it
	run(w, 100, Input{Move: 127})
	if got, want := ball.Read(w).Pos.X, Width-paddleWidth/2; got != want {
		t.Errorf("the ball is at %v, want it at %v, on a paddle that has met the wall", got, want)
	}
	run(w, 1, Input{Launch: true})
	if b := ball.Read(w); b.Vel.Y >= 0 || !b.HeldBy.IsNil() {
		t.Errorf("the ball is %+v, want it flying up", *b)
	}
}

func TestWallsReflectTheBall(t *testing.T) {
	for _, c := range []struct{ pos, vel, want fixed.Vec2 }{
		{at(10, 300), at(-6, 3), at(6, 3)},
		{at(870, 300), at(6, 3), at(-6, 3)},
		{at(400, 10), at(3, -6), at(3, 6)},
	} {
		w := emptyField(t)
		ball := biota.Create(w, Ball{Pos: c.pos, Vel: c.vel})
		wantEvents(t, run(w, 3, Input{}), WallHit)
		if got := ball.Read(w).Vel; got != c.want {
			t.Errorf("from %v at %v it leaves at %v, want %v", c.pos, c.vel, got, c.want)
		}
	}
}

func TestThePaddleAimsAwayFromItsMiddle(t *testing.T) {
	last := fixed.Min
	for x := 380; x <= 500; x += 20 {
		w := emptyField(t)
		ball := biota.Create(w, Ball{Pos: at(x, 640), Vel: at(0, 9)})
		wantEvents(t, run(w, 3, Input{}), PaddleHit)
		vel := ball.Read(w).Vel
		if vel.Y >= 0 || vel.X <= last || x != 440 && (vel.X > 0) != (x > 440) {
			t.Errorf("from x=%d it leaves at %v", x, vel)
		}
		last = vel.X
	}
}

func TestARowOfBricksHasNoSeams(t *testing.T) {
	for x := 380; x < 450; x++ {
		w := emptyField(t)
		for column := range 4 {
			addBrick(w, 310+65*column, 200)
		}
		ball := biota.Create(w, Ball{Pos: at(x, 240), Vel: at(9, -11)})
		wantEvents(t, run(w, 4, Input{}), BrickBroke)
		if got := ball.Read(w).Vel; got != at(9, 11) {
			t.Errorf("from x=%d it leaves at %v, want (9, 11)", x, got)
		}
	}
}

func TestNoBallIsFastEnoughToPassThroughABrick(t *testing.T) {
	w := emptyField(t)
	addBrick(w, 400, 200)
	biota.Create(w, Ball{Pos: at(400, 260), Vel: at(0, -5000)})
	wantEvents(t, run(w, 5, Input{}), BrickBroke)
}

func TestABallIsNotTrappedAboveAGuardedBrick(t *testing.T) {
	w := emptyField(t)
	addBrick(w, 440, 100).Write(w).Guard = addBrick(w, 840, 400)
	biota.Create(w, Ball{Pos: at(440, 50), Vel: at(0, 9)})
	if events := run(w, 1200, Input{}); !slices.Contains(events, BallFell) && !slices.Contains(events, PaddleHit) {
		t.Error("the ball never came down")
	}
}
