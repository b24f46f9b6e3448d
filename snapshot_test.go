package biota_test

import (
	"bytes"
	"fmt"
	"runtime"
	"slices"
	"testing"
	"weak"

	"github.com/biota/biota"
	"github.com/biota/biota/save"
)

// reloaded returns a clone of w that has loaded w's save.
func reloaded(t *testing.T, w *biota.World) *biota.World {
	t.Helper()
	var file bytes.Buffer
	succeeds(t, save.Write(&file, w))
	c := w.Clone()
	c.Reset()
	_, err := save.Read(&file, c)
	succeeds(t, err)
	return c
}

func TestRestoreBringsBackADestroyedItemWithItsSkippedFields(t *testing.T) {
	inEachMode(t, func(t *testing.T, w *biota.World) {
		cache := new(int)
		held := biota.CreateOwned(w, Item{N: 9, Cache: cache})
		holder := biota.Create(w, owning(0, held))
		s := w.Snapshot()
		held.Destroy(w)
		w.Sweep()
		items(w, 1)
		biota.SetService(w, script{create: func(*Item, biota.ID) { t.Error("Restore ran a hook") }})
		succeeds(t, w.Restore(s))
		w.Sweep()
		it := holder.Read(w).Owns[0].Read(w)
		equal(t, it.N == 9 && it.Cache == cache, true)
		equal(t, w.RefCount(held.ID()), 1)
	})
}

func TestRestoringTwiceGivesTheSameState(t *testing.T) {
	inEachMode(t, func(t *testing.T, w *biota.World) {
		r := biota.Create(w, Node{Main: Crate{Items: []int{1}}})
		want, s := w.Clone(), w.Snapshot()
		for range 3 {
			r.Write(w).Main.(Crate).Items[0]++
			w.EndTick()
			succeeds(t, w.Restore(s))
			equalSlices(t, biota.Diff(w, want))
		}
	})
}

func TestASnapshotKeepsASliceInAMapInAnInterface(t *testing.T) {
	type shelves map[string][]int
	type thing struct{ V any }
	for _, mode := range []biota.Mode{biota.Adaptive, biota.Journal, biota.Bulk} {
		schema := with[thing]()
		biota.RegisterValue[shelves](schema, "Shelves")
		w := worldOf(t, schema, biota.Tracking(mode))
		r := biota.Create(w, thing{shelves{"top": {1, 2}}})
		s := w.Snapshot()
		top := r.Read(w).V.(shelves)["top"]
		r.Write(w).V.(shelves)["top"][0] = 9
		equal(t, top[0], 9) // the live object kept its slice
		equalSlices(t, r.At(s).V.(shelves)["top"], 1, 2)
		succeeds(t, w.Restore(s))
		equalSlices(t, r.Read(w).V.(shelves)["top"], 1, 2)
	}
}

func TestAMispredictedSpawnLeavesNoTrace(t *testing.T) {
	inEachMode(t, func(t *testing.T, w *biota.World) {
		refs := items(w, 64)
		refs[3].Destroy(w)
		w.Sweep()
		other, s := w.Clone(), w.Snapshot()
		items(w, 500)[0].Destroy(w)
		w.Rand().Uint64()
		w.EndTick()
		succeeds(t, w.Restore(s))

		trace := func(w *biota.World) string {
			made := items(w, 3)
			for r := range biota.All[Item](w).Read() {
				made = append(made, r)
			}
			return fmt.Sprint(made, w.Rand().Uint64(), w.Checksum())
		}
		equal(t, trace(w), trace(other))
	})
}

func TestReadingTheStateWithADestructionPendingPanics(t *testing.T) {
	w := newWorld(t)
	r := items(w, 1)[0]
	s := w.Snapshot()
	calls := boundaries(w, s)
	r.Destroy(w)
	for _, name := range []string{"Snapshot", "Predict", "Clone", "Checksum", "Diff", "Merge", "Interpolate"} {
		panics(t, calls[name], name, "call Sweep first")
	}
	fails(t, save.Write(&bytes.Buffer{}, w), "call Sweep first")
	succeeds(t, w.Restore(s))
	w.Checksum()
	equal(t, r.Alive(w), true)
}

