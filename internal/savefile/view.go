package savefile

import (
	"iter"

	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/view"
)

// View is the [view.Value] of a value in a save.
type View struct {
	Value
	isPart bool // of a struct, list or map
}

// View returns v for package view.
func (v Value) View() *View { return &View{Value: v} }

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
			*value = View{part.Value, true}
			if !yield(view.Part{Step: part.viewStep(), Value: value}) {
				return
			}
		}
	}
}

// Elem implements [view.Value].
func (v *View) Elem() view.Value { return v.Value.Elem().View() }

// DynamicType implements [view.Value].
func (v *View) DynamicType() string {
	if v.Type.Kind != plan.Interface || v.IsNil() {
		return ""
	}
	return v.Schema.TagName(v.Tag())
}

func (p Part) viewStep() view.Step {
	step := view.Step{Index: p.Index, Field: p.Field}
	if p.Key.Type != nil {
		step.Key = p.Key.View()
	}
	return step
}
