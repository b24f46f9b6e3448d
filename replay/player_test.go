package replay_test

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/replay"
	"github.com/biota/biota/save"
	"github.com/biota/biota/sim"
)

func TestPlayingAgainAfterASeekBackGivesTheSameChecksums(t *testing.T) {
	data, sums := record(t, 450, nil, shortIntervals...)
	p := play(data, duel())
	expectPlayback(t, p, sums)
	for _, back := range []int{440, 123, 0} {
		check(t, p.Seek(back))
		expectPlayback(t, p, sums)
	}
}

func TestAnySeekArrivesAndSimulatesLessThanAKeyframeInterval(t *testing.T) {
	data, sums := record(t, 700, rewindAndEdit(), replay.KeyframeEvery(200), replay.FlushEvery(25))
	for _, mode := range []biota.Mode{biota.Adaptive, biota.Bulk} {
		game, steps := counting()
		p := must(replay.NewPlayer(must(open(data)), game, must(biota.NewWorld(game.Schema, biota.Tracking(mode)))))
		r := rand.New(rand.NewPCG(1, 2))
		for range 400 {
			target := r.IntN(len(sums)+20) - 10
			if r.IntN(2) == 0 {
				target = p.Position() + r.IntN(80) - 40
			}
			*steps = 0
			check(t, p.Seek(target))
			expectAt(t, p, sums, min(max(target, 0), 700))
			if *steps >= 200 {
				t.Fatalf("the seek to %d simulated %d ticks", target, *steps)
			}
		}
	}
}

func TestSteppingBackDoesNotStartFromTheKeyframe(t *testing.T) {
	data, sums := record(t, 1700, nil)
	game, steps := counting()
	p := play(data, game)
	check(t, p.Seek(1699))
	for position := 1698; position > 1500; position-- {
		*steps = 0
		check(t, p.Seek(position))
		if expectAt(t, p, sums, position); *steps >= 64 {
			t.Fatalf("the step back to %d simulated %d ticks", position, *steps)
		}
	}
}

func TestSeekBackWorksAfterItsCheckpointsAreInvalidated(t *testing.T) {
	data, sums := record(t, 300, nil)
	p := play(data, duel())
	check(t, p.Seek(200))
	p.World().Reset()
	check(t, p.Seek(150))
	expectPlayback(t, p, sums)
}

func TestReleaseLeavesTheWorldWithoutSnapshots(t *testing.T) {
	data, sums := record(t, 300, nil)
	p := play(data, duel())
	check(t, p.Seek(200))
	check(t, p.Update(frame, nil))
	p.Release()
	if expectAt(t, p, sums, 201); p.World().Stats().Snapshots != 0 {
		t.Fatalf("%+v", p.World().Stats())
	}
}

func TestInputsAreThoseRecorded(t *testing.T) {
	data, _ := record(t, 320, rewindAndEdit(), shortIntervals...)
	p, position := play(data, duel()), 0
	for inputs, err := range replay.Inputs(must(open(data)), duel()) {
		check(t, err)
		check(t, p.Step())
		if want := pads(position); !slices.Equal(inputs, want) || !slices.Equal(p.Inputs(), want) {
			t.Fatalf("at %d, Inputs gives %v and the player %v, want %v", position, inputs, p.Inputs(), want)
		}
		position++
	}
	if position != 320 {
		t.Fatalf("Inputs gave %d ticks", position)
	}
}

func TestReplayOfAnotherGameIsRefusedAndTheWorldKept(t *testing.T) {
	data, _ := record(t, 20, nil)
	f := must(open(data))
	for want, change := range map[string]func(*sim.Game[Pad]){
		`recorded by "duel", and this is "chess"`:    func(g *sim.Game[Pad]) { g.Name = "chess" },
		`version 3 of "duel", and this is version 4`: func(g *sim.Game[Pad]) { g.Version++ },
		"registered types":                           func(g *sim.Game[Pad]) { biota.Register[Fired](g.Schema, "Fired") },
	} {
		game := duel()
		change(&game)
		w := must(game.NewWorld(1))
		before := w.Checksum()
		_, err := replay.NewPlayer(f, game, w)
		if wantError(t, err, replay.ErrOtherGame, want); w.Checksum() != before {
			t.Errorf("%s: the world was changed", want)
		}
	}

	type Swapped struct {
		Fire bool
		Move int8
	}
	game := sim.Game[Swapped]{Name: "duel", Version: 3, Schema: duel().Schema, Step: func(*biota.World, []sim.Input[Swapped]) {}}
	_, err := replay.NewPlayer(f, game, must(game.NewWorld(2)), replay.AnyVersion())
	wantError(t, err, replay.ErrOtherGame, "Swapped")
	var errs []error
	for _, err := range replay.Inputs(f, game) {
		errs = append(errs, err)
	}
	if len(errs) != 1 {
		t.Fatalf("Inputs yielded %v", errs)
	}
	wantError(t, errs[0], replay.ErrOtherGame)
}

func TestKeyframesLoadUnderAChangedSchema(t *testing.T) {
	type Bolt struct{ X, Life, Damage int32 }
	type Hull struct {
		Place int32 `biota:"was=X"`
	}
	schema := biota.NewSchema()
	biota.Register[Hull](schema, "Ship")
	biota.Register[Bolt](schema, "Bolt", biota.Was("Shot"))
	data, _ := record(t, 150, nil, shortIntervals...)
	p := play(data, duel())
	check(t, p.Seek(100))

	w := must(biota.NewWorld(schema))
	k := must(must(open(data)).KeyframeAt(149))
	must(save.Read(bytes.NewReader(must(k.Save())), w, save.AllowUnknown()))
	for _, hull := range biota.All[Hull](w).Read() {
		if want := firstShip(p.World()).Read(p.World()).X; hull.Place != want || w.Tick() != 100 {
			t.Fatalf("loaded %d at tick %d, want %d at 100", hull.Place, w.Tick(), want)
		}
		return
	}
	t.Fatal("no ship was loaded")
}

func TestLoadingOptionsReachTheKeyframes(t *testing.T) {
	data, _ := record(t, 5, nil)
	_, err := replay.NewPlayer(must(open(data)), duel(), must(duel().NewWorld(2)), replay.Loading(save.MaxBytes(16)))
	wantError(t, err, nil, "keyframe at position 0", "MaxBytes")
}

func TestHalfPlayedTickIsAnErrorUntilASeek(t *testing.T) {
	data, sums := record(t, 100, nil)
	game, armed := duel(), true
	step := game.Step
	game.Step = func(w *biota.World, inputs []sim.Input[Pad]) {
		if step(w, inputs); w.Tick() == 70 && armed {
			armed = false
			firstShip(w).Destroy(w)
			panic("boom")
		}
	}
	p := play(data, game)
	func() {
		defer func() { _ = recover() }()
		t.Errorf("the seek ended with %v, and no panic", p.Seek(90))
	}()
	wantError(t, p.Step(), nil, "panicked", "seek")
	check(t, p.Seek(71))
	expectPlayback(t, p, sums)
}
