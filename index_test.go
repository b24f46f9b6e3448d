package biota_test

import (
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/biota/biota"
)

func newByN() biota.Index[biota.Ref[Item], int] {
	return biota.IndexOf(func(it *Item, add func(int)) { add(it.N) })
}

func TestAWriteThroughAPointerFromBeforeInIsFound(t *testing.T) {
	inEachMode(t, func(t *testing.T, w *biota.World) {
		byN, r := newByN(), items(w, 3)[1]
		for _, n := range []int{10, 20, 30} { // the first time, the pointer is older than the index
			it := r.Write(w)
			byN.In(w)
			it.N = n - 1
			equal(t, byN.In(w).First(n-1), r)
			it.N = n
			equal(t, byN.In(w).Len(n-1), 0)
			it.N = n + 1
			w.EndTick()
			w.EndTick()
			equal(t, byN.In(w).First(n+1), r)
		}
	})
}

func TestInReadsOnlyWhatWasWritten(t *testing.T) {
	w, reads := newWorld(t), 0
	byN := biota.IndexOf(func(it *Item, add func(int)) { reads++; add(it.N) })
	refs := items(w, 500)
	in := func() int {
		reads = 0
		byN.In(w)
		return reads
	}
	equal(t, in(), 500)
	equal(t, in(), 500)
	w.EndTick()
	equal(t, in(), 500)
	equal(t, in(), 0)
	s := w.Snapshot()
	refs[3].Write(w).N++
	refs[3].Write(w).N++
	equal(t, in(), 1)
	w.EndTick()
	equal(t, in(), 1)
	equal(t, in(), 0)
	succeeds(t, w.Restore(s))
	equal(t, in(), 1)
	equal(t, in(), 0)
}

func TestALoopYieldsWhatMatchedWhenItBeganLessWhatHasGone(t *testing.T) {
	for _, n := range []int{8, 100} {
		w, byN := newWorld(t), newByN()
		outsider := biota.Create(w, Item{N: 1})
		var refs, got []biota.Ref[Item]
		for range n {
			refs = append(refs, biota.Create(w, Item{}))
		}
		lookup := byN.In(w)
		for r := range lookup.All(0) {
			if got = append(got, r); r != refs[0] {
				continue
			}
			refs[1].Destroy(w)
			recycled := refs[2].Recycle(w)
			refs[3].Write(w).N, outsider.Write(w).N = 1, 0
			biota.Create(w, Item{})
			equal(t, lookup.Len(0), n-2)
			equal(t, lookup.First(1), outsider)

			byN.In(w)
			refs[4].Destroy(w)
			equalSlices(t, slices.Collect(lookup.All(0))[:4], outsider, refs[0], recycled, refs[5])
			equal(t, lookup.First(1), refs[3])
		}
		equalSlices(t, got, slices.Concat(refs[:1], refs[3:4], refs[5:])...)
	}
}

func TestAnIndexGivesEachObjectOnceForEachOfItsKeys(t *testing.T) {
	w := newWorld(t)
	byChild := biota.IndexOf(func(it *Item, add func(biota.Ref[Item])) {
		for _, o := range it.Owns {
			add(o.Ref())
		}
	})
	refs := items(w, 4)
	a, b := refs[2].Own(), refs[3].Own()
	refs[1].Write(w).Owns = []biota.Own[Item]{a, b, a}
	byChild.In(w)
	refs[0].Write(w).Owns = []biota.Own[Item]{a, a}
	equalSlices(t, slices.Collect(byChild.In(w).All(refs[2])), refs[0], refs[1])
	refs[1].Write(w).Owns = nil
	equal(t, byChild.In(w).Len(refs[2]), 1)
	equal(t, byChild.In(w).First(refs[3]).IsNil(), true)
}

func TestDrainingAKeyAllocatesNoCopies(t *testing.T) {
	w, byN := newWorld(t), newByN()
	for range 1000 {
		biota.Create(w, Item{})
	}
	lookup := byN.In(w)
	equal(t, testing.AllocsPerRun(999, func() {
		for r := range lookup.All(0) {
			r.Destroy(w)
			break
		}
	}), 0)
	equal(t, lookup.Len(0), 0)
}

func TestAPanicInAnIndexFunctionLosesNothing(t *testing.T) {
	w := newWorld(t)
	byN := biota.IndexOf(func(it *Item, add func(int)) { add(100 / it.N) })
	refs := items(w, 3)
	refs[0].Write(w).N, refs[2].Write(w).N = 2, 0
	panics(t, func() { byN.In(w) }, "divide by zero")
	refs[2].Write(w).N = 2
	equalSlices(t, slices.Collect(byN.In(w).All(50)), refs[0], refs[2])
}

func TestMisusesOfAnIndexPanicWithTheRemedy(t *testing.T) {
	w, byN := newWorld(t), newByN()
	items(w, 2)
	lookup := byN.In(w)
	panics(t, func() {
		for range lookup.All(0) {
			w.EndTick()
		}
	}, "after EndTick", "call the index's In again")
	panics(t, func() { lookup.Len(0) }, "after EndTick")
	panics(t, func() { biota.Index[biota.Ref[Item], int]{}.In(w) }, "make it with IndexOf")
	panics(t, func() { biota.Lookup[biota.Ref[Item], int]{}.First(1) }, "get one from an index's In")
	panics(t, func() { biota.IndexOf[Item, int](nil) }, "no function")
	panics(t, func() { biota.IndexOf(func(*Item, func(float32)) {}) }, "float")
	panics(t, func() { biota.IndexOf(func(*Item, func(time.Time)) {}) }, "time.Time")
	panics(t, func() { biota.IndexOf(func(*Item, func(biota.Own[Item])) {}) }, "owning handle")
	panics(t, func() { biota.IndexAs(func(Item, func(int)) {}) }, "not an interface")
	panics(t, func() { byN.In(worldOf(t, modelSchema())) }, "not registered")
}

func TestConcurrentReadersMayCallIn(t *testing.T) {
	w, byParity := newWorld(t), biota.IndexOf(func(it *Item, add func(int)) { add(it.N % 2) })
	refs := items(w, 200)
	for tick := range 3 {
		refs[2*tick].Write(w).N++
		var readers sync.WaitGroup
		for range 4 {
			readers.Go(func() {
				if n := len(slices.Collect(byParity.In(w).All(1))); n != 101+tick {
					t.Errorf("%d are odd in tick %d", n, tick)
				}
			})
		}
		readers.Wait()
		w.EndTick()
	}
}

func TestAWorldForgetsAnIndexThatIsNoLongerHeld(t *testing.T) {
	w := newWorld(t)
	refs := items(w, 2000)
	idle := func() int64 {
		runtime.GC()
		for range 128 {
			w.EndTick()
		}
		return liveHeap()
	}
	before := idle()
	for range 20 {
		newByN().In(w)
	}
	lookup := newByN().In(w) // this one is held through its Lookup alone
	runtime.GC()
	for range 40 {
		newByN().In(w)
	}
	refs[5].Destroy(w)
	equal(t, lookup.Len(5), 0)
	if kept := idle() - before; kept > 64<<10 {
		t.Fatalf("%d bytes are still held", kept)
	}
	equal(t, w.Len(), 1999)
}
