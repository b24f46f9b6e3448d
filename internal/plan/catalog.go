package plan

// A Def in memory is one pointer, to a CatalogEntry that never moves or changes. So
// copying a Def copies the pointer, and two Defs are equal when their pointers are.
// An address must never reach state, so everything else goes by the entry's name.

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/zeebo/xxh3"
)

// Catalog is a set of named entries of one Go type. It is frozen once a schema that
// has it is compiled, and from then on reading it takes no lock.
type Catalog struct {
	Name      string
	EntryType reflect.Type
	NamesOnly bool

	frozen     atomic.Bool
	mu         sync.Mutex
	entries    []*CatalogEntry
	sorted     bool
	names      map[uint64]catalogName // of entries and aliases, by hash
	valuesHash uint64                 // of the contents, when it was frozen
}

// CatalogEntry is what a Def points at.
type CatalogEntry struct {
	Name    string
	Hash    uint64 // of the name; it stands for the entry in an input
	Catalog *Catalog
	Value   unsafe.Pointer // to an EntryType
}

// catalogName is the name of an entry, or an alias.
type catalogName struct {
	text  string
	entry *CatalogEntry // nil for one that was removed
}

// DefAt returns the entry of the Def at p, or nil.
func DefAt(p unsafe.Pointer) *CatalogEntry { return *(**CatalogEntry)(p) }

// SetDef makes the Def at p refer to e, which may be nil.
func SetDef(p unsafe.Pointer, e *CatalogEntry) { *(**CatalogEntry)(p) = e }

// DefName returns the name of the Def at p, or "" if it is nil. Defs are ordered by
// this name.
func DefName(p unsafe.Pointer) string {
	if e := DefAt(p); e != nil {
		return e.Name
	}
	return ""
}

// Add names e, whose Value is set, and makes it an entry.
func (c *Catalog) Add(name string, e *CatalogEntry) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	e.Name, e.Hash, e.Catalog = name, xxh3.HashString(name), c
	if err := c.addName(e.Hash, catalogName{name, e}); err != nil {
		return err
	}
	// Entries may have given out a sorted slice, which must not be sorted again in place.
	if c.sorted {
		c.entries = slices.Clip(c.entries)
	}
	c.entries, c.sorted = append(c.entries, e), false
	return nil
}

// Alias makes name stand for e, which may be nil.
func (c *Catalog) Alias(name string, e *CatalogEntry) error {
	if e != nil && e.Catalog != c {
		return fmt.Errorf("%q is an entry of the catalog %s, and cannot have an alias in another catalog, %s: pass one of that catalog's own", e.Name, e.Catalog.Name, c.Name)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.addName(xxh3.HashString(name), catalogName{name, e})
}

func (c *Catalog) addName(hash uint64, name catalogName) error {
	switch first, used := c.names[hash]; {
	case c.EntryType == nil:
		return fmt.Errorf("the catalog for %q is zero: make it with biota.NewCatalog", name.text)
	case c.frozen.Load():
		return fmt.Errorf("the catalog %s cannot gain %q, since a world uses it: finish the catalog before NewWorld", c.Name, name.text)
	case name.text == "":
		return fmt.Errorf("the catalog %s cannot have an empty name, which stands for nil: give a name", c.Name)
	case used && first.text == name.text:
		return fmt.Errorf("the catalog %s has the name %q already: use each name once, as an entry or as an alias", c.Name, name.text)
	case used || hash == 0:
		return fmt.Errorf("in the catalog %s, %q has the same hash as %q, so inputs could not tell them apart: choose another name", c.Name, name.text, first.text)
	}
	if c.names == nil {
		c.names = map[uint64]catalogName{}
	}
	c.names[hash] = name
	return nil
}

func (c *Catalog) findHash(hash uint64) (catalogName, bool) {
	if !c.frozen.Load() {
		c.mu.Lock()
		defer c.mu.Unlock()
	}
	name, ok := c.names[hash]
	return name, ok
}

// Find returns the entry that has a name or an alias. It is nil for a removed one.
func (c *Catalog) Find(name string) (*CatalogEntry, bool) {
	if found, ok := c.findHash(xxh3.HashString(name)); ok && found.text == name {
		return found.entry, true
	}
	return nil, false
}

// HasAliases reports whether a frozen catalog has any.
func (c *Catalog) HasAliases() bool { return len(c.names) > len(c.entries) }

// Entries returns the entries by name. The caller must not change the slice.
func (c *Catalog) Entries() []*CatalogEntry {
	if c.frozen.Load() {
		return c.entries
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.sort()
	return c.entries
}

func (c *Catalog) sort() {
	if !c.sorted {
		slices.SortFunc(c.entries, func(a, b *CatalogEntry) int { return cmp.Compare(a.Name, b.Name) })
		c.sorted = true
	}
}

func (c *Catalog) freeze(valuesHash uint64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.frozen.Load() {
		c.sort()
		c.valuesHash = valuesHash
		c.frozen.Store(true)
	}
}

// CatalogOf returns the catalog of a Def type, or nil if the schema has none.
func (s *Schema) CatalogOf(def *Type) *Catalog { return s.catalogFor(def.EntryType) }

func (s *Schema) catalogFor(entryType reflect.Type) *Catalog {
	if s != nil {
		for _, c := range s.Catalogs {
			if c.EntryType == entryType {
				return c
			}
		}
	}
	return nil
}

// checkEntry returns a fault unless e is nil or in one of the schema's catalogs. A nil
// Schema takes any entry.
func (s *Schema) checkEntry(e *CatalogEntry) *Fault {
	if s == nil || e == nil || slices.Contains(s.Catalogs, e.Catalog) {
		return nil
	}
	if own := s.catalogFor(e.Catalog.EntryType); own != nil {
		return Faultf("holds %q of a catalog %s that is not the schema's catalog %s: look the name up there with Find", e.Name, e.Catalog.Name, own.Name)
	}
	return Faultf("holds %q of the catalog %s, which is not registered: call biota.RegisterCatalog", e.Name, e.Catalog.Name)
}

func noCatalog(def *Type) *Fault {
	return Faultf("is a Def of %s, whose catalog is not registered: call biota.RegisterCatalog", def.EntryType)
}
