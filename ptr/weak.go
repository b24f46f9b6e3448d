package ptr

import "sync/atomic"

// Weak refers to a value without owning it. It is comparable, is copied freely,
// needs no release and keeps no dead value in memory. The zero Weak is expired.
type Weak[T any] struct {
	_     [0]*T // keeps Weak[A](weakB) from compiling
	block *block
	epoch uint64
}

// Weak returns a weak pointer to the value; an expired one if s is empty. It
// allocates only for the first weak pointer of each type that the value was
// cast to.
func (s Shared[T]) Weak() Weak[T] {
	b := s.h.checkedBlock("Weak")
	if b == nil || b.count() == 0 {
		return Weak[T]{}
	}
	if _, ok := b.content.(*box[T]); !ok {
		addView(b, s.v)
	}
	return Weak[T]{block: b, epoch: b.epoch.Load()}
}

// Pin returns a new owner, or false once the last owner has let go, even if the
// release function is still running.
func (w Weak[T]) Pin() (Shared[T], bool) {
	b := w.block
	if b == nil {
		return Shared[T]{}, false
	}
	h := b.pin(w.epoch)
	if h.p == nil {
		return Shared[T]{}, false
	}
	if x, ok := b.content.(*box[T]); ok {
		return Shared[T]{x.value, h}, true
	}
	return Shared[T]{*findView[T](b.views.Load()), h}, true
}

// Expired reports whether Pin would fail. True is final; false may be out of
// date at once if another goroutine owns the value.
func (w Weak[T]) Expired() bool {
	return w.block == nil || !w.block.alive(atomic.LoadUint64(&w.block.state), w.epoch)
}

// Owners lists the value's owners, oldest first, or nil if w is expired or the
// value was made with tracking off.
func (w Weak[T]) Owners() []Owner {
	if w.Expired() {
		return nil
	}
	return ownersOf(w.block)
}

// A view is the value cast to another type. It is stored in the block, not in the
// Weak, so that it can be cleared when the value is freed.
type view struct {
	value any // *T
	next  *view
}

func findView[T any](v *view) *T {
	for ; v != nil; v = v.next {
		if p, ok := v.value.(*T); ok {
			return p
		}
	}
	return nil
}

func addView[T any](b *block, v T) {
	for {
		first := b.views.Load()
		if findView[T](first) != nil || b.views.CompareAndSwap(first, &view{new(v), first}) {
			return
		}
	}
}
