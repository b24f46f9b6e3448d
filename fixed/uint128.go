package fixed

import (
	"math"
	"math/bits"
)

// Most functions split their arguments into a sign and a magnitude, compute on the
// magnitudes with 128-bit intermediates, round once and put the sign back. That is what
// makes rounding symmetric about zero.
//
// In this package's comments, Qn means an integer with n fraction bits: a Num is Q32,
// and a Q64 value is a fraction from 0 up to 1.

// uint128 is a 128-bit intermediate value. It is unsigned, except where it comes
// from signedProduct: then it is two's complement.
type uint128 struct{ hi, lo uint64 }

func product(a, b uint64) uint128 {
	hi, lo := bits.Mul64(a, b)
	return uint128{hi, lo}
}

func signedProduct(a, b Num) uint128 {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	return uint128{hi - uint64(a>>63&b) - uint64(b>>63&a), lo}
}

// mulHigh returns the top half of a×b: the product, if b is a Q64 fraction.
func mulHigh(a, b uint64) uint64 {
	hi, _ := bits.Mul64(a, b)
	return hi
}

func (w uint128) add(v uint128) uint128 {
	lo, carry := bits.Add64(w.lo, v.lo, 0)
	return uint128{w.hi + v.hi + carry, lo}
}

func (w uint128) sub(v uint128) uint128 {
	lo, borrow := bits.Sub64(w.lo, v.lo, 0)
	return uint128{w.hi - v.hi - borrow, lo}
}

func (w uint128) less(v uint128) bool { return w.hi < v.hi || w.hi == v.hi && w.lo < v.lo }

// div returns w÷d rounded half up, saturating at the greatest uint64.
func (w uint128) div(d uint64) uint64 {
	if d == 0 {
		panic(divideByZero)
	}
	w = w.add(uint128{0, d / 2})
	if w.hi >= d {
		return math.MaxUint64
	}
	q, _ := bits.Div64(w.hi, w.lo, d)
	return q
}

// narrow rounds an unsigned Q64 value to Q32, saturating.
func (w uint128) narrow() uint64 {
	w = w.add(uint128{0, 1 << (fracBits - 1)})
	if w.hi>>fracBits != 0 {
		return math.MaxUint64
	}
	return w.hi<<fracBits | w.lo>>fracBits
}

// sum adds up to three signed products and rounds once, saturating.
func sum(a, b, c uint128) Num {
	s := a.add(b).add(c)
	negative := int64(s.hi) < 0
	// The sum may need 129 bits. A quarter of it does not, and is close enough
	// to tell the sign whenever it is large.
	if rough := int64(a.hi)>>2 + int64(b.hi)>>2 + int64(c.hi)>>2; magnitude(Num(rough)) > 1<<40 {
		return withSign(math.MaxUint64, rough < 0)
	}
	if negative {
		s = uint128{}.sub(s)
	}
	return withSign(s.narrow(), negative)
}

// determinant returns a×d - b×c, rounded once, saturating.
func determinant(a, b, c, d Num) Num {
	return sum(signedProduct(a, d), uint128{}.sub(signedProduct(b, c)), uint128{})
}

// magnitude returns |n| in steps, which is exact for Min too.
func magnitude(n Num) uint64 { return uint64((n ^ n>>63) - n>>63) }

// absDiff returns |a-b| in steps, which may be more than a Num holds.
func absDiff(a, b Num) uint64 { return uint64(max(a, b) - min(a, b)) }

// withSign gives a magnitude its sign, saturating.
func withSign(u uint64, negative bool) Num {
	if negative {
		return -Num(min(u, 1<<63))
	}
	return Num(min(u, 1<<63-1))
}
