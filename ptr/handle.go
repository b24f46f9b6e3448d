package ptr

import (
	"fmt"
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
		return newToken(b).handle()
	case b.local:
		return handle{unsafe.Add(unsafe.Pointer(b), tagLocal)}
	}
	return handle{unsafe.Add(unsafe.Pointer(b), tagAtomic)}
}

func (t *token) handle() handle { return handle{unsafe.Pointer(t)} }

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
	if t := h.token(); t != nil {
		t.mustBeHeld(call)
	}
	return h.block()
}

func (h handle) clone() handle {
	var b *block
	var state uint64
	switch uintptr(h.p) & tagMask {
	case tagLocal:
		b = (*block)(unsafe.Add(h.p, -tagLocal))
		b.state++
		state = b.state
	case tagAtomic:
		b = (*block)(unsafe.Add(h.p, -tagAtomic))
		state = atomic.AddUint64(&b.state, 1)
	default:
		return h.cloneTracked()
	}
	if !retained(state) {
		b.refuseRetain(state)
		return handle{}
	}
	return h
}

func (h handle) cloneTracked() handle {
	b := h.use("Clone")
	if b == nil {
		return h
	}
	b.retain()
	return b.newHandle()
}

func (h handle) release() error {
	var b *block
	var state uint64
	switch uintptr(h.p) & tagMask {
	case tagLocal:
		b = (*block)(unsafe.Add(h.p, -tagLocal))
		b.state--
		state = b.state
	case tagAtomic:
		b = (*block)(unsafe.Add(h.p, -tagAtomic))
		state = atomic.AddUint64(&b.state, ^uint64(0))
	default:
		return h.releaseTracked()
	}
	if int32(state) <= 0 {
		return b.releasedLast(state)
	}
	return nil
}

func (h handle) releaseTracked() error {
	t := h.token()
	if t == nil {
		return nil
	}
	t.retire()
	return t.block.release()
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
	if h.p == nil {
		panic(fmt.Sprintf("ptr: %s on an empty or released %s[%s]: check Valid, or keep an owner until the last use", call, kind, nameOf[T]()))
	}
	return h.use(call)
}
