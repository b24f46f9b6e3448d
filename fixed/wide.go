package fixed

import (
	"math"
	"math/bits"
)

// wide is a 128-bit intermediate value. It is unsigned, except where it comes
// from signedProduct: then it is two's complement.
type wide struct{ hi, lo uint64 }

func product(a, b uint64) wide {
	hi, lo := bits.Mul64(a, b)
	return wide{hi, lo}
}

func signedProduct(a, b Num) wide {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	return wide{hi - uint64(a>>63&b) - uint64(b>>63&a), lo}
}

// high returns the top half of a×b: the product, if b is a Q64 fraction.
func high(a, b uint64) uint64 {
	hi, _ := bits.Mul64(a, b)
	return hi
}

func (w wide) add(v wide) wide {
	lo, carry := bits.Add64(w.lo, v.lo, 0)
	return wide{w.hi + v.hi + carry, lo}
}

func (w wide) sub(v wide) wide {
	lo, borrow := bits.Sub64(w.lo, v.lo, 0)
	return wide{w.hi - v.hi - borrow, lo}
}

func (w wide) less(v wide) bool { return w.hi < v.hi || w.hi == v.hi && w.lo < v.lo }

// div returns w÷d rounded half up, or the greatest uint64 if that is less.
func (w wide) div(d uint64) uint64 {
	if d == 0 {
		panic(divideByZero)
	}
	w = w.add(wide{0, d / 2})
	if w.hi >= d {
		return math.MaxUint64
	}
	q, _ := bits.Div64(w.hi, w.lo, d)
	return q
}

// narrow rounds an unsigned Q64 value to Q32, saturating.
func (w wide) narrow() uint64 {
	w = w.add(wide{0, 1 << (fracBits - 1)})
	if w.hi>>fracBits != 0 {
		return math.MaxUint64
	}
	return w.hi<<fracBits | w.lo>>fracBits
}

// sum adds up to three signed products and rounds once, saturating.
func sum(a, b, c wide) Num {
	s := a.add(b).add(c)
	negative := int64(s.hi) < 0
	// The sum may need 129 bits. A quarter of it does not, and is close enough
	// to tell the sign whenever it is large.
	if rough := int64(a.hi)>>2 + int64(b.hi)>>2 + int64(c.hi)>>2; magnitude(Num(rough)) > 1<<40 {
		return signed(math.MaxUint64, rough < 0)
	}
	if negative {
		s = wide{}.sub(s)
	}
	return signed(s.narrow(), negative)
}

// determinant returns a×d - b×c, rounded once, saturating.
func determinant(a, b, c, d Num) Num {
	return sum(signedProduct(a, d), wide{}.sub(signedProduct(b, c)), wide{})
}

// magnitude returns |n| in steps, which is exact for Min too.
func magnitude(n Num) uint64 { return uint64((n ^ n>>63) - n>>63) }

// gap returns |a-b| in steps, which may be more than a Num holds.
func gap(a, b Num) uint64 { return uint64(max(a, b) - min(a, b)) }

// signed gives a magnitude its sign, saturating.
func signed(u uint64, negative bool) Num {
	if negative {
		return -Num(min(u, 1<<63))
	}
	return Num(min(u, 1<<63-1))
}
