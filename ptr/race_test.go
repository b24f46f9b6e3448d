package ptr_test

import (
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/biota/biota/ptr"
)

const (
	rounds  = 1_000_000
	workers = 8
)

// runConcurrently shares the rounds out among the workers, which all run at once.
func runConcurrently(round func(worker, i int)) {
	var wg sync.WaitGroup
	for worker := range workers {
		wg.Go(func() {
			for i := range rounds / workers {
				round(worker, i)
			}
		})
	}
	wg.Wait()
}

// maybeYield occasionally lets the others run while this worker owns a value, so
// that owners overlap on one core too.
func maybeYield(i int) {
	if i%64 == 0 {
		runtime.Gosched()
	}
}

func expectNotFreed(t *testing.T, x *texture) {
	if x.freed != 0 {
		t.Error("an owner saw a freed value")
	}
}

func (n *releaseCounter) freeOnce(t *testing.T, x *texture) {
	expectNotFreed(t, x)
	n.free(x)
}

// Each round makes a value, shows it to the others, and lets go while they reach for it.
func TestCloneCastAndPinRaceTheLastRelease(t *testing.T) {
	var freed releaseCounter
	var won, lost atomic.Int64
	var latest atomic.Pointer[ptr.Weak[*texture]]
	latest.Store(new(ptr.Weak[*texture]))
	free := func(x *texture) { freed.freeOnce(t, x) }
	runConcurrently(func(_, i int) {
		mine := ptr.New(new(texture), free)
		theirs, ok := latest.Swap(new(mine.Weak())).Pin()
		maybeYield(i)
		mine.Release()
		if !ok {
			lost.Add(1)
			return
		}
		won.Add(1)
		clone := theirs.Clone()
		theirs.Release()
		view := ptr.MustCast[sized](clone)
		clone.Release()
		expectNotFreed(t, view.Get().(*texture))
		view.Release()
	})
	equal(t, "releases", freed.Load(), rounds)
	expectBothOutcomes(t, won.Load(), lost.Load())
}

func expectBothOutcomes(t *testing.T, won, lost int64) {
	t.Logf("%d reached the value in time, %d too late", won, lost)
	if won == 0 || lost == 0 {
		t.Error("the goroutines never raced")
	}
}

func TestFromAndRetainRaceTheLastRelease(t *testing.T) {
	var freed releaseCounter
	var won, lost atomic.Int64
	var latest atomic.Pointer[voice]
	free := func(v *voice) { freed.freeOnce(t, &v.texture) }
	runConcurrently(func(_, i int) {
		mine := ptr.New(new(voice), free)
		v := latest.Swap(mine.Get())
		theirs, ok := ptr.From(v)
		maybeYield(i)
		mine.Release()
		if !ok {
			lost.Add(1)
			return
		}
		won.Add(1)
		v.Retain()
		theirs.Release()
		expectNotFreed(t, &v.texture)
		v.Release()
	})
	equal(t, "releases", freed.Load(), rounds)
	expectBothOutcomes(t, won.Load(), lost.Load())
}

// A value's width counts its loans, so a Pin that reached a later loan shows.
func TestPinRacesAPoolsReuse(t *testing.T) {
	type loan struct {
		weak   ptr.Weak[*texture]
		number int
	}
	var freed releaseCounter
	var made, returned, won, lost atomic.Int64
	var latest atomic.Pointer[loan]
	latest.Store(new(loan))
	pool := ptr.NewPool(2*workers, func() *texture { made.Add(1); return new(texture) },
		func(x *texture) { x.width++; returned.Add(1) },
		func(x *texture) { freed.freeOnce(t, x) })
	runConcurrently(func(_, i int) {
		mine := must(pool.Get())
		other := latest.Swap(&loan{mine.Weak(), mine.Get().width})
		theirs, ok := other.weak.Pin()
		maybeYield(i)
		mine.Release()
		if !ok {
			lost.Add(1)
			return
		}
		won.Add(1)
		if theirs.Get().width != other.number {
			t.Error("a weak pointer reached a later loan")
		}
		theirs.Release()
	})
	pool.Close()
	equal(t, "returns", returned.Load(), rounds)
	equal(t, "releases", freed.Load(), made.Load())
	expectBothOutcomes(t, won.Load(), lost.Load())
}

func TestGetRacesTrimAndTheLastUser(t *testing.T) {
	var freed releaseCounter
	var loads atomic.Int64
	load := func(k int) (*texture, error) { loads.Add(1); return loadTexture(k) }
	free := func(x *texture) { freed.freeOnce(t, x) }
	caches := [2]*ptr.Cache[int, *texture]{ptr.NewCache(load, free), ptr.NewCache(load, free, ptr.DropUnused())}
	runConcurrently(func(worker, i int) {
		c, key := caches[worker%2], i%3
		s := get(c, key)
		maybeYield(i)
		if expectNotFreed(t, s.Get()); s.Get().width != key {
			t.Error("got another key's value")
		}
		s.Release()
		if i%16 == 0 {
			c.Trim()
		}
	})
	equal(t, "entries left without users", caches[1].Len(), 0)
	caches[0].Close()
	equal(t, "releases", freed.Load(), loads.Load())
	expectBothOutcomes(t, rounds-loads.Load(), loads.Load()-6)
}

func TestTrackedOwnersRaceTheirListing(t *testing.T) {
	ptr.CheckLeaks(t)
	s := ptr.New(new(voice), nil)
	defer s.Release()
	var wg sync.WaitGroup
	for range workers {
		wg.Go(func() {
			for range 200 {
				p := must(s.Weak().Pin())
				p.Get().Retain()
				if n := len(p.Owners()); n < 2 {
					t.Errorf("%d owners listed, want this one and the first", n)
				}
				p.Get().Release()
				p.Release()
			}
		})
	}
	wg.Wait()
}

// The race detector checks that nobody else can reach the value after TryExpireWeak.
func TestExpireWeakRacesPin(t *testing.T) {
	s := ptr.New(new(texture), nil)
	var latest atomic.Pointer[ptr.Weak[*texture]]
	latest.Store(new(s.Weak()))
	var wg sync.WaitGroup
	wg.Go(func() {
		for range 50_000 {
			if p, ok := latest.Load().Pin(); ok {
				expectNotFreed(t, p.Get())
				p.Release()
			}
		}
	})
	for range 50_000 {
		if s.TryExpireWeak() {
			s.Get().freed = 1
			s.Get().freed = 0
			latest.Store(new(s.Weak()))
		}
	}
	wg.Wait()
	equal(t, "count", s.Count(), 1)
}
