package savefile

import (
	"fmt"
	"strconv"
	"unicode/utf8"

	"github.com/zeebo/xxh3"

	"github.com/biota/biota/fixed"
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/view"
)

// String prints v as [view.Format] does.
func (v Value) String() string {
	if v.Type.Width > 0 { // without making a view, since JSON prints each map key
		return string(v.AppendScalar(nil))
	}
	return view.Format(v.View())
}

// AppendScalar adds the exact text of a bool, number, time or handle.
func (v Value) AppendScalar(b []byte) []byte {
	return plan.AppendScalar(b, v.Type.Kind, v.Type.Width, v)
}

// FixedText prints a Fixed.
func (v Value) FixedText() string { return fixed.Num(v.Int()).String() }

// HandleText prints a Handle with its type's name.
func (v Value) HandleText() string { return v.Schema.FormatID(v.ID()) }

// MetaText prints a value of the metadata for a person: short text in quotes,
// and anything else by its size and a hash.
func (h *Head) MetaText(key string) string {
	value, ok := h.Meta[key]
	switch {
	case !ok:
		return Absent
	case len(value) > view.MaxText || !utf8.ValidString(value):
		return fmt.Sprintf("%d bytes, hash %016x", len(value), xxh3.HashString(value))
	}
	return strconv.Quote(value)
}

// RandText prints the random state as 32 hex digits.
func (h *Head) RandText() string {
	if h.Rand == nil {
		return Absent
	}
	return fmt.Sprintf("%016x%016x", h.Rand[0], h.Rand[1])
}
