package savefile

import (
	"bytes"
	"iter"

	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/view"
)

// View is the [view.Value] of a value in a save.
type View struct {
	Value
	isPart     bool // of a struct, list or map
	sameSchema bool // it is being compared with a value of an equal schema
	columns    int  // of the grid whose Cells it is
}

// View returns v for package view.
func (v Value) View() *View { return &View{Value: v} }

// ViewForDiff is [Value.View] for a value that will be compared with one in another save.
// If their schemas are equal, a diff passes over equal bytes.
func (v Value) ViewForDiff(sameSchema bool) *View { return &View{Value: v, sameSchema: sameSchema} }

// SameSchema returns what [Value.ViewForDiff] was given.
func (v *View) SameSchema() bool { return v.sameSchema }

// part returns the view of one of v's parts.
func (v *View) part(value Value) View {
	part := View{Value: value, isPart: true, sameSchema: v.sameSchema}
	if value.Type.Kind == plan.Slice {
		part.columns, _ = v.GridWidth()
	}
	return part
}

// Kind implements [view.Value].
func (v *View) Kind() view.Kind {
	if v.IsNil() {
		return view.Nil
	}
	return v.Type.Kind.ViewKind()
}

// Text implements [view.Value].
func (v *View) Text() string {
	switch {
	case v.IsNil():
		return "nil"
	case v.Type.Kind == plan.String:
		return string(v.Bytes())
	}
	return string(v.AppendScalar(nil))
}

// Handle implements [view.Value].
func (v *View) Handle() (id uint64, strong bool) { return uint64(v.ID()), v.Type.Strong }

// Parts implements [view.Value]. It has to read past the parts before from.
func (v *View) Parts(from int) iter.Seq[view.Part] {
	return func(yield func(view.Part) bool) {
		fields := make([]View, len(v.Type.Fields)) // one allocation for all
		for part := range v.Value.Parts {
			if part.Index < from {
				continue
			}
			var value *View
			if v.Type.Kind == plan.Struct {
				value = &fields[part.Index]
			} else {
				value = new(View)
			}
			*value = v.part(part.Value)
			step := part.viewStep()
			if step.Columns = v.columns; !yield(view.Part{Step: step, Value: value}) {
				return
			}
		}
	}
}

// Elem implements [view.Value].
func (v *View) Elem() view.Value { return v.Value.Elem().ViewForDiff(v.sameSchema) }

// DynamicType implements [view.Value].
func (v *View) DynamicType() string {
	if v.Type.Kind != plan.Interface || v.IsNil() {
		return ""
	}
	return v.Schema.TagName(v.Tag())
}

// LinesUp implements [view.Indexed]. NextDifference reads a struct from its start
// each time, so very wide ones are left to the differ.
func (v *View) LinesUp(view.Value) bool {
	return v.sameSchema && v.Type.Kind == plan.Struct && len(v.Type.Fields) <= 64
}

// NextDifference implements [view.Indexed]. It passes over fields with equal bytes.
func (v *View) NextDifference(other view.Value, from int) (pair view.Pair, ok bool) {
	o := other.(*View)
	var a, b Value
	restA, restB := v.Data, o.Data
	for i, last := 0, len(v.Type.Fields)-1; i <= last && from <= last; i++ {
		if i == last { // as in [Value.Parts]
			a, b = Value{v.Schema, v.Type.Fields[i].Type, restA}, Value{o.Schema, o.Type.Fields[i].Type, restB}
		} else {
			a, restA = v.Schema.Cut(v.Type.Fields[i].Type, restA)
			b, restB = o.Schema.Cut(o.Type.Fields[i].Type, restB)
		}
		if i >= from && !bytes.Equal(a.Data, b.Data) {
			step := view.Step{Index: i, Field: v.Type.Fields[i].Name}
			return view.Pair{Step: step, A: new(v.part(a)), B: new(o.part(b))}, true
		}
	}
	return pair, false
}

// DifferentEntries implements [view.Sorted], for two slices under one schema. It makes views
// only of the elements whose bytes differ.
func (v *View) DifferentEntries(other view.Value, yield func(view.Pair) bool) bool {
	if !v.sameSchema || v.Type.Kind != plan.Slice || v.PartsAreEmpty() {
		return false
	}
	o := other.(*View)
	lenA, lenB := v.Len(), o.Len()
	_, restA := Count(v.Data)
	_, restB := Count(o.Data)
	for i := range max(lenA, lenB) {
		var a, b Value
		if i < lenA {
			a, restA = v.cutElement(restA, i == lenA-1)
		}
		if i < lenB {
			b, restB = o.cutElement(restB, i == lenB-1)
		}
		if bytes.Equal(a.Data, b.Data) {
			continue
		}
		pair := view.Pair{Step: view.Step{Index: i, Columns: o.columns}}
		if i < lenA {
			pair.A, pair.Columns = new(v.part(a)), v.columns
		}
		if i < lenB {
			pair.B = new(o.part(b))
		}
		if !yield(pair) {
			break
		}
	}
	return true
}

// cutElement does not read the last element, as in [Value.Parts].
func (v *View) cutElement(data []byte, last bool) (element Value, rest []byte) {
	if last {
		return Value{v.Schema, v.Type.Elem, data}, nil
	}
	return v.Schema.Cut(v.Type.Elem, data)
}

func (p Part) viewStep() view.Step {
	step := view.Step{Index: p.Index, Field: p.Field}
	if p.Key.Type != nil {
		step.Key = p.Key.View()
	}
	return step
}
