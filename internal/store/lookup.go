package store

import (
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

// This file follows a handle to its object, which is the hottest path there is.
//
// Its generic functions are compiled into the game's package. There the compiler
// will not inline an ordinary function of a package that the game does not import
// itself, so they call only other generic functions, and spell the rest out.

// inline calls f. The compiler charges little for a call of a parameter, and
// then inlines a function literal that is called once, whatever its size. That
// gets a whole lookup into the caller's loop.
func inline[R any](f func() R) R { return f() }

// lookup is a copy of the fields of a table that finding an object needs.
type lookup struct {
	typeWord unsafe.Pointer
	headers  unsafe.Pointer
	chunks   unsafe.Pointer
	slots    uintptr
	table    *Table
	refusal  *any // the panic for any use, while a parallel loop writes the table
}

// lookups has a lookup for each type number. The first ones lie in the World
// itself, which saves a load. Lookups wait on memory, and each load that they are
// spared lets the processor run more of them at once.
type lookups struct {
	near [nearTypes]lookup
	far  []lookup
}

const nearTypes = 64

// updateLookup must follow any change to where the table's headers or chunks lie.
func (t *Table) updateLookup() {
	l := lookup{t.typeWord, unsafe.Pointer(unsafe.SliceData(t.headers)), unsafe.Pointer(unsafe.SliceData(t.memory.chunks)), uintptr(len(t.headers)), t, nil}
	*lookupOf(t.world, t.base) = l
}

// lookupOf returns an empty lookup for a type that does not exist.
func lookupOf[I ~uint64](w *World, id I) *lookup {
	n := uintptr(id >> plan.TypeShift)
	if n < nearTypes {
		return &w.lookups.near[n]
	}
	if n -= nearTypes; n < uintptr(len(w.lookups.far)) {
		return &w.lookups.far[n]
	}
	return &w.lookups.near[0]
}

// has is [Table.has], and also checks that the table's type has the given [plan.Word].
func has[I ~uint64](l *lookup, typeWord unsafe.Pointer, slot uintptr, id I) bool {
	return l.typeWord == typeWord && slot < l.slots && *(*uint32)(unsafe.Add(l.headers, 4*slot))&identityMask == uint32(id)&GenMask
}

// at is [Table.At] with a constant size, given the table's list of chunks. A
// singleton is in slot 0, which both ways find.
func at[T any](chunks unsafe.Pointer, slot uintptr) *T {
	if unsafe.Sizeof(*(*T)(nil)) > maxSharedSize {
		return *(**T)(unsafe.Add(chunks, slot*unsafe.Sizeof(chunks)))
	}
	page := *(*unsafe.Pointer)(unsafe.Add(chunks, slot>>pageShift*unsafe.Sizeof(chunks)))
	return (*T)(unsafe.Add(page, slot%pageSlots*unsafe.Sizeof(*(*T)(nil))))
}

// Read returns the object that id names, if it is live and a T.
func Read[T any](w *World, id ID) *T {
	return inline(func() *T {
		l, slot := lookupOf(w, id), uintptr(uint32(id>>plan.SlotShift)&(plan.MaxSlots-1))
		if !has(l, plan.Word[T](), slot, id) {
			if l.refusal != nil {
				panic(*l.refusal)
			}
			return nil
		}
		return at[T](l.chunks, slot)
	})
}

// Write is [Read] for a caller that may change the object. It announces that,
// unless nobody needs to hear it. It cannot call Read, since inline does not
// inline within itself.
func Write[T any](w *World, id ID) *T {
	return inline(func() *T {
		l, slot := lookupOf(w, id), uintptr(uint32(id>>plan.SlotShift)&(plan.MaxSlots-1))
		if !has(l, plan.Word[T](), slot, id) {
			if l.refusal != nil {
				panic(*l.refusal)
			}
			return nil
		}
		t, p := l.table, at[T](l.chunks, slot)
		if len(t.listeners) != 0 || t.history.savedAllFor != w.history.newest {
			return beforeWrite(t, uint32(slot), p)
		}
		return p
	})
}

// beforeWrite announces a write to the object at p. It is [Table.announce], with
// [tableHistory.saveValues] written out for the usual case: a flat object, and a
// journal with room for it.
//
// The object is seldom in the cache, and the fewer instructions lie between two
// writes, the more of those misses the processor overlaps. It returns p, as do the
// two functions after it, so that no caller need keep that on the stack.
func beforeWrite[T any](t *Table, slot uint32, p *T) *T {
	j, page := t.history.open, uint(slot>>pageShift)
	if j == nil || j.len >= j.shortcutLen || page >= uint(len(j.saved.values.words)) {
		return (*T)(t.announceWrite(slot, unsafe.Pointer(p)))
	}
	if word, bit := &j.saved.values.words[page], uint64(1)<<(slot%pageSlots); *word&bit == 0 {
		n, last := j.len, len(j.entries)
		*(*T)(unsafe.Add(j.values, uintptr(n)*unsafe.Sizeof(*p))) = *p
		*word |= bit
		j.entries, j.len = j.entries[:last+1], n+1
		j.entries[last] = entry{bit, uint32(page), uint32(n)}
	}
	if len(t.listeners) != 0 {
		return (*T)(t.tellOfWrite(slot, unsafe.Pointer(p)))
	}
	return p
}

//go:noinline
func (t *Table) announceWrite(slot uint32, p unsafe.Pointer) unsafe.Pointer {
	t.announceSlot(Writing, slot)
	return p
}

//go:noinline
func (t *Table) tellOfWrite(slot uint32, p unsafe.Pointer) unsafe.Pointer {
	page, bit := split(slot)
	t.tellListeners(Writing, page, bit)
	return p
}

// Alive reports whether [Read] finds an object, given its type's [plan.Word]. It is for
// callers that are seldom hot: a method that inlines a lookup is compiled four times for each type.
func (w *World) Alive(id ID, typeWord unsafe.Pointer) bool {
	l := lookupOf(w, id)
	if l.refusal != nil {
		panic(*l.refusal)
	}
	return has(l, typeWord, uintptr(id.Slot()), id)
}

// LocateTyped is [World.Locate] for an object whose type has the given [plan.Word].
func (w *World) LocateTyped(id ID, typeWord unsafe.Pointer) (*Table, uint32) {
	if n := id.Number(); n < len(w.tables) {
		if t, slot := &w.tables[n], id.Slot(); t.typeWord == typeWord && t.has(slot, id) {
			return t, slot
		}
	}
	return nil, 0
}

// DestroyTyped destroys what [World.LocateTyped] finds.
func (w *World) DestroyTyped(id ID, typeWord unsafe.Pointer) {
	if t, slot := w.LocateTyped(id, typeWord); t != nil {
		t.Destroy(slot)
	}
}
