package space

import (
	"cmp"
	"math/bits"

	"github.com/biota/biota/fixed"
)

// Whether two shapes are apart, touch or overlap is decided without rounding. That
// takes products of coordinates, and squares of those where a length is involved, so
// this file has integers of 128 and 256 bits. They count steps of a fixed.Num, or
// powers of steps. Coordinates are limited so that none overflows.

// int128 is a signed integer, in two's complement.
type int128 struct {
	hi int64
	lo uint64
}

func widen(n fixed.Num) int128 { return int128{int64(n >> 63), uint64(n)} }

func product(a, b fixed.Num) int128 {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	return int128{int64(hi) - int64(a>>63&b) - int64(b>>63&a), lo}
}

func dot(v, w fixed.Vec2) int128   { return product(v.X, w.X).add(product(v.Y, w.Y)) }
func cross(v, w fixed.Vec2) int128 { return product(v.X, w.Y).sub(product(v.Y, w.X)) }

func (x int128) add(y int128) int128 {
	lo, carry := bits.Add64(x.lo, y.lo, 0)
	return int128{x.hi + y.hi + int64(carry), lo}
}

func (x int128) sub(y int128) int128 {
	lo, borrow := bits.Sub64(x.lo, y.lo, 0)
	return int128{x.hi - y.hi - int64(borrow), lo}
}

func (x int128) neg() int128 { return int128{}.sub(x) }

func (x int128) abs() int128 {
	if x.hi < 0 {
		return x.neg()
	}
	return x
}

func (x int128) less(y int128) bool { return x.sub(y).hi < 0 }

func (x int128) compare(y int128) int { return x.sub(y).sign() }

func (x int128) sign() int {
	switch {
	case x.hi < 0:
		return -1
	case x == int128{}:
		return 0
	}
	return 1
}

// bitLen returns the number of bits in x, which is not negative.
func (x int128) bitLen() int {
	if x.hi != 0 {
		return 64 + bits.Len64(uint64(x.hi))
	}
	return bits.Len64(x.lo)
}

func (x int128) shiftLeft(n int) int128 {
	if n >= 64 {
		return int128{int64(x.lo << (n - 64)), 0}
	}
	return int128{x.hi<<n | int64(x.lo>>(64-n)), x.lo << n}
}

// bitsFrom returns the 64 bits of x from bit n up. n is at most 64.
func (x int128) bitsFrom(n int) uint64 { return uint64(x.hi)<<(64-n) | x.lo>>n }

// root returns the square root of x, rounded down. x is from 0 up to 2^125.
func (x int128) root() fixed.Num {
	if x == (int128{}) {
		return 0
	}
	// The root of the leading bits has 47 good bits, and a round of Newton's method
	// leaves the rest a unit or two off.
	up := (126 - x.bitLen()) &^ 1
	y := x.shiftLeft(up)
	guess := uint64(fixed.Num(y.hi).Sqrt()) << 16
	quotient, _ := bits.Div64(uint64(y.hi), y.lo, guess)
	r := fixed.Num((guess/2 + quotient/2) >> (up / 2))
	for x.less(product(r, r)) {
		r--
	}
	for !x.less(product(r+1, r+1)) {
		r++
	}
	return r
}

// floorDiv returns x÷d rounded down. d is positive, and the result fits.
func (x int128) floorDiv(d fixed.Num) fixed.Num {
	size := x.abs()
	q, rest := bits.Div64(uint64(size.hi), size.lo, uint64(d))
	if x.hi < 0 {
		return -fixed.Num(q + min(rest, 1))
	}
	return fixed.Num(q)
}

// share returns part÷whole as a number from 0 to 1, rounded down. part is from 0 to
// whole, which is positive.
func share(part, whole int128) fixed.Num {
	down := max(whole.bitLen()-64, 0)
	top := part.bitsFrom(down)
	estimate, _ := bits.Div64(top>>32, top<<32, whole.bitsFrom(down))
	q := fixed.Num(estimate)
	if down == 0 {
		return q
	}
	// The bits that were dropped leave the estimate at most one off.
	scaled := multiply(part, widen(fixed.One))
	q++
	for multiply(whole, widen(q)).compare(scaled) > 0 {
		q--
	}
	return q
}

// uint256 is an unsigned integer.
type uint256 struct{ w3, w2, w1, w0 uint64 }

