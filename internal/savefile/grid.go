package savefile

import (
	"slices"

	"github.com/biota/biota/internal/plan"
)

// IsGrid reports whether v has the form in which a Grid is saved. A save cannot tell that
// from a game's own struct of the same fields, whose cells are then named by x and y too.
func (v Value) IsGrid() bool {
	_, ok := v.GridWidth()
	return ok
}

// GridWidth returns the width of a value that [Value.IsGrid], or 0 if it has no cells.
func (v Value) GridWidth() (width int, ok bool) {
	fields := v.Type.Fields
	if !slices.EqualFunc(fields, plan.GridFields[:], func(f Field, name string) bool { return f.Name == name }) ||
		fields[0].Type.Kind != plan.Int || fields[1].Type.Kind != plan.Int || fields[2].Type.Kind != plan.Slice {
		return 0, false
	}
	w, rest := v.Schema.Cut(fields[0].Type, v.Data)
	h, rest := v.Schema.Cut(fields[1].Type, rest)
	// Dividing cannot overflow, as multiplying two sides from a damaged file could.
	cells := int64(Value{v.Schema, fields[2].Type, rest}.Len())
	if cells == 0 {
		return 0, min(w.Int(), h.Int()) == 0
	}
	if w.Int() <= 0 || cells%w.Int() != 0 || cells/w.Int() != h.Int() {
		return 0, false
	}
	return int(w.Int()), true
}
