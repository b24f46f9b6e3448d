package rules

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/biotatest"
	"github.com/biota/biota/fixed"
	"github.com/biota/biota/sim"
)

func at(x, y int) fixed.Vec2 { return fixed.Vec2{X: fixed.FromInt(x), Y: fixed.FromInt(y)} }

func match(w *biota.World) *Match { return biota.Singleton[Match](w).Write(w) }

func newGame(t *testing.T, opts ...biota.Option) *biota.World {
	t.Helper()
	w, err := Game.NewWorld(1, opts...)
	if err != nil {
		t.Fatal(err)
	}
	return w
}

// emptyField is a match in play, with one brick in a corner to keep it going.
func emptyField(t *testing.T) *biota.World {
	t.Helper()
	w, err := biota.NewWorld(Game.Schema, biota.Checked())
	if err != nil {
		t.Fatal(err)
	}
	addBrick(w, 30, 13)
	return w
}

func addBrick(w *biota.World, x, y int) biota.Ref[Brick] {
	brick := newBrick("red")
	brick.Pos = at(x, y)
	return biota.Create(w, brick)
}

// run plays some ticks on one input, and returns what happened.
func run(w *biota.World, ticks int, in Input) (kinds []EventKind) {
	for range ticks {
		Game.Advance(w, []sim.Input[Input]{{Value: in, Present: true}})
		for e := range biota.Events[Event](w) {
			kinds = append(kinds, e.Kind)
		}
	}
	return kinds
}

func wantEvents(t *testing.T, got []EventKind, want ...EventKind) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("the events are %v, want %v", got, want)
	}
}

func TestRandomInputsStayInSync(t *testing.T) {
	biotatest.SyncTest(t, Game, biotatest.Players(1), biotatest.Ticks(200))
}

// Random inputs restart too often to get far, so a bot with a shaky hand plays too.
func TestPlayStaysInSync(t *testing.T) {
	farthest := int64(0)
	biotatest.SyncTest(t, Game, biotatest.Players(1), biotatest.Ticks(900),
		biotatest.Inputs(func(now *biota.World, r *rand.Rand, inputs []sim.Input[Input]) {
			w := now.Clone()
			inputs[0].Value = Bot(w, 0)
			inputs[0].Value.Move += int8(r.IntN(5) - 2)
			farthest = max(farthest, match(w).Score)
		}))
	if farthest == 0 {
		t.Error("no brick was broken, so the test saw little of the game")
	}
}

func TestAnAwayPlayerChangesNothing(t *testing.T) {
	away, idle := newGame(t), newGame(t)
	for range 100 {
		Game.Advance(away, nil)
	}
	run(idle, 100, Input{})
	if diff := biota.Diff(away, idle); len(diff) > 0 {
		t.Error(diff)
	}
}