// multiply returns x×y. Neither is negative.
func multiply(x, y int128) (p uint256) {
	p.w1, p.w0 = bits.Mul64(x.lo, y.lo)
	p.w3, p.w2 = bits.Mul64(uint64(x.hi), uint64(y.hi))
	// With the sign bits clear, the sum of the middle products fits in 128 bits.
	hi1, lo1 := bits.Mul64(uint64(x.hi), y.lo)
	hi2, lo2 := bits.Mul64(x.lo, uint64(y.hi))
	lo, carry := bits.Add64(lo1, lo2, 0)
	hi := hi1 + hi2 + carry
	p.w1, carry = bits.Add64(p.w1, lo, 0)
	p.w2, carry = bits.Add64(p.w2, hi, carry)
	p.w3 += carry
	return p
}

func square(x int128) uint256 {
	x = x.abs()
	return multiply(x, x)
}

// sub returns x-y, and whether that is negative.
func (x uint256) sub(y uint256) (d uint256, negative bool) {
	var borrow uint64
	d.w0, borrow = bits.Sub64(x.w0, y.w0, 0)
	d.w1, borrow = bits.Sub64(x.w1, y.w1, borrow)
	d.w2, borrow = bits.Sub64(x.w2, y.w2, borrow)
	d.w3, borrow = bits.Sub64(x.w3, y.w3, borrow)
	return d, borrow != 0
}

func (x uint256) compare(y uint256) int {
	switch d, negative := x.sub(y); {
	case negative:
		return -1
	case d == uint256{}:
		return 0
	}
	return 1
}

// rootUp returns the square root of x, rounded up to 62 bits. x is under 2^250.
func (x uint256) rootUp() int128 {
	high, low := int128{int64(x.w3), x.w2}, int128{int64(x.w1), x.w0}
	length := low.bitLen()
	if high != (int128{}) {
		length = 128 + high.bitLen()
	}
	down := max(length-123, 0) &^ 1
	top := high.shiftLeft(128 - down).add(int128{int64(x.w1 >> down), x.w0 >> down})
	if down >= 64 {
		top.lo |= x.w1 >> (down - 64)
	} else {
		top.lo |= x.w1 << (64 - down)
	}
	r := top.root()
	if square(widen(r).shiftLeft(down/2)) != x {
		r++
	}
	return widen(r).shiftLeft(down / 2)
}

// times returns x×y, most significant word first. y is not negative.
func (x uint256) times(y int128) (p [6]uint64) {
	for i, a := range [...]uint64{y.lo, uint64(y.hi)} {
		var carry uint64
		for j, b := range [...]uint64{x.w0, x.w1, x.w2, x.w3} {
			hi, lo := bits.Mul64(a, b)
			lo, c1 := bits.Add64(lo, carry, 0)
			lo, c2 := bits.Add64(lo, p[5-i-j], 0)
			p[5-i-j], carry = lo, hi+c1+c2
		}
		p[1-i] = carry
	}
	return p
}

// compareRoots returns the sign of x√p - y√q. Neither p nor q is negative.
func compareRoots(x, p, y, q int128) int {
	signX, signY := x.sign()*p.sign(), y.sign()*q.sign()
	if signX != signY || signX == 0 {
		return cmp.Compare(signX, signY)
	}
	left, right := square(x).times(p), square(y).times(q)
	for i := range left {
		if left[i] != right[i] {
			return signX * cmp.Compare(left[i], right[i])
		}
	}
	return 0
}

// compareReach returns the sign of x - radius×|v|. v is not zero.
func compareReach(x int128, radius fixed.Num, v fixed.Vec2) int {
	switch {
	case radius == 0 || x.hi < 0:
		return x.sign()
	case onAxis(v):
		return x.compare(product(radius, (v.X + v.Y).Abs()))
	}
	return square(x).compare(multiply(product(radius, radius), dot(v, v)))
}

func onAxis(v fixed.Vec2) bool { return v.X == 0 || v.Y == 0 }

// unit is v.Normalize, with a shortcut.
func unit(v fixed.Vec2) fixed.Vec2 {
	if onAxis(v) {
		return fixed.Vec2{X: v.X.Sign(), Y: v.Y.Sign()}
	}
	return v.Normalize()
}
