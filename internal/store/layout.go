package store

import (
	"math/bits"
	"reflect"
	"sync"
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

// Hook is a lifecycle method of the object at p.
type Hook func(w *World, p unsafe.Pointer, self ID)

// Kind is a registered type with the operations that need its static type.
type Kind struct {
	plan.Decl
	OnCreate, OnDestroy, OnLoad Hook

	alloc   func(n int) unsafe.Pointer
	move    func(dst, src unsafe.Pointer, n int)
	zero    func(p unsafe.Pointer, n int)
	restore func(j *journal, done *slotSet)
}

// KindOf returns the Kind of T, with no options and no hooks.
func KindOf[T any](name string, role plan.Role) Kind {
	return Kind{
		Decl:    plan.Decl{Name: name, Type: plan.For[T](), Role: role, Version: 1},
		alloc:   func(n int) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(make([]T, n))) },
		move:    func(dst, src unsafe.Pointer, n int) { copy(unsafe.Slice((*T)(dst), n), unsafe.Slice((*T)(src), n)) },
		zero:    func(p unsafe.Pointer, n int) { clear(unsafe.Slice((*T)(p), n)) },
		restore: restoreTyped[T],
	}
}

// Layout is what the worlds of one schema share. Only its cache changes.
type Layout struct {
	schema *plan.Schema
	kinds  []*Kind // by type number; 0 is unused
	owns   bool    // some type can hold an Own

	// An open-addressed table from plan.Word to type number, several times
	// faster than a map keyed by reflect.Type.
	words []wordEntry
	shift uint

	views sync.Map // from an interface's reflect.Type to type numbers
}

type wordEntry struct {
	word   unsafe.Pointer
	number int
}

// NewLayout checks kinds, of which it keeps copies.
func NewLayout(kinds []Kind) (*Layout, error) {
	own := append([]Kind(nil), kinds...)
	decls := make([]*plan.Decl, len(own))
	for i := range own {
		decls[i] = &own[i].Decl
	}
	schema, err := plan.Compile(decls)
	if err != nil {
		return nil, err
	}
	width := bits.Len(uint(len(schema.Objects))) + 2
	l := &Layout{
		schema: schema,
		kinds:  make([]*Kind, len(schema.Objects)+1),
		words:  make([]wordEntry, 1<<width),
		shift:  uint(64 - width),
	}
	for i := range own {
		if k := &own[i]; k.Role != plan.Value {
			l.kinds[k.Number] = k
			l.owns = l.owns || k.Owns
			*l.entry(k.Type.Word()) = wordEntry{k.Type.Word(), k.Number}
		}
	}
	return l, nil
}

// entry returns the entry that holds word, or the empty one where it belongs.
func (l *Layout) entry(word unsafe.Pointer) *wordEntry {
	for i := int(uint64(uintptr(word)) * 0x9e3779b97f4a7c15 >> (l.shift & 63)); ; i++ {
		if e := &l.words[i&(len(l.words)-1)]; e.word == word || e.word == nil {
			return e
		}
	}
}

// TableOf returns the table of the type whose [plan.Word] is word, or nil.
func (w *World) TableOf(word unsafe.Pointer) *Table {
	if e := w.layout.entry(word); e.word != nil {
		return &w.tables[e.number]
	}
	return nil
}

// Implementers returns the numbers of the types whose pointers implement iface.
// The caller must not change the slice.
func (w *World) Implementers(iface reflect.Type) []int {
	if known, ok := w.layout.views.Load(iface); ok {
		return known.([]int)
	}
	var numbers []int
	for _, d := range w.layout.schema.Objects {
		if reflect.PointerTo(d.Type.Go).Implements(iface) {
			numbers = append(numbers, d.Number)
		}
	}
	w.layout.views.Store(iface, numbers)
	return numbers
}
