package replay_test

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"testing/synctest"

	"github.com/biota/biota"
	"github.com/biota/biota/replay"
	"github.com/biota/biota/save"
	"github.com/biota/biota/sim"
)

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(b []byte) (int, error) { return f(b) }

func TestRewindsAndEditsBecomeKeyframes(t *testing.T) {
	data, sums := record(t, 300, rewindAndEdit(), shortIntervals...)
	type place struct {
		position int
		tick     uint64
		jump     bool
	}
	var got []place
	f := must(open(data))
	for k, err := range f.Keyframes() {
		check(t, err)
		got = append(got, place{k.Position, k.Tick, k.Jump})
	}
	want := []place{{0, 0, true}, {0, 0, true}, {100, 100, false}, {150, 120, true}, {222, 192, true}, {230, 200, false}, {300, 270, true}}
	if !slices.Equal(got, want) {
		t.Errorf("the keyframes are %v, want %v", got, want)
	}
	if info := f.Info(); info.Ticks != 300 || info.LastTick != 270 || info.Keyframes != len(want) || f.Cut() != nil {
		t.Errorf("got %+v, %v", info, f.Cut())
	}
	expectPlayback(t, play(data, duel()), sums)
}

func TestLoadsBecomeKeyframesAndReadingDoesNot(t *testing.T) {
	var slot bytes.Buffer
	data, sums := record(t, 40, func(w *biota.World, position int) {
		w.Predict(func() { duel().Advance(w, pads(99)) })
		firstShip(w).Write(w)
		switch position {
		case 10:
			check(t, save.Write(&slot, w))
		case 30:
			must(save.Read(&slot, w))
		}
	})
	if n := must(open(data)).Info().Keyframes; n != 3 {
		t.Errorf("%d keyframes, want the start, the load and the end", n)
	}
	expectPlayback(t, play(data, duel()), sums)
}

func TestEveryKindOfChangeBetweenTicksIsNoticed(t *testing.T) {
	for name, change := range map[string]func(w *biota.World){
		"a map entry":        func(w *biota.World) { firstShip(w).Write(w).Misses["edited"] = 1 },
		"a random number":    func(w *biota.World) { w.Rand().Uint64() },
		"the tick":           func(w *biota.World) { w.EndTick() },
		"a new object":       func(w *biota.World) { biota.Create(w, Shot{}) },
		"a destruction":      func(w *biota.World) { firstShip(w).Destroy(w); w.Sweep() },
		"a generation":       func(w *biota.World) { biota.Create(w, Shot{}).Destroy(w); w.Sweep() },
		"an owner":           func(w *biota.World) { firstShip(w).Disown(w) },
		"a recycling":        func(w *biota.World) { firstShip(w).Recycle(w) },
		"a reset":            func(w *biota.World) { w.Reset() },
		"an unrecorded tick": func(w *biota.World) { duel().Advance(w, pads(0)) },
		"an edit under a snapshot": func(w *biota.World) {
			w.Snapshot()
			firstShip(w).Write(w).X++
			w.Snapshot()
		},
	} {
		t.Run(name, func(t *testing.T) {
			data, sums := record(t, 30, func(w *biota.World, position int) {
				if position == 13 {
					change(w)
				}
			}, shortIntervals...)
			expectPlayback(t, play(data, duel()), sums)
		})
	}
}

func TestBulkWorldWithAHistoryRecordsOnlyRealChanges(t *testing.T) {
	var buf bytes.Buffer
	w := must(duel().NewWorld(2, biota.Tracking(biota.Bulk)))
	r, history := must(replay.NewRecorder(&buf, duel(), w, 2)), sim.NewHistory(w, 4)
	var sums []uint64
	for position := range 40 {
		w.Interpolate(history.Ago(1), 0.5, func() {})
		switch position {
		case 10:
			firstShip(w).Read(w).X++
		case 20:
			history.Rewind(2)
			history.Rewind(1)
		}
		history.Record()
		sums = append(sums, w.Checksum())
		check(t, r.Advance(pads(position)))
	}
	check(t, r.Close())
	if n := must(open(buf.Bytes())).Info().Keyframes; n != 4 {
		t.Errorf("%d keyframes, want the start, the edit, the rewind and the end", n)
	}
	expectPlayback(t, play(buf.Bytes(), duel()), append(sums, w.Checksum()))
}

