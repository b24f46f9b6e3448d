// Package packet has the encodings that biota's network protocols are built from. Its
// decoders accept any bytes, and what they return is bounded by the size of a packet.
package packet

import (
	"encoding/binary"
	"errors"
)

// ErrMalformed is the error of every decoder.
var ErrMalformed = errors.New("malformed message")

// MaxNumber bounds ticks, epochs and counts, so that sums of them never wrap.
const MaxNumber = 1 << 60

// Reader consumes a message. After an error it yields zeros, so callers check
// once, with End. The slices that it returns point into the message.
type Reader struct {
	rest []byte
	bad  bool
}

// NewReader returns a Reader at the start of a message.
func NewReader(message []byte) Reader { return Reader{rest: message} }

// Len returns the number of bytes that are left, which is 0 after an error.
func (r *Reader) Len() int { return len(r.rest) }

// Require makes the message malformed unless ok.
func (r *Reader) Require(ok bool) {
	if !ok {
		r.rest, r.bad = nil, true
	}
}

// Bytes reads n bytes.
func (r *Reader) Bytes(n int) []byte {
	r.Require(n >= 0 && n <= len(r.rest))
	if r.bad {
		return nil
	}
	b := r.rest[:n:n]
	r.rest = r.rest[n:]
	return b
}

// Rest reads all that is left.
func (r *Reader) Rest() []byte { return r.Bytes(r.Len()) }

// Fixed reads a little-endian number of n bytes, at most 8.
func (r *Reader) Fixed(n int) uint64 {
	var b [8]byte
	copy(b[:], r.Bytes(n))
	return binary.LittleEndian.Uint64(b[:])
}

// Byte reads one byte.
func (r *Reader) Byte() byte { return byte(r.Fixed(1)) }

// UpTo reads a varint that may be at most limit.
func (r *Reader) UpTo(limit uint64) uint64 {
	v, n := binary.Uvarint(r.rest)
	r.Require(n > 0 && v <= limit)
	if r.bad {
		return 0
	}
	r.rest = r.rest[n:]
	return v
}

// Number reads a varint that may be at most MaxNumber.
func (r *Reader) Number() uint64 { return r.UpTo(MaxNumber) }

// Relative reads a number that was written as its distance from base.
func (r *Reader) Relative(base uint64) uint64 {
	zigzag := r.UpTo(1<<64 - 1)
	v := base + (zigzag>>1 ^ -(zigzag & 1))
	r.Require(v <= MaxNumber)
	return v
}

// Sized reads a length of at most limit, and that many bytes.
func (r *Reader) Sized(limit int) []byte { return r.Bytes(int(r.UpTo(uint64(limit)))) }

// Flags is the inverse of the function Flags. A spare bit that is set is an error.
func (r *Reader) Flags(flags ...*bool) {
	b := r.Byte()
	r.Require(b>>len(flags) == 0)
	for i, f := range flags {
		*f = b>>i&1 != 0
	}
}

// End returns ErrMalformed if a read failed or bytes are left.
func (r *Reader) End() error {
	if r.bad || len(r.rest) > 0 {
		return ErrMalformed
	}
	return nil
}
