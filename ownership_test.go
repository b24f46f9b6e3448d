package biota_test

import (
	"runtime/debug"
	"slices"
	"testing"

	"github.com/biota/biota"
)

func owning(n int, children ...biota.Own[Item]) Item { return Item{N: n, Owns: children} }

// logDeaths returns the N of each item whose OnDestroy has run, after also.
func logDeaths(w *biota.World, also func(it *Item, self biota.ID)) *[]int {
	died := new([]int)
	biota.SetService(w, script{destroy: func(it *Item, self biota.ID) {
		*died = append(*died, it.N)
		if also != nil {
			also(it, self)
		}
	}})
	return died
}

func TestSweepGoesInWavesOwnersFirstThenByID(t *testing.T) {
	inEachMode(t, func(t *testing.T, w *biota.World) {
		died := logDeaths(w, nil)
		shared, a, b := biota.CreateOwned(w, owning(0)), biota.CreateOwned(w, owning(1)), biota.CreateOwned(w, owning(2))
		leaf := biota.CreateOwned(w, owning(3))
		a.Write(w).Owns = append(a.Read(w).Owns, leaf)
		root := biota.Create(w, owning(4, b, a, shared))
		keeper, dropped := biota.Create(w, owning(5, shared)), biota.Create(w, owning(6))
		w.Sweep()
		equal(t, w.RefCount(shared.ID()), 2)

		dropped.Disown(w)
		root.Destroy(w)
		equal(t, a.Alive(w) && dropped.Alive(w), true)
		w.Sweep()
		equalSlices(t, *died, 4, 6, 1, 2, 3)
		equalSlices(t, w.Owners(shared.ID()), biota.Owner{ID: keeper.ID(), Path: "Item.Owns[0]"})
	})
}

func TestOnDestroyThatDestroysItselfAndItsOwnerRunsOnceEach(t *testing.T) {
	inEachMode(t, func(t *testing.T, w *biota.World) {
		child := biota.CreateOwned(w, Item{N: 1})
		owner := biota.Create(w, owning(2, child))
		died := logDeaths(w, func(*Item, biota.ID) {
			child.Destroy(w)
			owner.Destroy(w)
		})
		child.Destroy(w)
		w.Sweep()
		w.Sweep()
		equalSlices(t, *died, 1, 2)
		equal(t, w.Len(), 0)
	})
}

func TestAMillionDeepOrWideGoesWithASmallStack(t *testing.T) {
	n := 1_000_000
	if slowed() {
		n /= 20
	}
	defer debug.SetMaxStack(debug.SetMaxStack(1 << 20))
	for _, mode := range []biota.Mode{biota.Adaptive, biota.Bulk} {
		w, died := newWorld(t, biota.Tracking(mode)), 0
		biota.SetService(w, script{destroy: func(*Item, biota.ID) { died++ }})
		links := make([]biota.Own[Item], n)
		for i := range links {
			links[i] = biota.CreateOwned(w, Item{})
		}
		wide := biota.Create(w, owning(0, links...))
		w.Sweep()
		equal(t, w.Len(), n+1)
		s := w.Snapshot()
		wide.Destroy(w)
		w.Sweep()
		equal(t, [2]int{w.Len(), died}, [2]int{0, n + 1})

		succeeds(t, w.Restore(s))
		s.Release()
		for i := range n - 1 {
			links[i].Write(w).Owns = links[i+1 : i+2 : i+2]
		}
		wide.Write(w).Owns = links[:1:1]
		w.Sweep()
		equal(t, w.Len(), n+1)
		wide.Disown(w)
		w.Sweep()
		equal(t, [2]int{w.Len(), died}, [2]int{0, 2 * (n + 1)})
	}
}

