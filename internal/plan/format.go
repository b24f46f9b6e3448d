package plan

import (
	"fmt"
	"strconv"
	"time"
	"unsafe"
)

// maxFormatted is about where the text of a compound value is cut.
const maxFormatted = 160

// Format prints the value at p for a person. Numbers and strings are exact, and
// compound values are cut short. A nil Schema prints types by number.
func (s *Schema) Format(t *Type, p unsafe.Pointer) string { return string(s.format(nil, t, p, 0)) }

func (s *Schema) keyStep(t *Type, key unsafe.Pointer) string { return "[" + s.Format(t, key) + "]" }

// FormatID prints an ID with its type's registered name.
func (s *Schema) FormatID(id ID) string {
	if d := s.DeclOf(id); d != nil {
		return id.Named(d.Name)
	}
	return id.String()
}

func (s *Schema) format(b []byte, t *Type, p unsafe.Pointer, depth int) []byte {
	if len(b) > maxFormatted || depth > maxFormatted {
		return append(b, "..."...)
	}
	v := t.Value(p)
	switch t.Kind {
	case Bool:
		return strconv.AppendBool(b, v.Bool())
	case Int:
		return strconv.AppendInt(b, v.Int(), 10)
	case Uint:
		return strconv.AppendUint(b, v.Uint(), 10)
	case Float:
		return strconv.AppendFloat(b, v.Float(), 'g', -1, 8*t.Width)
	case Complex:
		return append(b, strconv.FormatComplex(v.Complex(), 'g', -1, 8*t.Width)...)
	case Fixed:
		return fmt.Append(b, v.Interface())
	case String:
		return strconv.AppendQuote(b, v.String())
	case Time:
		return (*time.Time)(p).UTC().AppendFormat(b, time.RFC3339Nano)
	case Handle:
		return append(b, s.FormatID(*(*ID)(p))...)
	case Struct:
		var fields []*Field
		for i := range t.Fields {
			if !t.Fields[i].Skip {
				fields = append(fields, &t.Fields[i])
			}
		}
		return formatList(b, "{}", len(fields), func(b []byte, i int) []byte {
			return s.format(append(b, fields[i].Name+": "...), fields[i].Type, unsafe.Add(p, fields[i].Offset), depth+1)
		})
	case Array:
		return s.formatItems(b, t.Elem, p, t.Len, depth)
	case Refused:
		return append(b, t.Go.String()...)
	case Slice, Map, Pointer, Interface:
	}
	if v.IsNil() {
		return append(b, "nil"...)
	}
	switch t.Kind {
	case Slice:
		return s.formatItems(b, t.Elem, v.UnsafePointer(), v.Len(), depth)
	case Pointer:
		return s.format(append(b, '&'), t.Elem, v.UnsafePointer(), depth+1)
	case Map:
		entries := t.Entries(p)
		return formatList(b, "{}", len(entries), func(b []byte, i int) []byte {
			b = append(s.format(b, t.Key, entries[i].Key, depth+1), ": "...)
			return s.format(b, t.Elem, entries[i].Value, depth+1)
		})
	case Refused, Bool, Int, Uint, Float, Complex, Fixed, String, Time, Handle, Array, Struct, Interface:
	}
	held, value := t.Dynamic(p)
	b = append(b, s.ValueName(held)+"("...)
	return append(s.format(b, held, value, depth+1), ')')
}

func (s *Schema) formatItems(b []byte, t *Type, p unsafe.Pointer, n, depth int) []byte {
	return formatList(b, "[]", n, func(b []byte, i int) []byte { return s.format(b, t, t.At(p, i), depth+1) })
}

func formatList(b []byte, brackets string, n int, item func(b []byte, i int) []byte) []byte {
	b = append(b, brackets[0])
	for i := range n {
		if i > 0 {
			b = append(b, ", "...)
		}
		if len(b) > maxFormatted {
			b = append(b, "..."...)
			break
		}
		b = item(b, i)
	}
	return append(b, brackets[1])
}
