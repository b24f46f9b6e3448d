package biotatest_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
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

const faultTick = 37

// mine returns a sound game, to which fault is added from faultTick on. It is
// given the second miner, which the rules leave alone.
func mine(fault func(w *biota.World, m biota.Ref[Miner])) sim.Game[Stick] {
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
			if fault != nil && w.Tick() >= faultTick {
				fault(w, both[1])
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

func says(t *testing.T, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Fatalf("want an error with %q, got: %v", word, err)
		}
	}
}

// inParallel runs the subtests at once whatever -parallel is, since they mostly
// wait for the clock.
func inParallel(t *testing.T, tests map[string]func(t *testing.T)) {
	var running sync.WaitGroup
	for name, test := range tests {
		running.Go(func() { t.Run(name, test) })
	}
	running.Wait()
}

func TestSoundGamePasses(t *testing.T) {
	t.Parallel()
	biotatest.SyncTest(t, mine(nil), biotatest.Ticks(200), biotatest.Players(3))
}

func TestEachPlantedFaultIsNamedByTickObjectAndField(t *testing.T) {
	t.Parallel()
	var counter, best int64
	turned := false
	caught := func(fault func(*biota.World, biota.Ref[Miner]), tick uint64, words ...string) func(*testing.T) {
		return func(t *testing.T) {
			err := biotatest.Sync(mine(fault), biotatest.Ticks(60), biotatest.Seed(99))
			says(t, err, append(words, fmt.Sprintf("tick %d ", tick), "seed 99", "Miner.X", "Miner#1.1")...)
			m, _ := errors.AsType[*biotatest.Mismatch](err)
			if m.Tick != tick || m.Seed != 99 {
				t.Fatalf("got %+v", m)
			}
			if d := m.Differences; m.Panic == nil && (len(d) != 1 || d[0].Path != "Miner.X" || d[0].A == d[0].B) {
				t.Fatalf("the differences are %v", d)
			}
		}
	}
	inParallel(t, map[string]func(*testing.T){
		"a global variable": caught(func(w *biota.World, m biota.Ref[Miner]) {
			counter++
			m.Write(w).X = counter
		}, faultTick, "first 1, then 3", "global variable"),
		"a global that a replayed tick leaves as it is": caught(func(w *biota.World, m biota.Ref[Miner]) {
			best = max(best, int64(w.Tick()))
			m.Write(w).X = best
		}, faultTick, "first 37, then 39"),
		"map order": caught(func(w *biota.World, ref biota.Ref[Miner]) {
			m := ref.Write(w)
			for _, worth := range m.Bag {
				m.X = m.X*31 + worth
			}
		}, faultTick, "map order"),
		"a write through Read": caught(func(w *biota.World, m biota.Ref[Miner]) {
			m.Read(w).X += 5
		}, faultTick, "from 0 to 5", "without Write"),
		"the wall clock": caught(func(w *biota.World, m biota.Ref[Miner]) {
			m.Write(w).X = time.Now().UnixNano()
		}, faultTick, "the clock"),
		"the wall clock in whole seconds": caught(func(w *biota.World, m biota.Ref[Miner]) {
			if w.Tick() == faultTick {
				m.Write(w).X = time.Now().Unix()
			}
		}, faultTick, "the clock"),
		"the wall clock, when its second turns long after": caught(func(w *biota.World, m biota.Ref[Miner]) {
			if m.Write(w).X = time.Now().Unix(); w.Tick() == 55 && !turned {
				turned = true
				time.Sleep(time.Second - time.Duration(time.Now().Nanosecond()))
			}
		}, faultTick, "the clock"),
		"random numbers from outside": caught(func(w *biota.World, m biota.Ref[Miner]) {
			m.Write(w).X = rand.Int64()
		}, faultTick, "random numbers"),
		"logic that reads events": caught(func(w *biota.World, m biota.Ref[Miner]) {
			for ore := range biota.Events[Ore](w) {
				m.Write(w).X += ore.Worth
			}
			biota.Emit(w, Ore{6})
		}, faultTick+1, "first 6, then 0", "Events"),
		"a field tagged -": caught(func(w *biota.World, ref biota.Ref[Miner]) {
			m := ref.Write(w)
			m.X += m.Cache
			m.Cache = 4
		}, faultTick+1, "first 4, then 0", "loading", "tagged -"),
		"memory behind a field tagged -": caught(func(w *biota.World, ref biota.Ref[Miner]) {
			m := ref.Write(w)
			if m.Far == nil {
				m.Far = new(int64)
			}
			m.X = *m.Far
			*m.Far++
		}, faultTick+1, "first 1, then 2", "rolling back", "tagged -"),
	})
}

