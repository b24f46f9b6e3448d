package store

import (
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

// The generic functions here are compiled into the user's package, where the
// compiler will not inline an ordinary function of a package that is not
// imported directly. So their fast paths spell everything out.

// inline calls f. The compiler charges little for a call of a parameter, and
// then inlines a function literal that is called once whatever its size. That
// gets a whole lookup into the caller's loop.
func inline[R any](f func() R) R { return f() }

// lookup is what finding an object needs of its table, at a fixed place in the
// world for the first types. Lookups wait on memory, and each load that they are
// spared lets the processor run more of them at once.
type lookup struct {
	word  unsafe.Pointer
	meta  unsafe.Pointer
	pages unsafe.Pointer
	slots uintptr
	table *Table
}

const nearTypes = 64

// publish follows any change to where the table's meta words or pages lie.
func (t *Table) publish() {
	l := lookup{t.word, unsafe.Pointer(unsafe.SliceData(t.meta)), unsafe.Pointer(unsafe.SliceData(t.pages)), uintptr(len(t.meta)), t}
	if n := t.kind.Number; n < nearTypes {
		t.world.near[n] = l
	} else {
		t.world.far[n-nearTypes] = l
	}
}

// lookupOf returns an empty lookup for a type that does not exist.
func lookupOf[I ~uint64](w *World, id I) *lookup {
	n := uintptr(id >> plan.TypeShift)
	if n < nearTypes {
		return &w.near[n]
	}
	if n -= nearTypes; n < uintptr(len(w.far)) {
		return &w.far[n]
	}
	return &w.near[0]
}

// holds is [Table.holds], and also checks that the table is T's.
func holds[T any](l *lookup, slot uintptr, id ID) bool {
	return l.word == plan.Word[T]() && slot < l.slots && *(*uint32)(unsafe.Add(l.meta, 4*slot))&identityMask == uint32(id)&GenMask
}

// at is [Table.At] with a constant size, given the table's list of pages.
func at[T any](pages unsafe.Pointer, slot uintptr) *T {
	page := *(*unsafe.Pointer)(unsafe.Add(pages, slot>>pageShift*unsafe.Sizeof(pages)))
	return (*T)(unsafe.Add(page, slot%pageSlots*unsafe.Sizeof(*(*T)(nil))))
}

// Read returns the object that id names, if it is live and a T.
func Read[T any](w *World, id ID) *T {
	return inline(func() *T {
		l, slot := lookupOf(w, id), uintptr(uint32(id>>plan.SlotShift)&(plan.MaxSlots-1))
		if !holds[T](l, slot, id) {
			return nil
		}
		return at[T](l.pages, slot)
	})
}

// Write is [Read] for a caller that may change the object. It cannot call Read,
// since inline does not inline within itself.
func Write[T any](w *World, id ID) *T {
	return inline(func() *T {
		l, slot := lookupOf(w, id), uintptr(uint32(id>>plan.SlotShift)&(plan.MaxSlots-1))
		if !holds[T](l, slot, id) {
			return nil
		}
		t, p := l.table, at[T](l.pages, slot)
		if t.writes++; t.watched || t.saved != w.top {
			return touchTyped(t, uint32(slot), p)
		}
		return p
	})
}

// Typed returns the table and slot of the object that id names, if it is live
// and its type has the given [plan.Word].
func (w *World) Typed(id ID, word unsafe.Pointer) (*Table, uint32) {
	if n := id.Number(); n < len(w.tables) {
		if t, slot := &w.tables[n], id.Slot(); t.word == word && t.holds(slot, id) {
			return t, slot
		}
	}
	return nil, 0
}

// DestroyTyped destroys what [World.Typed] finds.
func (w *World) DestroyTyped(id ID, word unsafe.Pointer) {
	if t, slot := w.Typed(id, word); t != nil {
		t.Destroy(slot)
	}
}

// Boxed returns a pointer to a slot's object, in an interface.
func (t *Table) Boxed(slot uint32) any { return t.typ.Boxed(t.At(slot)) }
