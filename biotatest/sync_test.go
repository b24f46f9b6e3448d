package biotatest_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/biotatest"
	"github.com/biota/biota/fixed"
	"github.com/biota/biota/replay"
	"github.com/biota/biota/sim"
)

type Stick struct {
	Move int8
	Drop bool
}

type Miner struct {
	X     int64
	Bag   map[int]int64
	Ores  []biota.Own[Ore]
	Haul  int64  `biota:"-"` // rebuilt by OnLoad
	Cache int64  `biota:"-"`
	Far   *int64 `biota:"-"`
}

type Ore struct{ Worth int64 }

func (m *Miner) OnLoad(*biota.World, biota.ID) { m.Haul = int64(len(m.Ores)) }

const bugTick = 37

// miningGame returns a deterministic game, to which bug is added from bugTick on.
// That is given the second miner, which the rules leave alone.
func miningGame(bug func(w *biota.World, m biota.Ref[Miner])) sim.Game[Stick] {
	schema := biota.NewSchema()
	biota.Register[Miner](schema, "Miner")
	biota.Register[Ore](schema, "Ore")
	return sim.Game[Stick]{
		Name: "mine", Schema: schema,
		Setup: func(w *biota.World, _ int) {
			bag := map[int]int64{}
			for i := range 40 {
				bag[i] = w.Rand().Int64N(1000)
			}
			biota.Create(w, Miner{})
			biota.Create(w, Miner{Bag: bag})
		},
		Step: func(w *biota.World, inputs []sim.Input[Stick]) {
			both := miners(w)
			m := both[0].Write(w)
			for _, in := range inputs {
				m.X += int64(in.Value.Move) + m.Haul
				if in.Value.Drop && len(m.Ores) > 0 {
					m.Ores = m.Ores[1:]
				} else if in.Present {
					m.Ores = append(m.Ores, biota.CreateOwned(w, Ore{w.Rand().Int64N(9)}))
				}
				m.Haul = int64(len(m.Ores))
			}
			if bug != nil && w.Tick() >= bugTick {
				bug(w, both[1])
			}
		},
	}
}

func miners(w *biota.World) (refs []biota.Ref[Miner]) {
	for ref := range biota.All[Miner](w).Read() {
		refs = append(refs, ref)
	}
	return refs
}

func wantError(t *testing.T, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Fatalf("want an error with %q, got: %v", word, err)
		}
	}
}

// The sync test waits for the wall clock's next second. Tests that get that far run
// under synctest, whose fake clock makes the wait instant.

func TestDeterministicGamePasses(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		biotatest.SyncTest(t, miningGame(nil), biotatest.Ticks(200), biotatest.Players(3))
	})
}

