package store_test

import (
	"bytes"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/bridge"
	"github.com/biota/biota/internal/store"
	"github.com/biota/biota/save"
	"github.com/biota/biota/sim"
)

// These tests hold operations to the cost that their job needs. They count bytes or
// visits, never time.

type (
	unit  struct{ V [8]int64 }
	giant struct {
		Bytes [1 << 17]byte
		Name  string
		Unit  biota.Own[unit]
	}
	parent struct{ Child biota.Own[unit] }
)

func (p *parent) OnDestroy(w *biota.World, _ biota.ID) {
	if hook := biota.Service[func(*parent)](w); hook != nil {
		hook(p)
	}
}

var schema = func() *biota.Schema {
	s := biota.NewSchema()
	biota.Register[giant](s, "Giant")
	biota.Register[parent](s, "Parent")
	biota.Register[unit](s, "Unit")
	return s
}()

const unitType = 3

func newUnits(t *testing.T, n int, opts ...biota.Option) (*biota.World, []biota.Ref[unit]) {
	w, err := biota.NewWorld(schema, opts...)
	must(t, err)
	refs := make([]biota.Ref[unit], n)
	for i := range refs {
		refs[i] = biota.Create(w, unit{V: [8]int64{int64(i)}})
	}
	w.Sweep()
	return w, refs
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func atMost[N int | int64](t *testing.T, what string, got, limit N) {
	t.Helper()
	if got > limit {
		t.Errorf("%s: %d, want at most %d", what, got, limit)
	}
}

func allocated(f func()) int64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return int64(after.TotalAlloc - before.TotalAlloc)
}

// historyBytes plays so many ticks under a history of that length, and rewinds them.
func historyBytes(t *testing.T, mode biota.Mode, ticks int, write func(w *biota.World, refs []biota.Ref[unit], tick int)) int64 {
	w, refs := newUnits(t, 4000, biota.Tracking(mode))
	history := sim.NewHistory(w, ticks)
	var sums []uint64
	for tick := range ticks {
		sums = append(sums, w.Checksum())
		history.Record()
		write(w, refs, tick)
		w.EndTick()
	}
	must(t, bridge.Store(w).Validate())
	size := w.Stats().HistoryBytes
	for _, sum := range slices.Backward(sums) {
		if history.Rewind(1); w.Checksum() != sum || w.Clone().Checksum() != sum {
			t.Fatalf("tick %d did not come back", w.Tick())
		}
	}
	return size
}

func TestALongHistoryTakesAtMostTwiceWhatJournalModeDoes(t *testing.T) {
	share := func(percent func(tick int) int) func(*biota.World, []biota.Ref[unit], int) {
		return func(w *biota.World, refs []biota.Ref[unit], tick int) {
			order := rand.New(rand.NewPCG(1, uint64(tick))).Perm(len(refs))
			for _, i := range order[:len(refs)*percent(tick)/100] {
				refs[i].Write(w).V[1]++
			}
			refs[order[0]].Destroy(w)
			refs[order[0]] = biota.Create(w, unit{})
		}
	}
	for name, write := range map[string]func(*biota.World, []biota.Ref[unit], int){
		"one hot object": func(w *biota.World, refs []biota.Ref[unit], _ int) {
			for range 1100 {
				refs[7].Write(w).V[0]--
			}
		},
		"6%":                 share(func(int) int { return 6 }),
		"45%":                share(func(int) int { return 45 }),
		"60% and 1% in turn": share(func(tick int) int { return 1 + 59*(tick%2) }),
	} {
		t.Run(name, func(t *testing.T) {
			atMost(t, "bytes of history", historyBytes(t, biota.Adaptive, 40, write), 2*historyBytes(t, biota.Journal, 40, write))
		})
	}
}