func TestStepThatResetsTheWorldIsRecorded(t *testing.T) {
	game := duel()
	step := game.Step
	game.Step = func(w *biota.World, inputs []sim.Input[Pad]) {
		if step(w, inputs); w.Tick() == 130 {
			w.Reset()
			game.Setup(w, 2)
		}
	}
	var buf bytes.Buffer
	w := must(game.NewWorld(2))
	r, sums := must(replay.NewRecorder(&buf, game, w, 2, shortIntervals...)), []uint64{w.Checksum()}
	for position := range 300 {
		check(t, r.Advance(pads(position)))
		sums = append(sums, w.Checksum())
	}
	check(t, r.Close())
	expectPlayback(t, play(buf.Bytes(), game), sums)
}

func TestEqualGamesRecordEqualBytes(t *testing.T) {
	a, _ := record(t, 320, rewindAndEdit(), shortIntervals...)
	b, _ := record(t, 320, rewindAndEdit(), shortIntervals...)
	if !bytes.Equal(a, b) {
		t.Fatal("two recordings differ")
	}
}

func TestUnclosedRecordingPlaysUpToTheLastFlush(t *testing.T) {
	_, sums := record(t, 140, nil)
	synctest.Test(t, func(t *testing.T) {
		var buf bytes.Buffer
		r := must(replay.NewRecorder(&buf, duel(), must(duel().NewWorld(2, biota.Seed(7))), 2, shortIntervals...))
		defer r.Close()
		expectTicks := func(ticks int) {
			t.Helper()
			wantError(t, must(open(buf.Bytes())).Cut(), replay.ErrCut)
			expectPlayback(t, play(buf.Bytes(), duel()), sums[:ticks+1])
		}
		expectTicks(0)
		for position := range 140 {
			check(t, r.Advance(pads(position)))
		}
		synctest.Wait()
		expectTicks(125)
		check(t, r.Flush())
		expectTicks(140)
	})
}

func TestReplayRepeatsThePanicThatEndedIt(t *testing.T) {
	game := duel()
	game.Step = func(w *biota.World, _ []sim.Input[Pad]) {
		if w.Tick() == 42 {
			firstShip(w).Destroy(w)
			panic("boom")
		}
	}
	expectPanic := func(f func()) {
		t.Helper()
		defer func() {
			if p := recover(); p != "boom" {
				t.Fatalf("got the panic %v", p)
			}
		}()
		f()
	}
	var buf bytes.Buffer
	r := must(replay.NewRecorder(&buf, game, must(game.NewWorld(2)), 2))
	expectPanic(func() {
		for r.Advance(pads(0)) == nil {
		}
	})
	p := play(bytes.Clone(buf.Bytes()), game)
	check(t, r.Close())
	check(t, p.Seek(42))
	expectPanic(func() { check(t, p.Step()) })
}

func TestFailedWriteEndsTheRecordingButNotTheGame(t *testing.T) {
	full := errors.New("disk full")
	_, sums := record(t, 250, nil)
	for failAt := 2; failAt <= 8; failAt++ {
		var buf bytes.Buffer
		writes := 0
		w := must(duel().NewWorld(2, biota.Seed(7)))
		r := must(replay.NewRecorder(writerFunc(func(b []byte) (int, error) {
			if writes++; writes == failAt {
				return must(buf.Write(b[:len(b)/2])), full
			}
			return buf.Write(b)
		}), duel(), w, 2, shortIntervals...))
		for position := range 249 {
			if err := r.Advance(pads(position)); err != nil {
				wantError(t, err, full)
			}
		}
		wantError(t, r.Flush(), full)
		wantError(t, r.Advance(pads(249)), full)
		if wantError(t, r.Close(), full); w.Checksum() != sums[250] {
			t.Fatal("the game missed ticks")
		}
		p := play(buf.Bytes(), duel())
		expectPlayback(t, p, sums[:p.Len()+1])
	}
}

func TestSlowDestinationDoesNotBlockTheGame(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // which fails if Advance waits
		var buf bytes.Buffer
		disk := make(chan struct{})
		r := must(replay.NewRecorder(writerFunc(func(b []byte) (int, error) {
			if buf.Len() > 0 {
				<-disk
			}
			return buf.Write(b)
		}), duel(), must(duel().NewWorld(2)), 2, shortIntervals...))
		for position := range 350 {
			check(t, r.Advance(pads(position)))
		}
		close(disk)
		check(t, r.Close())
		if n := must(open(buf.Bytes())).Info().Ticks; n != 350 {
			t.Fatalf("%d ticks were recorded", n)
		}
	})
}

