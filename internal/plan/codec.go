package plan

import (
	"fmt"
	"unsafe"
)

// Codec encodes a player's input at a fixed width, the same on every machine.
type Codec[T any] struct {
	t      *Type
	size   int
	schema *Schema
}

// CodecFor returns the Codec of T, or an error if T has no fixed width. If T holds
// a Def, decoding needs [Codec.For].
func CodecFor[T any]() (Codec[T], error) {
	t := For[T]()
	if f := t.fixedWidth(); f != nil {
		return Codec[T]{}, f.In("the input " + t.Go.String())
	}
	return Codec[T]{t: t, size: t.inputSize()}, nil
}

// For returns a Codec that finds Defs in the catalogs of s, or an error if one is
// missing.
func (c Codec[T]) For(s *Schema) (Codec[T], error) {
	if c.schema = s; !c.t.Defs {
		return c, nil
	}
	if _, err := c.Decode(make([]byte, c.size)); err != nil {
		return Codec[T]{}, err
	}
	return c, nil
}

func (t *Type) inputSize() int {
	size := 0
	switch {
	case !t.Defs:
		return t.MinSize
	case t.Kind == Def:
		return defInputSize
	case t.Kind == Array:
		return t.Len * t.Elem.inputSize()
	}
	for part := range t.Parts {
		size += part.inputSize()
	}
	return size
}

func (t *Type) fixedWidth() *Fault {
	for _, l := range t.leaves {
		switch {
		case l.typ == nil && l.skipped.Size() > 0:
			return Faultf("has a field that is blank or tagged -, which would not reach the other players: remove it")
		case l.typ == nil || l.typ.Width > 0 || l.typ.Kind == Def:
		case l.typ.Kind == Array:
			if f := l.typ.Elem.fixedWidth(); f != nil {
				return f.In(l.path + "[]")
			}
		case l.typ.Kind.IsContainer():
			return Faultf("is a %s, which has no fixed size, as an input must: use an array", l.typ.Go).In(l.path)
		default:
			return Faultf("is a %s: an input may hold only booleans, numbers, handles, Defs, arrays and structs", l.typ.Go).In(l.path)
		}
	}
	return nil
}

// Type is the compiled form of T.
func (c Codec[T]) Type() *Type { return c.t }

// Size is the length of every encoding.
func (c Codec[T]) Size() int { return c.size }

// Check returns an error if v holds a Def from a catalog that is not the schema's.
func (c Codec[T]) Check(v T) error {
	if !c.t.Defs {
		return nil
	}
	e, copied := Encoder{Schema: c.schema, input: true}, v // so that v stays off the heap for other inputs
	if _, f := e.Append(nil, c.t, unsafe.Pointer(&copied)); f != nil {
		return f.In("the input " + c.t.Go.String())
	}
	return nil
}

// Append adds the encoding of v to dst.
func (c Codec[T]) Append(dst []byte, v T) []byte {
	e := Encoder{input: true}
	dst, _ = e.Append(dst, c.t, unsafe.Pointer(&v)) // CodecFor has ruled out every fault
	return dst
}

// Decode reads the value at the start of src.
func (c Codec[T]) Decode(src []byte) (v T, err error) {
	if err := c.DecodeInto(&v, src, new(Decoder)); err != nil {
		var zero T
		return zero, err
	}
	return v, nil
}

// DecodeInto is Decode with no allocation, for a caller that keeps a Decoder as scratch
// memory. After an error, v may be partly overwritten.
func (c Codec[T]) DecodeInto(v *T, src []byte, scratch *Decoder) error {
	scratch.Schema, scratch.Data, scratch.input = c.schema, src, true
	if f := scratch.Decode(c.t, unsafe.Pointer(v)); f != nil {
		return fmt.Errorf("the input %s%w", c.t.Go, f)
	}
	return nil
}
