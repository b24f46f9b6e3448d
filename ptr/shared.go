package ptr

import (
	"fmt"
	"io"
	"reflect"
)

// Shared is one owner of a value. The zero Shared is empty.
//
// A copy made by assignment borrows: it is valid while the owner is, and
// releasing it releases that owner. A Shared of a pointer is two words.
type Shared[T any] struct {
	v T
	h handle
}

// New returns the first owner of v, with a count that any goroutine may change.
// The last owner's Release calls release, which may be nil. New allocates once.
// It panics if v embeds a [Counted] that already has an owner.
func New[T any](v T, release func(T)) Shared[T] {
	return newBox[T](false, isTracking()).fill(v, release)
}

// NewLocal is [New] with a plain count. All pointers to v, weak ones included,
// must be used by one goroutine at a time.
func NewLocal[T any](v T, release func(T)) Shared[T] {
	return newBox[T](true, isTracking()).fill(v, release)
}

// NewCloser is [New] with v.Close as the release function. [Shared.Close]
// returns its error and [Shared.Release] drops it. NewCloser panics if v is nil.
func NewCloser[T io.Closer](v T) Shared[T] {
	if isNil(v) {
		panic(fmt.Sprintf("ptr: NewCloser of a nil %s: check the error from the call that opened it", nameOf[T]()))
	}
	x := newBox[T](false, isTracking())
	x.closes = true
	return x.fill(v, nil)
}

// Get returns the value. It panics if s is empty. That the owner of a borrowed
// copy has been released is noticed only with tracking on.
func (s Shared[T]) Get() T {
	s.h.checkWith(handle.gone, func(h handle) string { return goneMessage[T](h, "Shared", "Get") })
	return s.v
}

// Valid reports whether s holds a value.
func (s Shared[T]) Valid() bool {
	return !s.h.gone() && s.Count() > 0
}

// Count returns the number of owners of the value, or 0 if s is empty.
func (s Shared[T]) Count() int {
	if b := s.h.block(); b != nil {
		return b.count()
	}
	return 0
}

// Clone returns a new owner of the value. The clone of an empty s is empty.
// It panics if s is a borrowed copy whose value has been freed.
func (s Shared[T]) Clone() Shared[T] {
	return Shared[T]{s.v, ifLocal(s.h, handle.cloneLocal, handle.cloneOther)}
}

// Release gives up this owner and empties s; an empty s stays as it is. The last
// owner's Release runs the release function, whose panic reaches the caller with
// the value already counted as freed. Releasing a freed value, through a copy,
// panics.
func (s *Shared[T]) Release() {
	h := s.h
	*s = Shared[T]{}
	_ = ifLocal(h, handle.releaseLocal, handle.releaseOther)
}

// Close is [Shared.Release], but the last owner of a value from [NewCloser]
// gets the error from closing it.
func (s *Shared[T]) Close() error {
	h := s.h
	*s = Shared[T]{}
	return h.release()
}

// Set makes s a new owner of src's value and then releases its old value, so src
// may be s itself, or something that only the old value kept alive. The caller
// still owns src.
func (s *Shared[T]) Set(src Shared[T]) {
	if s.h == src.h {
		s.h.checkedBlock("Set")
		return
	}
	old := s.h
	*s = src.Clone()
	_ = old.release()
}

// NonNil returns a new owner, or false if s is empty or its value is nil.
func (s Shared[T]) NonNil() (NonNil[T], bool) {
	if isNil(s.v) || s.h.p == nil {
		return NonNil[T]{}, false
	}
	return NonNil[T]{s.Clone()}, true
}

// ExpireWeak expires every weak pointer made so far, so that the only owner
// can reuse the value. It panics if s is empty or not the only owner; where
// another goroutine may Pin, use [Shared.TryExpireWeak].
func (s Shared[T]) ExpireWeak() {
	if b := mustBlock[T](s.h, "Shared", "ExpireWeak"); !b.expireWeak() {
		panic(fmt.Sprintf("ptr: ExpireWeak on a %s with %d owners: release the others first, or use TryExpireWeak", nameOf[T](), b.count()))
	}
}

// TryExpireWeak is [Shared.ExpireWeak], but reports false in place of a panic.
func (s Shared[T]) TryExpireWeak() bool {
	b := s.h.checkedBlock("TryExpireWeak")
	return b != nil && b.expireWeak()
}

// Owners lists the value's owners, oldest first, or nil if it was made with
// tracking off.
func (s Shared[T]) Owners() []Owner { return ownersOf(s.h.block()) }

// isNil leaves out slices, where nil is an ordinary empty value.
func isNil[T any](v T) bool {
	switch r := reflect.ValueOf(v); r.Kind() {
	case reflect.Invalid:
		return true
	case reflect.Pointer, reflect.Map, reflect.Chan, reflect.Func, reflect.UnsafePointer:
		return r.IsNil()
	}
	return false
}