func TestEachKindOfBugIsNamedByTickObjectAndField(t *testing.T) {
	var counter, best int64
	waited := false
	finds := func(bug func(*biota.World, biota.Ref[Miner]), tick uint64, words ...string) func(*testing.T) {
		return func(t *testing.T) {
			err := biotatest.Sync(miningGame(bug), biotatest.Ticks(60), biotatest.Seed(99))
			wantError(t, err, append(words, fmt.Sprintf("tick %d ", tick), "seed 99", "Miner.X", "Miner#1.1")...)
			m, _ := errors.AsType[*biotatest.Mismatch](err)
			if m.Tick != tick || m.Seed != 99 {
				t.Fatalf("got %+v", m)
			}
			if d := m.Differences; m.Panic == nil && (len(d) != 1 || d[0].Path != "Miner.X" || d[0].A == d[0].B) {
				t.Fatalf("the differences are %v", d)
			}
		}
	}
	for name, test := range map[string]func(*testing.T){
		"a global variable": finds(func(w *biota.World, m biota.Ref[Miner]) {
			counter++
			m.Write(w).X = counter
		}, bugTick, "first 1, then 3", "global variable"),
		"a global that a replayed tick leaves as it is": finds(func(w *biota.World, m biota.Ref[Miner]) {
			best = max(best, int64(w.Tick()))
			m.Write(w).X = best
		}, bugTick, "first 37, then 39"),
		"map order": finds(func(w *biota.World, ref biota.Ref[Miner]) {
			m := ref.Write(w)
			for _, worth := range m.Bag {
				m.X = m.X*31 + worth
			}
		}, bugTick, "map order"),
		"a write through Read": finds(func(w *biota.World, m biota.Ref[Miner]) {
			m.Read(w).X += 5
		}, bugTick, "from 0 to 5", "without Write"),
		"the wall clock": finds(func(w *biota.World, m biota.Ref[Miner]) {
			time.Sleep(time.Microsecond) // the fake clock moves only in a sleep
			m.Write(w).X = time.Now().UnixNano()
		}, bugTick, "rolling back", "the clock"),
		"the wall clock in whole seconds": finds(func(w *biota.World, m biota.Ref[Miner]) {
			if w.Tick() == bugTick {
				m.Write(w).X = time.Now().Unix()
			}
		}, bugTick, "the clock"),
		"the wall clock, when its second changes long after": finds(func(w *biota.World, m biota.Ref[Miner]) {
			if m.Write(w).X = time.Now().Unix(); w.Tick() == 55 && !waited {
				waited = true
				time.Sleep(time.Second)
			}
		}, bugTick, "the clock"),
		"random numbers from outside": finds(func(w *biota.World, m biota.Ref[Miner]) {
			m.Write(w).X = rand.Int64()
		}, bugTick, "random numbers"),
		"logic that reads events": finds(func(w *biota.World, m biota.Ref[Miner]) {
			for ore := range biota.Events[Ore](w) {
				m.Write(w).X += ore.Worth
			}
			biota.Emit(w, Ore{6})
		}, bugTick+1, "first 6, then 0", "Events"),
		"a field tagged -": finds(func(w *biota.World, ref biota.Ref[Miner]) {
			m := ref.Write(w)
			m.X += m.Cache
			m.Cache = 4
		}, bugTick+1, "first 4, then 0", "loading", "tagged -"),
		"memory behind a field tagged -": finds(func(w *biota.World, ref biota.Ref[Miner]) {
			m := ref.Write(w)
			if m.Far == nil {
				m.Far = new(int64)
			}
			m.X = *m.Far
			*m.Far++
		}, bugTick+1, "first 1, then 2", "rolling back", "tagged -"),
	} {
		t.Run(name, func(t *testing.T) { synctest.Test(t, test) })
	}
}

func TestGlobalIsBlamedOnTheTickThatWritesIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var bonus int64
		game := miningGame(nil)
		game.Step = func(w *biota.World, _ []sim.Input[Stick]) {
			if w.Tick() == bugTick {
				bonus++
			}
			miners(w)[0].Write(w).X += bonus
		}
		wantError(t, biotatest.Sync(game), "tick 37 ", "Miner.X")
	})
}

func TestNondeterministicSetupIsFound(t *testing.T) {
	game, calls := miningGame(nil), int64(0)
	game.Setup = func(w *biota.World, _ int) {
		calls++
		biota.Create(w, Ore{calls})
	}
	wantError(t, biotatest.Sync(game), "setting up", "Ore.Worth in Ore#0.1: first 1, then 2")
}

func TestSetupThatRangesOverASmallMapIsFound(t *testing.T) {
	game := miningGame(nil)
	game.Setup = func(w *biota.World, _ int) {
		for _, worth := range map[string]int64{"tin": 1, "gold": 2} {
			biota.Create(w, Ore{worth})
		}
	}
	game.Step = func(*biota.World, []sim.Input[Stick]) {}
	// One run misses it about once in 30 million. With four setups, most runs would.
	for range 10 {
		wantError(t, biotatest.Sync(game, biotatest.Ticks(1)), "setting up", "Ore.Worth in Ore#0.1", "map order")
	}
}

func TestPanicAfterALoadIsBlamedOnSkippedFields(t *testing.T) {
	game := miningGame(nil)
	game.Setup = func(w *biota.World, _ int) { biota.Create(w, Miner{Far: new(int64)}) }
	game.Step = func(w *biota.World, _ []sim.Input[Stick]) {
		m := miners(w)[0].Write(w)
		m.X = *m.Far
	}
	err := biotatest.Sync(game)
	wantError(t, err, "saving, loading and playing tick 0 again panicked", "nil pointer", "OnLoad", "tagged - are Miner.Haul, Miner.Cache, Miner.Far.")
	if strings.Contains(err.Error(), "The inputs were") {
		t.Errorf("the inputs are blamed: %v", err)
	}

	// A replay starts with a load, so there the first run panics.
	path := filepath.Join(t.TempDir(), "far.replay")
	w, err := game.NewWorld(1)
	if err != nil {
		t.Fatal(err)
	}
	r, err := replay.Create(path, game, w, 1)
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(r.Advance(make([]sim.Input[Stick], 1)), r.Close()); err != nil {
		t.Fatal(err)
	}
	wantError(t, biotatest.Sync(game, biotatest.Replay(path)), "playing tick 0 panicked", "came from a save", "OnLoad", "Miner.Far")
}

