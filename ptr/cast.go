package ptr

import "fmt"

// Cast returns a new owner, on s's count, that sees the value as a U. It is a
// type assertion on the value that [New] was given, so it goes up to an
// interface, down, across, and back from a read-only view. It reports false if
// s is empty or the assertion fails.
func Cast[U, T any](s Shared[T]) (Shared[U], bool) {
	b := s.h.checkedBlock("Cast")
	if b == nil {
		return Shared[U]{}, false
	}
	if b.count() == 0 {
		b.retain() // s borrows from a freed value: this panics as Clone does
	}
	if x, ok := b.content.(*box[U]); ok {
		return Shared[U]{x.value, s.h}.Clone(), true
	}
	if v, ok := b.content.original().(U); ok {
		return Shared[U]{v, s.h}.Clone(), true
	}
	return Shared[U]{}, false
}

// MustCast is [Cast], but panics with both types' names where that fails.
func MustCast[U, T any](s Shared[T]) Shared[U] {
	b := mustBlock[T](s.h, "Shared", "MustCast")
	u, ok := Cast[U](s)
	if !ok {
		panic(fmt.Sprintf("ptr: MustCast: the Shared[%s] holds a %T, which is not a %s: use Cast where it may be either", nameOf[T](), b.content.original(), nameOf[U]()))
	}
	return u
}

// Same reports whether a and b share one count. Empty pointers share none.
func Same[T, U any](a Shared[T], b Shared[U]) bool {
	return a.h.p != nil && a.h.block() == b.h.block()
}
