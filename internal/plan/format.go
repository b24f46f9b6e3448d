package plan

import (
	"fmt"
	"reflect"
	"strconv"
	"time"
	"unsafe"

	"github.com/biota/biota/internal/view"
)

// Format prints the value at p as [view.Format] does. A nil Schema prints types by
// number.
func (s *Schema) Format(t *Type, p unsafe.Pointer) string { return view.Format(&View{s, t, p}) }

// keyStep prints the step to a map's entry, for a [Fault].
func (s *Schema) keyStep(t *Type, key unsafe.Pointer) string {
	return view.Step{Key: &View{s, t, key}}.String()
}

// FormatID prints an ID with its type's registered name.
func (s *Schema) FormatID(id ID) string {
	if d := s.DeclOf(id); d != nil {
		return id.Named(d.Name)
	}
	return id.String()
}

// Scalar reads a bool, number, time or handle, in memory or in a save. Only the
// method for its kind is called.
type Scalar interface {
	Bool() bool
	Int() int64
	Uint() uint64
	Float() float64
	Complex() complex128
	Time() time.Time
	FixedText() string
	HandleText() string
}

// AppendScalar adds the exact text of s, which has the given kind and width.
func AppendScalar[S Scalar](b []byte, kind Kind, width int, s S) []byte {
	switch kind {
	case Bool:
		b = strconv.AppendBool(b, s.Bool())
	case Int:
		b = strconv.AppendInt(b, s.Int(), 10)
	case Uint:
		b = strconv.AppendUint(b, s.Uint(), 10)
	case Float:
		b = strconv.AppendFloat(b, s.Float(), 'g', -1, 8*width)
	case Complex:
		b = append(b, strconv.FormatComplex(s.Complex(), 'g', -1, 8*width)...)
	case Fixed:
		b = append(b, s.FixedText()...)
	case Time:
		b = s.Time().AppendFormat(b, time.RFC3339Nano)
	case Handle:
		b = append(b, s.HandleText()...)
	case Refused, String, Def, Array, Struct, Slice, Map, Pointer, Interface, Grid, List, SortedMap: // not scalars
	}
	return b
}

type memoryScalar struct {
	reflect.Value
	of View
}

func (s memoryScalar) Time() time.Time    { return (*time.Time)(s.of.At).UTC() }
func (s memoryScalar) HandleText() string { return s.of.Schema.FormatID(*(*ID)(s.of.At)) }

// FixedText goes through fmt so that games which do not use package fixed do not
// compile it.
func (s memoryScalar) FixedText() string { return fmt.Sprint(s.Interface()) }
