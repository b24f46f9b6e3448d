package ptr_test

import (
	"errors"
	"fmt"
	"math"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/biota/biota/ptr"
)

func loadTexture(width int) (*texture, error) { return &texture{width: width}, nil }

func get[K comparable, T any](c *ptr.Cache[K, T], k K) ptr.Shared[T] {
	s, err := c.Get(k)
	return must(s, err == nil)
}

func TestCacheKeepsValuesUntilTrim(t *testing.T) {
	withAndWithoutTracking(t, func(t *testing.T) {
		c := ptr.NewCache(loadTexture, (*texture).free)
		defer c.Close()
		idle, used := get(c, 1), get(c, 2)
		defer used.Release()
		x := idle.Get()
		idle.Release()
		idle = get(c, 1)
		equal(t, "value on a hit", idle.Get(), x)
		idle.Release()
		c.Trim()
		equal(t, "releases", [2]int{x.freed, used.Get().freed}, [2]int{1, 0})
		equal(t, "Len", c.Len(), 1)
		reloaded := get(c, 1)
		equal(t, "releases of the reloaded value", reloaded.Get().freed, 0)
		reloaded.Release()
	})
}

func TestDropUnusedFreesWithTheLastUser(t *testing.T) {
	withAndWithoutTracking(t, func(t *testing.T) {
		c := ptr.NewCache(loadTexture, (*texture).free, ptr.DropUnused())
		a, b := get(c, 1), get(c, 1)
		x := a.Get()
		equal(t, "count", b.Count(), 2)
		a.Release()
		c.Trim()
		equal(t, "releases with a user left", x.freed, 0)
		b.Release()
		equal(t, "releases", x.freed, 1)
		equal(t, "Len", c.Len(), 0)
	})
}

// getTogether has 8 goroutines wait on one load, which ends as finish says.
func getTogether(t *testing.T, finish func() (*texture, error), closeMeanwhile bool) (outcomes map[string]int, c *ptr.Cache[int, *texture]) {
	outcomes = map[string]int{}
	synctest.Test(t, func(t *testing.T) {
		gate, loads := make(chan struct{}), 0
		c = ptr.NewCache(func(int) (*texture, error) {
			if loads++; loads > 1 {
				return new(texture), nil
			}
			<-gate
			return finish()
		}, (*texture).free, ptr.DropUnused())
		var mu sync.Mutex
		var wg sync.WaitGroup
		for range 8 {
			wg.Go(func() {
				var outcome any
				defer func() {
					if r := recover(); r != nil {
						outcome = r
					}
					mu.Lock()
					defer mu.Unlock()
					outcomes[fmt.Sprint(outcome)]++
				}()
				s, err := c.Get(1)
				if outcome = err; err == nil {
					outcome = *s.Get()
				}
				s.Release()
			})
		}
		synctest.Wait()
		if closeMeanwhile {
			c.Close()
		}
		close(gate)
		wg.Wait()
		equal(t, "loads", loads, 1)
	})
	return outcomes, c
}

func TestConcurrentGetsLoadOnce(t *testing.T) {
	withAndWithoutTracking(t, func(t *testing.T) {
		x := &texture{width: 7}
		outcomes, _ := getTogether(t, func() (*texture, error) { return x, nil }, false)
		equal(t, "Gets that saw the live value", outcomes["{7 0}"], 8)
		equal(t, "releases", x.freed, 1)
	})
}

func TestFailedLoadIsSharedButNotCached(t *testing.T) {
	outcomes, c := getTogether(t, func() (*texture, error) { return nil, errors.New("no file") }, false)
	equal(t, "Gets that failed", outcomes["no file"], 8)
	equal(t, "error on the next try", second(c.Get(1)), nil)
}

func TestPanicInLoadWakesEveryWaiter(t *testing.T) {
	outcomes, c := getTogether(t, func() (*texture, error) { panic("bad header") }, false)
	equal(t, "panics", outcomes["bad header"], 1)
	equal(t, "errors", outcomes["ptr: the load of the *ptr_test.texture for key 1 panicked"], 7)
	equal(t, "error on the next try", second(c.Get(1)), nil)
}

func TestCloseDuringALoadFreesItsValue(t *testing.T) {
	ptr.CheckLeaks(t)
	x := new(texture)
	outcomes, _ := getTogether(t, func() (*texture, error) { return x, nil }, true)
	equal(t, "Gets that failed", outcomes[ptr.ErrClosed.Error()], 8)
	equal(t, "releases", x.freed, 1)
}

func TestTrimAndCloseFinishDespitePanics(t *testing.T) {
	withAndWithoutTracking(t, func(t *testing.T) {
		var order []int
		c := ptr.NewCache(loadTexture, func(x *texture) { order = append(order, x.width); panic("lost device") })
		var held [6]ptr.Shared[*texture]
		for i := range held {
			held[i] = get(c, i)
		}
		held[0].Release()
		held[1].Release()
		panics(t, c.Trim, "lost device")
		held[2].Release()
		held[3].Release()
		held[4].Release()
		panics(t, c.Close, "lost device")
		c.Close()
		c.Trim()
		equal(t, "Get after Close", second(c.Get(5)), ptr.ErrClosed)
		equal(t, "order of release", fmt.Sprint(order), "[1 0 4 3 2]")
		panics(t, held[5].Release, "lost device")
	})
}

func TestTrimFreesWhatOnlyTrimmedValuesOwned(t *testing.T) {
	ptr.CheckLeaks(t)
	var c *ptr.Cache[int, *node]
	c = ptr.NewCache(func(k int) (*node, error) {
		if k > 0 && k < 10 {
			return &node{next: get(c, k-1)}, nil
		}
		return new(node), nil
	}, func(n *node) { n.next.Release() })
	older, newer := get(c, 10), get(c, 9)
	older.Get().next = newer // against the order of loading
	older.Release()
	equal(t, "Len", c.Len(), 11)
	c.Trim()
	equal(t, "Len after Trim", c.Len(), 0)
}

func TestOwnersDistinguishTheCacheFromItsUser(t *testing.T) {
	ptr.CheckLeaks(t)
	c := ptr.NewCache(loadTexture, nil)
	defer c.Close()
	s := get(c, 1)
	defer s.Release()
	owners := s.Owners()
	if len(owners) != 2 || !owners[0].Cache || owners[1].Cache {
		t.Fatalf("owners = %v, want the cache and then its user", owners)
	}
	contains(t, owners[0].String(), "a Cache", "TestOwnersDistinguishTheCacheFromItsUser")
}

func TestCacheRefusesBadArguments(t *testing.T) {
	panics(t, func() { ptr.NewCache[int, *texture](nil, nil) }, "texture", "nil load")
	panics(t, func() { _, _ = new(ptr.Cache[int, int]).Get(1) }, "NewCache")
	c := ptr.NewCache(func(any) (int, error) { return 1, nil }, nil)
	contains(t, fmt.Sprint(second(c.Get(math.NaN()))), "NaN")
	panics(t, func() { _, _ = c.Get([]int{}) }, "unhashable")
	equal(t, "error on a good key", second(c.Get("ship")), nil)
}

func TestZeroCacheOptionChangesNothing(t *testing.T) {
	cache := ptr.NewCache(func(k int) (int, error) { return k, nil }, nil, ptr.CacheOption{})
	defer cache.Close()
	s, _ := cache.Get(1)
	s.Release()
	equal(t, "values kept", cache.Len(), 1)
}