func TestGlobalIsBlamedOnTheTickThatWritesIt(t *testing.T) {
	t.Parallel()
	var bonus int64
	game := mine(nil)
	game.Step = func(w *biota.World, _ []sim.Input[Stick]) {
		if w.Tick() == faultTick {
			bonus++
		}
		miners(w)[0].Write(w).X += bonus
	}
	says(t, biotatest.Sync(game), "tick 37 ", "Miner.X")
}

func TestFaultInSetupIsFound(t *testing.T) {
	game, calls := mine(nil), int64(0)
	game.Setup = func(w *biota.World, _ int) {
		calls++
		biota.Create(w, Ore{calls})
	}
	says(t, biotatest.Sync(game), "setting up", "Ore.Worth in Ore#0.1: first 1, then 2")
}

type Ledger struct{ Loads int }

func (l *Ledger) OnLoad(*biota.World, biota.ID) { l.Loads++ }

func TestOnLoadThatChangesStateIsFound(t *testing.T) {
	game := mine(nil)
	biota.RegisterSingleton[Ledger](game.Schema, "Ledger")
	says(t, biotatest.Sync(game), "before tick 0", "Ledger.Loads", "first 0, then 1", "OnLoad")
}

func TestStepIsHeldToItsContract(t *testing.T) {
	says(t, biotatest.Sync(mine(func(w *biota.World, _ biota.Ref[Miner]) { w.EndTick() })), "tick 37 led to tick 39")
	says(t, biotatest.Sync(mine(func(*biota.World, biota.Ref[Miner]) { panic("boom") })), "tick 37 panicked", "boom", "Move:", "sync_test.go")
	game := mine(nil)
	game.Step = func(_ *biota.World, inputs []sim.Input[Stick]) { inputs[1].Value.Move++ }
	says(t, biotatest.Sync(game), "changed player 1's input")
}

type fatal struct {
	testing.TB
	said string
}

func (f *fatal) Helper()           {}
func (f *fatal) Fatal(args ...any) { f.said = fmt.Sprint(args...) }

func TestSyncTestFailsTheTest(t *testing.T) {
	var got fatal
	biotatest.SyncTest(&got, mine(func(w *biota.World, m biota.Ref[Miner]) { m.Read(w).X++ }))
	says(t, errors.New(got.said), "tick 37")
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
		says(t, biotatest.Sync(mine(nil), opts...), want)
	}
}

func TestRecordedInputsAndJumpsArePlayed(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "mine.replay")
	game := mine(nil)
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

	// Only this recording reaches the fault.
	game.Step = func(w *biota.World, inputs []sim.Input[Stick]) {
		if m := miners(w)[1]; m.Read(w).X == 1234 && inputs[0].Value.Move == 66 {
			m.Write(w).X = rand.Int64()
		}
	}
	says(t, biotatest.Sync(game, biotatest.Replay(path)), "tick 66 ", path, "Miner.X in Miner#1.1")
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

// drawn returns what a game is given in its first 400 ticks.
func drawn(seed uint64) (seen []sim.Input[Rich]) {
	base := mine(nil)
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
	seen := drawn(1)
	if !slices.Equal(seen, drawn(1)) || slices.Equal(seen, drawn(2)) {
		t.Error("the inputs do not follow the seed")
	}
	for what, is := range map[string]func(sim.Input[Rich]) bool{
		"away":       func(in sim.Input[Rich]) bool { return !in.Present },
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
	t.Parallel()
	path := filepath.Join(t.TempDir(), "rewound.replay")
	game := mine(nil)
	w, err := game.NewWorld(1)
	if err != nil {
		t.Fatal(err)
	}
	r, err := replay.Create(path, game, w, 1)
	if err != nil {
		t.Fatal(err)
	}
	// It is rewound from tick 45 to 5, and ends at 38 as the faulty tick did.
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
	err = biotatest.Sync(mine(func(w *biota.World, m biota.Ref[Miner]) {
		if w.Tick() == faultTick && m.Read(w).X == 0 {
			m.Write(w).X = time.Now().Unix()
		}
	}), biotatest.Replay(path))
	says(t, err, "tick 37 ", "Miner.X in Miner#1.1: first ")
	if strings.Contains(err.Error(), "first -1") {
		t.Fatalf("the values are from after the jump: %v", err)
	}
}

func TestPanicOutsideStepIsNotBlamedOnATicksInputs(t *testing.T) {
	unready := mine(nil)
	unready.Setup = func(*biota.World, int) { panic("boom") }
	for want, err := range map[string]error{
		"setting up tick 0 panicked": biotatest.Sync(unready),
		"choosing the inputs of tick 5 panicked": biotatest.Sync(mine(nil), biotatest.Inputs(func(w *biota.World, _ *rand.Rand, _ []sim.Input[Stick]) {
			if w.Tick() == 5 {
				panic("boom")
			}
		})),
	} {
		if says(t, err, want, "boom", "sync_test.go"); strings.Contains(err.Error(), "The inputs were") {
			t.Errorf("the inputs are blamed: %v", err)
		}
	}
}