func TestAnOwnOutsideTheWorldCountsForNothing(t *testing.T) {
	w := newWorld(t)
	loose, kept := biota.CreateOwned(w, Item{}), biota.CreateOwned(w, Item{})
	biota.Singleton[Rules](w).Write(w).Best = kept
	w.Sweep()
	equal(t, loose.Alive(w), false)
	equal(t, kept.Alive(w), true)
}

func TestBulkSeesAHookPassOwnershipOnWithoutWrite(t *testing.T) {
	w := newWorld(t, biota.Tracking(biota.Bulk))
	sword, heir := biota.CreateOwned(w, Item{}), biota.Create(w, Item{})
	biota.Create(w, owning(1, sword)).Destroy(w)
	logDeaths(w, func(it *Item, _ biota.ID) { heir.Read(w).Owns = biota.Copy(it.Owns) })
	w.Sweep()
	equal(t, w.RefCount(sword.ID()), 1)
}

func TestASweepWhoseHookPanicsCanBeTakenUpAgain(t *testing.T) {
	inEachMode(t, func(t *testing.T, w *biota.World) {
		died := logDeaths(w, func(it *Item, _ biota.ID) {
			if it.N == 1 {
				panic("hook")
			}
		})
		biota.Create(w, owning(1, biota.CreateOwned(w, owning(3)))).Destroy(w)
		biota.Create(w, owning(2)).Destroy(w)
		panics(t, w.Sweep, "hook")
		w.Sweep()
		equalSlices(t, *died, 1, 2, 3)
		equal(t, w.Len(), 0)
	})
}

func TestABoundaryInsideAHookPanics(t *testing.T) {
	w := newWorld(t)
	calls := boundaries(w, w.Snapshot())
	calls["Reset"] = w.Reset
	for name, boundary := range calls {
		biota.SetService(w, script{create: func(*Item, biota.ID) { boundary() }, destroy: func(*Item, biota.ID) { boundary() }})
		panics(t, func() { items(w, 1) }, name+" was called inside a hook")
		for r := range biota.All[Item](w).Read() {
			r.Destroy(w)
		}
		panics(t, w.Sweep, name+" was called inside a hook")
		w.Sweep()
	}
}

func storeInFirst(w *biota.World, r biota.Ref[Item], o biota.Own[Item]) {
	it := r.Write(w)
	it.Owns = append(it.Owns, o)
}

func storeInSecond(w *biota.World, r biota.Ref[Item], o biota.Own[Item]) { storeInFirst(w, r, o) }

func TestOwnersGiveTheStackOfTheWriteUnderChecked(t *testing.T) {
	w := newWorld(t, biota.Checked())
	refs := items(w, 3)
	storeInFirst(w, refs[0], refs[1].Own())
	storeInSecond(w, refs[0], refs[2].Own())
	for range 2 { // before the boundary and after
		first, second := w.Owners(refs[1].ID()), w.Owners(refs[2].ID())
		equal(t, first[0], biota.Owner{Path: "world"})
		contains(t, first[1].Stack[:70], "storeInFirst")
		contains(t, second[1].Stack, "storeInSecond", "ownership_test.go:")
		equal(t, len(second[1].Stack) > len(first[1].Stack), true)
		w.EndTick()
		refs[0].Write(w).N++
	}
}

func TestLeaksNameTheCycleAndCollectTakesWhatHangsFromIt(t *testing.T) {
	inEachMode(t, func(t *testing.T, w *biota.World) {
		died, refs := logDeaths(w, nil), items(w, 7)
		for from, to := range map[int][]int{1: {3}, 3: {2, 0}, 2: {1, 6}, 4: {5}, 5: {4}} {
			for _, i := range to {
				storeInFirst(w, refs[from], refs[i].Own())
			}
		}
		for _, r := range refs[:5] {
			r.Disown(w) // the world still reaches 4 through 5
		}
		w.Sweep()
		leaks := w.Leaks()
		equal(t, len(leaks), 3)
		for i, leak := range leaks {
			equal(t, leak.ID, refs[i+1].ID())
			equalSlices(t, leak.Cycle, refs[1].ID(), refs[3].ID(), refs[2].ID())
		}
		equal(t, w.Collect(), 4)
		equalSlices(t, *died, 1, 2, 3, 0)
		equal(t, w.Collect(), 0)
	})
}

