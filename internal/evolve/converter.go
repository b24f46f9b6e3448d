package evolve

// A converter is a tree that mirrors a type, with a node for each field or element.
// A node compares its old and new types when its first value arrives, and keeps the
// function that it chose. Being lazy lets types be recursive, and means that a
// change which no value in the file depends on is neither an error nor reported.

import (
	"fmt"

	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/savefile"
)

// convertFunc converts the value at the start of in, which has been validated,
// appends it to conversion.out, and returns the rest of in.
type convertFunc func(in []byte) (rest []byte, f *plan.Fault)

// converter converts the values at one path in a type.
type converter struct {
	*conversion
	run       convertFunc
	src, dst  *savefile.Type
	inherited []byte // its share of the default of the type that holds it, or nil
	isInput   bool   // dst is the input of a migration, and inherited stands for its Default

	parent         *converter
	typeName, path string // the object type or the nearest registered struct, and the path from it
}

// converterCost is about how much memory a converter takes, its path aside.
const converterCost = 300

// converter returns a converter that is compiled when it first runs. name is what
// it adds to the path of its parent.
func (e *conversion) converter(parent *converter, name string, src, dst *savefile.Type, inherited []byte) *converter {
	if inherited != nil && (savefile.Value{Schema: e.to, Type: dst, Data: inherited}).IsZero() {
		inherited = nil
	}
	if cached := e.cached(parent, src, dst); cached != nil && inherited == nil {
		return cached
	}
	c := &converter{conversion: e, src: src, dst: dst, inherited: inherited, parent: parent}
	if !startsPath(parent, src, dst) {
		c.typeName, c.path = parent.typeName, parent.path+name
	} else if c.typeName, c.path = dst.Decl.Name, dst.Decl.Name; inherited == nil {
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

// startsPath reports whether messages name a value by its registered type, and not by
// the field that holds it. That is so only where changes lie among a struct's own
// fields: a string that is registered for interfaces is still Knight.Name.
func startsPath(parent *converter, src, dst *savefile.Type) bool {
	return parent == nil || dst.Decl != nil && src.Kind == plan.Struct && dst.Kind == plan.Struct
}

// cached returns the existing converter of a registered struct, or the ancestor that a
// recursive type repeats, or nil.
func (e *conversion) cached(parent *converter, src, dst *savefile.Type) *converter {
	if startsPath(parent, src, dst) {
		return e.declared[[2]*savefile.Type{src, dst}]
	}
	for c := parent; c != nil; c = c.parent {
		if c.src == src && c.dst == dst && (c.inherited == nil || c.isInput && dst.Decl == nil) {
			return c
		}
	}
	return nil
}

func (c *converter) part(name string, src, dst *savefile.Type, inherited []byte) *converter {
	return c.converter(c, name, src, dst, inherited)
}

func (c *converter) compile() convertFunc {
	old, d := c.src.Decl, c.dst.Decl
	switch {
	case d == nil:
	case old != nil && c.successors[old] == d:
		if old.Name != d.Name {
			c.changes.Note(savefile.Renamed, old.Name+" to "+d.Name)
		}
		if old.Version > d.Version { // matchTypes allows this only in a type that joins another
			return failWith(schemaErrorf("%s has version %d in the file, and %s, which it joins, only %d: raise the biota.Version of %[3]s, and register biota.Migrate",
				old.Name, old.Version, d.Name, d.Version))
		}
		if old.Version != d.Version {
			return c.migration(old.Version)
		}
	case old == nil && c.src.Kind != plan.Pointer && d.Version > 1: // it was registered in order to be migrated
		if _, err := d.Migration(1); err == nil {
			return c.migration(1)
		}
	}
	return c.byKind()
}

func (c *converter) byKind() convertFunc {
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
		return c.iface()
	case src.Kind == plan.Pointer || dst.Kind == plan.Pointer && dst.Elem.Kind != plan.Pointer:
		return c.pointer()
	}
	return failWith(schemaErrorf("%s is %s in the file and %s in the type: raise the biota.Version of %s and register biota.Migrate",
		c.path, src.Form(), dst.Form(), c.typeName))
}

// unchanged reports whether both are one basic type, whose bytes stay as they are.
func unchanged(src, dst *savefile.Type) bool {
	return src.Kind != plan.Handle && src.Basic() >= 0 && src.Basic() == dst.Basic()
}

func failWith(err error) convertFunc {
	return func([]byte) ([]byte, *plan.Fault) { return nil, &plan.Fault{Err: typeError{err}} }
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

// appendDefault adds the default of a value that the file lacks.
func (e *conversion) appendDefault(t *savefile.Type, inherited []byte) *plan.Fault {
	var err error
	if e.out, err = e.to.AppendDefault(e.out, t, inherited, e.budget); err != nil {
		return &plan.Fault{Err: err}
	}
	return nil
}

// checkBudget checks that the output can grow by n values of at least the given size.
func (e *conversion) checkBudget(n, size int) *plan.Fault {
	left := e.budget.Left - int64(len(e.out))
	if left < 0 || size > 0 && int64(n) > left/int64(size) {
		return &plan.Fault{Err: plan.ErrBudget}
	}
	return nil
}
