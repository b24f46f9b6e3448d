package biota_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/biota/biota"
)

// eachLoop runs a test with each kind of loop that yields one object at a time.
func eachLoop(t *testing.T, test func(t *testing.T, w *biota.World, loop func(body func(*Item)))) {
	for name, loop := range map[string]func(*biota.World, func(*Item)){
		"Read": func(w *biota.World, body func(*Item)) {
			for _, it := range biota.All[Item](w).Read() {
				body(it)
			}
		},
		"Write": func(w *biota.World, body func(*Item)) {
			for _, it := range biota.All[Item](w).Write() {
				body(it)
			}
		},
		"View": func(w *biota.World, body func(*Item)) {
			for _, v := range biota.AllAs[Weighed](w).Write() {
				body(v.(*Item))
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			test(t, w, func(body func(*Item)) { loop(w, body) })
		})
	}
}

func TestLoopVisitsEachSurvivorOnceAndNoDeadOrNewObject(t *testing.T) {
	eachLoop(t, func(t *testing.T, w *biota.World, loop func(func(*Item))) {
		refs := items(w, 300)
		for _, hole := range []int{1, 7, 100, 250} {
			refs[hole].Destroy(w)
		}
		w.Sweep()
		biota.Create(w, Item{N: 1}) // older than the loop, though newer than the sweep
		var got, want []int
		loop(func(it *Item) {
			got = append(got, it.N)
			if it.N == 5 {
				for _, i := range []int{5, 2, 6, 200} {
					refs[i].Destroy(w)
				}
				refs[9].Recycle(w)
				refs[290].Recycle(w)
			}
			for range 10 {
				biota.Create(w, Item{N: -1})
			}
		})
		for i := range 300 {
			if i != 6 && i != 7 && i != 9 && i != 100 && i != 200 && i != 250 && i != 290 {
				want = append(want, i)
			}
		}
		equalSlices(t, got, want...)
	})
}

// A loop takes several pages of a large table at a time, whatever their holes.
func TestLoopOverManyPagesWithHolesSeesEachChange(t *testing.T) {
	eachLoop(t, func(t *testing.T, w *biota.World, loop func(func(*Item))) {
		random := rand.New(rand.NewPCG(1, 2))
		refs := items(w, 40_000)
		gone := make([]bool, len(refs))
		for first := 0; first < len(refs); first += 200 {
			share := []float64{0, 0.02, 0.5, 0.98, 1}[random.IntN(5)]
			for i := first; i < first+200; i++ {
				if gone[i] = random.Float64() < share; gone[i] {
					refs[i].Destroy(w)
				}
			}
		}
		w.Sweep()
		var got, want []int
		loop(func(it *Item) {
			got = append(got, it.N)
			biota.Create(w, Item{N: -1})
			if ahead := it.N + 1 + random.IntN(300); ahead < len(refs) && random.IntN(200) == 0 {
				if gone[ahead] = true; ahead%2 == 0 {
					refs[ahead].Destroy(w)
				} else {
					refs[ahead].Recycle(w)
				}
			}
		})
		for i := range refs {
			if !gone[i] {
				want = append(want, i)
			}
		}
		equalSlices(t, got, want...)
	})
}

func TestViewDoesNotVisitWhatItCreatesInALaterType(t *testing.T) {
	w := newWorld(t)
	biota.Create(w, Mote{A: 2})
	biota.Create(w, Item{N: 1})
	var got []int
	for _, v := range biota.AllAs[Weighed](w).Read() {
		got = append(got, v.Weight())
		biota.Create(w, Mote{A: 9})
	}
	equalSlices(t, got, 1, 2)
	equal(t, biota.AllAs[Weighed](w).Len(), 4)
}

func TestLoopsNestAndLeaveNothingLocked(t *testing.T) {
	eachLoop(t, func(t *testing.T, w *biota.World, loop func(func(*Item))) {
		items(w, 3)
		pairs := 0
		loop(func(*Item) {
			biota.Create(w, Item{})
			loop(func(*Item) { pairs++ })
		})
		equal(t, pairs, 4+5+6)
		panics(t, func() { loop(func(*Item) { panic("stop") }) }, "stop")
		for range biota.All[Item](w).Write() {
			w.EndTick()
			break
		}
		equal(t, w.Tick(), 1)
	})
}

func TestLoopPanicsIfItGoesOnAfterABoundary(t *testing.T) {
	eachLoop(t, func(t *testing.T, w *biota.World, loop func(func(*Item))) {
		items(w, 1)
		s := w.Snapshot()
		for name, boundary := range boundaries(w, s) {
			panics(t, func() { loop(func(*Item) { boundary() }) }, "a loop over Item went on after", name)
			panics(t, func() {
				items(w, 1)
				for range biota.All[Item](w).ReadSpans() {
					s = w.Snapshot()
				}
			}, "after Snapshot")
		}
	})
}

