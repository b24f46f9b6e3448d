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

// nth is &s[i] for an index that is known to be in range.
func nth[T any](s []T, i uintptr) *T {
	return (*T)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(s)), i*unsafe.Sizeof(s[0])))
}

// at is [Table.At] with a constant size.
func at[T any](t *Table, slot uintptr) *T {
	return (*T)(unsafe.Add(*nth(t.pages, slot>>pageShift), slot%pageSlots*unsafe.Sizeof(*(*T)(nil))))
}

// holds is [Table.holds], and also checks that the table is T's.
func holds[T any](t *Table, slot uintptr, id ID) bool {
	return t.word == plan.Word[T]() && slot < uintptr(len(t.meta)) && *nth(t.meta, slot)&identityMask == uint32(id)&GenMask
}

// Read returns the object that id names, if it is live and a T.
func Read[T any](w *World, id ID) *T {
	return inline(func() *T {
		if n := uintptr(id >> plan.TypeShift); n < uintptr(len(w.byNumber)) {
			if t, slot := w.byNumber[n], uintptr(uint32(id>>plan.SlotShift)&(plan.MaxSlots-1)); holds[T](t, slot, id) {
				return at[T](t, slot)
			}
		}
		return nil
	})
}

// Write is [Read] for a caller that may change the object. It cannot call Read,
// since inline does not inline within itself.
func Write[T any](w *World, id ID) *T {
	return inline(func() *T {
		if n := uintptr(id >> plan.TypeShift); n < uintptr(len(w.byNumber)) {
			if t, slot := w.byNumber[n], uintptr(uint32(id>>plan.SlotShift)&(plan.MaxSlots-1)); holds[T](t, slot, id) {
				p := at[T](t, slot)
				if t.writes++; t.watched || t.saved != w.top {
					touchTyped(t, uint32(slot), p)
				}
				return p
			}
		}
		return nil
	})
}

// Create adds a deep copy of *v and runs its OnCreate.
func Create[T any](t *Table, v *T, held bool) ID {
	if t.plain {
		id, p := t.Alloc(held)
		*(*T)(p) = *v
		return id
	}
	if t.typ.Deep {
		// Copying first means that a fault in v leaves no object behind.
		p := t.vacancy()
		*(*T)(p) = *v
		t.deepen(p)
	}
	id, p := t.Alloc(held)
	if !t.typ.Deep {
		*(*T)(p) = *v
	}
	if t.kind.OnCreate != nil {
		t.world.RunHook(t.kind.OnCreate, p, id)
	}
	return id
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
