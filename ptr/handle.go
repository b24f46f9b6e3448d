package ptr

import (
	"fmt"
	"reflect"
	"sync/atomic"
	"unsafe"
)

// A handle is the word that ties an owner to its count. It is nil, or points at
// a token (with tracking), or points a tag's worth of bytes into a block.
//
// Both tags are odd, so Get rules out "empty" and "tracked" by testing one bit,
// without touching the cache line that other cores are counting on.
type handle struct{ p unsafe.Pointer }

const (
	tagAtomic = 1
	tagLocal  = 3
	tagMask   = 3
)

// newHandle returns the handle for an owner that has just been counted.
func (b *block) newHandle() handle {
	switch {
	case b.tracked:
		return handle{unsafe.Pointer(newToken(b))}
	case b.local:
		return b.tagged(tagLocal)
	}
	return b.tagged(tagAtomic)
}

func (b *block) tagged(tag int) handle { return handle{unsafe.Add(unsafe.Pointer(b), tag)} }

// token returns nil for an empty or untracked handle.
func (h handle) token() *token {
	if uintptr(h.p)&tagMask != 0 {
		return nil
	}
	return (*token)(h.p)
}

// block returns nil for an empty handle.
func (h handle) block() *block {
	if t := h.token(); t != nil {
		return t.block
	}
	return (*block)(unsafe.Add(h.p, -int(uintptr(h.p)&tagMask)))
}

// use is block for a call that needs its owner to be unreleased.
func (h handle) use(call string) *block {
	if t := h.token(); t != nil && h.gone() {
		panic(t.releasedMessage(call))
	}
	return h.block()
}

// inline returns f(h). The compiler charges little for calling a parameter, and
// then inlines f on a budget of its own. That is how Get, Clone and Release get
// their whole fast path into the caller; TestFastPathsInline holds them to it.
func inline[R any](h handle, f func(handle) R) R { return f(h) }

// gone reports whether h is empty, or tracked and released.
func (h handle) gone() bool {
	return uintptr(h.p)&1 == 0 && (h.p == nil || (*token)(h.p).released.Load() != nil)
}

// add changes the count of an untracked handle and returns the state. For any
// other handle it returns 0, which sends Clone and Release the slow way. The
// state is a block's first word.
func (h handle) add(delta uint64) uint64 {
	switch uintptr(h.p) & tagMask {
	case tagLocal:
		state := (*uint64)(unsafe.Add(h.p, -tagLocal))
		*state += delta
		return *state
	case tagAtomic:
		return atomic.AddUint64((*uint64)(unsafe.Add(h.p, -tagAtomic)), delta)
	}
	return 0
}

func (h handle) clone() handle { return h.cloneWith(handle.add, handle.cloneSlow) }

func (h handle) cloneWith(add func(handle, uint64) uint64, slow func(handle, uint64) handle) handle {
	if state := add(h, 1); !retained(state) {
		return slow(h, state)
	}
	return h
}

func (h handle) cloneSlow(state uint64) handle {
	b := h.use("Clone")
	switch {
	case b == nil:
		return h
	case b.tracked:
		b.retain()
	default:
		b.refuseRetain(state)
	}
	return b.newHandle()
}

func (h handle) release() error { return h.releaseWith(handle.add, handle.releaseSlow) }

func (h handle) releaseWith(add func(handle, uint64) uint64, slow func(handle, uint64) error) error {
	if state := add(h, ^uint64(0)); int32(state) <= 0 {
		return slow(h, state)
	}
	return nil
}

func (h handle) releaseSlow(state uint64) error {
	if h.p == nil {
		return nil
	}
	if t := h.token(); t != nil {
		t.retire()
		return t.block.release()
	}
	return h.block().releasedLast(state)
}

// claim releases h if it is the only owner, in one step that no Pin can split.
// It returns the block, which the caller must then destroy, or nil.
func (h handle) claim() *block {
	b := h.block()
	if b == nil || !b.ifSole(dead-1) {
		return nil
	}
	if t := h.token(); t != nil {
		t.retire()
	}
	return b
}

// mustUse is use for a call that an empty pointer cannot answer.
func mustUse[T any](h handle, kind, call string) *block {
	if h.gone() {
		panic(h.goneMessage(kind, call, (*T)(nil)))
	}
	return h.block()
}

// goneMessage takes T as a nil *T, which an inlined Get can pass at no cost.
func (h handle) goneMessage(kind, call string, nilPointer any) string {
	if t := h.token(); t != nil {
		return t.releasedMessage(call)
	}
	return fmt.Sprintf("ptr: %s on an empty or released %s[%v]: check Valid, or keep an owner until the last use", call, kind, reflect.TypeOf(nilPointer).Elem())
}

// checkWith is Get's check. It panics in place, so that a loop around Get has no
// registers to save for a call that returns.
func (h handle) checkWith(kind string, nilPointer any, gone func(handle) bool, message func(handle, string, string, any) string) {
	if gone(h) {
		panic(message(h, kind, "Get", nilPointer))
	}
}
