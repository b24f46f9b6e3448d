// Package evolve rewrites a save in the terms of a changed schema.
//
// It goes from encoded values to encoded values, so that loading has one
// decoder. How to convert each type is worked out when its first value is met:
// a change that no data in the file depends on is neither a fault nor reported.
package evolve

import (
	"errors"
	"fmt"

	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/savefile"
)

// evolver is one conversion of a document.
type evolver struct {
	doc     *savefile.Document
	to      *savefile.Schema
	game    *plan.Schema
	changes *savefile.Changes
	budget  *savefile.Budget

	successors map[*savefile.Decl]*savefile.Decl // of the file's types that have one
	declared   map[[2]*savefile.Type]*converter
	graves     graves

	out     []byte // the object so far
	ends    []int  // of the fields of the structs being converted
	scratch []byte
}

// Convert returns doc's head, and the objects of each table, as the game would
// have saved them with its present schema.
func Convert(doc *savefile.Document, game *plan.Schema, changes *savefile.Changes, budget *savefile.Budget) (savefile.Head, [][]byte, error) {
	to, err := savefile.Describe(game)
	if err != nil {
		return savefile.Head{}, nil, err
	}
	e := &evolver{
		doc: doc, to: to, game: game, changes: changes, budget: budget,
		successors: map[*savefile.Decl]*savefile.Decl{}, declared: map[[2]*savefile.Type]*converter{},
	}
	sources, err := e.matchTypes()
	if err != nil {
		return savefile.Head{}, nil, err
	}
	head := doc.Head
	head.Schema, head.Slots = to, make([][]savefile.Run, len(to.Objects))
	for i, d := range to.Objects {
		if head.Slots[i], err = e.slots(sources[d], d); err != nil {
			return savefile.Head{}, nil, err
		}
	}
	e.graves.slots = head.Slots
	objects := make([][]byte, len(to.Objects))
	for i, d := range to.Objects {
		if objects[i], err = e.table(sources[d], d); err != nil {
			return savefile.Head{}, nil, err
		}
	}
	return head, objects, nil
}

// matchTypes finds the successor of each type in the file, and returns the
// table that each of the game's is filled from.
func (e *evolver) matchTypes() (map[*savefile.Decl]*savefile.Table, error) {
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
			return nil, misfit("%s is an object type in the file and a value type in the schema: load with save.DropTypes(%[1]q) to give up its objects", t.Name)
		default:
			return nil, misfit("%s is in the file but not in the schema: %s", t.Name, savefile.TypeRemedy(t.Name))
		}
	}
	return sources, nil
}

func (e *evolver) slots(src *savefile.Table, d *savefile.Decl) ([]savefile.Run, error) {
	switch {
	case d.Role == plan.Singleton:
		if src != nil && (len(src.States) != 1 || src.States[0] != savefile.SingletonRun.State) {
			return nil, misfit("%s is a singleton in the schema, but the file has had other objects of it than one that the world owns: give the singleton a new name", d.Name)
		}
		return []savefile.Run{savefile.SingletonRun}, nil
	case src == nil:
		return nil, nil
	}
	return append([]savefile.Run(nil), e.doc.Slots[src.Number-1]...), nil
}

func (e *evolver) table(src *savefile.Table, d *savefile.Decl) (objects []byte, err error) {
	if src == nil {
		if d.Role != plan.Singleton {
			return nil, nil
		}
		e.changes.Note(savefile.Defaulted, d.Name)
		return d.First(e.budget)
	}
	if objects, err = e.budget.Grow(nil, len(src.Data)); err != nil {
		return nil, err
	}
	c := e.converter(nil, "", src.Type, d.Type, nil)
	for slot := range src.Live {
		e.out = e.out[:0]
		if _, f := c.run(src.At(slot).Data); f != nil {
			return nil, e.explain(f, d, src.ID(slot).Named(src.Name))
		}
		if objects, err = e.budget.Grow(objects, len(e.out)); err != nil {
			return nil, err
		}
		objects = append(objects, e.out...)
	}
	return objects, nil
}

// typeFault is a fault of a type rather than of one value, with its own path.
type typeFault struct{ error }

func (e *evolver) explain(f *plan.Fault, d *savefile.Decl, object string) error {
	var whole typeFault
	switch {
	case errors.As(f.Err, &whole):
		return whole.error
	case errors.Is(f, savefile.ErrTooLarge) || errors.Is(f, plan.ErrBudget):
		return e.budget.Exceeded()
	}
	return misfit("%w (in %s)", f.In(d.Name), object)
}

func misfit(format string, args ...any) error {
	return savefile.Mark(savefile.ErrSchema, fmt.Errorf(format, args...))
}
