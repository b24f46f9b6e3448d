package replay_test

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/replay"
	"github.com/biota/biota/sim"
)

// fixture is a replay of the game below, so its types and rules must not change.
const fixture = "testdata/format1.replay"

type Pad struct {
	Move int8
	Fire bool
}

type Ship struct {
	Player int
	X      int32
	Shown  float64 `biota:"lerp"`
	Shots  []biota.Own[Shot]
	Misses map[string]int32
}

type Shot struct {
	From    biota.Ref[Ship]
	X, Life int32
}

type Fired struct{ Player int }

func duel() sim.Game[Pad] {
	schema := biota.NewSchema()
	biota.Register[Ship](schema, "Ship")
	biota.Register[Shot](schema, "Shot")
	return sim.Game[Pad]{
		Name: "duel", Version: 3, Schema: schema,
		Setup: func(w *biota.World, players int) {
			for player := range players {
				biota.Create(w, Ship{Player: player, Misses: map[string]int32{}})
			}
		},
		Step: func(w *biota.World, inputs []sim.Input[Pad]) {
			for ref, ship := range biota.All[Ship](w).Write() {
				in := inputs[ship.Player]
				ship.X += int32(in.Value.Move)
				ship.Shown = float64(w.Tick() + 1)
				if !in.Present {
					ship.Misses["away"]++
				}
				if in.Value.Fire {
					ship.Shots = append(ship.Shots, biota.CreateOwned(w, Shot{ref, ship.X, 3}))
					biota.Emit(w, Fired{ship.Player})
				}
				if len(ship.Shots) > 0 && ship.Shots[0].Read(w).Life <= 0 {
					ship.Shots = ship.Shots[1:]
					ship.Misses["shots"]++
				}
			}
			for _, shot := range biota.All[Shot](w).Write() {
				shot.X += int32(w.Rand().Uint64() % 5)
				shot.Life--
			}
		},
	}
}

// pads returns two players' inputs at a position. Each changes every few ticks.
func pads(position int) []sim.Input[Pad] {
	inputs := make([]sim.Input[Pad], 2)
	for player := range inputs {
		n := uint64(position/(7+4*player)+player) * 0x9e3779b97f4a7c15 >> 40
		inputs[player] = sim.Input[Pad]{Value: Pad{Move: int8(n%3) - 1, Fire: n%5 < 2}, Present: n%11 != 0}
	}
	return inputs
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func firstShip(w *biota.World) biota.Ref[Ship] {
	for ref := range biota.All[Ship](w).Read() {
		return ref
	}
	panic("no ship")
}

// shortIntervals makes a short recording hold many checksums, keyframes and chunks.
var shortIntervals = []replay.Option{replay.ChecksumEvery(10), replay.KeyframeEvery(100), replay.FlushEvery(25)}

// record returns a replay and the checksum at each position. Unless change is
// nil, it is called at each position.
func record(t testing.TB, ticks int, change func(w *biota.World, position int), opts ...replay.Option) (data []byte, sums []uint64) {
	t.Helper()
	game := duel()
	w := must(game.NewWorld(2, biota.Seed(7)))
	var buf bytes.Buffer
	r := must(replay.NewRecorder(&buf, game, w, 2, opts...))
	for position := 0; ; position++ {
		if change != nil {
			change(w, position)
		}
		if sums = append(sums, w.Checksum()); position == ticks {
			break
		}
		check(t, r.Advance(pads(position)))
	}
	check(t, r.Close())
	return buf.Bytes(), sums
}

// rewindAndEdit rewinds by 30 ticks at position 150, and edits at 0, 222 and 300.
func rewindAndEdit() func(*biota.World, int) {
	var earlier biota.Snapshot
	return func(w *biota.World, position int) {
		switch position {
		case 120:
			earlier = w.Snapshot()
		case 150:
			must(0, w.Restore(earlier))
		case 0, 222, 300:
			firstShip(w).Write(w).X += 1000
		}
	}
}

func open(data []byte) (*replay.File, error) {
	return replay.NewFile(bytes.NewReader(data), int64(len(data)))
}

func play(data []byte, game sim.Game[Pad], opts ...replay.PlayOption) *replay.Player[Pad] {
	return must(replay.NewPlayer(must(open(data)), game, must(biota.NewWorld(game.Schema)), opts...))
}

// counting returns the game, with a count of the ticks that it simulates.
func counting() (sim.Game[Pad], *int) {
	game, steps := duel(), new(int)
	step := game.Step
	game.Step = func(w *biota.World, inputs []sim.Input[Pad]) {
		*steps++
		step(w, inputs)
	}
	return game, steps
}

// expectAt fails unless the player is in the recorded state of a position.
func expectAt(t testing.TB, p *replay.Player[Pad], sums []uint64, position int) {
	t.Helper()
	if got := p.World().Checksum(); p.Position() != position || got != sums[position] {
		t.Fatalf("the player is at %d with checksum %016x, want %d with %016x", p.Position(), got, position, sums[position])
	}
}

// expectPlayback plays to the end, and fails unless it passes through just these states.
func expectPlayback(t testing.TB, p *replay.Player[Pad], sums []uint64) {
	t.Helper()
	for position := p.Position(); position < len(sums)-1; position++ {
		expectAt(t, p, sums, position)
		check(t, p.Step())
	}
	expectAt(t, p, sums, len(sums)-1)
	wantError(t, p.Step(), io.EOF)
}

// wantError fails unless err is target, if that is not nil, and has all the words.
func wantError(t testing.TB, err, target error, words ...string) {
	t.Helper()
	if err == nil || target != nil && !errors.Is(err, target) {
		t.Fatalf("got the error %v, want %v %q", err, target, words)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Fatalf("the error lacks %q: %v", word, err)
		}
	}
}
