package replay_test

import (
	"bytes"
	"io"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/replay"
)

func TestWriterRecordsTicksAfterTheWorldHasMovedOn(t *testing.T) {
	const ticks, lag = 260, 8
	game := duel()
	world := must(game.NewWorld(2))
	var buf bytes.Buffer
	w := must(replay.NewWriter(&buf, game, 2, shortIntervals...))
	check(t, w.Jump(must(replay.Capture(world))))
	sums, states := []uint64{world.Checksum()}, map[uint64]replay.State{}
	for now := range ticks + lag {
		game.Advance(world, pads(now))
		sums = append(sums, world.Checksum())
		if _, keyframe := w.Due(world.Tick()); keyframe {
			states[world.Tick()] = must(replay.Capture(world))
		}
		if now < lag {
			continue
		}
		check(t, w.Inputs(pads(now-lag)))
		if checksum, keyframe := w.Due(w.Tick()); keyframe {
			check(t, w.Keyframe(states[w.Tick()]))
		} else if checksum {
			check(t, w.Checksum(sums[w.Tick()]))
		}
	}
	check(t, w.Close())
	expectPlayback(t, play(buf.Bytes(), game), sums[:ticks+1])
	wantError(t, play(buf.Bytes(), altered(133)).Seek(199), nil, "between tick 130 and tick 140", "keyframe of tick 200")
}

func TestWriterRefusesWhatWouldCorruptTheReplay(t *testing.T) {
	game := duel()
	world := must(game.NewWorld(2))
	start := must(replay.Capture(world))
	var buf bytes.Buffer
	w := must(replay.NewWriter(&buf, game, 2))
	wantError(t, w.Inputs(pads(0)), nil, "call Jump first")
	wantError(t, w.Keyframe(start), nil, "call Jump first")
	wantError(t, w.Jump(replay.State{}), nil, "Capture")
	wantError(t, w.Jump(must(replay.Capture(must(biota.NewWorld(biota.NewSchema()))))), nil, "schema")
	check(t, w.Jump(start))
	wantError(t, w.Inputs(pads(0)[:1]), nil, "1 inputs", "2 players")
	check(t, w.Inputs(pads(0)))
	wantError(t, w.Keyframe(start), nil, "tick 0 was given at tick 1")
	check(t, w.Close())
	wantError(t, w.Checksum(1), nil, "closed")

	sums := []uint64{world.Checksum(), 0}
	game.Advance(world, pads(0))
	sums[1] = world.Checksum()
	expectPlayback(t, play(buf.Bytes(), game), sums)

	wantError(t, must(replay.NewWriter(io.Discard, game, 2)).Close(), nil, "no starting state")
}

func TestNilDestinationIsRefused(t *testing.T) {
	_, err := replay.NewWriter(nil, duel(), 2)
	wantError(t, err, nil, "destination is nil")
	_, err = replay.NewRecorder(nil, duel(), must(duel().NewWorld(2)), 2)
	wantError(t, err, nil, "destination is nil")
}
