package store

import (
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

// Hook is a lifecycle method of the object at p.
type Hook func(w *World, p unsafe.Pointer, self ID)

// Registration is a registered type, with the operations that need its Go type.
// Those that take n work on that many adjacent objects.
type Registration struct {
	plan.Decl
	OnCreate, OnDestroy, OnLoad Hook

	owned []plan.OwnedRun // where its Own handles are; nil if finding them takes a walk

	zeroValue func() unsafe.Pointer // returns one that nobody may change
	alloc     func(n int) unsafe.Pointer
	moveTyped func(dst, src unsafe.Pointer, n int)
	zero      func(p unsafe.Pointer, n int)
	restore   func(j *journal, done *slotSet)
}

// RegistrationOf returns the Registration of T, with no options and no hooks.
func RegistrationOf[T any](name string, role plan.Role) Registration {
	return Registration{
		Decl:      plan.Decl{Name: name, Type: plan.For[T](), Role: role, Version: 1},
		owned:     plan.For[T]().OwnedRuns(),
		alloc:     func(n int) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(make([]T, n))) },
		moveTyped: func(dst, src unsafe.Pointer, n int) { copy(unsafe.Slice((*T)(dst), n), unsafe.Slice((*T)(src), n)) },
		zero:      func(p unsafe.Pointer, n int) { clear(unsafe.Slice((*T)(p), n)) },
		restore:   restoreValues[T],
	}
}

// move copies objects shallowly.
func (r *Registration) move(dst, src unsafe.Pointer, n int) {
	if r.Type.Pointers {
		r.moveTyped(dst, src, n)
		return
	}
	size := uintptr(n) * r.Type.Size
	copy(plan.Bytes(dst, size), plan.Bytes(src, size))
}

// dropPointers lets the garbage collector have what objects point at.
func (r *Registration) dropPointers(p unsafe.Pointer, n int) {
	if r.Type.Pointers {
		r.zero(p, n)
	}
}
