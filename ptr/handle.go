package ptr

import (
	"fmt"
	"unsafe"
)

// A handle is a tagged pointer from an owner to its count. It is nil when empty,
// points at a token when the value is tracked, and is otherwise the block's address
// plus tagAtomic or tagLocal.
//
// Both tags are odd, so Get rules out "empty" and "tracked" by testing one bit,
// without touching the cache line in which other cores update the count.
type handle struct{ p unsafe.Pointer }

const (
	untrackedBit = 1
	localBit     = 2

	tagAtomic = untrackedBit
	tagLocal  = untrackedBit | localBit
	tagMask   = untrackedBit | localBit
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

// checkedBlock is like block, but panics if h is tracked and already released.
func (h handle) checkedBlock(call string) *block {
	if t := h.token(); t != nil && h.gone() {
		panic(t.releasedMessage(call))
	}
	return h.block()
}

// gone reports whether h is empty, or tracked and released.
func (h handle) gone() bool {
	return uintptr(h.p)&untrackedBit == 0 && (h.p == nil || (*token)(h.p).released.Load() != nil)
}

// releaseIfSole releases h if it is the only owner, atomically, so that no Pin gets in
// between. It returns the block, which the caller must then destroy, or nil.
func (h handle) releaseIfSole() *block {
	b := h.block()
	if b == nil || !b.addIfSoleOwner(dead-1) {
		return nil
	}
	if t := h.token(); t != nil {
		t.markReleased()
	}
	return b
}

// mustBlock is like checkedBlock, but also panics if h is empty.
func mustBlock[T any](h handle, kind, call string) *block {
	if h.gone() {
		panic(goneMessage[T](h, kind, call))
	}
	return h.block()
}

func goneMessage[T any](h handle, kind, call string) string {
	if t := h.token(); t != nil {
		return t.releasedMessage(call)
	}
	return fmt.Sprintf("ptr: %s on an empty or released %s[%s]: check Valid, or keep an owner until the last use", call, kind, nameOf[T]())
}