func TestRestoreRefusesAndChangesNothing(t *testing.T) {
	w := newWorld(t)
	released, first, later := w.Snapshot(), w.Snapshot(), w.Snapshot()
	released.Release()
	succeeds(t, w.Restore(first))
	w.Snapshot() // which reuses the memory of one that ended
	items(w, 1)
	sum := w.Checksum()
	for _, s := range []biota.Snapshot{{}, released, later} {
		fails(t, w.Restore(s), "has ended")
		panics(t, func() { _ = slices.Collect(w.Changes(s)) }, "has ended")
		s.Release()
	}
	fails(t, w.Restore(newWorld(t).Snapshot()), "another world")
	w.Predict(func() {
		fails(t, w.Restore(first), "Predict")
		panics(t, w.Reset, "Predict")
		var file bytes.Buffer
		succeeds(t, save.Write(&file, w))
		_, err := save.Read(&file, w)
		fails(t, err, "Predict")
	})
	equal(t, w.Checksum(), sum)
	equal(t, w.Stats().Snapshots, 2)
}

func TestPredictNestsAndTakesBackAPanic(t *testing.T) {
	inEachMode(t, func(t *testing.T, w *biota.World) {
		r := items(w, 1)[0]
		sum := w.Checksum()
		logDeaths(w, func(*Item, biota.ID) { panic("in a hook") })
		w.Predict(func() {
			r.Write(w).N = 1
			panics(t, func() {
				w.Predict(func() {
					r.Destroy(w)
					w.EndTick()
				})
			}, "in a hook")
			equal(t, w.Predicting() && r.Read(w).N == 1, true)
		})
		equal(t, w.Predicting(), false)
		equal(t, w.Checksum(), sum)
		equal(t, w.Stats().Snapshots, 0)
	})
}

func TestChangesListWhatDiffers(t *testing.T) {
	inEachMode(t, func(t *testing.T, w *biota.World) {
		refs := items(w, 4)
		s := w.Snapshot()
		refs[0].Write(w).Cache = new(int)
		refs[1].Write(w).N++
		fresh := refs[2].Recycle(w)
		refs[3].Destroy(w)
		items(w, 1)[0].Destroy(w)
		equalSlices(t, slices.Collect(w.Changes(s)),
			biota.Change{ID: refs[1].ID(), Kind: biota.Modified}, biota.Change{ID: refs[2].ID(), Kind: biota.Destroyed},
			biota.Change{ID: fresh.ID(), Kind: biota.Created}, biota.Change{ID: refs[3].ID(), Kind: biota.Destroyed})
	})
}

func TestASnapshotCostsWhatChanged(t *testing.T) {
	w := worldWith[Mote](t)
	var refs []biota.Ref[Mote]
	for range 200_000 {
		refs = append(refs, biota.Create(w, Mote{}))
	}
	for tick := range 600 {
		w.Snapshot()
		refs[tick*300].Write(w).A++
		w.EndTick()
	}
	if size := w.Stats().HistoryBytes; size > 600*1024 {
		t.Fatalf("600 snapshots of one write each hold %d bytes", size)
	}
}

func TestFlatTypesAllocateNothingInSteadyState(t *testing.T) {
	for _, mode := range []biota.Mode{biota.Adaptive, biota.Journal, biota.Bulk} {
		w := worldWith[Mote](t, biota.Tracking(mode))
		motes := biota.All[Mote](w)
		refs := make([]biota.Ref[Mote], 1000)
		for i := range refs {
			refs[i] = motes.Create(Mote{})
		}
		tick := func() {
			refs[7].Write(w).A++
			biota.Create(w, Mote{}).Destroy(w)
			biota.Emit(w, 1)
			for _, m := range motes.Write() {
				m.B++
			}
			for span := range motes.WriteSpans() {
				span[0].B++
			}
			w.EndTick()
		}
		frame := func() {
			s := w.Snapshot()
			tick()
			w.Predict(tick)
			w.Checksum()
			_ = w.Restore(s)
			tick()
			s.Release()
		}
		for range 3 {
			frame()
		}
		equal(t, testing.AllocsPerRun(200, frame), 0)
	}
}