func TestAdaptiveSavesAWholeTableOnlyWhileMuchOfItChanges(t *testing.T) {
	w, refs := newUnits(t, 4000)
	table := bridge.Store(w).Table(unitType)
	for i, c := range []struct {
		written int
		whole   bool
	}{{100, false}, {2000, true}, {1, true}, {1, false}, {100, false}} {
		w.Predict(func() {
			for _, r := range refs[:c.written] {
				r.Write(w).V[0]++
			}
			if table.HasWholeTable() != c.whole {
				t.Errorf("prediction %d, with %d written: the whole table is saved: %v", i, c.written, !c.whole)
			}
		})
	}
}

func TestReleasingSnapshotsInAnyOrderIsLinearAndKeepsTheRest(t *testing.T) {
	for name, arrange := range map[string]func([]biota.Snapshot){
		"oldest first": func([]biota.Snapshot) {},
		"newest first": slices.Reverse[[]biota.Snapshot],
		"shuffled": func(s []biota.Snapshot) {
			rand.New(rand.NewPCG(1, 2)).Shuffle(len(s), func(i, j int) { s[i], s[j] = s[j], s[i] })
		},
	} {
		t.Run(name, func(t *testing.T) {
			w, refs := newUnits(t, 30_000)
			sum, first := w.Checksum(), w.Snapshot()
			random := rand.New(rand.NewPCG(3, 4))
			var snapshots []biota.Snapshot
			for range 300 {
				for range 50 {
					refs[random.IntN(len(refs))].Write(w).V[0]++
				}
				i := random.IntN(len(refs))
				refs[i].Destroy(w)
				refs[i] = biota.Create(w, unit{})
				w.EndTick()
				snapshots = append(snapshots, w.Snapshot())
			}
			held := w.Stats().HistoryBytes
			arrange(snapshots)
			atMost(t, "bytes allocated", allocated(func() {
				for _, s := range snapshots {
					s.Release()
				}
			}), 12*held) // merging moves a value up to log n times
			must(t, bridge.Store(w).Validate())
			must(t, w.Restore(first))
			if w.Clone().Checksum() != sum {
				t.Error("the first snapshot did not come back")
			}
		})
	}
}

func TestSnapshotsBetweenSweepsShareTheListOfTheUnowned(t *testing.T) {
	const n = 2000
	w, _ := newUnits(t, 0)
	var half biota.Snapshot
	atMost(t, "bytes allocated", allocated(func() {
		for i := range n {
			biota.CreateOwned(w, unit{})
			w.Predict(func() { biota.CreateOwned(w, unit{}) })
			if s := w.Snapshot(); i == n/2-1 {
				half = s
			}
		}
	}), n*2500)
	w.Sweep()
	must(t, w.Restore(half))
	must(t, bridge.Store(w).Validate())
	before := w.Len()
	if w.Sweep(); before != n/2 || w.Len() != 0 {
		t.Errorf("the restore left %d objects and the sweep %d, want %d and 0", before, w.Len(), n/2)
	}
}

func TestHooksThatAskAboutOwnersVisitFewObjects(t *testing.T) {
	const n = 300
	w, _ := newUnits(t, 0)
	heir := biota.Create(w, parent{})
	var parents []biota.Ref[parent]
	for range n {
		parents = append(parents, biota.Create(w, parent{biota.CreateOwned(w, unit{})}))
	}
	w.Sweep()
	visits := 0
	biota.SetService(w, func(p *parent) {
		id, h := p.Child.ID(), heir.Write(w)
		before := h.Child.ID()
		for want := 1; want <= 2; want++ {
			if count, owners := w.RefCount(id), w.Owners(id); count != want || len(owners) != want {
				t.Fatalf("RefCount gives %d and Owners %v, want %d", count, owners, want)
			}
			h.Child = p.Child
		}
		if owners := w.Owners(before); before != 0 && len(owners) != 1 {
			t.Fatalf("the heir has let go, but Owners gives %v", owners)
		}
		visits += bridge.Store(w).NotedObjects() + bridge.Store(w).PossibleOwners(store.ID(id))
	})
	for _, r := range parents {
		r.Destroy(w)
	}
	w.Sweep()
	atMost(t, "objects visited", visits, 5*n)
	must(t, bridge.Store(w).Validate())
	if w.Len() != 2 {
		t.Errorf("%d objects are left, want the heir and its child", w.Len())
	}
}

