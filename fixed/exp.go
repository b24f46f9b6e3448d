package fixed

import "math/bits"

// Exp and Log reduce their argument by a power of two, which is a shift, and evaluate a
// series on the small remainder by Horner's rule. Pow is exp(p × log n). All work in
// integers with 26 or more guard bits, and round to a Num once, at the end.

const (
	ln2 = 0xb17217f7d1cf79ac // Q64

	// Logarithms are held in Q58, which has room for ±32.
	logBits = 58
	// Beyond ±expLimit, e^x rounds to zero or saturates.
	expLimit = 24
)

// Exp returns e^n, within 0.51 steps plus 2^-56 of the result.
// It saturates from about 21.49 up.
func (n Num) Exp() Num {
	return withSign(exp(int64(n.Clamp(-expLimit*One, expLimit*One))<<(logBits-fracBits)), false)
}

// Log returns the natural logarithm of n, within 0.51 steps.
// It panics unless n is positive.
func (n Num) Log() Num {
	if n <= 0 {
		panic("fixed: Log of " + n.String() + ": only a positive number has a logarithm")
	}
	return Num(log(uint64(n))).Div(1 << logBits)
}

// Pow returns n to the power p, within 0.51 steps plus (1+|p|)×2^-56 of the
// result. It saturates on overflow, and anything to the power 0 is 1. It panics
// on zero to a negative power, and on a negative n unless p is whole.
func (n Num) Pow(p Num) Num {
	switch {
	case p == 0:
		return One
	case n == 0 && p < 0:
		panic(divideByZero)
	case n == 0:
		return 0
	case n < 0 && p.Frac() != 0:
		panic("fixed: " + n.String() + " to the power " + p.String() + ": a negative base needs a whole power")
	}
	x := Num(log(magnitude(n))).MulDiv(p, One).Clamp(-expLimit<<logBits, expLimit<<logBits)
	return withSign(exp(int64(x)), n < 0 && p&One != 0)
}

// timesLn2 returns k×ln 2 in Q58, for |k| under 46.
func timesLn2(k int64) int64 {
	w := product(magnitude(Num(k)), ln2).add(uint128{0, 1 << (63 - logBits)})
	return int64(withSign(w.hi<<logBits|w.lo>>(64-logBits), k < 0))
}

// exp returns e^x in steps, saturating, for a Q58 x within ±expLimit.
func exp(x int64) uint64 {
	// e^x = 2^k × e^r, with r from 0 to just over ln 2.
	k := x / timesLn2(1)
	for x < timesLn2(k) {
		k--
	}
	if k > 30 {
		return 1 << 63
	}
	r := uint64(x-timesLn2(k)) << (64 - logBits)
	var p uint64
	for _, c := range expSeries {
		p = c + mulHigh(r, p)
	}
	if k == 30 {
		return p
	}
	return (p>>(29-k) + 1) >> 1
}

// expSeries is 1/17! up to 1/0!, in Q62.
var expSeries = func() (c [18]uint64) {
	factorial := uint64(1)
	for i := range uint64(len(c)) {
		c[uint64(len(c))-1-i] = (1<<62 + factorial/2) / factorial
		factorial *= i + 1
	}
	return c
}()

// logSeries is 1/37, 1/35 and so on up to 1/1, in Q63.
var logSeries = func() (c [19]uint64) {
	for i := range c {
		c[i] = 1 << 63 / uint64(2*(len(c)-i)-1)
	}
	return c
}()

// log returns in Q58 the natural logarithm of a positive count of steps.
func log(u uint64) int64 {
	// u = 2^k × m with m from 1 to 2, and ln m = 2 atanh((m-1)/(m+1)).
	zeros := bits.LeadingZeros64(u)
	m := u << zeros >> 1
	z, _ := bits.Div64(m-1<<62, 0, m+1<<62)
	zz := mulHigh(z, z)
	var p uint64
	for _, c := range logSeries {
		p = c + mulHigh(zz, p)
	}
	return timesLn2(int64(31-zeros)) + int64(mulHigh(z, p)+1<<3)>>4
}