func TestASecondCoreChangesNoResult(t *testing.T) {
	play := func(cores int, mode biota.Mode) (sums []uint64) {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		w := newWorld(t, biota.Tracking(mode))
		var motes []biota.Ref[Mote]
		for i := range 100_000 {
			motes = append(motes, biota.Create(w, Mote{A: int64(i)}))
		}
		nodes := make([]biota.Ref[Node], 12_000)
		for i := range nodes {
			nodes[i] = biota.Create(w, Node{Main: Crate{Items: []int{i}}})
		}
		s := w.Snapshot()
		sums = append(sums, w.Checksum())
		for i, r := range motes {
			if r.Write(w).B++; i%7 == 0 {
				r.Destroy(w)
			}
		}
		for _, r := range nodes {
			r.Write(w).Main.(Crate).Items[0]++
		}
		w.Sweep()
		sums = append(sums, w.Checksum())
		succeeds(t, w.Restore(s))
		equal(t, w.Checksum(), sums[0])
		return sums
	}
	want := play(1, biota.Journal)
	equalSlices(t, play(2, biota.Adaptive), want...)
	equalSlices(t, play(2, biota.Bulk), want...)
}

func TestWhatIsKeptFromAtIsNotOverwrittenLater(t *testing.T) {
	w := worldWith[[]int](t)
	a, b := biota.Create(w, []int{1}), biota.Create(w, []int{2})
	s := w.Snapshot()
	(*a.Write(w))[0] = 9
	*a.Write(w) = *a.At(s)
	s.Release()
	w.Snapshot()
	b.Write(w)
	equalSlices(t, *a.Read(w), 1)
}

func TestFewWritesToALargeTableSurviveAnyOrderOfRelease(t *testing.T) {
	w := worldWith[int](t)
	refs := make([]biota.Ref[int], 10_000)
	for i := range refs {
		refs[i] = biota.Create(w, i)
	}
	sum, first := w.Checksum(), w.Snapshot()
	var later []biota.Snapshot
	for i := range 6 {
		*refs[0].Write(w)++
		refs[1].Disown(w)
		refs[2] = refs[2].Recycle(w)
		*refs[10+i].Write(w)++
		later = append(later, w.Snapshot())
	}
	for _, i := range []int{0, 3, 5, 4, 1, 2} {
		later[i].Release()
		*refs[0].Write(w)++
	}
	succeeds(t, w.Restore(first))
	equal(t, w.Checksum(), sum)
}

func TestAWriteIsKeptAfterABulkCopyPassesToAnOlderSnapshot(t *testing.T) {
	w := worldWith[int](t)
	refs := make([]biota.Ref[int], 1000)
	for i := range refs {
		refs[i] = biota.Create(w, 0)
	}
	w.Snapshot()
	copied := w.Snapshot()
	for _, r := range refs {
		*r.Write(w) = 1
	}
	copied.Release()
	s := w.Snapshot()
	*refs[0].Write(w) = 2
	succeeds(t, w.Restore(s))
	equal(t, *refs[0].Read(w), 1)
}

func TestARolledBackObjectLetsGoOfWhatItPointedAt(t *testing.T) {
	w, cache := newWorld(t), new([64]int)
	watcher := weak.Make(cache)
	w.Predict(func() { biota.Create(w, Item{Cache: &cache[0]}) })
	runtime.GC()
	equal(t, watcher.Value(), nil)
	equal(t, w.Len(), 0)
}
