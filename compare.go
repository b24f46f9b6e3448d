package biota

import "github.com/biota/biota/internal/store"

// Checksum hashes the state: every field that is not tagged -, who owns what,
// free slots' generations, the tick and the random state. It is the same on every
// architecture, and costs what has changed since it was last taken. It is a
// boundary, and panics if an object holds a pointer cycle or an unregistered value.
//
// Map order and NaN payloads do not show in it. Nil against empty and -0 against
// +0 do. It finds accidents, and is no defence against cheats.
func (w *World) Checksum() uint64 { return w.core.Checksum() }

// Difference is one way in which two worlds differ.
type Difference struct {
	ID   ID     // 0 for the tick and the random state
	Path string // as in Critter.Pos.X; only the type's name if one side lacks the object
	A, B string // the two values, or "absent"
}

// Diff lists all that makes the checksums of a and b differ, by type name and
// slot. It visits every object. It is a boundary of both worlds, and panics
// unless they have one schema.
func Diff(a, b *World) (found []Difference) {
	for _, d := range store.Diff(&a.core, &b.core) {
		found = append(found, Difference{ID(d.ID), d.Path, d.A, d.B})
	}
	return found
}
