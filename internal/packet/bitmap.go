package packet

import "math/bits"

// BitmapBits is how many chunks or ticks one acknowledgement can cover.
const BitmapBits = 2048

// Bitmap says which of some numbered things have arrived. The zeros at its end
// are not sent, so one without gaps to report costs a byte.
type Bitmap [BitmapBits / 8]byte

// Set sets bit i, which is below BitmapBits.
func (b *Bitmap) Set(i int) { b[i/8] |= 1 << (i % 8) }

// Has reports whether bit i, which is below BitmapBits, is set.
func (b *Bitmap) Has(i int) bool { return b[i/8]>>(i%8)&1 != 0 }

// Count returns the number of bits that are set.
func (b *Bitmap) Count() (n int) {
	for _, x := range b {
		n += bits.OnesCount8(x)
	}
	return n
}

// AppendBitmap appends b without the zeros at its end.
func AppendBitmap(dst []byte, b *Bitmap) []byte {
	used := len(b)
	for used > 0 && b[used-1] == 0 {
		used--
	}
	return AppendSized(dst, b[:used])
}

// Bitmap fills b, which is empty.
func (r *Reader) Bitmap(b *Bitmap) { copy(b[:], r.Sized(len(b))) }
