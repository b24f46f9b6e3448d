package sim_test

import (
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/sim"
)

func TestForwardUndoesRewindTickByTick(t *testing.T) {
	w, h, sums := played(t)
	sums = append(sums, w.Checksum())
	h.EnableRedo()
	for _, c := range []struct{ back, forward, moved, tick int }{
		{forward: 1, tick: 12}, {back: 3, moved: 3, tick: 9}, {forward: 1, moved: 1, tick: 10}, {back: 9, moved: 3, tick: 7},
		{forward: -1, tick: 7}, {forward: 9, moved: 5, tick: 12}, {back: 2, moved: 2, tick: 10},
	} {
		moved := h.Rewind(c.back) + h.Forward(c.forward)
		if moved != c.moved || w.Checksum() != sums[c.tick] || h.Len() != c.tick-7 || h.Ahead() != 12-c.tick || w.Stats().Snapshots != h.Len() {
			t.Fatalf("%+v: moved %d, to tick %d, with %d behind and %d ahead", c, moved, w.Tick(), h.Len(), h.Ahead())
		}
	}
	if err := w.Restore(h.Ago(2)); err != nil || w.Checksum() != sums[8] {
		t.Fatalf("Ago(2) gave tick %d: %v", w.Tick(), err)
	}
}

func TestRewoundTicksAreForgottenOncePlayGoesAnotherWay(t *testing.T) {
	for name, c := range map[string]struct {
		between func(*biota.World, *sim.History)
		want    int
	}{
		"nothing":  {func(w *biota.World, _ *sim.History) { w.Sweep() }, 2},
		"a record": {func(_ *biota.World, h *sim.History) { h.Record() }, 0},
		"a clear":  {func(_ *biota.World, h *sim.History) { h.Clear() }, 0},
		"a change": {func(w *biota.World, _ *sim.History) { w.Rand().Int() }, 0},
		"a change, and a rewind of that": {func(w *biota.World, h *sim.History) {
			w.Rand().Int()
			h.Rewind(1)
		}, 1},
		"a prediction": {func(w *biota.World, h *sim.History) {
			w.Predict(func() {
				h.Record()
				if w.EndTick(); h.Forward(1)+h.Rewind(1) != 0 {
					t.Error("the history moved inside a prediction")
				}
			})
		}, 2},
	} {
		w, h, _ := played(t)
		h.EnableRedo()
		h.Rewind(2)
		if c.between(w, h); h.Forward(5) != c.want {
			t.Errorf("after %s, Forward did not redo %d ticks", name, c.want)
		}
	}
}

func TestForwardNeedsEnableRedo(t *testing.T) {
	if _, h, _ := played(t); h.Rewind(2) != 2 || h.Forward(2) != 0 {
		t.Error("ticks were redone")
	}
}

type fragile struct{}

func (*fragile) OnLoad(*biota.World, biota.ID) { panic("no texture") }

func TestAPanicInOnLoadLeavesForwardNoStraySnapshot(t *testing.T) {
	s := biota.NewSchema()
	biota.Register[fragile](s, "Fragile")
	w, err := biota.NewWorld(s)
	if err != nil {
		t.Fatal(err)
	}
	h := sim.NewHistory(w, 4)
	h.EnableRedo()
	h.Record()
	biota.Create(w, fragile{})
	h.Rewind(1)
	defer func() {
		if reason := recover(); reason != "no texture" || w.Stats().Snapshots != h.Len() {
			t.Errorf("after the panic %v the world has %d snapshots, and the history %d", reason, w.Stats().Snapshots, h.Len())
		}
		if h.Rewind(1) != 1 || w.Len() != 0 {
			t.Error("the tick cannot be rewound again")
		}
	}()
	h.Forward(1)
}
