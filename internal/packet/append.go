package packet

import (
	"encoding/binary"
	"math/bits"
)

// AppendNumbers appends each number as a varint.
func AppendNumbers(dst []byte, numbers ...uint64) []byte {
	for _, n := range numbers {
		dst = binary.AppendUvarint(dst, n)
	}
	return dst
}

// NumberSize returns how many bytes AppendNumbers takes for n.
func NumberSize(n uint64) int { return (bits.Len64(n|1) + 6) / 7 }

// AppendRelative appends each number as its signed distance from base.
func AppendRelative(dst []byte, base uint64, numbers ...uint64) []byte {
	for _, n := range numbers {
		dst = binary.AppendVarint(dst, int64(n-base))
	}
	return dst
}

// AppendSized appends the length of b, and then b.
func AppendSized[T ~string | ~[]byte](dst []byte, b T) []byte {
	return append(AppendNumbers(dst, uint64(len(b))), b...)
}

// Flags gathers up to eight flags into a byte, the first in the lowest bit.
func Flags(flags ...bool) (b byte) {
	for i, f := range flags {
		if f {
			b |= 1 << i
		}
	}
	return b
}
