package ptr

import (
	"fmt"
	"reflect"
	"sync/atomic"
	"unsafe"
)

// Counted, embedded in a struct, lets a bare pointer to the struct find its
// count. [New], its variants, [Pool] and [Cache] connect the two. A copy of the
// struct starts with no owner.
type Counted struct {
	block  atomic.Pointer[block]
	self   atomic.Pointer[Counted] // its own address, so that a copy of the struct can be detected
	manual atomic.Int32            // Retains not yet released
	tokens atomic.Pointer[manualTokens]
}

func (c *Counted) counted() *Counted { return c }

// bindCounted gives v its count, if v embeds a Counted.
func bindCounted[T any](v T, b *block) {
	type embedder interface{ counted() *Counted }
	// Other values must not be boxed on the heap. The first conversion below
	// stays on the stack, unless the value is large.
	if unsafe.Sizeof(v) > 256 && !reflect.TypeFor[T]().Implements(reflect.TypeFor[embedder]()) {
		return
	}
	if _, ok := any(v).(embedder); !ok || isNil(v) {
		return
	}
	c := any(v).(embedder).counted()
	if c == nil {
		panic(fmt.Sprintf("ptr: %T embeds a nil *Counted: embed ptr.Counted by value", v))
	}
	old := c.block.Load()
	if c.Count() > 0 || !c.block.CompareAndSwap(old, b) {
		panic(fmt.Sprintf("ptr: this %T already has an owner, and a second count would free it twice: use ptr.From", v))
	}
	if c.self.Load() != c {
		c.manual.Store(0)
		c.tokens.Store(nil)
		c.self.Store(c)
	}
}

// current returns the count, which may be dead, or nil if c never had one.
func (c *Counted) current() *block {
	if c == nil || c.self.Load() != c {
		return nil
	}
	return c.block.Load()
}

// pin returns a new owner's handle, or an empty one.
func (c *Counted) pin() handle {
	if b := c.current(); b != nil {
		return b.pinCurrent()
	}
	return handle{}
}

func (c *Counted) mustPin(call string) handle {
	h := c.pin()
	if h.p == nil {
		panic(fmt.Sprintf("ptr: %s on %s that has no owner: give it to ptr.New first, or use ptr.From where it may be freed", call, c.describe()))
	}
	return h
}

func (c *Counted) describe() string {
	if b := c.current(); b != nil {
		return "a " + b.content.typeName()
	}
	return "a Counted"
}

// From returns a new owner of v, from a bare pointer or a method's receiver. It
// reports false if v is nil, has no owner yet or is being freed. If v is a struct
// embedded in the owned object, the result keeps the whole object alive.
func From[T interface{ counted() *Counted }](v T) (NonNil[T], bool) {
	if isNil(v) {
		return NonNil[T]{}, false
	}
	h := v.counted().pin()
	if h.p == nil {
		return NonNil[T]{}, false
	}
	return NonNil[T]{Shared[T]{v, h}}, true
}

// WeakFrom returns a weak pointer to v; an expired one where [From] would fail.
func WeakFrom[T interface{ counted() *Counted }](v T) Weak[T] {
	n, ok := From(v)
	if !ok {
		return Weak[T]{}
	}
	defer n.Release()
	return n.Weak()
}

// Count returns the number of owners.
func (c *Counted) Count() int {
	if b := c.current(); b != nil {
		return b.count()
	}
	return 0
}

// KeepAlive owns the object while f runs, for a method that calls something
// which may drop the last other owner. It panics if the object has no owner.
func (c *Counted) KeepAlive(f func()) {
	h := c.mustPin("KeepAlive")
	defer func() { _ = h.release() }()
	f()
}

// Retain adds an owner with no Shared to represent it, as a callback API
// may need. It panics if the object has no owner.
func (c *Counted) Retain() {
	if t := c.mustPin("Retain").token(); t != nil {
		c.tokens.CompareAndSwap(nil, new(manualTokens))
		c.tokens.Load().push(t)
	}
	c.manual.Add(1)
}

// Release undoes one [Counted.Retain]. It panics if none is left to undo, so it
// never takes the place of a [Shared].
func (c *Counted) Release() {
	b := c.current()
	for {
		n := c.manual.Load()
		if b == nil || n == 0 {
			panic(fmt.Sprintf("ptr: %s was released more often than it was retained: pair each Release with a Retain%s", c.describe(), c.tokens.Load().lastRelease()))
		}
		if c.manual.CompareAndSwap(n, n-1) {
			break
		}
	}
	if b.tracked {
		c.tokens.Load().pop().markReleased()
	}
	_ = b.release()
}
