package fixed

import (
	"math/big"
	"math/rand/v2"
	"testing"
)

// nearExp checks got against e^x, allowing slack×2^-56 of the result.
func nearExp(t *testing.T, got Num, x *big.Float, slack float64, call ...any) {
	t.Helper()
	want := value(Max)
	switch f, _ := x.Float64(); {
	case f < -100:
		want = blank()
	case f < 100 && bigExp(x).Cmp(want) < 0:
		want = bigExp(x)
	}
	size, _ := want.Float64()
	near(t, got, want, 0.51+size*slack*0x1p-24, call...)
}

func TestExpLogAndPowKeepTheirBounds(t *testing.T) {
	pairs(1000, func(a, b Num, r *rand.Rand) {
		for _, n := range []Num{a, Random(r, -24*One, 24*One)} {
			nearExp(t, n.Exp(), value(n), 1, n, "Exp")
		}
		if a = a.Abs(); a == 0 {
			return
		}
		ln := bigLog(value(a))
		near(t, a.Log(), ln, 0.51, a, "Log")
		for _, p := range []Num{b, Random(r, -3*One, 3*One)} {
			nearExp(t, a.Pow(p), mul(ln, value(p)), 1+p.Abs().Float64(), a, "Pow", p)
		}
	})
}

func TestSmallWholePowersAreExact(t *testing.T) {
	for n := -12 * One; n <= 12*One; n += Half {
		want := One
		for p := range 6 {
			same(t, n.Pow(FromInt(p)), want, n, "Pow", p)
			want = want.Mul(n)
		}
	}
	same(t, (-2 * One).Pow(-3*One), -One/8)
	same(t, (-2 * One).Pow(99*One), Min)
}

func TestLogAndPowPanicOutsideTheirDomains(t *testing.T) {
	panics(t, "Log of 0", func() { Num(0).Log() })
	panics(t, "Log of -1", func() { (-One).Log() })
	panics(t, "-1 to the power 0.5", func() { (-One).Pow(Half) })
}
