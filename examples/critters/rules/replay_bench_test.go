package rules_test

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/examples/critters/rules"
	"github.com/biota/biota/replay"
	"github.com/biota/biota/save"
	"github.com/biota/biota/sim"
)

const (
	ticksASecond  = 60
	ticksAnHour   = 3600 * ticksASecond
	keyframeTicks = 30 * ticksASecond
)

// botInputs sets the inputs of the next tick, and says how many have changed.
func botInputs(w *biota.World, inputs []sim.Input[rules.Input]) (changes int) {
	for player, was := range inputs {
		if inputs[player] = (sim.Input[rules.Input]{Value: rules.Bot(w, player), Present: true}); inputs[player] != was {
			changes++
		}
	}
	return changes
}

type recordedHour struct {
	file    *replay.File
	changes int
}

// recordHour records two bots for an hour.
func recordHour() (h recordedHour, err error) {
	game := rules.Game(rules.DefaultCrowd)
	w, err := game.NewWorld(2, biota.Seed(1))
	if err != nil {
		return h, err
	}
	var buf bytes.Buffer
	r, err := replay.NewRecorder(&buf, game, w, 2, replay.ChecksumEvery(ticksASecond), replay.KeyframeEvery(keyframeTicks))
	if err != nil {
		return h, err
	}
	inputs := make([]sim.Input[rules.Input], 2)
	for tick := 0; tick < ticksAnHour && err == nil; tick++ {
		h.changes += botInputs(w, inputs)
		err = r.Advance(inputs)
	}
	if err := errors.Join(err, r.Close()); err != nil {
		return h, err
	}
	h.file, err = replay.NewFile(bytes.NewReader(buf.Bytes()), int64(buf.Len()))
	return h, err
}

func BenchmarkReplayHour(b *testing.B) {
	once := sync.OnceValues(recordHour)
	hour := func(b *testing.B) recordedHour {
		h, err := once()
		if err != nil {
			b.Fatal(err)
		}
		b.ResetTimer()
		return h
	}
	b.Run("size", func(b *testing.B) {
		h := hour(b)
		info := h.file.Info()
		rest, changes := info.Bytes-info.KeyframeBytes, float64(h.changes)/2/3600
		if rest >= 1e6 || changes < 3 {
			b.Fatalf("%d bytes apart from the keyframes, at %.1f changes a second", rest, changes)
		}
		for b.Loop() {
			if err := h.file.Verify(); err != nil {
				b.Fatal(err)
			}
		}
		b.ReportMetric(float64(rest), "B-without-keyframes")
		b.ReportMetric(float64(info.KeyframeBytes), "B-of-keyframes")
		b.ReportMetric(changes, "changes/s/bot")
	})
	b.Run("seek-to-keyframe", func(b *testing.B) { benchmarkSeeks(b, hour(b).file, 0) })
	b.Run("seek-worst", func(b *testing.B) { benchmarkSeeks(b, hour(b).file, keyframeTicks-1) })
}

// timed adds the time that f takes to sum.
func timed(b *testing.B, sum *time.Duration, f func() error) {
	start := time.Now()
	if err := f(); err != nil {
		b.Fatal(err)
	}
	*sum += time.Since(start)
}

// benchmarkSeeks seeks to an offset in each keyframe interval of the first and the
// last five minutes, by turns. Later waves cost more to load and to play, so each
// seek is also set against the same load and ticks without a replay.
func benchmarkSeeks(b *testing.B, f *replay.File, offset int) {
	const intervals = 10
	game := rules.Game(0)
	var inputs [][]sim.Input[rules.Input]
	for in, err := range replay.Inputs(f, game) {
		if err != nil {
			b.Fatal(err)
		}
		inputs = append(inputs, slices.Clone(in))
	}
	w, err := biota.NewWorld(game.Schema)
	if err != nil {
		b.Fatal(err)
	}
	p, err := replay.NewPlayer(f, game, w.Clone())
	if err != nil {
		b.Fatal(err)
	}
	const end, start = 0, 1
	var seeking, plain [2]time.Duration
	for b.Loop() {
		for i := range 2 * intervals {
			side := i % 2
			k, err := f.KeyframeAt([2]int{end: ticksAnHour - intervals*keyframeTicks}[side] + i/2*keyframeTicks)
			data, saveErr := k.Save()
			if err := errors.Join(err, saveErr); err != nil {
				b.Fatal(err)
			}
			timed(b, &seeking[side], func() error { return p.Seek(k.Position + offset) })
			timed(b, &plain[side], func() error {
				_, err := save.Read(bytes.NewReader(data), w)
				for _, in := range inputs[k.Position:][:offset] {
					game.Advance(w, in)
				}
				return err
			})
			if w.Checksum() != p.World().Checksum() {
				b.Fatalf("the seek to %d arrived at another state", p.Position())
			}
		}
	}
	seeks := float64(b.N * intervals)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(seeking[start].Seconds()*1e3/seeks, "ms-at-start")
	b.ReportMetric(seeking[end].Seconds()*1e3/seeks, "ms-at-end")
	b.ReportMetric(float64(seeking[start])/float64(plain[start]), "seek/plain-at-start")
	b.ReportMetric(float64(seeking[end])/float64(plain[end]), "seek/plain-at-end")
}

// BenchmarkReplayCost plays one game in two worlds, of which one is recorded. It
// compares a recorded tick with a plain one, and what a keyframe adds with a save
// and the checksum that is due at that tick anyway.
func BenchmarkReplayCost(b *testing.B) {
	const keyframeEvery = 20
	for _, size := range []struct {
		name  string
		crowd int
	}{{"crowd=64", 64}, {"crowd=10000", 10_000}} {
		b.Run(size.name, func(b *testing.B) {
			game := rules.Game(size.crowd)
			plain, err := game.NewWorld(2)
			if err != nil {
				b.Fatal(err)
			}
			r, err := replay.NewRecorder(io.Discard, game, plain.Clone(), 2, replay.KeyframeEvery(keyframeEvery))
			if err != nil {
				b.Fatal(err)
			}
			defer r.Close()
			inputs := make([]sim.Input[rules.Input], 2)
			var buf bytes.Buffer
			var tick, recorded, keyframe, saving, summing time.Duration
			for b.Loop() {
				for i := range keyframeEvery {
					botInputs(plain, inputs)
					timed(b, &tick, func() error { game.Advance(plain, inputs); return nil })
					sum := &recorded
					if i == keyframeEvery-1 {
						sum = &keyframe
						timed(b, &saving, func() error { buf.Reset(); return save.Write(&buf, plain) })
						timed(b, &summing, func() error { plain.Checksum(); return nil })
					}
					timed(b, sum, func() error { return r.Advance(inputs) })
				}
			}
			tick, recorded = tick/keyframeEvery, recorded/(keyframeEvery-1)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(tick.Seconds()*1e6/float64(b.N), "µs/plain-tick")
			b.ReportMetric(float64(recorded)/float64(tick), "recorded/plain")
			b.ReportMetric(saving.Seconds()*1e6/float64(b.N), "µs/save")
			b.ReportMetric(summing.Seconds()*1e6/float64(b.N), "µs/checksum")
			b.ReportMetric(float64(keyframe-recorded)/float64(saving+summing), "keyframe/(save+checksum)")
		})
	}
}
