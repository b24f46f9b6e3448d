package savefile

import (
	"encoding/binary"
	"math"
	"math/big"
	"time"

	"github.com/biota/biota/internal/browser"
	"github.com/biota/biota/internal/plan"
)

// Value is an encoded value that has already been validated. Nothing is decoded
// until a method asks for it. Call a method only for the kinds that it names.
type Value struct {
	Schema *Schema
	Type   *Type
	Data   []byte // exactly the value's bytes
}

// Part is a field, an element or a map entry of a Value.
type Part struct {
	Value
	Index int
	Field string // in a struct
	Key   Value  // in a map
}

// Step prints the step to the part, as in .Health, [2] or ["gems"].
func (p Part) Step() string { return p.viewStep().String() }

// Bool decodes a Bool.
func (v Value) Bool() bool { return v.Data[0] != 0 }

// Uint decodes a Uint.
func (v Value) Uint() uint64 { return Word(v.Data) }

// Int decodes an Int, or the raw integer of a Fixed.
func (v Value) Int() int64 {
	spare := 64 - 8*len(v.Data)
	return int64(Word(v.Data)) << spare >> spare
}

// Float decodes a Float.
func (v Value) Float() float64 { return float(v.Data) }

// Complex decodes a Complex.
func (v Value) Complex() complex128 {
	half := len(v.Data) / 2
	return complex(float(v.Data[:half]), float(v.Data[half:]))
}

// Bytes returns the bytes of a String, which the caller must not change.
func (v Value) Bytes() []byte {
	_, rest := Count(v.Data)
	return rest
}

// Time decodes a Time.
func (v Value) Time() time.Time {
	return time.Unix(int64(le.Uint64(v.Data)), int64(le.Uint32(v.Data[8:]))).UTC()
}

// ID decodes a Handle.
func (v Value) ID() plan.ID { return plan.ID(le.Uint64(v.Data)) }

// IsNil reports whether v, of any kind, is nil.
func (v Value) IsNil() bool {
	return v.Type.indirect() && v.Data[0] == 0 || v.Type.Kind == plan.Handle && v.ID() == 0
}

// Tag says what an Interface holds: see [Schema.TagName]. It is 0 for nil.
func (v Value) Tag() int {
	tag, _ := Count(v.Data)
	return tag
}

// Elem returns what a Pointer or an Interface that is not nil leads to.
func (v Value) Elem() Value {
	head, rest := Count(v.Data)
	if v.Type.Kind == plan.Interface {
		return Value{v.Schema, v.Schema.Tagged(head), rest}
	}
	return Value{v.Schema, v.Type.Elem, rest}
}

// Len returns how many parts v, of any kind, has.
func (v Value) Len() int {
	switch v.Type.Kind {
	case plan.Struct:
		return len(v.Type.Fields)
	case plan.Slice, plan.Map:
		head, _ := Count(v.Data)
		return max(head-1, 0)
	case plan.Refused, plan.Def, plan.Bool, plan.Int, plan.Uint, plan.Float, plan.Complex, plan.Fixed, plan.String,
		plan.Time, plan.Handle, plan.Array, plan.Pointer, plan.Interface, plan.Grid, plan.List, plan.SortedMap:
	}
	return v.Type.Len
}

// PartsAreEmpty reports whether v's type is one whose parts take no bytes. A tiny
// file can declare billions of such parts, so they must not be listed.
func (v Value) PartsAreEmpty() bool {
	return v.Type.MinSize == 0 || v.Type.Kind == plan.Slice && v.Type.Elem.MinSize == 0
}

// Parts yields the parts of a Struct, Array, Slice or Map, and nothing for other
// kinds. See [Value.PartsAreEmpty] before listing them all.
func (v Value) Parts(yield func(Part) bool) {
	t, data := v.Type, v.Data
	if t.Kind == plan.Slice || t.Kind == plan.Map {
		_, data = Count(data)
	}
	for i, n := 0, v.Len(); i < n; i++ {
		part, elem := Part{Index: i}, t.Elem
		if t.Kind == plan.Struct {
			part.Field, elem = t.Fields[i].Name, t.Fields[i].Type
		} else if t.Key != nil {
			part.Key, data = v.Schema.Cut(t.Key, data)
		}
		if i == n-1 { // the rest is the last part, which keeps a linked list's walk linear
			part.Value = Value{v.Schema, elem, data}
		} else {
			part.Value, data = v.Schema.Cut(elem, data)
		}
		if !yield(part) {
			return
		}
	}
}

