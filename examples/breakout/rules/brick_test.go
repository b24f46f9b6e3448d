package rules

import (
	"testing"

	"github.com/biota/biota"
)

// shoot sends a ball up into the brick, and returns what came of it.
func shoot(w *biota.World, brick biota.Ref[Brick]) []EventKind {
	biota.Create(w, Ball{Pos: brick.Read(w).Pos.Add(at(0, 25)), Vel: at(0, -9)})
	return run(w, 1, Input{})
}

func TestABrickTakesItsHitsAndDropsItsPrize(t *testing.T) {
	w := emptyField(t)
	brick := biota.Create(w, Brick{Pos: at(400, 200), Hits: 2, Points: 25, Prize: Slow})
	wantEvents(t, shoot(w, brick), BrickCracked)
	wantEvents(t, shoot(w, brick), BrickBroke)
	if score, capsules := match(w).Score, biota.All[Capsule](w).Len(); score != 25 || capsules != 1 {
		t.Errorf("the score is %d with %d capsules, want 25 with 1", score, capsules)
	}
}

func TestAGuardedBrickOutlastsItsGuard(t *testing.T) {
	w := emptyField(t)
	guard, brick := addBrick(w, 200, 200), addBrick(w, 400, 200)
	brick.Write(w).Guard = guard
	wantEvents(t, shoot(w, brick), ShieldHit)
	wantEvents(t, shoot(w, guard), BrickBroke)
	wantEvents(t, shoot(w, brick), BrickBroke)
}

func TestHeldBricksBreakWithTheirLastHolder(t *testing.T) {
	w := emptyField(t)
	left, right := addBrick(w, 200, 200), addBrick(w, 600, 200)
	middle, end := addBrick(w, 400, 100), addBrick(w, 400, 50)
	for _, link := range [][2]biota.Ref[Brick]{{left, middle}, {right, middle}, {middle, end}} {
		link[0].Write(w).Holds = []biota.Own[Brick]{link[1].Own()}
		link[1].Disown(w)
	}
	wantEvents(t, shoot(w, left), BrickBroke)
	wantEvents(t, shoot(w, right), BrickBroke, BrickBroke, BrickBroke)
	if got, want := match(w).Score, int64(10+20+30+40); got != want {
		t.Errorf("the score is %d, want a combo's %d", got, want)
	}
}
