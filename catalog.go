package biota

import (
	"iter"
	"reflect"
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

// Catalog holds named entries that objects refer to but that are not state: item
// definitions, sprites, behaviours. It belongs to no world, so it suits a
// package-level variable. Make one with [NewCatalog], and add it to a schema with
// [RegisterCatalog].
//
// An entry may hold anything, and is never copied. Until a world uses the catalog,
// entries may be filled in through [Def.Get]. Afterwards only fields tagged -, and
// the contents of a [NamesOnly] catalog, may change.
//
// A Catalog is safe for concurrent use.
type Catalog[T any] struct{ core plan.Catalog }

// CatalogOption sets up a catalog.
type CatalogOption struct{ apply func(*plan.Catalog) }

// NamesOnly says that the entries are assets, such as images or sounds. Their
// contents are never read, so peers and replays compare only their names.
func NamesOnly() CatalogOption { return CatalogOption{func(c *plan.Catalog) { c.NamesOnly = true }} }

// NewCatalog returns an empty catalog. The name stands for it in replays, between
// peers and in messages.
func NewCatalog[T any](name string, opts ...CatalogOption) *Catalog[T] {
	c := &Catalog[T]{plan.Catalog{Name: name, EntryType: reflect.TypeFor[T]()}}
	for _, opt := range opts {
		if opt.apply != nil {
			opt.apply(&c.core)
		}
	}
	return c
}

// RegisterCatalog lets the schema's objects and the game's inputs hold the Defs of
// c. A schema has at most one catalog for each T.
func RegisterCatalog[T any](s *Schema, c *Catalog[T]) {
	if c == nil || c.core.EntryType == nil {
		c = NewCatalog[T]("") // which NewWorld reports
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.catalogs, s.layout = append(s.catalogs, &c.core), nil
}

// Add adds an entry. The order of the calls changes nothing. It panics if the name
// is empty or used, or once a world uses the catalog.
func (c *Catalog[T]) Add(name string, v T) Def[T] {
	e := &entry[T]{value: v}
	e.Value = unsafe.Pointer(&e.value)
	if err := c.core.Add(name, &e.CatalogEntry); err != nil {
		panic("biota: Add: " + err.Error())
	}
	return Def[T]{entry: e}
}

// Alias makes a name in older saves load as d, which is nil for an entry that was
// removed. It panics as [Catalog.Add] does, and if d is from another catalog.
func (c *Catalog[T]) Alias(oldName string, d Def[T]) {
	if err := c.core.Alias(oldName, (*plan.CatalogEntry)(unsafe.Pointer(d.entry))); err != nil {
		panic("biota: Alias: " + err.Error())
	}
}

// Find returns the entry that has the name or the alias. For the name of a removed
// entry it returns nil and true.
func (c *Catalog[T]) Find(name string) (Def[T], bool) {
	e, ok := c.core.Find(name)
	return defOf[T](e), ok
}

// All yields the entries in the order of their names.
func (c *Catalog[T]) All() iter.Seq[Def[T]] {
	return func(yield func(Def[T]) bool) {
		for _, e := range c.core.Entries() {
			if !yield(defOf[T](e)) {
				return
			}
		}
	}
}

// entry starts with the part that package plan knows, so one pointer leads to both.
type entry[T any] struct {
	plan.CatalogEntry
	value T
}

func defOf[T any](e *plan.CatalogEntry) Def[T] { return Def[T]{entry: (*entry[T])(unsafe.Pointer(e))} }

// Def refers to an entry of a [Catalog]. It is the size of a pointer, comparable, and
// nil when zero. It may be a field, a map's key, or part of an event or an input, and
// means the same in every world. It is hashed and saved as its name.
type Def[T any] struct {
	def   [0]*T //nolint:unused // tells the schema what this is
	entry *entry[T]
}

// Get returns the entry's contents, or nil if d is nil. Do not write through the
// pointer once a world uses the catalog.
func (d Def[T]) Get() *T {
	if d.entry == nil {
		return nil
	}
	return &d.entry.value
}

// Name returns the name that the entry was added under, or "" if d is nil.
func (d Def[T]) Name() string {
	if d.entry == nil {
		return ""
	}
	return d.entry.Name
}

// IsNil reports whether d is zero.
func (d Def[T]) IsNil() bool { return d.entry == nil }

// String returns the name, or "nil".
func (d Def[T]) String() string {
	if d.entry == nil {
		return "nil"
	}
	return d.entry.Name
}

// MarshalText returns [Def.Name]. The way back needs the catalog: see [Catalog.Find].
func (d Def[T]) MarshalText() ([]byte, error) { return []byte(d.Name()), nil }
