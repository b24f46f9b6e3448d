package evolve

import (
	"fmt"

	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/savefile"
)

// step converts the checked value that starts in, adds it to the evolver's
// output, and returns what follows it.
type step func(in []byte) (rest []byte, f *plan.Fault)

// converter turns the values at one place of a type in the file into the
// game's.
type converter struct {
	*evolver
	run      step
	src, dst *savefile.Type
	outer    []byte // the default that has come down to it

	parent      *converter
	owner, path string // the nearest registered type, and the way from it
}

// converterCost is about how much memory a converter takes, its path aside.
const converterCost = 300

// converter returns one that is compiled when it first runs. name is the step
// from the parent.
func (e *evolver) converter(parent *converter, name string, src, dst *savefile.Type, outer []byte) *converter {
	if outer != nil && (savefile.Value{Schema: e.to, Type: dst, Data: outer}).IsZero() {
		outer = nil
	}
	if known := e.known(parent, src, dst); known != nil && outer == nil {
		return known
	}
	c := &converter{evolver: e, src: src, dst: dst, outer: outer, parent: parent}
	if dst.Decl == nil {
		c.owner, c.path = parent.owner, parent.path+name
	} else if c.owner, c.path = dst.Decl.Name, dst.Decl.Name; outer == nil {
		e.declared[[2]*savefile.Type{src, dst}] = c
	}
	c.run = func(in []byte) ([]byte, *plan.Fault) {
		if err := e.budget.Spend(int64(converterCost*(1+len(src.Fields)) + len(c.path))); err != nil {
			return nil, &plan.Fault{Err: err}
		}
		c.run = c.compile()
		return c.run(in)
	}
	return c
}

// known finds the converter of a registered type, or that of a recursive type
// further out.
func (e *evolver) known(parent *converter, src, dst *savefile.Type) *converter {
	if dst.Decl != nil {
		return e.declared[[2]*savefile.Type{src, dst}]
	}
	for c := parent; c != nil; c = c.parent {
		if c.src == src && c.dst == dst && c.outer == nil {
			return c
		}
	}
	return nil
}

func (c *converter) part(name string, src, dst *savefile.Type, outer []byte) *converter {
	return c.converter(c, name, src, dst, outer)
}

func (c *converter) compile() step {
	old, d := c.src.Decl, c.dst.Decl
	switch {
	case d == nil:
	case old != nil && c.successors[old] == d:
		if old.Name != d.Name {
			c.changes.Note(savefile.Renamed, old.Name+" to "+d.Name)
		}
		if old.Version != d.Version {
			return c.migration(old.Version)
		}
	case old == nil && c.src.Kind != plan.Pointer && d.Version > 1: // it was registered in order to be migrated
		if _, err := d.Migration(1); err == nil {
			return c.migration(1)
		}
	}
	return c.byShape()
}

func (c *converter) byShape() step {
	src, dst := c.src, c.dst
	is := func(kind plan.Kind) bool { return src.Kind == kind && dst.Kind == kind }
	switch {
	case is(plan.Handle):
		return c.handle
	case unchanged(src, dst):
		return c.copy
	case isReal(src) && isReal(dst) || is(plan.Complex):
		c.noteConverted()
		return c.number
	case is(plan.Struct):
		return c.fields()
	case isList(src) && isList(dst):
		return c.list()
	case is(plan.Map):
		return c.entries()
	case is(plan.Interface):
		return c.dynamic()
	case src.Kind == plan.Pointer || dst.Kind == plan.Pointer && dst.Elem.Kind != plan.Pointer:
		return c.pointer()
	}
	return refuse(misfit("%s is %s in the file and %s in the type: raise the biota.Version of %s and register biota.Migrate",
		c.path, src.Form(), dst.Form(), c.owner))
}

// unchanged reports whether both are one basic type, whose bytes stay as they are.
func unchanged(src, dst *savefile.Type) bool {
	return src.Kind != plan.Handle && src.Basic() >= 0 && src.Basic() == dst.Basic()
}

func refuse(err error) step {
	return func([]byte) ([]byte, *plan.Fault) { return nil, &plan.Fault{Err: typeFault{err}} }
}

func (c *converter) noteConverted() {
	c.changes.Note(savefile.Converted, fmt.Sprintf("%s from %s to %s", c.path, formOf(c.src), formOf(c.dst)))
}

func formOf(t *savefile.Type) string {
	if t.Kind == plan.Array {
		return fmt.Sprintf("array of %d", t.Len)
	}
	return t.Form()
}

func (c *converter) copy(in []byte) ([]byte, *plan.Fault) {
	v, rest := c.doc.Schema.Cut(c.src, in)
	c.out = append(c.out, v.Data...)
	return rest, nil
}

// fill adds the default of a value that the file lacks.
func (e *evolver) fill(t *savefile.Type, outer []byte) *plan.Fault {
	var err error
	if e.out, err = e.to.AppendDefault(e.out, t, outer, e.budget); err != nil {
		return &plan.Fault{Err: err}
	}
	return nil
}

// room checks that the output can grow by n values of at least the given size.
func (e *evolver) room(n, size int) *plan.Fault {
	left := e.budget.Left - int64(len(e.out))
	if left < 0 || size > 0 && int64(n) > left/int64(size) {
		return &plan.Fault{Err: plan.ErrBudget}
	}
	return nil
}
