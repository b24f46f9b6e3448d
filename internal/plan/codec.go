package plan

import (
	"fmt"
	"unsafe"
)

// Codec encodes a player's input at a fixed width, the same on every machine.
type Codec[T any] struct{ t *Type }

// CodecFor returns the Codec of T, or an error if T has no fixed width.
func CodecFor[T any]() (Codec[T], error) {
	t := For[T]()
	if f := t.fixedWidth(); f != nil {
		return Codec[T]{}, f.In("the input " + t.Go.String())
	}
	return Codec[T]{t}, nil
}

func (t *Type) fixedWidth() *Fault {
	for _, l := range t.leaves {
		switch {
		case l.typ == nil && l.skipped.Size() > 0:
			return Faultf("has a field that is blank or tagged -, which would not reach the other players: remove it")
		case l.typ == nil || l.typ.Width > 0:
		case l.typ.Kind == Array:
			if f := l.typ.Elem.fixedWidth(); f != nil {
				return f.In(l.path + "[]")
			}
		default:
			return Faultf("is a %s: an input may hold only booleans, numbers, handles, arrays and structs", l.typ.Go).In(l.path)
		}
	}
	return nil
}

// Type is the compiled form of T.
func (c Codec[T]) Type() *Type { return c.t }

// Size is the length of every encoding.
func (c Codec[T]) Size() int { return c.t.MinSize }

// Append adds the encoding of v to dst.
func (c Codec[T]) Append(dst []byte, v T) []byte {
	var e Encoder
	dst, _ = e.Append(dst, c.t, unsafe.Pointer(&v)) // CodecFor has ruled out every fault
	return dst
}

// Decode reads the value at the start of src.
func (c Codec[T]) Decode(src []byte) (v T, err error) {
	d := Decoder{Data: src}
	if f := d.Decode(c.t, unsafe.Pointer(&v)); f != nil {
		var zero T
		return zero, fmt.Errorf("the input %s%w", c.t.Go, f)
	}
	return v, nil
}
