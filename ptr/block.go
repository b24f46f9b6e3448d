package ptr

import (
	"fmt"
	"io"
	"reflect"
	"runtime"
	"sync/atomic"
)

const (
	maxOwners = 1 << 30
	// dead is added to a count that reached zero. It reads as far below zero,
	// so that a faulty Clone cannot make the value look alive to Pin.
	dead = 3 << 30
)

// A block is the control block that all pointers to one value share.
//
// A weak pointer remembers the epoch in which it was made, and expires when the epoch
// changes: at ExpireWeak, and when a pool lends the value again.
//
// The low half of state is the number of owners and the high half is the low
// half of epoch, so one compare-and-swap checks that a weak pointer is current
// and adds an owner. Only a pool, starting a new epoch, raises a count from zero.
type block struct {
	_       [0]atomic.Uint64 // aligns state on 32-bit machines
	state   uint64
	epoch   atomic.Uint64
	views   atomic.Pointer[view]
	content content
	serial  uint32 // names a tracked value in reports
	local   bool
	tracked bool
	closes  bool
}

// content is a box[T] seen without its T.
type content interface {
	original() any
	typeName() string
	destroy() error
}

// A box is a block and its value in one allocation. Weak pointers keep the box
// in memory, so it is emptied when the value dies.
type box[T any] struct {
	block
	value   T
	release func(T)
}

func newBox[T any](local, tracked bool) *box[T] {
	x := &box[T]{block: block{state: 1, local: local, tracked: tracked}}
	x.content = x
	return x
}

// fill puts v in a box that has a count of one, and returns that owner.
func (x *box[T]) fill(v T, release func(T)) Shared[T] {
	x.value, x.release = v, release
	bindCounted(v, &x.block)
	return Shared[T]{v, x.newHandle()}
}

// refill reuses a dead, untracked box, in a new epoch.
func (x *box[T]) refill(v T, release func(T)) Shared[T] {
	x.value, x.release = v, release
	bindCounted(v, &x.block)
	atomic.StoreUint64(&x.state, x.epoch.Add(1)<<32|1)
	return Shared[T]{v, x.newHandle()}
}

func (x *box[T]) original() any    { return x.value }
func (x *box[T]) typeName() string { return nameOf[T]() }

// destroy empties the box before it calls the release function, since that
// may panic, or hand the box to a pool's next borrower.
func (x *box[T]) destroy() error {
	v, release := x.value, x.release
	var zero T
	x.value, x.release = zero, nil
	if x.views.Load() != nil {
		x.views.Store(nil)
	}
	if x.closes {
		return any(v).(io.Closer).Close()
	}
	if release != nil {
		release(v)
	}
	return nil
}

func (b *block) count() int {
	return max(0, int(int32(atomic.LoadUint64(&b.state))))
}

func (b *block) add(delta int64) uint64 {
	if b.local {
		b.state += uint64(delta)
		return b.state
	}
	return atomic.AddUint64(&b.state, uint64(delta))
}

// validAfterRetain reports whether state, just after an owner was added, has from 2 to
// maxOwners owners: fewer means that the value was already freed.
func validAfterRetain(state uint64) bool { return uint32(state)-2 < maxOwners-1 }

// retain adds an owner on behalf of an existing one.
func (b *block) retain() {
	if state := b.add(1); !validAfterRetain(state) {
		panic(b.undoRetain(state))
	}
}

// undoRetain undoes an invalid add, and returns the message to panic with.
func (b *block) undoRetain(state uint64) string {
	b.add(-1)
	name := b.content.typeName()
	if int32(state) > maxOwners {
		return fmt.Sprintf("ptr: a %s has %d owners: release each clone; %s", name, maxOwners, trackingHint)
	}
	return fmt.Sprintf("ptr: new owner of a %s that is already freed: a copy only borrows, so Clone it while its owner lives; %s", name, trackingHint)
}

// alive reports whether a weak pointer from epoch may be pinned at state.
func (b *block) alive(state, epoch uint64) bool {
	return int32(state) > 0 && uint32(state>>32) == uint32(epoch) && b.epoch.Load() == epoch
}

// pin returns a new owner, or an empty handle if the value is dead or epoch is over.
func (b *block) pin(epoch uint64) handle {
	for {
		state := atomic.LoadUint64(&b.state)
		switch {
		case !b.alive(state, epoch):
			return handle{}
		case b.local || !validAfterRetain(state+1):
			b.retain()
			return b.newHandle()
		case !atomic.CompareAndSwapUint64(&b.state, state, state+1):
			continue
		case b.tracked:
			return b.newHandle()
		}
		return b.tagged(tagAtomic)
	}
}

// pinCurrent is pin for whichever epoch it is.
func (b *block) pinCurrent() handle {
	for b.count() > 0 {
		if h := b.pin(b.epoch.Load()); h.p != nil {
			return h
		}
		runtime.Gosched() // an ExpireWeak may be between its two steps
	}
	return handle{}
}

// release takes away an owner, and destroys the value after the last.
func (b *block) release() error {
	if state := b.add(-1); int32(state) <= 0 {
		return b.releasedLast(state)
	}
	return nil
}

func (b *block) releasedLast(state uint64) error {
	if int32(state) < 0 {
		panic(b.undoRelease())
	}
	b.add(dead)
	if needsNewStack() {
		return destroyOnNewStack(b)
	}
	return b.content.destroy()
}

// undoRelease is like undoRetain, for a release. Inlined, it would enlarge a frame
// that is on the stack once for each link of a chain of releases.
//
//go:noinline
func (b *block) undoRelease() string {
	b.add(1)
	return fmt.Sprintf("ptr: a %s was released more often than it was owned: a copy only borrows, so Clone what you will Release; %s", b.content.typeName(), trackingHint)
}

// addIfSoleOwner adds delta to the state if there is exactly one owner.
func (b *block) addIfSoleOwner(delta uint64) bool {
	state := atomic.LoadUint64(&b.state)
	return int32(state) == 1 && atomic.CompareAndSwapUint64(&b.state, state, state+delta)
}

// expireWeak starts a new epoch if there is exactly one owner.
func (b *block) expireWeak() bool {
	if !b.addIfSoleOwner(1 << 32) {
		return false
	}
	b.epoch.Add(1)
	return true
}

func nameOf[T any]() string { return reflect.TypeFor[T]().String() }
