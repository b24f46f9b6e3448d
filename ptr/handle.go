package ptr

import (
	"fmt"
	"unsafe"
)

// A handle is the word that ties an owner to its count. It is nil, or points at
// a token (with tracking), or points a tag's worth of bytes into a block.
//
// Both tags are odd, so Get rules out "empty" and "tracked" by testing one bit,
// without touching the cache line that other cores are counting on.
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

// use is block for a call that needs its owner to be unreleased.
func (h handle) use(call string) *block {
	if t := h.token(); t != nil && h.gone() {
		panic(t.releasedMessage(call))
	}
	return h.block()
}

// gone reports whether h is empty, or tracked and released.
func (h handle) gone() bool {
	return uintptr(h.p)&untrackedBit == 0 && (h.p == nil || (*token)(h.p).released.Load() != nil)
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
