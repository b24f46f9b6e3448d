package replay_test

import (
	"bytes"
	"errors"
	"slices"
	"strconv"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/replay"
	"github.com/biota/biota/sim"
)

// altered returns the game with a rule that moves a ship by 500 at one tick.
func altered(tick uint64) sim.Game[Pad] {
	game := duel()
	step := game.Step
	game.Step = func(w *biota.World, inputs []sim.Input[Pad]) {
		if step(w, inputs); w.Tick() == tick {
			firstShip(w).Write(w).X += 500
		}
	}
	return game
}

// divergences plays to the end, and returns those reported on the way.
func divergences(t *testing.T, p *replay.Player[Pad]) (found []*replay.Divergence) {
	t.Helper()
	for p.Position() < p.Len() {
		if err := p.Step(); err != nil {
			d, ok := errors.AsType[*replay.Divergence](err)
			if !ok {
				t.Fatal(err)
			}
			if found = append(found, d); p.Position() != d.Bad.Position {
				t.Fatalf("looking ahead left the player at %d after %v", p.Position(), d)
			}
		}
	}
	return found
}

func TestDivergenceGivesItsTicksAndTheFieldsAtTheNextKeyframe(t *testing.T) {
	data, sums := record(t, 350, nil, shortIntervals...)
	p := play(data, altered(134))
	found := divergences(t, p)
	if len(found) != 1 {
		t.Fatalf("want one report until the keyframe restores the world, got %v", found)
	}
	expectAt(t, p, sums, 350)

	check(t, p.Seek(200))
	ship := firstShip(p.World())
	x := int(ship.Read(p.World()).X)
	want := biota.Difference{ID: ship.ID(), Path: "Ship.X", A: strconv.Itoa(x), B: strconv.Itoa(x + 500)}
	if d := found[0]; !slices.Contains(d.Differences, want) {
		t.Errorf("the differences %v lack %v", d.Differences, want)
	}
	wantError(t, found[0], nil, "between tick 130 and tick 140", "keyframe of tick 200", "Ship.X in Ship#0.1: recorded "+want.A+", played "+want.B)
}

func TestDivergenceIsFoundWhereverItFalls(t *testing.T) {
	data, _ := record(t, 345, rewindAndEdit(), shortIntervals...)
	for tick, want := range map[uint64]struct {
		good, bad, keyframe int
	}{
		95:  {90, 100, 100},  // the keyframe is the first to show it
		185: {210, 220, 0},   // a jump comes before a keyframe
		312: {340, 345, 345}, // the end comes before a checksum is due
	} {
		found := divergences(t, play(data, altered(tick)))
		if len(found) != 1 {
			t.Fatalf("tick %d: got %v", tick, found)
		}
		d := found[0]
		if d.Good.Position != want.good || d.Bad.Position != want.bad || d.Keyframe.Position != want.keyframe ||
			d.Good.Tick > tick || d.Bad.Tick <= tick || (len(d.Differences) > 0) != (want.keyframe > 0) {
			t.Errorf("tick %d: got %+v, want %+v", tick, *d, want)
		}
	}
}

func TestSeekReportsADivergenceAndArrives(t *testing.T) {
	data, sums := record(t, 250, nil, shortIntervals...)
	p := play(data, altered(134))
	for range 2 {
		wantError(t, p.Seek(180), nil, "between tick 130 and tick 140")
		if p.Position() != 180 {
			t.Fatalf("arrived at %d", p.Position())
		}
		check(t, p.Seek(133))
		expectAt(t, p, sums, 133)
	}
}

func TestPanicWhileLookingAheadDoesNotHideTheDivergence(t *testing.T) {
	data, _ := record(t, 250, nil, shortIntervals...)
	game := altered(134)
	step := game.Step
	game.Step = func(w *biota.World, inputs []sim.Input[Pad]) {
		if step(w, inputs); w.Tick() == 170 {
			panic("lost")
		}
	}
	p := play(data, game)
	if wantError(t, p.Seek(150), nil, "between tick 130 and tick 140"); p.World().Tick() != 150 {
		t.Fatalf("the world is at tick %d", p.World().Tick())
	}
}

func TestAnyVersionComparesAChangedSchemaAtKeyframes(t *testing.T) {
	data, _ := record(t, 350, nil, shortIntervals...)
	game := altered(134)
	game.Version++
	biota.Register[Fired](game.Schema, "Added")
	found := divergences(t, play(data, game, replay.AnyVersion()))
	if len(found) != 1 {
		t.Fatalf("got %v", found)
	}
	wantError(t, found[0], nil, "between tick 100 and tick 200", "Ship.X")
}

type LoadCounter struct{ Loads int }

func (r *LoadCounter) OnLoad(*biota.World, biota.ID) { r.Loads++ }

func TestKeyframeThatLoadsAsAnotherStateIsAnError(t *testing.T) {
	game := duel()
	biota.RegisterSingleton[LoadCounter](game.Schema, "LoadCounter")
	path := t.TempDir() + "/a.replay"
	w := must(game.NewWorld(2))
	check(t, must(replay.Create(path, game, w, 2)).Close())
	f := must(replay.Open(path))
	defer f.Close()
	_, err := replay.NewPlayer(f, game, w)
	wantError(t, err, nil, path, "OnLoad")
}

type loadCounter struct{ loads int }

type counted struct{ N int32 }

func (*counted) OnLoad(w *biota.World, _ biota.ID) { biota.Service[*loadCounter](w).loads++ }

func TestFindingTheFieldsLeavesTheGamesServicesAlone(t *testing.T) {
	schema, counter := biota.NewSchema(), &loadCounter{}
	biota.RegisterSingleton[counted](schema, "Counted")
	game := sim.Game[Pad]{
		Name: "count", Schema: schema,
		Setup: func(w *biota.World, _ int) { biota.SetService(w, counter) },
		Step:  func(*biota.World, []sim.Input[Pad]) {},
	}
	var buf bytes.Buffer
	r := must(replay.NewRecorder(&buf, game, must(game.NewWorld(2)), 2, shortIntervals...))
	for position := range 150 {
		check(t, r.Advance(pads(position)))
	}
	check(t, r.Close())

	game.Step = func(w *biota.World, _ []sim.Input[Pad]) { biota.Singleton[counted](w).Write(w).N++ }
	file := must(open(buf.Bytes()))
	p := must(replay.NewPlayer(file, game, must(game.NewWorld(2))))
	before := counter.loads
	var err error
	for err == nil {
		err = p.Step()
	}
	if wantError(t, err, nil, "Counted.N"); counter.loads != before {
		t.Errorf("OnLoad ran %d times for a world that is not played", counter.loads-before)
	}
}