// boundaries returns each boundary of the root package by name.
func boundaries(w *biota.World, s biota.Snapshot) map[string]func() {
	other := w.Clone()
	return map[string]func(){
		"Sweep": w.Sweep, "EndTick": w.EndTick,
		"Collect":     func() { w.Collect() },
		"Snapshot":    func() { w.Snapshot() },
		"Restore":     func() { _ = w.Restore(s) },
		"Predict":     func() { w.Predict(func() {}) },
		"Clone":       func() { w.Clone() },
		"Checksum":    func() { w.Checksum() },
		"Diff":        func() { biota.Diff(other, w) },
		"Merge":       func() { _, _ = w.Merge(other) },
		"Interpolate": func() { w.Interpolate(s, 0.5, func() {}) },
	}
}

func TestSpansHoldOnlyLiveObjectsInOrder(t *testing.T) {
	w := worldWith[int](t)
	var refs []biota.Ref[int]
	var want, got []int
	for i := range 5000 {
		refs = append(refs, biota.Create(w, i))
	}
	gone := func(i int) bool { return i == 63 || i == 128 || i > 2000 && i < 3000 && i%3 == 0 }
	for i, r := range refs {
		if gone(i) {
			r.Destroy(w)
		} else if i != 4500 {
			want = append(want, i)
		}
	}
	w.Sweep()
	longest := 0
	for span := range biota.All[int](w).WriteSpans() {
		got, longest = append(got, span...), max(longest, len(span))
		refs[4500].Destroy(w)
		biota.Create(w, -1)
	}
	equalSlices(t, got, want...)
	equal(t, longest, 1024)
}

func TestAWriteThroughAKeptPointerLands(t *testing.T) {
	inEachMode(t, func(t *testing.T, w *biota.World) {
		refs := items(w, 2)
		s := w.Snapshot()
		seen, kept := refs[1].Read(w), refs[1].Write(w)
		refs[0].Destroy(w)
		items(w, 10_000)
		kept.N = 42
		equal(t, seen.N, 42)
		equal(t, refs[1].Read(w).N, 42)
		equal(t, refs[1].At(s).N, 1)
	})
}

func TestANewObjectTakesTheLowestFreeSlot(t *testing.T) {
	w := newWorld(t)
	refs := items(w, 9000)
	for _, i := range []int{8999, 70, 4100, 3} {
		refs[i].Destroy(w)
	}
	equal(t, biota.Create(w, Item{}).String(), "Item#9000.1") // nothing is free before the sweep
	w.Sweep()
	equal(t, fmt.Sprint(items(w, 5)), "[Item#3.2 Item#70.2 Item#4100.2 Item#8999.2 Item#9001.1]")
}

func TestCreateCopiesDeeplyAndBuildDoesNot(t *testing.T) {
	w, data := worldWith[[]int](t), []int{1}
	copied := biota.Create(w, data)
	built := biota.All[[]int](w).Build(func(p *[]int) { *p = data })
	data[0] = 2
	equalSlices(t, *copied.Read(w), 1)
	equalSlices(t, *built.Read(w), 2)
}

func TestBuildStartsFromZeroAndRunsOnCreateAfter(t *testing.T) {
	w, created := newWorld(t), 0
	biota.Create(w, Mote{A: 5}).Destroy(w)
	w.Sweep()
	equal(t, *biota.All[Mote](w).Build(func(m *Mote) { m.B++ }).Read(w), Mote{B: 1})
	biota.SetService(w, script{create: func(it *Item, _ biota.ID) { created = it.N }})
	biota.All[Item](w).Build(func(it *Item) { it.N = 7 })
	equal(t, created, 7)
}

func TestMisuseNamesTheTypeAndTheRemedy(t *testing.T) {
	w := newWorld(t)
	rules := biota.Singleton[Rules](w)
	panics(t, func() { biota.Create(w, &Item{}) }, "*biota_test.Item is a pointer", "pass the biota_test.Item")
	panics(t, func() { biota.All[Weighed](w) }, "biota_test.Weighed is an interface", "AllAs")
	panics(t, func() { biota.All[Link](w) }, "biota.Register[biota_test.Link]")
	panics(t, func() { biota.Cast[Link](w, 0) }, "biota.Register[biota_test.Link]")
	panics(t, func() { biota.All[Crate](w) }, "biota_test.Crate is a value type")
	panics(t, func() { biota.AllAs[Item](w) }, "biota_test.Item is not an interface", "All")
	panics(t, func() { biota.As[Item](w, 0) }, "not an interface")
	panics(t, func() { biota.Singleton[Item](w) }, "Item is not a singleton", "RegisterSingleton")
	panics(t, func() { biota.Create(w, Rules{}) }, "Rules is a singleton", "created")
	panics(t, func() { biota.Spawn(w, w, rules) }, "Rules is a singleton")
	panics(t, func() { rules.Destroy(w) }, "Rules is a singleton", "destroyed")
	panics(t, func() { rules.Disown(w) }, "Rules is a singleton", "disowned")
	panics(t, func() { rules.Recycle(w) }, "Rules is a singleton", "recycled")
	equal(t, w.Checksum(), newWorld(t).Checksum())
}

func TestABuildThatPanicsLeavesNoObject(t *testing.T) {
	w := newWorld(t)
	died := logDeaths(w, nil)
	panics(t, func() {
		biota.All[Item](w).Build(func(it *Item) {
			it.Owns = append(it.Owns, biota.CreateOwned(w, Item{N: 1}))
			panic("init")
		})
	}, "init")
	w.Sweep()
	equalSlices(t, *died, 1)
	equal(t, w.Len(), 0)
}