func TestCreateLeavesAFileAloneIfItCannotRecord(t *testing.T) {
	path := filepath.Join(t.TempDir(), "old.replay")
	check(t, os.WriteFile(path, []byte("precious"), 0o600))
	game := duel()
	w, pending := must(game.NewWorld(2)), must(game.NewWorld(2))
	firstShip(pending).Destroy(pending)
	chat := sim.Game[string]{Schema: game.Schema, Step: func(*biota.World, []sim.Input[string]) {}}
	failure := func(_ any, err error) error { return err }
	for want, err := range map[string]error{
		"KeyframeEvery was given 0": failure(replay.Create(path, game, w, 2, replay.KeyframeEvery(0))),
		"tick rate":                 failure(replay.Create(path, game, w, 2, replay.TickRate(1e7))),
		"-1 players":                failure(replay.Create(path, game, w, -1)),
		"world is nil":              failure(replay.Create(path, game, nil, 2)),
		"has no Step":               failure(replay.Create(path, sim.Game[Pad]{}, w, 2)),
		"call Sweep first":          failure(replay.Create(path, game, pending, 2)),
		"does not have the schema":  failure(replay.Create(path, game, must(biota.NewWorld(biota.NewSchema())), 2)),
		"is a string":               failure(replay.Create(path, chat, w, 2)),
	} {
		wantError(t, err, nil, want)
	}
	if got := must(os.ReadFile(path)); string(got) != "precious" {
		t.Fatalf("the file now holds %q", got)
	}
	wantError(t, failure(replay.Create(filepath.Join(t.TempDir(), "no", "such"), game, w, 2)), fs.ErrNotExist)
}

func TestCreateNeverWritesIntoTheOldRecording(t *testing.T) {
	path := filepath.Join(t.TempDir(), "match.replay")
	old, _ := record(t, 30, func(*biota.World, int) {})
	check(t, os.WriteFile(path, old, 0o666))
	watched := must(replay.Open(path))
	defer watched.Close()

	r := must(replay.Create(path, duel(), must(duel().NewWorld(2)), 2))
	check(t, watched.Verify())
	wantTicks := func(want int) {
		f := must(replay.Open(path))
		defer f.Close()
		if info := f.Info(); info.Ticks != want || info.Keyframes == 0 {
			t.Errorf("the new recording is %+v, want %d ticks", info, want)
		}
	}
	wantTicks(0) // as a process that died now would leave it
	check(t, r.Advance(pads(0)))
	check(t, r.Close())
	wantTicks(1)
}

func TestClosedRecorderStillAdvancesTheGame(t *testing.T) {
	w := must(duel().NewWorld(2))
	r := must(replay.Create(os.DevNull, duel(), w, 2))
	check(t, r.Close())
	check(t, r.Close())
	if wantError(t, r.Advance(pads(0)), nil, "closed"); w.Tick() != 1 {
		t.Fatal("the tick was not played")
	}
}

func TestMemoryIsBoundedInRecorderAndPlayer(t *testing.T) {
	// The slack is less than 2 bytes a tick, or half of each keyframe.
	const early, late, slack = 5_000, 30_000, 48 << 10
	opts := []replay.Option{replay.ChecksumEvery(1), replay.KeyframeEvery(250)}
	game := duel()
	game.Step = func(*biota.World, []sim.Input[Pad]) {}
	heap := func() int64 {
		var m runtime.MemStats
		runtime.GC()
		runtime.GC()
		runtime.ReadMemStats(&m)
		return int64(m.HeapAlloc)
	}
	file := must(os.Create(filepath.Join(t.TempDir(), "long.replay")))
	defer file.Close()
	r := must(replay.NewRecorder(file, game, must(game.NewWorld(50)), 2, opts...))
	var recording, playing [2]int64
	from := 0
	for i, to := range []int{early, late} {
		for ; from < to; from++ {
			check(t, r.Advance(pads(from)))
		}
		check(t, r.Flush())
		recording[i] = heap()
		p := must(replay.NewPlayer(must(replay.NewFile(file, must(file.Seek(0, io.SeekCurrent)))), game, must(game.NewWorld(0))))
		for p.Position() < to {
			check(t, p.Step())
		}
		playing[i] = heap() - recording[i]
		runtime.KeepAlive(p)
	}
	check(t, r.Close())
	if recording[1]-recording[0] > slack || playing[1]-playing[0] > slack {
		t.Fatalf("from %d to %d ticks the recorder went through %v bytes and the player %v", early, late, recording, playing)
	}
}
