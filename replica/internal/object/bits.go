package object

// Bits fill each byte from the lowest up. A signed number is first folded so that small
// ones of either sign are small. Two bits then give its class: 2, 5 or 9 bits follow, or in
// the last class, four bits for a count of nibbles less 1, and those nibbles.

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// encoding is one way to write a number. Its prefix starts with the bit 1 that marks a change.
type encoding struct{ prefix, prefixBits, valueBits uint8 }

// The encodings are looked up, since a processor cannot predict which comes next: for writing by the
// length of the number, and for reading by the six bits after the mark.
var encodingOfLength, encodingOfPrefix = func() (byLength [65]encoding, byPrefix [64]encoding) {
	encodings := []encoding{{1, 3, 2}, {1<<1 | 1, 3, 5}, {2<<1 | 1, 3, 9}}
	for nibbles := uint8(1); nibbles <= 16; nibbles++ {
		encodings = append(encodings, encoding{(nibbles-1)<<3 | 3<<1 | 1, 7, 4 * nibbles})
	}
	for _, e := range slices.Backward(encodings) {
		for length := range e.valueBits + 1 {
			byLength[length] = e
		}
		for next := e.prefix >> 1; next < 64; next += 1 << (e.prefixBits - 1) {
			byPrefix[next] = e
		}
	}
	return byLength, byPrefix
}()

type bitWriter struct {
	buf     []byte
	pending uint64
	n       uint // how many bits are pending: under 32 between calls
}

// write takes up to 32 bits.
func (w *bitWriter) write(v uint64, n uint) {
	w.pending |= v << (w.n & 63)
	w.n += n
	if w.n >= 32 {
		w.buf = binary.LittleEndian.AppendUint32(w.buf, uint32(w.pending))
		w.pending, w.n = w.pending>>32, w.n-32
	}
}

// writeChange writes the bit 1, and then a signed number.
func (w *bitWriter) writeChange(x int64) {
	v := uint64(x<<1 ^ x>>63)
	e := encodingOfLength[bits.Len64(v)]
	if n := uint(e.prefixBits + e.valueBits); n <= 32 {
		w.write(v<<(e.prefixBits&63)|uint64(e.prefix), n)
		return
	}
	half := e.valueBits / 2
	w.write(uint64(e.prefix), uint(e.prefixBits))
	w.write(v&(1<<half-1), uint(half))
	w.write(v>>half, uint(half))
}

// finish pads the last byte with zeros.
func (w *bitWriter) finish() []byte {
	return binary.LittleEndian.AppendUint32(w.buf, uint32(w.pending))[:len(w.buf)+int(w.n+7)/8]
}

// bitReader yields zeros past the end of its data, which finish then reports.
type bitReader struct {
	data []byte
	at   uint // in bits
}

// peek returns at least the next 57 bits.
func (r *bitReader) peek() (word uint64) {
	i := int(r.at / 8)
	if i+8 <= len(r.data) {
		return binary.LittleEndian.Uint64(r.data[i:]) >> (r.at % 8)
	}
	for k := len(r.data) - 1; k >= i; k-- {
		word = word<<8 | uint64(r.data[k])
	}
	return word >> (r.at % 8)
}

// read returns up to 32 bits.
func (r *bitReader) read(n uint) uint64 {
	v := r.peek() & (1<<(n&63) - 1)
	r.at += n
	return v
}

// readChange reads what writeChange wrote, given what peek returns there.
func (r *bitReader) readChange(word uint64) int64 {
	e := encodingOfPrefix[word>>1%64]
	v := word >> (e.prefixBits & 63) & (1<<(e.valueBits&63) - 1)
	r.at += uint(e.prefixBits)
	if e.valueBits <= 48 {
		r.at += uint(e.valueBits)
	} else {
		v = r.read(32)
		v |= r.read(uint(e.valueBits)-32) << 32
	}
	return int64(v>>1) ^ -int64(v&1)
}

// finish returns the bytes after the bits, or false if those ran out or their padding is not zero.
func (r *bitReader) finish() ([]byte, bool) {
	if padding := r.read(-r.at % 8); padding != 0 || int(r.at/8) > len(r.data) {
		return nil, false
	}
	return r.data[r.at/8:], true
}
