package ptr

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
)

// ErrClosed is the error from [Cache.Get] after [Cache.Close].
var ErrClosed = errors.New("ptr: the cache is closed")

// Cache loads each resource once and shares it by key. It is safe for concurrent
// use, and holds no lock while it calls load or release, so these may use the
// cache for other keys.
type Cache[K comparable, T any] struct {
	load    func(K) (T, error)
	release func(T)
	options cacheOptions

	mu      sync.Mutex
	entries map[K]*entry[K, T]
	loading map[K]*loadCall[T]
	loaded  uint64
	closed  bool
}

// An entry is a loaded value. It is in the map at most until the value dies.
type entry[K comparable, T any] struct {
	key   K
	order uint64
	weak  Weak[T]
	kept  Shared[T] // the cache's own owner; empty with DropUnused
}

// A loadCall is one call of load. It owns the value until every Get that waited
// has its own owner, so that a quick Release or a Trim forces no second load.
type loadCall[T any] struct {
	done    sync.WaitGroup
	callers atomic.Int32
	value   Shared[T]
	err     error
}

// CacheOption changes how [NewCache] behaves.
type CacheOption struct{ apply func(*cacheOptions) }

type cacheOptions struct{ dropUnused bool }

// DropUnused frees each value with its last user, in place of keeping it until
// [Cache.Trim].
func DropUnused() CacheOption {
	return CacheOption{func(o *cacheOptions) { o.dropUnused = true }}
}

// NewCache returns a cache that makes values with load and frees them with
// release, which may be nil. It panics if load is nil.
func NewCache[K comparable, T any](load func(K) (T, error), release func(T), opts ...CacheOption) *Cache[K, T] {
	if load == nil {
		panic(fmt.Sprintf("ptr: NewCache of %s with a nil load: pass a function that makes a key's value", nameOf[T]()))
	}
	c := &Cache[K, T]{load: load, release: release, entries: map[K]*entry[K, T]{}, loading: map[K]*loadCall[T]{}}
	for _, opt := range opts {
		if opt.apply != nil {
			opt.apply(&c.options)
		}
	}
	return c
}

// Get returns a new owner of k's value, loading it if need be. A hit allocates
// nothing.
//
// Concurrent Gets of one key share one load and its error, which is returned as
// it is and not cached. If load panics, the Get that called it panics and the
// others get an error. A load that asks for its own key waits forever.
func (c *Cache[K, T]) Get(k K) (Shared[T], error) {
	s, f, first, err := c.find(k)
	if f == nil {
		return s, err
	}
	if first {
		c.runLoad(k, f)
	}
	f.done.Wait()
	s = f.value.Clone()
	if f.callers.Add(-1) == 0 {
		f.value.Release()
	}
	return s, f.err
}

// find returns an owner, or an error, or a loadCall that the caller has joined.
// The first to join must call runLoad.
func (c *Cache[K, T]) find(k K) (s Shared[T], f *loadCall[T], first bool, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if e := c.entries[k]; e != nil {
		if s, ok := e.weak.Pin(); ok {
			return s, nil, false, nil
		}
	}
	switch {
	case c.closed:
		return s, nil, false, ErrClosed
	case c.load == nil:
		panic(fmt.Sprintf("ptr: Get on a zero Cache of %s: use NewCache", nameOf[T]()))
	case k != k:
		return s, nil, false, fmt.Errorf("ptr: the cache key %v holds a NaN, so it could never be found again", k)
	}
	f, joined := c.loading[k]
	if !joined {
		f = new(loadCall[T])
		f.done.Add(1)
		c.loading[k] = f
	}
	f.callers.Add(1)
	return s, f, !joined, nil
}

func (c *Cache[K, T]) runLoad(k K, f *loadCall[T]) {
	e := &entry[K, T]{key: k}
	defer func() {
		if f.err == nil && !f.value.Valid() {
			f.err = fmt.Errorf("ptr: the load of the %s for key %v panicked", nameOf[T](), k)
		}
		defer f.done.Done()
		if !c.finishLoad(e, f) {
			f.err = ErrClosed
			f.value.Release()
		}
	}()
	v, err := c.load(k)
	if err != nil {
		f.err = err
		return
	}
	f.value = New(v, func(v T) {
		c.forget(e)
		if c.release != nil {
			c.release(v)
		}
	})
}

// finishLoad stores the result of a load. It reports false if the cache was closed
// meanwhile, and the value must be released.
func (c *Cache[K, T]) finishLoad(e *entry[K, T], f *loadCall[T]) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.loading, e.key)
	if f.err != nil {
		return true
	}
	if c.closed {
		return false
	}
	c.loaded++
	e.order, e.weak = c.loaded, f.value.Weak()
	if !c.options.dropUnused {
		e.kept = f.value.Clone()
		if t := e.kept.h.token(); t != nil {
			t.cache.Store(true)
		}
	}
	c.entries[e.key] = e
	return true
}

// forget removes e, unless its key has been loaded again already.
func (c *Cache[K, T]) forget(e *entry[K, T]) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries[e.key] == e {
		delete(c.entries, e.key)
	}
}

// Len returns the number of loaded values.
func (c *Cache[K, T]) Len() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.entries)
}

// Trim frees what only the cache owns, newest first, and then what only those
// values owned. It sorts the entries, so call it between levels, not each frame.
func (c *Cache[K, T]) Trim() {
	c.mu.Lock()
	queue := c.newestFirst()
	c.mu.Unlock()
	var inUse []*entry[K, T]
	freed := false
	drain(&queue, func(e *entry[K, T]) {
		b := c.releaseIfSole(e)
		if b == nil {
			inUse = append(inUse, e)
		}
		// What this pass freed may have owned an entry that it skipped, so pass again.
		if freed = freed || b != nil; freed && len(queue) == 0 {
			queue, inUse, freed = inUse, nil, false
		}
		if b != nil {
			_ = b.content.destroy()
		}
	})
}

func (c *Cache[K, T]) releaseIfSole(e *entry[K, T]) *block {
	c.mu.Lock()
	defer c.mu.Unlock()
	b := e.kept.h.releaseIfSole()
	if b != nil {
		e.kept = Shared[T]{}
	}
	return b
}

// Close releases every value, newest first. One that is in use is freed with
// its last user. Get then returns [ErrClosed], as does one whose load is still
// running. Closing again does nothing.
func (c *Cache[K, T]) Close() {
	c.mu.Lock()
	var kept []Shared[T]
	for _, e := range c.newestFirst() {
		kept = append(kept, e.kept)
		e.kept = Shared[T]{}
	}
	c.entries, c.closed = nil, true
	c.mu.Unlock()
	drain(&kept, func(s Shared[T]) { s.Release() })
}

// newestFirst puts a value before those that its load asked for.
func (c *Cache[K, T]) newestFirst() []*entry[K, T] {
	return slices.SortedFunc(maps.Values(c.entries), func(a, b *entry[K, T]) int {
		return cmp.Compare(b.order, a.order)
	})
}
