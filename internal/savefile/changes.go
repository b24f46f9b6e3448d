package savefile

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/biota/biota/internal/plan"
)

// Change is one way in which loading adapts a file to a schema.
type Change int

// The changes, as save.Report describes them.
const (
	Defaulted Change = iota
	Renamed
	Converted
	Migrated
	Dropped
	changeKinds
)

// Changes says what loading may drop, and records the changes that it made.
type Changes struct {
	AllowUnknown bool
	DropTypes    []string

	notes [changeKinds]map[string]bool
}

// Note records a change, however often it is made, and reports whether it is new.
func (c *Changes) Note(kind Change, what string) (isNew bool) {
	if c.notes[kind] == nil {
		c.notes[kind] = map[string]bool{}
	}
	known := len(c.notes[kind])
	c.notes[kind][what] = true
	return len(c.notes[kind]) > known
}

// List returns the changes of one kind, sorted.
func (c *Changes) List(kind Change) []string { return slices.Sorted(maps.Keys(c.notes[kind])) }

// MayDropType reports whether the values of a type that the schema lacks may be
// dropped, and if so records that they were.
func (c *Changes) MayDropType(name string) bool {
	ok := c.AllowUnknown || slices.Contains(c.DropTypes, name)
	if ok {
		c.Note(Dropped, name)
	}
	return ok
}

// MayDropField is [Changes.MayDropType] for a field that t, at path, lacks.
func (c *Changes) MayDropField(t *Type, path, name string) bool {
	ok := c.AllowUnknown || slices.Contains(t.Dropped, name)
	if ok {
		c.Note(Dropped, path+"."+name)
	}
	return ok
}

// Migration returns the index of d's migration from a version. The caller puts the
// type's name before the error.
func (d *Decl) Migration(from int) (int, error) {
	if from > d.Version {
		return 0, Mark(ErrNewer, fmt.Errorf("has version %d in the file, newer than this program's %d: update the program", from, d.Version))
	}
	if d.Plan != nil {
		if i := slices.IndexFunc(d.Plan.Migrations, func(m plan.Migration) bool { return m.From == from }); i >= 0 {
			return i, nil
		}
	}
	return 0, Mark(ErrSchema, fmt.Errorf("has version %d in the file and %d in the schema: register biota.Migrate(%[1]d, ...)", from, d.Version))
}

// FieldRemedy says what to do about a field that the struct at path lacks. The
// path starts at the registered type typeName.
func FieldRemedy(typeName, path, name string) string {
	return fmt.Sprintf("tag its new name `biota:\"was=%s\"`, or %s", name, DropRemedy(typeName, path, name))
}

// DropRemedy is the half of [FieldRemedy] that gives the field up.
func DropRemedy(typeName, path, name string) string {
	within := strings.ReplaceAll(strings.TrimPrefix(path, typeName)+"."+name, "[]", "")
	return fmt.Sprintf("register biota.Dropped(%q)", within[1:])
}

// TypeRemedy says what to do about a type that the schema lacks.
func TypeRemedy(name string) string {
	return fmt.Sprintf("register its successor with biota.Was(%q), or load with save.DropTypes(%[1]q)", name)
}
