package object

// Bits fill each byte from the lowest up. A signed number is first folded so that small
// ones of either sign are small. Two bits then give its class: 2, 5 or 9 bits follow, or in
// the last class, four bits for a count of nibbles less 1, and those nibbles.

import (
	"encoding/binary"
	"math/bits"
)

var classBits = [3]uint{2, 5, 9}

const longClass = 3

type bitWriter struct {
	buf     []byte
	pending uint64
	n       uint // how many bits are pending: under 32 between calls
}

// write takes up to 32 bits.
func (w *bitWriter) write(v uint64, n uint) {
	w.pending |= v << (w.n & 63)
	if w.n += n; w.n >= 32 {
		w.buf = binary.LittleEndian.AppendUint32(w.buf, uint32(w.pending))
		w.pending, w.n = w.pending>>32, w.n-32
	}
}

func (w *bitWriter) writeSigned(x int64) {
	v := uint64(x<<1 ^ x>>63)
	for class, n := range classBits {
		if v>>n == 0 {
			w.write(v<<2|uint64(class), 2+n)
			return
		}
	}
	nibbles := uint(bits.Len64(v)+3) / 4
	w.write(uint64(nibbles-1)<<2|longClass, 6)
	w.write(uint64(uint32(v)), min(4*nibbles, 32))
	if nibbles > 8 {
		w.write(v>>32, 4*nibbles-32)
	}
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

// read returns up to 32 bits.
func (r *bitReader) read(n uint) uint64 {
	var word uint64
	if i := int(r.at / 8); i+8 <= len(r.data) {
		word = binary.LittleEndian.Uint64(r.data[i:])
	} else {
		for k := len(r.data) - 1; k >= i; k-- {
			word = word<<8 | uint64(r.data[k])
		}
	}
	word >>= r.at % 8
	r.at += n
	return word & (1<<(n&63) - 1)
}

func (r *bitReader) readSigned() int64 {
	var v uint64
	if class := r.read(2); class < longClass {
		v = r.read(classBits[class])
	} else {
		n := 4 * uint(r.read(4)+1)
		if v = r.read(min(n, 32)); n > 32 {
			v |= r.read(n-32) << 32
		}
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
