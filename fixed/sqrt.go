package fixed

import (
	"math"
	"math/bits"
)

// The square root starts from a table of 1/√x, refines it with Newton's method and
// multiplies by x. A last step corrects that estimate by exact comparisons, so the
// result is always the nearest root, whatever error the estimate had.

// Sqrt returns the square root of n. It panics if n is negative.
func (n Num) Sqrt() Num {
	if n < 0 {
		panic("fixed: Sqrt of " + n.String() + ": pass max(n, 0) if rounding can take n below zero")
	}
	return Num(uint128{uint64(n) >> fracBits, uint64(n) << fracBits}.sqrt())
}

// inverseRoots[i] is 1/√x in Q15, for x in the middle of [i/256, (i+1)/256).
// Only x from 1/4 up is looked up.
var inverseRoots = func() (t [256]uint16) {
	for i := 64; i < len(t); i++ {
		for bit := uint16(1 << 15); bit != 0; bit >>= 1 {
			if y := uint64(t[i] | bit); y*y*uint64(2*i+1) <= 1<<39 {
				t[i] |= bit
			}
		}
	}
	return t
}()

// sqrt returns the integer nearest √w, or the greatest uint64 from 2^63 up.
func (w uint128) sqrt() uint64 {
	if w.hi >= 1<<62 {
		return math.MaxUint64
	}
	// x is w's leading bits as a Q64 fraction from 1/4 up: w ≈ x × 4^half.
	var x uint64
	var half int
	switch {
	case w.hi != 0:
		z := bits.LeadingZeros64(w.hi) &^ 1
		x, half = w.hi<<z|w.lo>>(64-z), 64-z/2
	case w.lo != 0:
		z := bits.LeadingZeros64(w.lo) &^ 1
		x, half = w.lo<<z, 32-z/2
	default:
		return 0
	}

	// Newton's method on y = 1/√x, in Q62, needs no division, and doubles the
	// table's eight good bits each round.
	y := uint64(inverseRoots[x>>56]) << 47
	for range 2 {
		y = mulHigh(y, 3<<62-mulHigh(mulHigh(x, y)<<1, y)<<1) << 1
	}
	s := mulHigh(x, y) << 1
	s = mulHigh(s, 3<<62-mulHigh(s, y)<<1) << 1 >> (63 - half)

	// The estimate is a few units off at worst. The nearest root is the one
	// with s(s-1) < w ≤ s(s+1).
	for product(s, s+1).less(w) {
		s++
	}
	for !product(s, s-1).less(w) {
		s--
	}
	return s
}