type Ledger struct{ Loads int }

func (l *Ledger) OnLoad(*biota.World, biota.ID) { l.Loads++ }

func TestOnLoadThatChangesStateIsFound(t *testing.T) {
	game := miningGame(nil)
	biota.RegisterSingleton[Ledger](game.Schema, "Ledger")
	wantError(t, biotatest.Sync(game), "before tick 0", "Ledger.Loads", "first 0, then 1", "OnLoad")
}

func TestStepMustNotEndTheTickPanicOrChangeItsInputs(t *testing.T) {
	wantError(t, biotatest.Sync(miningGame(func(w *biota.World, _ biota.Ref[Miner]) { w.EndTick() })), "tick 37 led to tick 39")
	wantError(t, biotatest.Sync(miningGame(func(*biota.World, biota.Ref[Miner]) { panic("boom") })), "tick 37 panicked", "boom", "Move:", "sync_test.go")
	game := miningGame(nil)
	game.Step = func(_ *biota.World, inputs []sim.Input[Stick]) { inputs[1].Value.Move++ }
	wantError(t, biotatest.Sync(game), "changed player 1's input")
}

type fatalRecorder struct {
	testing.TB
	message string
}

func (f *fatalRecorder) Helper()           {}
func (f *fatalRecorder) Fatal(args ...any) { f.message = fmt.Sprint(args...) }

func TestSyncTestFailsTheTest(t *testing.T) {
	var got fatalRecorder
	biotatest.SyncTest(&got, miningGame(func(w *biota.World, m biota.Ref[Miner]) { m.Read(w).X++ }))
	wantError(t, errors.New(got.message), "tick 37")
}

func TestBadOptionsAreRefused(t *testing.T) {
	idle := biotatest.Inputs(func(*biota.World, *rand.Rand, []sim.Input[Stick]) {})
	for want, opts := range map[string][]biotatest.SyncOption{
		"Ticks was given 0": {biotatest.Ticks(0)},
		"-1 players":        {biotatest.Players(-1)},
		"given nil":         {biotatest.Inputs[Stick](nil)},
		"another input":     {biotatest.Inputs(func(*biota.World, *rand.Rand, []sim.Input[bool]) {})},
		"not from w.Rand":   {biotatest.Inputs(func(w *biota.World, _ *rand.Rand, _ []sim.Input[Stick]) { w.Rand().Int() })},
		"choose one":        {idle, biotatest.Replay("a.replay")},
		"missing.replay":    {biotatest.Replay("missing.replay")},
	} {
		wantError(t, biotatest.Sync(miningGame(nil), opts...), want)
	}
}

func TestRecordedInputsAndJumpsArePlayed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "mine.replay")
		game := miningGame(nil)
		w, err := game.NewWorld(1)
		if err != nil {
			t.Fatal(err)
		}
		r, err := replay.Create(path, game, w, 1)
		if err != nil {
			t.Fatal(err)
		}
		for tick := range 80 {
			if tick == 50 {
				miners(w)[1].Write(w).X = 1234
			}
			err = errors.Join(err, r.Advance([]sim.Input[Stick]{{Value: Stick{Move: int8(tick)}, Present: true}}))
		}
		if err := errors.Join(err, r.Close()); err != nil {
			t.Fatal(err)
		}
		biotatest.SyncTest(t, game, biotatest.Replay(path))

		// Only this recording reaches the bug.
		game.Step = func(w *biota.World, inputs []sim.Input[Stick]) {
			if m := miners(w)[1]; m.Read(w).X == 1234 && inputs[0].Value.Move == 66 {
				m.Write(w).X = rand.Int64()
			}
		}
		wantError(t, biotatest.Sync(game, biotatest.Replay(path)), "tick 66 ", path, "Miner.X in Miner#1.1")
	})
}

