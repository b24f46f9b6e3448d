package view

import (
	"strconv"

	"github.com/biota/biota/internal/browser"
)

// MaxText is about where [Format] cuts a compound value, in bytes.
const MaxText = 160

// Format prints v on one line, for a person. Numbers and strings are exact, and
// compound values are cut short, which also ends a pointer cycle. The names of
// types and fields are not escaped.
func Format(v Value) string { return string(appendValue(nil, v)) }

func appendValue(b []byte, v Value) []byte {
	browser.Unwind()
	if len(b) > MaxText {
		return append(b, "..."...)
	}
	switch v.Kind() {
	case Nil, Bool, Number, Handle, Other:
		b = append(b, v.Text()...)
	case String:
		b = strconv.AppendQuote(b, v.Text())
	case Struct, Map:
		b = append(appendParts(append(b, '{'), v), '}')
	case Array, Slice:
		b = append(appendParts(append(b, '['), v), ']')
	case Pointer:
		b = appendValue(append(b, '&'), v.Elem())
	case Interface:
		b = append(appendValue(append(b, v.DynamicType()+"("...), v.Elem()), ')')
	}
	return b
}

func appendParts(b []byte, v Value) []byte {
	for part := range v.Parts(0) {
		if part.Index > 0 {
			b = append(b, ", "...)
		}
		if len(b) > MaxText {
			return append(b, "..."...)
		}
		if part.Field != "" {
			b = append(b, part.Field+": "...)
		} else if part.Key != nil {
			b = append(appendValue(b, part.Key), ": "...)
		}
		b = appendValue(b, part.Value)
	}
	return b
}
