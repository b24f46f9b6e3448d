// Package evolve converts a save to a schema that has changed since it was written.
//
// It matches the file's types and fields to the game's by name, and turns encoded
// values into encoded values, so that loading needs only one decoder. Objects keep
// their generations, and their slots too unless several types become one, whose tables
// are then laid end to end. A value that has no place in the new schema is an error
// unless the caller allows it to be dropped.
package evolve

import (
	"errors"
	"fmt"
	"slices"

	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/savefile"
)

// conversion is the state of one call of [Convert].
type conversion struct {
	doc     *savefile.Document
	to      *savefile.Schema
	game    *plan.Schema
	changes *savefile.Changes
	budget  *savefile.Budget

	successors  map[*savefile.Decl]*savefile.Decl // the game's type for each of the file's that has one
	declared    map[[2]*savefile.Type]*converter  // for registered types, by source and destination
	firstSlots  []uint32                          // where each of the file's tables starts in its successor's
	deadHandles deadHandles

	out     []byte // the object so far
	ends    []int  // a stack: where each field ends, in the structs being converted
	scratch []byte
	columns int // of the Grid being converted, for the path to a cell; Grids do not nest
}

// Convert returns doc's head, and the objects of each table, as the game would
// have saved them with its present schema.
func Convert(doc *savefile.Document, game *plan.Schema, changes *savefile.Changes, budget *savefile.Budget) (savefile.Head, [][]byte, error) {
	to, err := savefile.Describe(game)
	if err != nil {
		return savefile.Head{}, nil, err
	}
	e := &conversion{
		doc: doc, to: to, game: game, changes: changes, budget: budget,
		successors: map[*savefile.Decl]*savefile.Decl{}, declared: map[[2]*savefile.Type]*converter{},
		firstSlots: make([]uint32, len(doc.Tables)),
	}
	sources, err := e.matchTypes()
	if err != nil {
		return savefile.Head{}, nil, err
	}
	prefix := doc.Head
	prefix.Schema, prefix.Slots = to, make([][]savefile.Run, len(to.Objects))
	for i, d := range to.Objects {
		if prefix.Slots[i], err = e.slots(sources[d], d); err != nil {
			return savefile.Head{}, nil, err
		}
	}
	e.deadHandles.slots = prefix.Slots
	objects := make([][]byte, len(to.Objects))
	for i, d := range to.Objects {
		if objects[i], err = e.table(sources[d], d); err != nil {
			return savefile.Head{}, nil, err
		}
	}
	return prefix, objects, nil
}

// matchTypes finds the successor of each type in the file, and returns the tables
// that each of the game's is filled from. A type that has kept its name comes first,
// so that its objects keep their slots.
func (e *conversion) matchTypes() (map[*savefile.Decl][]*savefile.Table, error) {
	taken := map[*savefile.Decl]bool{}
	sources := map[*savefile.Decl][]*savefile.Table{}
	for _, renamed := range [...]bool{false, true} {
		for _, old := range e.doc.Schema.Decls {
			d := e.to.Lookup(old.Name)
			if renamed != (d == nil || d.Name != old.Name) {
				continue
			}
			if taken[d] && slices.Contains(e.changes.DropTypes, old.Name) {
				d = nil
			}
			if d != nil {
				if !taken[d] && old.Version > d.Version {
					_, err := d.Migration(old.Version)
					return nil, fmt.Errorf("%s %w", d.Name, err)
				}
				e.successors[old], taken[d] = d, true
			}
			if old.Role == plan.Value {
				continue
			}
			if err := e.matchTable(e.doc.Tables[old.Number-1], d, sources); err != nil {
				return nil, err
			}
		}
	}
	return sources, nil
}

// matchTable adds t to the sources of its successor d, or checks that it may be dropped.
func (e *conversion) matchTable(t *savefile.Table, d *savefile.Decl, sources map[*savefile.Decl][]*savefile.Table) error {
	switch {
	case d != nil && d.Role == plan.Singleton && len(sources[d]) > 0:
		delete(e.successors, t.Decl)
		if t.Len() > 0 && !e.changes.MayDropType(t.Name) {
			return schemaErrorf("the file has both %s and %s, and only one can become the singleton %s: load with save.DropTypes(%[2]q)", sources[d][0].Name, t.Name, d.Name)
		}
	case d != nil && d.Role != plan.Value:
		if len(t.States) > 0 {
			sources[d] = append(sources[d], t)
		}
	case t.Len() == 0 || e.changes.MayDropType(t.Name):
	case d != nil:
		return schemaErrorf("%s is an object type in the file and a value type in the schema: load with save.DropTypes(%[1]q) to give up its objects", t.Name)
	default:
		return schemaErrorf("%s is in the file but not in the schema: %s", t.Name, savefile.TypeRemedy(t.Name))
	}
	return nil
}

func (e *conversion) slots(sources []*savefile.Table, d *savefile.Decl) (runs []savefile.Run, _ error) {
	used := 0
	for _, src := range sources {
		if d.Role == plan.Singleton && (len(src.States) != 1 || src.States[0] != savefile.SingletonRun.State) {
			return nil, schemaErrorf("%s is a singleton in the schema, but the file has had other objects of it than one that the world owns: give the singleton a new name", d.Name)
		}
		e.firstSlots[src.Number-1] = uint32(used)
		if used += len(src.States); used > plan.MaxSlots {
			return nil, schemaErrorf("with those of %s, %s would have more than %d slots: keep the two types apart", src.Name, d.Name, plan.MaxSlots)
		}
		runs = append(runs, e.doc.Slots[src.Number-1]...)
	}
	if d.Role == plan.Singleton {
		return []savefile.Run{savefile.SingletonRun}, nil
	}
	return runs, nil
}

func (e *conversion) table(sources []*savefile.Table, d *savefile.Decl) (objects []byte, err error) {
	if len(sources) == 0 && d.Role == plan.Singleton {
		e.changes.Note(savefile.Defaulted, d.Name)
		return d.InitialValue(e.budget)
	}
	for _, src := range sources {
		if objects, err = e.budget.Grow(objects, len(src.Data)); err != nil {
			return nil, err
		}
		c := e.converter(nil, "", src.Type, d.Type, nil)
		for slot := range src.Live {
			e.out = e.out[:0]
			if _, f := c.run(src.At(slot).Data); f != nil {
				return nil, e.objectError(f, d, src.ID(slot).Named(src.Name))
			}
			if objects, err = e.budget.Grow(objects, len(e.out)); err != nil {
				return nil, err
			}
			objects = append(objects, e.out...)
		}
	}
	return objects, nil
}

// typeError is an error in a type and not in one value. Its text has the path
// already.
type typeError struct{ error }

func (e *conversion) objectError(f *plan.Fault, d *savefile.Decl, object string) error {
	var ofType typeError
	switch {
	case errors.As(f.Err, &ofType):
		return ofType.error
	case errors.Is(f, savefile.ErrTooLarge) || errors.Is(f, plan.ErrBudget):
		return e.budget.Exceeded()
	}
	return schemaErrorf("%w (in %s)", f.In(d.Name), object)
}

func schemaErrorf(format string, args ...any) error {
	return savefile.Mark(savefile.ErrSchema, fmt.Errorf(format, args...))
}
