package ptr

import (
	"sync/atomic"
	"unsafe"
)

// Get, Clone and Release put their whole untracked path in the caller, since a
// call would cost more than a plain count does. No one function could hold that
// path within the inliner's budget. But the inliner charges little for calling a
// parameter, and then inlines the argument on a budget of its own, so the steps
// here are passed to each other as functions. TestFastPathsInline guards this.

func ifLocal[R any](h handle, local, other func(handle) R) R {
	if uintptr(h.p)&localBit != 0 {
		return local(h)
	}
	return other(h)
}

// ifUntracked is separate from ifLocal because Go does not inline a function into itself.
func ifUntracked[R any](h handle, untracked, other func(handle) R) R {
	if uintptr(h.p)&untrackedBit != 0 {
		return untracked(h)
	}
	return other(h)
}

// state returns the first word of the block of a handle that has the given tag.
func (h handle) state(tag int) *uint64 { return (*uint64)(unsafe.Add(h.p, -tag)) }

// checkWith is Get's check. It panics inline, so that a loop around Get has no
// registers to save for a call that returns.
func (h handle) checkWith(gone func(handle) bool, message func(handle) string) {
	if gone(h) {
		panic(message(h))
	}
}

func (h handle) cloneLocal() handle {
	state := h.state(tagLocal)
	*state++
	return h.cloned(*state, handle.undoClone)
}

func (h handle) cloneOther() handle {
	return ifUntracked(h, handle.cloneAtomic, handle.cloneTracked)
}

func (h handle) cloneAtomic() handle {
	return h.cloned(atomic.AddUint64(h.state(tagAtomic), 1), handle.undoClone)
}

func (h handle) cloned(state uint64, undo func(handle, uint64) string) handle {
	if !validAfterRetain(state) {
		panic(undo(h, state))
	}
	return h
}

func (h handle) undoClone(state uint64) string { return h.block().undoRetain(state) }

// cloneTracked also handles an empty handle.
func (h handle) cloneTracked() handle {
	b := h.checkedBlock("Clone")
	if b == nil {
		return h
	}
	b.retain()
	return b.newHandle()
}

func (h handle) release() error {
	return ifLocal(h, handle.releaseLocal, handle.releaseOther)
}

func (h handle) releaseLocal() error {
	state := h.state(tagLocal)
	*state--
	return h.released(*state, handle.releasedLast)
}

func (h handle) releaseOther() error {
	return ifUntracked(h, handle.releaseAtomic, handle.releaseTracked)
}

func (h handle) releaseAtomic() error {
	return h.released(atomic.AddUint64(h.state(tagAtomic), ^uint64(0)), handle.releasedLast)
}

func (h handle) released(state uint64, last func(handle, uint64) error) error {
	if int32(state) <= 0 {
		return last(h, state)
	}
	return nil
}

func (h handle) releasedLast(state uint64) error { return h.block().releasedLast(state) }

// releaseTracked also handles an empty handle.
func (h handle) releaseTracked() error {
	t := h.token()
	if t == nil {
		return nil
	}
	t.markReleased()
	return t.block.release()
}
