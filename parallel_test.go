package biota_test

import (
	"runtime"
	"testing"

	"github.com/biota/biota"
)

func onOneCoreAndFour(t *testing.T, test func(t *testing.T)) {
	for name, cores := range map[string]int{"one core": 1, "four cores": 4} {
		t.Run(name, func(t *testing.T) {
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
			test(t)
		})
	}
}

func TestWriteParallelGivesWhatAWriteLoopDoes(t *testing.T) {
	onOneCoreAndFour(t, func(t *testing.T) {
		for _, option := range []biota.Option{biota.Tracking(biota.Adaptive), biota.Tracking(biota.Journal), biota.Tracking(biota.Bulk), biota.Checked()} {
			w, byN := newWorld(t, option), newByN()
			for i, r := range items(w, 1000) {
				if i%7 == 0 {
					r.Destroy(w)
				} else {
					storeInFirst(w, r, biota.CreateOwned(w, Item{N: -1}))
				}
			}
			w.EndTick()
			plain, before, s := w.Clone(), w.Checksum(), w.Snapshot()
			body := func(w *biota.World) func(biota.Ref[Item], *Item) {
				lookup := byN.In(w)
				return func(r biota.Ref[Item], it *Item) {
					for range lookup.All(it.N % 2) {
						it.N += lookup.Len(-1)
					}
					it.N += biota.Singleton[Rules](w).Read(w).Lives + int(w.Tick())
					it.Sees, it.Owns = r, it.Owns[:len(it.Owns)*(it.N&1)]
				}
			}
			biota.All[Item](w).WriteParallel(body(w))
			f := body(plain)
			for r, it := range biota.All[Item](plain).Write() {
				f(r, it)
			}
			w.EndTick()
			plain.EndTick()
			equal(t, w.Checksum(), plain.Checksum())
			equal(t, byN.In(w).Len(3), byN.In(plain).Len(3))
			succeeds(t, w.Restore(s))
			equal(t, w.Checksum(), before)
		}
	})
}

func TestReadParallelCountsInSlotOrderAndMayReadItsOwnType(t *testing.T) {
	onOneCoreAndFour(t, func(t *testing.T) {
		w := newWorld(t)
		biota.All[Item](w).ReadParallel(func(int, biota.Ref[Item], *Item) { t.Error("there is no object") })
		var want []int
		for i, r := range items(w, 700) {
			if i%3 == 0 {
				r.Destroy(w)
			} else {
				want = append(want, 2*i)
			}
		}
		got := make([]int, w.Len())
		biota.All[Item](w).ReadParallel(func(i int, r biota.Ref[Item], it *Item) { got[i] = it.N + r.Read(w).N })
		equalSlices(t, got, want...)
	})
}

func TestAParallelLoopRefusesAllThatTimingCouldChange(t *testing.T) {
	onOneCoreAndFour(t, func(t *testing.T) {
		w, byN := newWorld(t), newByN()
		item, mote, rand := items(w, 300)[0], biota.Create(w, Mote{}), w.Rand()
		weighed, _ := biota.As[Weighed](w, item.ID())
		s := w.Snapshot()
		mote.Write(w)
		before := w.Checksum()
		for _, misuse := range []func(){
			func() { mote.Write(w) },
			func() { mote.Destroy(w) },
			func() { mote.Recycle(w) },
			func() { mote.Disown(w) },
			func() { mote.At(s) },
			func() { biota.Create(w, Mote{}) },
			func() { biota.Create(w, Item{}) },
			func() { biota.Create(w, Node{}) },
			func() { biota.Spawn(w, w, mote) },
			func() { eachInSpans(w, func(*Mote) {}) },
			func() { w.Rand() },
			func() { rand.Int() },
			func() { w.Reseed(1) },
			func() { w.DestroyAll() },
			func() { biota.Emit(w, 1) },
			func() { biota.SetService(w, 1) },
			func() { byN.In(w) },
			func() { w.RefCount(mote.ID()) },
			func() { w.EndTick() },
			func() { w.Checksum() },
			func() { s.Release() },
			func() { biota.All[Mote](w).ReadParallel(nil) },
		} {
			panics(t, func() { biota.All[Item](w).ReadParallel(func(int, biota.Ref[Item], *Item) { misuse() }) }, "not allowed in the parallel loop over Item")
			panics(t, func() { biota.All[Item](w).WriteParallel(func(biota.Ref[Item], *Item) { misuse() }) }, "not allowed in the parallel loop over Item")
		}
		for _, read := range []func(){
			func() { item.Read(w) },
			func() { item.Write(w) },
			func() { item.Alive(w) },
			func() { weighed.Read(w) },
			func() { biota.All[Item](w).Read()(nil) },
		} {
			panics(t, func() { biota.All[Item](w).WriteParallel(func(biota.Ref[Item], *Item) { read() }) }, "may be changing any Item")
		}
		equal(t, w.Checksum(), before)
		equal(t, rand.Uint64(), newWorld(t).Rand().Uint64())
		equal(t, item.Alive(w), true)
	})
}

func TestThePanicOfTheLowestSlotReachesTheCaller(t *testing.T) {
	onOneCoreAndFour(t, func(t *testing.T) {
		w := newWorld(t)
		items(w, 3000)
		for range 20 {
			func() {
				defer func() { equal(t, recover(), any(1234)) }()
				biota.All[Item](w).WriteParallel(func(_ biota.Ref[Item], it *Item) {
					if it.N == 1200 {
						runtime.Gosched() // so that later slots fail first
					}
					if it.N >= 1234 {
						panic(it.N)
					}
				})
			}()
		}
	})
}
