package store_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/biota/biota"
)

// At reads the journals only now and then here, so that it has releases and restores to catch up with.
func TestAtIsRightHoweverSeldomItIsCalled(t *testing.T) {
	type moment struct {
		snapshot biota.Snapshot
		units    map[biota.Ref[unit]]unit
	}
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 0))
		w, refs := newUnits(t, 600, biota.Tracking(biota.Mode(seed%3)))
		units, moments := map[biota.Ref[unit]]unit{}, []moment{}
		for _, r := range refs {
			units[r] = *r.Read(w)
		}
		for step := range 150 {
			switch i, choice := random.IntN(max(len(moments), 1)), random.IntN(20); {
			case choice < 6 || len(moments) == 0:
				w.Sweep()
				moments = append(moments, moment{w.Snapshot(), maps.Clone(units)})
			case choice < 13:
				for range 1 << random.IntN(10) {
					r := refs[random.IntN(len(refs))]
					if u := r.Write(w); u != nil {
						u.V[1] = int64(step)
						units[r] = *u
					}
				}
			case choice < 15:
				r := refs[random.IntN(len(refs))]
				r.Destroy(w)
				delete(units, r)
				r = biota.Create(w, unit{})
				refs, units[r] = append(refs, r), unit{}
			case choice < 18:
				moments[i].snapshot.Release()
				moments = slices.Delete(moments, i, i+1)
			case choice < 19:
				must(t, w.Restore(moments[i].snapshot))
				moments, units = moments[:i+1], maps.Clone(moments[i].units)
			default:
				for _, m := range moments {
					for _, r := range refs {
						want, alive := m.units[r]
						if got := r.At(m.snapshot); (got != nil) != alive || alive && *got != want {
							t.Fatalf("seed %d, step %d: %v was %v (alive: %v), but At gives %v", seed, step, r, want, alive, got)
						}
					}
				}
			}
		}
	}
}

func TestWhatAtKeepsIsCountedAndIsLittleForWholePages(t *testing.T) {
	const pages = 100
	for mode, c := range map[biota.Mode]struct{ least, most int64 }{
		biota.Journal: {pages * 1024, pages * 1100},
		biota.Bulk:    {pages * 16, pages * 40},
	} {
		w, refs := newUnits(t, pages*64, biota.Tracking(mode))
		s := w.Snapshot()
		for page := range pages {
			refs[page*64].Write(w).V[1]++
		}
		before := w.Stats().HistoryBytes
		refs[1].At(s)
		if more := w.Stats().HistoryBytes - before; more < c.least || more > c.most {
			t.Errorf("%v: the history grew by %d bytes, want %d to %d", mode, more, c.least, c.most)
		}
	}
}
