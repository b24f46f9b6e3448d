package savefile

import (
	"fmt"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/zeebo/xxh3"

	"github.com/biota/biota/fixed"
	"github.com/biota/biota/internal/plan"
)

// shortText is about where [Value.String] cuts a compound value.
const shortText = 160

// String prints v on one line, for a person. Numbers and strings are exact, and
// compound values are cut short. Names from the file are not escaped.
func (v Value) String() string { return string(v.format(nil)) }

func (v Value) format(b []byte) []byte {
	switch t := v.Type; {
	case len(b) > shortText:
		return append(b, "..."...)
	case v.IsNil():
		return append(b, "nil"...)
	case t.Kind == plan.String:
		return strconv.AppendQuote(b, string(v.Bytes()))
	case t.Kind == plan.Pointer:
		return v.Elem().format(append(b, '&'))
	case t.Kind == plan.Interface:
		return append(v.Elem().format(append(b, v.Schema.TagName(v.Tag())+"("...)), ')')
	case t.Kind == plan.Struct || t.Kind == plan.Map:
		return append(v.formatParts(append(b, '{')), '}')
	case t.Kind == plan.Array || t.Kind == plan.Slice:
		return append(v.formatParts(append(b, '[')), ']')
	}
	return v.AppendScalar(b)
}

// AppendScalar adds the exact text of a bool, number, time or handle.
func (v Value) AppendScalar(b []byte) []byte {
	switch v.Type.Kind {
	case plan.Bool:
		return strconv.AppendBool(b, v.Bool())
	case plan.Int:
		return strconv.AppendInt(b, v.Int(), 10)
	case plan.Uint:
		return strconv.AppendUint(b, v.Uint(), 10)
	case plan.Float:
		return strconv.AppendFloat(b, v.Float(), 'g', -1, 8*v.Type.Width)
	case plan.Complex:
		return append(b, strconv.FormatComplex(v.Complex(), 'g', -1, 8*v.Type.Width)...)
	case plan.Fixed:
		return append(b, fixed.Num(v.Int()).String()...)
	case plan.Time:
		return v.Time().AppendFormat(b, time.RFC3339Nano)
	case plan.Refused, plan.String, plan.Handle, plan.Array, plan.Struct, plan.Slice, plan.Map, plan.Pointer, plan.Interface:
	}
	return append(b, v.Schema.FormatID(v.ID())...)
}

func (v Value) formatParts(b []byte) []byte {
	for part := range v.Parts {
		if part.Index > 0 {
			b = append(b, ", "...)
		}
		if len(b) > shortText {
			return append(b, "..."...)
		}
		if part.Field != "" {
			b = append(b, part.Field+": "...)
		} else if part.Key.Type != nil {
			b = append(part.Key.format(b), ": "...)
		}
		b = part.format(b)
	}
	return b
}

// MetaText prints a value of the metadata for a person: short text in quotes,
// and anything else by its size and a hash.
func (h *Head) MetaText(key string) string {
	value, ok := h.Meta[key]
	switch {
	case !ok:
		return Absent
	case len(value) > shortText || !utf8.ValidString(value):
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
