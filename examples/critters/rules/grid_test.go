package rules

import (
	"math/rand/v2"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
)

func TestGridFindsWhatAFullSearchDoes(t *testing.T) {
	rng, g := rand.New(rand.NewPCG(1, 2)), new(grid)
	circle := func() (fixed.Vec2, fixed.Num) {
		return at(rng.IntN(Width+200)-100, rng.IntN(Height+200)-100), fixed.Random(rng, 0, 50*px)
	}
	for range 200 {
		g.clear()
		pos, radius := circle()
		want, got := 0, 0
		for range 300 {
			p, r := circle()
			if g.add(biota.Any[Creature]{}, p, r); p.Within(pos, radius+r) {
				want++
			}
		}
		for range g.touching(pos, radius) {
			got++
		}
		if got != want {
			t.Fatalf("%d touch the circle of %v at %v, want %d", got, radius, pos, want)
		}
	}
}

func TestGridSurvivesRollback(t *testing.T) {
	straight, rolled := newArena(t, 2, 200), newArena(t, 2, 200)
	for range 40 {
		rolled.w.Predict(func() {
			rolled.inputs[0].Value = Input{Move: 9, Fire: true, Dash: true}
			rolled.play(8)
		})
		straight.playBots(10)
		rolled.playBots(10)
		if diff := biota.Diff(straight.w, rolled.w); diff != nil {
			t.Fatalf("at tick %d: %v", straight.w.Tick(), diff[0])
		}
	}
}