type Rich struct {
	Fire    bool
	Dir     int
	Buttons uint16
	Aim     fixed.Vec2
	Axes    [2]float32
	Spin    complex128
	Target  biota.Ref[Miner]
	hidden  int8
}

// inputsSeen returns what a game is given in its first 400 ticks.
func inputsSeen(seed uint64) (seen []sim.Input[Rich]) {
	base := miningGame(nil)
	game := sim.Game[Rich]{Schema: base.Schema, Setup: func(w *biota.World, _ int) { biota.Create(w, Miner{}) }}
	game.Step = func(w *biota.World, inputs []sim.Input[Rich]) {
		if w.Tick() == 400 {
			panic("enough")
		} else if int(w.Tick())*len(inputs) == len(seen) {
			seen = append(seen, inputs...)
		}
	}
	_ = biotatest.Sync(game, biotatest.Seed(seed), biotatest.Players(4)) // the panic saves the wait for the clock
	return seen
}

func TestRandomInputsFollowTheSeedAndReachEveryField(t *testing.T) {
	seen := inputsSeen(1)
	if !slices.Equal(seen, inputsSeen(1)) || slices.Equal(seen, inputsSeen(2)) {
		t.Error("the inputs do not follow the seed")
	}
	for what, is := range map[string]func(sim.Input[Rich]) bool{
		"absent":     func(in sim.Input[Rich]) bool { return !in.Present },
		"fire":       func(in sim.Input[Rich]) bool { return in.Value.Fire },
		"left":       func(in sim.Input[Rich]) bool { return in.Value.Dir == -1 },
		"top button": func(in sim.Input[Rich]) bool { return in.Value.Buttons>>15 == 1 },
		"a stick":    func(in sim.Input[Rich]) bool { return in.Value.Aim.Y < 0 && in.Value.Aim.Y > -fixed.One },
		"a mouse":    func(in sim.Input[Rich]) bool { return in.Value.Axes[1] > 100 },
		"complex":    func(in sim.Input[Rich]) bool { return imag(in.Value.Spin) != 0 },
		"a handle":   func(in sim.Input[Rich]) bool { return !in.Value.Target.IsNil() },
		"unexported": func(in sim.Input[Rich]) bool { return in.Value.hidden != 0 },
	} {
		if !slices.ContainsFunc(seen, is) {
			t.Errorf("no input had %s", what)
		}
	}
}

func TestCoarseClockBeforeAJumpIsFound(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "rewound.replay")
		game := miningGame(nil)
		w, err := game.NewWorld(1)
		if err != nil {
			t.Fatal(err)
		}
		r, err := replay.Create(path, game, w, 1)
		if err != nil {
			t.Fatal(err)
		}
		// It is rewound from tick 45 to 5, and ends at 38 as the tick with the bug did.
		history := sim.NewHistory(w, 40)
		for position := range 78 {
			if position == 45 {
				history.Rewind(40)
				miners(w)[1].Write(w).X = -1
			}
			history.Record()
			err = errors.Join(err, r.Advance(make([]sim.Input[Stick], 1)))
		}
		if err := errors.Join(err, r.Close()); err != nil {
			t.Fatal(err)
		}
		err = biotatest.Sync(miningGame(func(w *biota.World, m biota.Ref[Miner]) {
			if w.Tick() == bugTick && m.Read(w).X == 0 {
				m.Write(w).X = time.Now().Unix()
			}
		}), biotatest.Replay(path))
		wantError(t, err, "tick 37 ", "Miner.X in Miner#1.1: first ")
		if strings.Contains(err.Error(), "first -1") {
			t.Fatalf("the values are from after the jump: %v", err)
		}
	})
}

func TestPanicOutsideStepIsNotBlamedOnATicksInputs(t *testing.T) {
	unready := miningGame(nil)
	unready.Setup = func(*biota.World, int) { panic("boom") }
	for want, err := range map[string]error{
		"setting up tick 0 panicked": biotatest.Sync(unready),
		"choosing the inputs of tick 5 panicked": biotatest.Sync(miningGame(nil), biotatest.Inputs(func(w *biota.World, _ *rand.Rand, _ []sim.Input[Stick]) {
			if w.Tick() == 5 {
				panic("boom")
			}
		})),
	} {
		if wantError(t, err, want, "boom", "sync_test.go"); strings.Contains(err.Error(), "The inputs were") {
			t.Errorf("the inputs are blamed: %v", err)
		}
	}
}
