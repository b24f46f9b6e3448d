package fixed

import "math/bits"

// Sin and Cos convert the angle to a 64-bit fraction of a turn, so that whole turns
// drop out by integer overflow and a large angle loses no precision. Symmetry reduces
// it to the first eighth of a turn, where a short Taylor series is enough. Atan2
// subtracts a tabulated angle and takes a series of the rest. Asin and Acos call Atan2.
// Each rounds to a Num once, at the end.

// Angles are in radians. Each constant is the Num nearest its value, so
// TwoPi is not exactly 2*Pi.
const (
	// HalfPi is a quarter turn.
	HalfPi Num = 6746518852
	// Pi is half a turn.
	Pi Num = 13493037705
	// TwoPi is a whole turn.
	TwoPi Num = 26986075409
)

const (
	quarterPi = 0xc90fdaa22168c235 // π/4 in Q64

	// 2^96/2π, wide enough that the largest angles lose nothing.
	turnsHi = 0x28be60db
	turnsLo = 0x9391054a7f09d5f4
)

// turns returns |n| as a Q64 fraction of a turn, without the whole turns.
func turns(n Num) uint64 {
	u := magnitude(n)
	return u*turnsHi + mulHigh(u, turnsLo)
}

// sine returns the sine of a Q64 fraction of a turn, as a Q63 magnitude and a sign.
func sine(phase uint64) (q63 uint64, negative bool) {
	// Fold onto the first eighth of a turn, where Taylor's series is short.
	octant, part := phase>>61, phase<<3
	if octant&1 != 0 {
		part = ^part
	}
	x := mulHigh(part, quarterPi)
	xx := mulHigh(x, x)
	if (octant+1)&2 == 0 {
		p := 1<<64/39916800 - mulHigh(xx, 1<<64/6227020800)
		p = 1<<64/362880 - mulHigh(xx, p)
		p = 1<<64/5040 - mulHigh(xx, p)
		p = 1<<64/120 - mulHigh(xx, p)
		p = 1<<64/6 - mulHigh(xx, p)
		return (x - mulHigh(mulHigh(x, xx), p)) >> 1, octant >= 4
	}
	p := 1<<64/3628800 - mulHigh(xx, 1<<64/479001600)
	p = 1<<64/40320 - mulHigh(xx, p)
	p = 1<<64/720 - mulHigh(xx, p)
	p = 1<<64/24 - mulHigh(xx, p)
	p = 1<<64/2 - mulHigh(xx, p)
	return 1<<63 - mulHigh(xx, p)>>1, octant >= 4
}

// Sin returns the sine of n radians, within 0.51 steps for every n.
func (n Num) Sin() Num {
	s, negative := sine(turns(n))
	return withSign((s+1<<30)>>31, negative != (n < 0))
}

// Cos returns the cosine of n radians, within 0.51 steps for every n.
func (n Num) Cos() Num {
	c, negative := sine(turns(n) + 1<<62)
	return withSign((c+1<<30)>>31, negative)
}

// WrapAngle returns the angle from -Pi to Pi that points the same way as n,
// within 0.51 steps. (to - from).WrapAngle() is the shorter way to turn.
func (n Num) WrapAngle() Num {
	if -Pi <= n && n <= Pi {
		return n
	}
	phase := Num(turns(n))
	return withSign((mulHigh(magnitude(phase), quarterPi)+1<<28)>>29, phase^n < 0)
}

// arctangents[k] is atan(k/8) in Q60.
var arctangents = [9]uint64{
	0x0, 0x1fd5ba9aac2f6dc, 0x3eb6ebf25901bac,
	0x5bd86507937bc24, 0x76b19c1586ed3da, 0x8f005d5ef7f59fa,
	0xa4bc7d1934f7092, 0xb8053e2bc2319e7, 0xc90fdaa22168c23,
}

// Atan2 returns the angle of the point (x, y), from -Pi to Pi, within 0.51
// steps. That of (0, 0) is 0.
func Atan2(y, x Num) Num {
	rise, run := magnitude(y), magnitude(x)
	if rise|run == 0 {
		return 0
	}
	var a uint64
	if rise > run {
		a = quarterPi>>3 - arctangent(run, rise)
	} else {
		a = arctangent(rise, run)
	}
	if x < 0 {
		a = quarterPi>>2 - a
	}
	return withSign((a+1<<27)>>28, y < 0)
}

// arctangent returns atan(rise/run) in Q60, for rise ≤ run.
func arctangent(rise, run uint64) uint64 {
	z := bits.LeadingZeros64(run)
	rise, run = rise<<z>>5, run<<z>>5

	// Subtract the greatest tabulated angle that fits, which leaves a slope under 1/8.
	k := 8 * rise / run
	t, _ := bits.Div64(8*rise-k*run, 0, 8*run+k*rise)
	tt := mulHigh(t, t)
	p := 1<<64/9 - mulHigh(tt, 1<<64/11)
	p = 1<<64/7 - mulHigh(tt, p)
	p = 1<<64/5 - mulHigh(tt, p)
	p = 1<<64/3 - mulHigh(tt, p)
	return arctangents[k] + (t-mulHigh(mulHigh(t, tt), p))>>4
}

// Asin returns the angle from -HalfPi to HalfPi whose sine is n, within 0.51
// steps. An n beyond ±1, as rounding can leave a dot product, counts as ±1.
func (n Num) Asin() Num {
	leg, other := unitLegs(n)
	return Atan2(leg, other)
}

// Acos returns the angle from 0 to Pi whose cosine is n, within 0.51 steps.
// An n beyond ±1 counts as ±1.
func (n Num) Acos() Num {
	leg, other := unitLegs(n)
	return Atan2(other, leg)
}

// unitLegs returns n and √(1-n²), both times 2^28 to keep the root's precision.
func unitLegs(n Num) (leg, other Num) {
	leg = n.Clamp(-One, One) << 28
	return leg, Num(product(uint64(One<<28-leg), uint64(One<<28+leg)).sqrt())
}
