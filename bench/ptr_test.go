package bench

import (
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/biota/biota/ptr"
)

// The loops count to b.N, since b.Loop keeps each result in memory, which would
// be a large share of operations this short.

type ptrTexture struct{ width int }

var (
	ptrCount atomic.Int64
	ptrSum   int
	ptrSink  *ptrCounter
)

func ptrAtomicPair(b *testing.B) {
	for range b.N {
		ptrCount.Add(1)
		ptrCount.Add(-1)
	}
}

func ptrCloneRelease(s ptr.Shared[*ptrTexture]) func(*testing.B) {
	return func(b *testing.B) { ptrCloneLoop(s, b.N) }
}

//go:noinline
func ptrCloneLoop(s ptr.Shared[*ptrTexture], n int) {
	for range n {
		c := s.Clone()
		c.Release()
	}
}

// Clone and release, against a bare pair of atomic adds.
func BenchmarkPtrClone(b *testing.B) {
	s := ptr.New(new(ptrTexture), nil)
	defer s.Release()
	b.Run("baseline", ptrAtomicPair)
	b.Run("biota", ptrCloneRelease(s))
	ptrRunCpp(b, "clone")
}

// The same with a plain count, against the same pair.
func BenchmarkPtrCloneLocal(b *testing.B) {
	s := ptr.NewLocal(new(ptrTexture), nil)
	defer s.Release()
	b.Run("baseline", ptrAtomicPair)
	b.Run("biota", ptrCloneRelease(s))
}

// Pin and release, against a bare compare-and-swap and an atomic add.
func BenchmarkPtrPin(b *testing.B) {
	b.Run("baseline", func(b *testing.B) {
		for range b.N {
			n := ptrCount.Load()
			ptrCount.CompareAndSwap(n, n+1)
			ptrCount.Add(-1)
		}
	})
	b.Run("biota", func(b *testing.B) {
		s := ptr.New(new(ptrTexture), nil)
		w := s.Weak()
		for range b.N {
			p, _ := w.Pin()
			p.Release()
		}
		s.Release()
	})
	ptrRunCpp(b, "pin")
}

// Reading a field through each of 1,024 pointers.
func BenchmarkPtrGet(b *testing.B) {
	bare := make([]*ptrTexture, 1024)
	shared := make([]ptr.Shared[*ptrTexture], len(bare))
	for i := range bare {
		bare[i] = &ptrTexture{width: 1}
		shared[i] = ptr.New(bare[i], nil)
	}
	b.Run("baseline", func(b *testing.B) {
		for range b.N {
			ptrSum = ptrSumBare(bare)
		}
	})
	b.Run("biota", func(b *testing.B) {
		for range b.N {
			ptrSum = ptrSumShared(shared)
		}
	})
	ptrRunCpp(b, "get")
}

//go:noinline
func ptrSumBare(all []*ptrTexture) (sum int) {
	for _, p := range all {
		sum += p.width
	}
	return sum
}

//go:noinline
func ptrSumShared(all []ptr.Shared[*ptrTexture]) (sum int) {
	for _, s := range all {
		sum += s.Get().width
	}
	return sum
}

// Following a list of 1,024 pointers, where each read waits for the last.
func BenchmarkPtrGetList(b *testing.B) {
	type bareNode struct{ next *bareNode }
	type sharedNode struct{ next ptr.Shared[*sharedNode] }
	bareNodes, sharedNodes := make([]bareNode, 1024), make([]sharedNode, 1024)
	for i := range bareNodes {
		next := (i + 389) % len(bareNodes)
		bareNodes[i].next = &bareNodes[next]
		sharedNodes[i].next = ptr.New(&sharedNodes[next], nil)
	}
	b.Run("baseline", func(b *testing.B) {
		n := &bareNodes[0]
		for range b.N {
			n = n.next
		}
		runtime.KeepAlive(n)
	})
	b.Run("biota", func(b *testing.B) {
		n := &sharedNodes[0]
		for range b.N {
			n = n.next.Get()
		}
		runtime.KeepAlive(n)
	})
}

// ptrCounter is the counter that a project would write for itself.
type ptrCounter struct {
	count   atomic.Int64
	value   *ptrTexture
	release func(*ptrTexture)
}

// A value's whole life: the first owner, and the last release.
func BenchmarkPtrNew(b *testing.B) {
	texture, release := new(ptrTexture), func(*ptrTexture) { ptrSum++ }
	b.Run("baseline", func(b *testing.B) {
		for range b.N {
			c := &ptrCounter{value: texture, release: release}
			c.count.Store(1)
			ptrSink = c
			if c.count.Add(-1) == 0 {
				c.release(c.value)
			}
		}
	})
	b.Run("biota", func(b *testing.B) {
		for range b.N {
			s := ptr.New(texture, release)
			s.Release()
		}
	})
	ptrRunCpp(b, "new")
}

// A cache hit and its release, against a locked map of counters.
func BenchmarkPtrCacheHit(b *testing.B) {
	b.Run("baseline", func(b *testing.B) {
		var mu sync.Mutex
		cache := map[string]*ptrCounter{"ship.png": {}}
		for range b.N {
			mu.Lock()
			c := cache["ship.png"]
			c.count.Add(1)
			mu.Unlock()
			c.count.Add(-1)
		}
	})
	b.Run("biota", func(b *testing.B) {
		cache := ptr.NewCache(func(string) (*ptrTexture, error) { return new(ptrTexture), nil }, nil)
		defer cache.Close()
		for range b.N {
			s, _ := cache.Get("ship.png")
			s.Release()
		}
	})
}

// ptrRunCpp adds a sub-benchmark that does the work on std::shared_ptr.
func ptrRunCpp(b *testing.B, work string) {
	b.Run("cpp", func(b *testing.B) { runCpp(b, "shared_ptr.cpp", work) })
}
