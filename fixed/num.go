package fixed

import (
	"math"
	"math/bits"
	"math/rand/v2"
)

// Num is a signed Q32.32 number: the int64 n stands for n/2^32.
// Num(3) is three steps; the number three is 3*One or FromInt(3).
type Num int64

const (
	// Step is the gap between neighbouring Nums, 2^-32 or about 2.3e-10.
	Step Num = 1
	// Half is 0.5.
	Half Num = One / 2
	// One is 1. Constants are written with it, as in 3*One/2.
	One Num = 1 << fracBits
	// Max is the greatest Num, one step under 2147483648.
	Max Num = math.MaxInt64
	// Min is the least Num, -2147483648.
	Min Num = math.MinInt64
)

const (
	fracBits = 32
	fracMask = 1<<fracBits - 1
)

const divideByZero = "fixed: division by zero: test the divisor first"

// Mul returns n×m. It wraps round on overflow.
func (n Num) Mul(m Num) Num {
	// Split each number into its whole part and its fraction. Only the product of
	// the two fractions needs rounding, and no 128-bit multiply is needed, which 386 and wasm lack.
	// Taking one off a negative product's bias sends ties away from zero.
	// As one expression it is cheap enough for Vec2.Scale to inline too.
	return n>>fracBits*m + n&fracMask*(m>>fracBits) +
		Num(uint64(n&fracMask*(m&fracMask)+Half+(n^m)>>63)>>fracBits)
}

// Div returns n÷m. It saturates on overflow and panics if m is zero.
func (n Num) Div(m Num) Num {
	u := magnitude(n)
	return withSign(uint128{u >> fracBits, u << fracBits}.div(magnitude(m)), n^m < 0)
}

// MulDiv returns n×m÷d with one rounding, even where n×m would overflow.
// It saturates on overflow and panics if d is zero.
func (n Num) MulDiv(m, d Num) Num {
	return withSign(product(magnitude(n), magnitude(m)).div(magnitude(d)), n^m^d < 0)
}

// Mod returns n modulo m, from zero up to but not including |m|, which suits
// a world that wraps at its edges. It panics if m is zero.
func (n Num) Mod(m Num) Num {
	if m == 0 {
		panic(divideByZero)
	}
	r := n % m
	if r < 0 {
		r += Num(magnitude(m))
	}
	return r
}

// Abs returns the absolute value of n. That of Min is Max.
func (n Num) Abs() Num { return Num(min(magnitude(n), uint64(Max))) }

// Sign returns -One, 0 or One.
func (n Num) Sign() Num { return n.Clamp(-Step, Step) * One }

// Clamp returns n limited to the range from lo to hi, or hi if lo > hi.
func (n Num) Clamp(lo, hi Num) Num { return min(max(n, lo), hi) }

// Floor returns the greatest whole number that is at most n.
func (n Num) Floor() Num { return n &^ fracMask }

// Ceil returns the least whole number that is at least n, or Max if none fits.
func (n Num) Ceil() Num {
	if n > Max.Floor() {
		return Max
	}
	return (n + fracMask).Floor()
}

// Round returns the nearest whole number, with ties away from zero, or Max if
// that does not fit.
func (n Num) Round() Num { return withSign((magnitude(n)+uint64(Half))&^fracMask, n < 0) }

// Trunc returns the whole part of n, rounding toward zero.
func (n Num) Trunc() Num { return n / One * One }

// Frac returns n - n.Floor(), which is at least 0 and less than 1.
func (n Num) Frac() Num { return n & fracMask }

// Lerp returns the point a share t of the way from n to m: exactly n at 0 and
// exactly m at One, however far apart they are. Ties round away from n.
// A t outside that range extrapolates, and wraps round on overflow.
func (n Num) Lerp(m, t Num) Num {
	hi, lo := bits.Mul64(absDiff(n, m), magnitude(t))
	d := Num(hi<<fracBits + (lo>>(fracBits-1)+1)>>1)
	if (m < n) != (t < 0) {
		return n - d
	}
	return n + d
}

// Toward returns n moved toward target by at most limit, never past it.
// A negative limit counts as zero.
func (n Num) Toward(target, limit Num) Num {
	d := Num(min(absDiff(n, target), uint64(max(limit, 0))))
	if target < n {
		return n - d
	}
	return n + d
}

// Random returns a uniformly random Num that is at least lo and less than hi,
// or lo if there is none. Given a world's Rand, it is deterministic.
func Random(r *rand.Rand, lo, hi Num) Num {
	if hi <= lo {
		return lo
	}
	return lo + Num(r.Uint64N(absDiff(lo, hi)))
}
