package store

import (
	"math/bits"
	"reflect"
	"slices"
	"sync"
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

// Layout is a compiled schema: what all its worlds share. Only its cache changes.
type Layout struct {
	schema    *plan.Schema
	types     []*Registration // by type number; 0 is unused
	anyOwns   bool            // some type can hold an Own
	anyOnLoad bool            // some type has an OnLoad

	// An open-addressed hash table from plan.Word to type number, several times
	// faster than a map keyed by reflect.Type.
	words []wordEntry
	shift uint

	implementers sync.Map // from an interface's reflect.Type to type numbers
}

type wordEntry struct {
	word   unsafe.Pointer
	number int
}

// NewLayout checks the registrations, of which it keeps copies.
func NewLayout(regs []Registration, catalogs ...*plan.Catalog) (*Layout, error) {
	regs = slices.Clone(regs)
	decls := make([]*plan.Decl, len(regs))
	for i := range regs {
		decls[i] = &regs[i].Decl
	}
	schema, err := plan.Compile(decls, catalogs...)
	if err != nil {
		return nil, err
	}
	width := bits.Len(uint(len(schema.Objects))) + 2
	l := &Layout{
		schema: schema,
		types:  make([]*Registration, len(schema.Objects)+1),
		words:  make([]wordEntry, 1<<width),
		shift:  uint(64 - width),
	}
	for i := range regs {
		if r := &regs[i]; r.Role != plan.Value {
			l.types[r.Number] = r
			r.zeroValue = sync.OnceValue(r.Type.New)
			l.anyOwns, l.anyOnLoad = l.anyOwns || r.Owns, l.anyOnLoad || r.OnLoad != nil
			*l.entry(r.Type.Word()) = wordEntry{r.Type.Word(), r.Number}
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
	if known, ok := w.layout.implementers.Load(iface); ok {
		return known.([]int)
	}
	var numbers []int
	for _, d := range w.layout.schema.Objects {
		if reflect.PointerTo(d.Type.Go).Implements(iface) {
			numbers = append(numbers, d.Number)
		}
	}
	w.layout.implementers.Store(iface, numbers)
	return numbers
}
