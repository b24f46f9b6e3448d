package plan

import (
	"fmt"
	"reflect"
)

// catalogs checks the schema's catalogs, and sets its CatalogHashes. It returns a
// second hash of each, which does not depend on the schema's names for types.
func (c *checker) catalogs() (valuesHashes []uint64) {
	for i, catalog := range c.Catalogs {
		where := "the catalog " + catalog.Name
		switch first := c.catalogFor(catalog.EntryType); {
		case !isPrintable(catalog.Name):
			c.fault("the catalog of "+catalog.EntryType.String(), "has the name %q: make it with biota.NewCatalog, and a name of printable text", catalog.Name)
		case i > 0 && c.Catalogs[i-1] == catalog:
			c.fault(where, "is registered twice: register it once")
		case first != catalog:
			c.fault(where, "holds %s, as the catalog %s does: join the two, or give each a type of its own", catalog.EntryType, first.Name)
		case i > 0 && c.Catalogs[i-1].Name == catalog.Name:
			c.fault(where, "has a duplicate name, for %s and for %s: give each catalog a name of its own", c.Catalogs[i-1].EntryType, catalog.EntryType)
		}
		hash, f := c.hashCatalog(catalog, c.ValueName)
		if f != nil {
			c.faults = append(c.faults, fmt.Errorf("biota: %w", f))
			continue
		}
		valuesHash, _ := c.hashCatalog(catalog, func(t *Type) string { return t.Go.String() })
		if catalog.frozen.Load() && valuesHash != catalog.valuesHash {
			c.fault(where, "has changed since a world first used it: finish its entries before NewWorld, and tag a field that changes later `biota:\"-\"`")
		}
		c.CatalogHashes, valuesHashes = append(c.CatalogHashes, CatalogHash{catalog.Name, catalog.hashNames(), hash}), append(valuesHashes, valuesHash)
	}
	return valuesHashes
}

// refuseEntryPointer refuses a Go pointer that is likely to lead to a catalog's entry,
// which would be copied with the object.
func (c *checker) refuseEntryPointer(path string, pointer *Type) bool {
	if pointer.Elem.Go.Kind() != reflect.Struct {
		return false
	}
	for _, g := range [...]reflect.Type{pointer.Elem.Go, pointer.Go} {
		if catalog := c.catalogFor(g); catalog != nil {
			c.fault(path, "is a Go pointer to %s, the type in the catalog %s, and would be copied with the object: use biota.Def[%s]", pointer.Elem.Go, catalog.Name, g)
			return true
		}
	}
	return false
}

// CompareCatalogs says how two lists of hashes, each sorted by name, differ. It returns
// "" if they do not. The text follows the name of the other side, as in "the peer has".
func CompareCatalogs(ours, theirs []CatalogHash) string {
	for i := range max(len(ours), len(theirs)) {
		switch {
		case i == len(theirs) || i < len(ours) && ours[i].Name < theirs[i].Name:
			return fmt.Sprintf("no catalog %q", ours[i].Name)
		case i == len(ours) || ours[i].Name != theirs[i].Name:
			return fmt.Sprintf("a catalog %q that this game lacks", theirs[i].Name)
		case ours[i] != theirs[i]:
			return fmt.Sprintf("other names or contents in the catalog %q", ours[i].Name)
		}
	}
	return ""
}
