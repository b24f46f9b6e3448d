package savefile

import (
	"fmt"

	"github.com/biota/biota/internal/plan"
)

func entryPath(c *plan.Catalog, name string) string { return fmt.Sprintf("%s[%q]", c.Name, name) }

// Aliased implements [plan.NameChanges].
func (c *Changes) Aliased(catalog *plan.Catalog, alias string, e *plan.CatalogEntry) {
	if e == nil {
		c.Note(Dropped, entryPath(catalog, alias))
	} else {
		c.Note(Renamed, fmt.Sprintf("%s to %q", entryPath(catalog, alias), e.Name))
	}
}

// MayDropName implements [plan.NameChanges].
func (c *Changes) MayDropName(catalog *plan.Catalog, name string) bool {
	if c.AllowUnknown {
		c.Note(Dropped, entryPath(catalog, name))
	}
	return c.AllowUnknown
}

// MayDropKey implements [plan.NameChanges].
func (c *Changes) MayDropKey(catalog *plan.Catalog, key string) bool {
	if c.AllowUnknown {
		c.Note(Dropped, fmt.Sprintf("%s: a second entry of a map under the key %s", catalog.Name, key))
	}
	return c.AllowUnknown
}
