package evolve

// A migration's input is the type as it last was at some version, and a file may be
// older still and lack some of its fields. The schema has only the Default of the
// current type, so that is carried back by name: each part of the input takes the
// default of the part that has its name now, if the value fits its type.

import (
	"slices"

	"github.com/biota/biota/internal/browser"
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/savefile"
)

// OldDefault returns the default of old, a type of the schema s that is the input of a
// migration. It returns nil for zero. current is the default of the migration's result.
func OldDefault(s *savefile.Schema, old *savefile.Type, current savefile.Value, budget *savefile.Budget) ([]byte, error) {
	if current.IsZero() {
		return nil, nil
	}
	d := oldDefault{schema: s, budget: budget}
	d.append(current, old)
	if d.err != nil || (savefile.Value{Schema: s, Type: old, Data: d.out}).IsZero() {
		return nil, d.err
	}
	return d.out, nil
}

type oldDefault struct {
	schema *savefile.Schema
	budget *savefile.Budget
	out    []byte
	err    error
}

// append adds v as a value of type t.
func (d *oldDefault) append(v savefile.Value, t *savefile.Type) {
	browser.Unwind()
	is := func(kind plan.Kind) bool { return v.Type.Kind == kind && t.Kind == kind }
	switch {
	case d.err != nil:
	case v.IsZero():
		d.appendUnset(t)
	case unchanged(v.Type, t):
		d.out = append(d.out, v.Data...)
	case isReal(v.Type) && isReal(t) || is(plan.Complex):
		if out, fits := appendNumber(d.out, v, t); fits {
			d.out = out
		} else {
			d.appendUnset(t)
		}
	case is(plan.Struct):
		d.appendFields(v, t)
	case isList(v.Type) && isList(t) || is(plan.Map):
		d.appendElements(v, t)
	case is(plan.Interface) && t.Allows(v.Tag()):
		d.out = savefile.AppendCount(d.out, v.Tag())
		d.append(v.Elem(), d.schema.Tagged(v.Tag()))
	case is(plan.Pointer):
		d.out = append(d.out, 1)
		d.append(v.Elem(), t.Elem)
	case v.Type.Kind == plan.Pointer:
		d.append(v.Elem(), t)
	default: // also a pointer in the input alone, whose nil tells the migration that the file had no value
		d.appendUnset(t)
	}
}

func (d *oldDefault) appendUnset(t *savefile.Type) {
	if d.err == nil {
		d.out, d.err = d.schema.AppendDefault(d.out, t, nil, d.budget)
	}
}

func (d *oldDefault) appendFields(v savefile.Value, t *savefile.Type) {
	parts := slices.Collect(v.Parts)
	for _, field := range t.Fields {
		if at := sourceOf(v.Type, field); at >= 0 {
			d.append(parts[at].Value, field.Type)
		} else {
			d.appendUnset(field.Type)
		}
	}
}

func (d *oldDefault) appendElements(v savefile.Value, t *savefile.Type) {
	n := t.Len
	if t.Kind != plan.Array {
		n = v.Len()
		d.out = savefile.AppendCount(d.out, n+1)
	}
	for part := range v.Parts {
		if part.Index == n {
			break
		}
		if t.Key != nil {
			d.append(part.Key, t.Key)
		}
		d.append(part.Value, t.Elem)
	}
	for range n - v.Len() {
		d.appendUnset(t.Elem)
	}
}
