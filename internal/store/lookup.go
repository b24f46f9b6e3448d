package store

import (
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

// inline calls f. The compiler charges little for a call of a parameter, and
// then inlines a function literal that is called once whatever its size. That
// gets a whole lookup into the caller's loop, which halves its cost.
func inline[R any](f func() R) R { return f() }

// Read returns the object that id names, if it is live and a T.
func Read[T any](w *World, id ID) *T {
	return inline(func() *T {
		if n := uint(id >> plan.TypeShift); n < uint(len(w.tables)) {
			t, slot := &w.tables[n], id.Slot()
			if t.word == plan.Word[T]() && t.holds(slot, id) {
				return at[T](t, slot)
			}
		}
		return nil
	})
}

// Write is [Read] for a caller that may change the object.
func Write[T any](w *World, id ID) *T {
	return inline(func() *T {
		if n := uint(id >> plan.TypeShift); n < uint(len(w.tables)) {
			t, slot := &w.tables[n], id.Slot()
			if t.word == plan.Word[T]() && t.holds(slot, id) {
				t.writes++
				if t.watched || t.saved != w.top {
					t.Touch(slot)
				}
				return at[T](t, slot)
			}
		}
		return nil
	})
}

// at is [Table.At] for a slot that is known to exist, with a constant size.
func at[T any](t *Table, slot uint32) *T {
	page := *(*unsafe.Pointer)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(t.pages)), uintptr(slot>>pageShift)*unsafe.Sizeof(t)))
	return (*T)(unsafe.Add(page, uintptr(slot%pageSlots)*unsafe.Sizeof(*(*T)(nil))))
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

// Boxed returns a pointer to a slot's object, in an interface.
func (t *Table) Boxed(slot uint32) any { return t.typ.Boxed(t.At(slot)) }

// Touch comes before a change to one live object.
func (t *Table) Touch(slot uint32) {
	page, bit := split(slot)
	if t.watched {
		t.watch(page, bit)
	}
	if top := t.world.top; top != nil && t.saved != top {
		t.saveSlot(slot)
	}
}

// touch comes before a change to the live objects in mask.
func (t *Table) touch(page uint32, mask uint64) {
	if t.watched {
		t.watch(page, mask)
	}
	if t.world.top != nil {
		t.savePage(page, mask)
	}
}

func (t *Table) watch(page uint32, mask uint64) {
	if c := t.world.checker; c != nil {
		c.beforeWrite(t, page, mask)
	}
	t.changed(page, mask)
	if t.owns {
		if mask &^= t.noted.words[page]; mask != 0 {
			t.note(page, mask)
		}
	}
}

// changed tells the checksum and the checker that slots have changed, or are
// about to.
func (t *Table) changed(page uint32, mask uint64) {
	if t.hashes != nil {
		t.stale.add(page, mask)
	}
	if t.world.checker != nil {
		t.written.add(page, mask)
	}
}
