// Package wire encodes what is inside a sealed packet. Its decoders accept any
// bytes, and what they return is bounded by the size of a packet.
package wire

import (
	"encoding/binary"
	"errors"
)

// ErrMalformed is the error of every decoder.
var ErrMalformed = errors.New("malformed message")

// maxNumber bounds ticks, epochs and counts, so that sums of them never wrap.
const maxNumber = 1 << 60

// reader consumes a message. After an error it yields zeros, so callers check
// once at the end.
type reader struct {
	rest []byte
	bad  bool
}

func (r *reader) require(ok bool) {
	if !ok {
		r.rest, r.bad = nil, true
	}
}

func (r *reader) bytes(n int) []byte {
	r.require(n <= len(r.rest))
	if r.bad {
		return nil
	}
	b := r.rest[:n:n]
	r.rest = r.rest[n:]
	return b
}

// fixed reads an n-byte little-endian number.
func (r *reader) fixed(n int) uint64 {
	var b [8]byte
	copy(b[:], r.bytes(n))
	return binary.LittleEndian.Uint64(b[:])
}

func (r *reader) byte() byte { return byte(r.fixed(1)) }

func (r *reader) upTo(limit uint64) uint64 {
	v, n := binary.Uvarint(r.rest)
	r.require(n > 0 && v <= limit)
	if r.bad {
		return 0
	}
	r.rest = r.rest[n:]
	return v
}

func (r *reader) number() uint64 { return r.upTo(maxNumber) }

// relative reads a number that was written as its distance from base.
func (r *reader) relative(base uint64) uint64 {
	zigzag := r.upTo(1<<64 - 1)
	v := base + (zigzag>>1 ^ -(zigzag & 1))
	r.require(v <= maxNumber)
	return v
}

// sized reads a length and that many bytes.
func (r *reader) sized(limit int) []byte { return r.bytes(int(r.upTo(uint64(limit)))) }

func (r *reader) end() error {
	if r.bad || len(r.rest) > 0 {
		return ErrMalformed
	}
	return nil
}

var little = binary.LittleEndian

func appendNumbers(dst []byte, numbers ...uint64) []byte {
	for _, n := range numbers {
		dst = binary.AppendUvarint(dst, n)
	}
	return dst
}

func appendRelative(dst []byte, base uint64, numbers ...uint64) []byte {
	for _, n := range numbers {
		dst = binary.AppendVarint(dst, int64(n-base))
	}
	return dst
}

func appendSized[T ~string | ~[]byte](dst []byte, b T) []byte {
	return append(appendNumbers(dst, uint64(len(b))), b...)
}

// packFlags gathers flags into a byte, the first in the lowest bit.
func packFlags(flags ...bool) (b byte) {
	for i, f := range flags {
		if f {
			b |= 1 << i
		}
	}
	return b
}

// flags is the inverse of packFlags. A spare bit that is set is an error.
func (r *reader) flags(flags ...*bool) {
	b := r.byte()
	r.require(b>>len(flags) == 0)
	for i, f := range flags {
		*f = b>>i&1 != 0
	}
}
