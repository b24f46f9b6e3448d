package ptr

import (
	"fmt"
	"sync"
)

// Pool lends a limited number of values, and takes each back when its last
// owner lets go. It is safe for concurrent use, and holds no lock while it calls
// create, reset or release.
type Pool[T any] struct {
	limit          int
	create         func() T
	reset, release func(T)

	mu     sync.Mutex
	idle   []*pooled[T]
	lent   int
	closed bool
}

// pooled keeps a value's box and release function, to lend it with no allocation.
type pooled[T any] struct {
	value    T
	box      *box[T]
	giveBack func(T)
}

// NewPool returns a pool of at most limit values, each made by create when first
// needed. reset runs whenever a value comes back. release runs when the pool is
// done with a value: after [Pool.Close], or after its reset panicked. Those two
// may be nil. NewPool panics if limit is below 1 or create is nil.
func NewPool[T any](limit int, create func() T, reset, release func(T)) *Pool[T] {
	if limit < 1 {
		panic(fmt.Sprintf("ptr: NewPool[%s] with a limit of %d: pass 1 or more, or math.MaxInt for no limit", nameOf[T](), limit))
	}
	if create == nil {
		panic(fmt.Sprintf("ptr: NewPool[%s] with a nil create: pass a function that makes a value", nameOf[T]()))
	}
	return &Pool[T]{limit: limit, create: create, reset: reset, release: release}
}

// Get returns the first owner of a value, or false while limit values are lent
// and after Close. Weak pointers from an earlier loan stay expired. Lending a
// value again allocates nothing.
func (p *Pool[T]) Get() (Shared[T], bool) {
	item, ok := p.reserve()
	if !ok {
		return Shared[T]{}, false
	}
	var s Shared[T]
	defer func() {
		if s.h.p == nil { // create panicked
			p.unreserve(nil)
		}
	}()
	if item == nil {
		item = p.newItem()
	}
	s = item.lend()
	return s, true
}

// Lent returns the number of values that are out.
func (p *Pool[T]) Lent() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.lent
}

// Close releases the idle values now, and each lent one when it comes back.
// Closing again does nothing.
func (p *Pool[T]) Close() {
	p.mu.Lock()
	idle := p.idle
	p.idle, p.closed = nil, true
	p.mu.Unlock()
	drain(&idle, p.discard)
}

// reserve counts a loan. The item is nil if none is idle.
func (p *Pool[T]) reserve() (item *pooled[T], ok bool) {
	if p.create == nil {
		panic(fmt.Sprintf("ptr: Get on a zero Pool[%s]: use NewPool", nameOf[T]()))
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed || p.lent == p.limit {
		return nil, false
	}
	p.lent++
	if last := len(p.idle) - 1; last >= 0 {
		item, p.idle[last] = p.idle[last], nil
		p.idle = p.idle[:last]
	}
	return item, true
}

// unreserve ends a loan, and reports whether the pool kept the item.
func (p *Pool[T]) unreserve(item *pooled[T]) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.lent--
	if item == nil || p.closed {
		return false
	}
	p.idle = append(p.idle, item)
	return true
}

func (p *Pool[T]) newItem() *pooled[T] {
	item := &pooled[T]{value: p.create()}
	item.giveBack = func(T) { p.takeBack(item) }
	return item
}

func (item *pooled[T]) lend() Shared[T] {
	// A tracked loan has a box of its own, as its tokens outlive it.
	if tracked := isTracking(); tracked || item.box == nil || item.box.tracked {
		item.box = newBox[T](false, tracked)
		return item.box.fill(item.value, item.giveBack)
	}
	return item.box.refill(item.value, item.giveBack)
}

func (p *Pool[T]) takeBack(item *pooled[T]) {
	var clean *pooled[T] // stays nil if reset panics
	defer func() {
		if !p.unreserve(clean) {
			p.discard(item)
		}
	}()
	if p.reset != nil {
		p.reset(item.value)
	}
	clean = item
}

func (p *Pool[T]) discard(item *pooled[T]) {
	if p.release != nil {
		p.release(item.value)
	}
}
