package sim_test

import (
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/sim"
)

// played plays 12 ticks with a history of 5, and returns the checksum before each tick.
func played(t *testing.T) (*biota.World, *sim.History, []uint64) {
	game := counting()
	w, err := game.NewWorld(1)
	if err != nil {
		t.Fatal(err)
	}
	h := sim.NewHistory(w, 5)
	var sums []uint64
	for i := range 12 {
		sums = append(sums, w.Checksum())
		h.Record()
		game.Advance(w, []sim.Input[int]{{Value: i, Present: true}})
	}
	return w, h, sums
}

func TestHistoryRewindsAsFarAsItKeeps(t *testing.T) {
	w, h, sums := played(t)
	for _, c := range []struct{ ask, moved, tick int }{{1, 1, 11}, {0, 0, 11}, {2, 2, 9}, {99, 2, 7}, {1, 0, 7}} {
		if moved := h.Rewind(c.ask); moved != c.moved || w.Checksum() != sums[c.tick] || w.Stats().Snapshots != c.tick-7 {
			t.Fatalf("%+v: moved %d, to tick %d", c, moved, w.Tick())
		}
	}
}

func TestHistoryDropsInvalidSnapshots(t *testing.T) {
	w, h, _ := played(t)
	if err := w.Restore(h.Ago(3)); err != nil || h.Len() != 3 {
		t.Fatalf("after a restore: %d ticks, %v", h.Len(), err)
	}
	w.Reset()
	if h.Len() != 0 || h.Ago(1).Valid() || h.Rewind(1) != 0 {
		t.Fatal("a reset left ticks to rewind")
	}
	h.Record()
	h.Clear()
	if h.Len() != 0 || w.Stats().Snapshots != 0 {
		t.Fatal("Clear left a snapshot")
	}
}

func TestRecordingInsideAPredictionDropsNoTick(t *testing.T) {
	w, h, sums := played(t)
	w.Predict(func() {
		h.Record()
		h.Record()
	})
	if moved := h.Rewind(5); moved != 5 || w.Checksum() != sums[7] {
		t.Fatalf("moved %d, to tick %d", moved, w.Tick())
	}
}
