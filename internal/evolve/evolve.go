// Package evolve converts a save to a schema that has changed since it was written.
//
// It matches the file's types and fields to the game's by name, and turns encoded
// values into encoded values, so that loading needs only one decoder. Objects keep
// their slots and generations. A value that has no place in the new schema is an
// error unless the caller allows it to be dropped.
package evolve

import (
	"errors"
	"fmt"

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
	deadHandles deadHandles

	out     []byte // the object so far
	ends    []int  // a stack: where each field ends, in the structs being converted
	scratch []byte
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

// matchTypes finds the successor of each type in the file, and returns the
// table that each of the game's is filled from.
func (e *conversion) matchTypes() (map[*savefile.Decl]*savefile.Table, error) {
	taken := map[*savefile.Decl]bool{}
	for _, old := range e.doc.Schema.Decls {
		d := e.to.Lookup(old.Name)
		if d == nil || taken[d] || d.Name != old.Name && e.doc.Schema.Lookup(d.Name) != nil {
			continue
		}
		if old.Version > d.Version {
			_, err := d.Migration(old.Version)
			return nil, fmt.Errorf("%s %w", d.Name, err)
		}
		e.successors[old], taken[d] = d, true
	}
	sources := map[*savefile.Decl]*savefile.Table{}
	for _, t := range e.doc.Tables {
		d := e.successors[t.Decl]
		switch {
		case d != nil && d.Role != plan.Value:
			if d.Role != plan.Singleton || len(t.States) > 0 {
				sources[d] = t
			}
		case t.Len() == 0 || e.changes.MayDropType(t.Name):
		case d != nil:
			return nil, schemaErrorf("%s is an object type in the file and a value type in the schema: load with save.DropTypes(%[1]q) to give up its objects", t.Name)
		default:
			return nil, schemaErrorf("%s is in the file but not in the schema: %s", t.Name, savefile.TypeRemedy(t.Name))
		}
	}
	return sources, nil
}

func (e *conversion) slots(src *savefile.Table, d *savefile.Decl) ([]savefile.Run, error) {
	switch {
	case d.Role == plan.Singleton:
		if src != nil && (len(src.States) != 1 || src.States[0] != savefile.SingletonRun.State) {
			return nil, schemaErrorf("%s is a singleton in the schema, but the file has had other objects of it than one that the world owns: give the singleton a new name", d.Name)
		}
		return []savefile.Run{savefile.SingletonRun}, nil
	case src == nil:
		return nil, nil
	}
	return append([]savefile.Run(nil), e.doc.Slots[src.Number-1]...), nil
}

func (e *conversion) table(src *savefile.Table, d *savefile.Decl) (objects []byte, err error) {
	if src == nil {
		if d.Role != plan.Singleton {
			return nil, nil
		}
		e.changes.Note(savefile.Defaulted, d.Name)
		return d.InitialValue(e.budget)
	}
	if objects, err = e.budget.Grow(nil, len(src.Data)); err != nil {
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