// Cut splits checked data after its first value, of type t.
func (s *Schema) Cut(t *Type, data []byte) (v Value, rest []byte) {
	rest = s.skip(t, data)
	return Value{s, t, data[:len(data)-len(rest)]}, rest
}

func (s *Schema) skip(t *Type, data []byte) []byte {
	if t.Sized {
		return data[t.MinSize:]
	}
	browser.Unwind()
	n := t.Len
	if t.Kind == plan.Struct {
		for i := range t.Fields {
			data = s.skip(t.Fields[i].Type, data)
		}
		return data
	}
	if t.Kind != plan.Array {
		n, data = Count(data)
		switch {
		case t.Kind == plan.String || n == 0:
			return data[n:]
		case t.Kind == plan.Interface:
			return s.skip(s.Tagged(n), data)
		case t.Kind != plan.Pointer:
			n--
		}
	}
	if t.Key == nil && t.Elem.Sized {
		return data[n*t.Elem.MinSize:]
	}
	for range n {
		if t.Key != nil {
			data = s.skip(t.Key, data)
		}
		data = s.skip(t.Elem, data)
	}
	return data
}

// Count splits checked data after the uvarint that starts it.
func Count(data []byte) (n int, rest []byte) {
	if data[0] < 0x80 {
		return int(data[0]), data[1:]
	}
	u, size := binary.Uvarint(data)
	return int(u), data[size:]
}

// Word decodes an unsigned number as wide as b.
func Word(b []byte) uint64 {
	var whole [8]byte
	copy(whole[:], b)
	return le.Uint64(whole[:])
}

// AppendWord adds the low width bytes of u.
func AppendWord(b []byte, u uint64, width int) []byte { return le.AppendUint64(b, u)[:len(b)+width] }

func float(b []byte) float64 {
	if len(b) == 4 {
		return float64(math.Float32frombits(le.Uint32(b)))
	}
	return math.Float64frombits(le.Uint64(b))
}

// AppendFloat adds f at a width of 4 or 8, with the one NaN that saves hold.
func AppendFloat(b []byte, f float64, width int) []byte {
	switch {
	case width == 4 && math.IsNaN(f):
		return le.AppendUint32(b, 0x7fc00000)
	case width == 4:
		return le.AppendUint32(b, math.Float32bits(float32(f)))
	case math.IsNaN(f):
		return le.AppendUint64(b, 0x7ff8000000000000)
	}
	return le.AppendUint64(b, math.Float64bits(f))
}

// AppendTime adds the encoding of t.
func AppendTime(b []byte, t time.Time) []byte {
	return le.AppendUint32(le.AppendUint64(b, uint64(t.Unix())), uint32(t.Nanosecond()))
}

// AppendInteger adds an Int, a Uint or the raw integer of a Fixed, given as 64 bits of
// two's complement and a sign, and reports whether it fits t.
func (t *Type) AppendInteger(b []byte, bits uint64, negative bool) (_ []byte, fits bool) {
	spare := 64 - 8*t.Width
	if t.Kind == plan.Uint {
		fits = !negative && bits<<spare>>spare == bits
	} else {
		fits = negative == (int64(bits) < 0) && int64(bits)<<spare>>spare == int64(bits)
	}
	return AppendWord(b, bits, t.Width), fits
}

// AppendBig is [Type.AppendInteger] for an integer of any size.
func (t *Type) AppendBig(b []byte, n *big.Int) (_ []byte, fits bool) {
	switch {
	case n.IsUint64():
		return t.AppendInteger(b, n.Uint64(), false)
	case n.IsInt64():
		return t.AppendInteger(b, uint64(n.Int64()), true)
	}
	return b, false
}
