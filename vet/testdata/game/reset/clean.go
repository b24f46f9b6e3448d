package reset

import (
	"github.com/biota/biota"
	"github.com/biota/biota/save"
	"github.com/biota/biota/sim"
)

func loadInto(w *biota.World) { save.ReadFile("level", w) }

func setup(w *biota.World, _ int) { loadInto(w) }

func nextLevel(w *biota.World) {
	level := w.Clone()
	level.Reset()
	level.CopyFrom(w)
	loadInto(level)
	w.Merge(level)
}

func lookAhead(w *biota.World) {
	w.Predict(func() { w.EndTick() })
	before := w.Snapshot()
	w.EndTick()
	w.Restore(before)
	before.Release()
}

// play has a step's signature, but is no game's Step.
func play(w *biota.World, _ []sim.Input[int]) { w.EndTick() }

func restart(w *biota.World) { w.Reset() }