func TestALongCycleIsFoundWithASmallStack(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(1 << 20))
	w := newWorld(t)
	refs := items(w, 100_000)
	for i, r := range refs {
		storeInFirst(w, r, refs[(i+1)%len(refs)].Own())
		r.Disown(w)
	}
	equal(t, len(w.Leaks()[0].Cycle), len(refs))
	equal(t, w.Collect(), len(refs))
}

func TestAnOwnStoredBeforeItsObjectExistsCountsOnceItDoes(t *testing.T) {
	inEachMode(t, func(t *testing.T, w *biota.World) {
		refs := items(w, 2)
		var early biota.Own[Item]
		w.Predict(func() { early = biota.CreateOwned(w, Item{}) })
		storeInFirst(w, refs[0], early)
		s := w.Snapshot()
		for _, w := range []*biota.World{w.Clone(), w, w} {
			storeInFirst(w, refs[1], biota.CreateOwned(w, Item{}))
			equal(t, w.RefCount(early.ID()), 2)
			w.Sweep()
			refs[0].Write(w).Owns = nil
			w.Sweep()
			equal(t, w.RefCount(early.ID()), 1)
			_ = w.Restore(s) // the clone refuses it
		}
	})
}

func TestManyOwnersAreCountedThroughClonesAndRestores(t *testing.T) {
	inEachMode(t, func(t *testing.T, w *biota.World) {
		shared := biota.CreateOwned(w, Item{})
		r := biota.Create(w, owning(0, slices.Repeat([]biota.Own[Item]{shared}, 100)...))
		s, c := w.Snapshot(), w.Clone()
		for _, w := range []*biota.World{c, w} {
			equal(t, w.RefCount(shared.ID()), 100)
			r.Write(w).Owns = nil
			w.Sweep()
			equal(t, shared.Alive(w), false)
		}
		succeeds(t, w.Restore(s))
		equal(t, w.RefCount(shared.ID()), 100)
	})
}

func TestBulkSeesAStrayWriteLateInALongCascade(t *testing.T) {
	w := newWorld(t, biota.Tracking(biota.Bulk))
	dropped := biota.CreateOwned(w, Item{})
	keeper := biota.Create(w, owning(0, dropped))
	chain := biota.CreateOwned(w, owning(1))
	for range 50 {
		chain = biota.CreateOwned(w, owning(0, chain))
	}
	logDeaths(w, func(it *Item, _ biota.ID) {
		if it.N == 1 {
			keeper.Read(w).Owns = nil
		}
	})
	w.Sweep()
	equal(t, dropped.Alive(w), false)
}

// A loop notes a full page's handles at once, and the sweep compares them at once.
func TestALoopThatDropsOneHandleOfAFullPageIsSeen(t *testing.T) {
	type (
		part  struct{ N int }
		whole struct {
			Left  biota.Own[part]
			N     int
			Right biota.Own[part]
		}
	)
	s := biota.NewSchema()
	biota.Register[part](s, "Part")
	biota.Register[whole](s, "Whole")
	w := worldOf(t, s)
	const n = 128
	for i := range n {
		biota.Create(w, whole{biota.CreateOwned(w, part{}), i, biota.CreateOwned(w, part{})})
	}
	w.Sweep()
	for dropped := range 2 * n {
		for _, o := range biota.All[whole](w).Write() {
			switch o.N {
			case dropped:
				o.Left = biota.Own[part]{}
			case dropped - n:
				o.Right = biota.Own[part]{}
			}
		}
		w.Sweep()
		equal(t, biota.All[part](w).Len(), 2*n-dropped-1)
	}
}
