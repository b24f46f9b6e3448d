package store_test

import (
	"testing"

	"github.com/biota/biota"
)

type mover struct {
	X   float64 `biota:"lerp"`
	Pad [7]int64
}

func newMovers(t *testing.T, n int) (*biota.World, []biota.Ref[mover]) {
	s := biota.NewSchema()
	biota.Register[mover](s, "Mover")
	w, err := biota.NewWorld(s)
	must(t, err)
	refs := make([]biota.Ref[mover], n)
	for i := range refs {
		refs[i] = biota.Create(w, mover{X: float64(i)})
	}
	return w, refs
}

func TestInterpolateBlendsFromEveryAgeOfAnAdaptiveHistory(t *testing.T) {
	for ticks := 1; ticks <= 20; ticks++ {
		w, refs := newMovers(t, 1000)
		var first biota.Snapshot
		for tick := range ticks {
			if s := w.Snapshot(); tick == 0 {
				first = s
			}
			for i := 0; i < len(refs); i += 10 { // enough for the whole table to be saved
				refs[i].Write(w).X += 1000
			}
			w.EndTick()
		}
		w.Interpolate(first, 0, func() {
			for i, r := range refs {
				if x := r.Read(w).X; x != float64(i) {
					t.Fatalf("from %d ticks ago, object %d is drawn at %v", ticks, i, x)
				}
			}
		})
	}
}

func TestInterpolatePutsBackObjectsThatDrawSwept(t *testing.T) {
	w, refs := newMovers(t, 200)
	for range 128 { // until the table has been trimmed once
		w.EndTick()
	}
	s, last := w.Snapshot(), refs[199]
	last.Write(w).X = 1000
	w.Interpolate(s, 0.5, func() {
		w.DestroyAll()
		for range 128 { // long enough for empty blocks to be freed
			w.EndTick()
		}
	})
	if x := last.Read(w).X; x != 1000 {
		t.Errorf("X is %v afterwards, want 1000", x)
	}
}

func TestHistoryKeepsObjectsThatAreBlendedToTheirOldValue(t *testing.T) {
	w, refs := newMovers(t, 1000)
	want, s := w.Checksum(), w.Snapshot()
	for i := 0; i < len(refs); i += 10 {
		refs[i].Write(w).X += 1000
	}
	w.Interpolate(s, 0, func() {
		for range 20 { // more journals than may hold unchanged objects
			w.Snapshot()
			refs[1].Write(w).X++
		}
	})
	must(t, w.Restore(s))
	if w.Checksum() != want {
		t.Error("the restore did not bring back the snapshot's state")
	}
}