func reload(t *testing.T, w *biota.World, opts ...save.Option) *biota.World {
	var file bytes.Buffer
	must(t, save.Write(&file, w))
	loaded, _ := newUnits(t, 0)
	_, err := save.Read(&file, loaded, opts...)
	must(t, err)
	must(t, bridge.Store(loaded).Validate())
	if loaded.Checksum() != w.Checksum() {
		t.Fatal("the loaded world differs")
	}
	return loaded
}

func TestAWorldThatShrankKeepsOnlyItsGenerations(t *testing.T) {
	const peak = 100_000
	const limit = peak * 16 // a unit takes 64 bytes
	w, refs := newUnits(t, peak)
	sum, full := w.Checksum(), w.Snapshot()
	for i, r := range refs {
		if i%(peak/4) != 0 {
			r.Destroy(w)
		}
	}
	w.EndTick()
	atMost(t, "bytes allocated by Clone", allocated(func() { w.Clone() }), limit)
	atMost(t, "bytes after a load", reload(t, w, save.MaxBytes(2*limit)).Stats().Bytes, limit)
	for range 256 {
		w.EndTick()
	}
	atMost(t, "bytes after 256 ticks", w.Stats().Bytes, limit)

	w.Predict(func() {
		for range 5000 {
			biota.Create(w, unit{})
		}
	})
	must(t, w.Restore(full))
	must(t, bridge.Store(w).Validate())
	if w.Clone().Checksum() != sum {
		t.Error("the restore did not bring the objects back")
	}
}

func TestSteadyChurnKeepsItsMemory(t *testing.T) {
	w, _ := newUnits(t, 0)
	play := func() {
		for range 300 {
			for range 200 {
				biota.Create(w, unit{}).Destroy(w)
			}
			w.EndTick()
		}
	}
	play()
	if n := testing.AllocsPerRun(1, play); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestALargeObjectTakesItsOwnSizeOnce(t *testing.T) {
	const size = 1 << 17
	for _, option := range []biota.Option{biota.Tracking(biota.Adaptive), biota.Tracking(biota.Bulk), biota.Checked()} {
		w, _ := newUnits(t, 0, option)
		giants := biota.All[giant](w)
		atMost(t, "bytes allocated", allocated(func() { giants.Build(nil); w.Sweep() }), 4*size)
		atMost(t, "bytes after a load", reload(t, w, save.MaxBytes(16*size)).Stats().Bytes, 2*size)

		var refs []biota.Ref[giant]
		for i := range 70 {
			refs = append(refs, giants.Build(func(g *giant) { g.Bytes[i], g.Unit = 1, biota.CreateOwned(w, unit{}) }))
		}
		sum, s := w.Checksum(), w.Snapshot()
		refs[3].Destroy(w)
		refs[4].Destroy(w)
		visited := 0
		for r, g := range giants.Write() {
			if g.Name = "written"; r.Read(w) == g {
				visited++
			}
		}
		for span := range giants.WriteSpans() {
			visited += len(span)
		}
		if w.EndTick(); visited != 2*69 || w.Len() != 69+68 || refs[69].Read(w).Bytes[69] != 1 || refs[5].At(s).Name != "" {
			t.Errorf("the loops visited %d, and %d objects are left", visited, w.Len())
		}
		reload(t, w)
		must(t, w.Restore(s))
		must(t, bridge.Store(w).Validate())
		if w.Checksum() != sum || w.Clone().Checksum() != sum {
			t.Error("the restore did not bring the objects back")
		}
	}
}

func TestResetLeavesNoMemoryOfALargeWorld(t *testing.T) {
	w, _ := newUnits(t, 0, biota.Tracking(biota.Bulk))
	fresh := w.Stats().Bytes
	for range 5000 {
		biota.Create(w, parent{biota.CreateOwned(w, unit{})}).Destroy(w)
	}
	w.Sweep()
	w.Reset()
	atMost(t, "bytes", w.Stats().Bytes, fresh)
}
