package fixed

import (
	"math/big"
	"math/rand/v2"
	"testing"
)

func TestMulRoundsToNearestAndWraps(t *testing.T) {
	pairs(50000, func(a, b Num, _ *rand.Rand) {
		same(t, a.Mul(b), wrapped(toSteps(times(a, b))), a, "Mul", b)
	})
}

func TestDivisionRoundsToNearestAndSaturates(t *testing.T) {
	pairs(50000, func(a, d Num, r *rand.Rand) {
		if d == 0 {
			return
		}
		m := sample(r)
		same(t, a.Div(d), saturated(nearest(times(a, One), exact(d))), a, "Div", d)
		same(t, a.MulDiv(m, d), saturated(nearest(times(a, m), exact(d))), a, "MulDiv", m, d)
		same(t, a.Mod(d), saturated(new(big.Int).Mod(exact(a), exact(d))), a, "Mod", d)
	})
}

func TestDividingByZeroPanics(t *testing.T) {
	for _, f := range []func(){
		func() { One.Div(0) },
		func() { Num(0).Div(0) },
		func() { One.MulDiv(One, 0) },
		func() { One.Mod(0) },
		func() { Ratio(1, 0) },
		func() { Num(0).Pow(-One) },
		func() { Vec2{}.Div(0) },
		func() { Vec3{}.Div(0) },
	} {
		panics(t, "fixed: division by zero", f)
	}
}

func TestWholeNumbersRoundEachWayAndSaturate(t *testing.T) {
	whole := func(i *big.Int) Num { return saturated(new(big.Int).Lsh(i, 32)) }
	pairs(10000, func(n, _ Num, _ *rand.Rand) {
		floor := new(big.Int).Div(exact(n), exact(One))
		same(t, n.Floor(), whole(floor), n, "Floor")
		same(t, int64(n.Int()), floor.Int64(), n, "Int")
		same(t, n.Frac(), n-whole(floor), n, "Frac")
		same(t, n.Ceil(), whole(new(big.Int).Div(plus(exact(n), exact(One-1)), exact(One))), n, "Ceil")
		same(t, n.Round(), whole(nearest(exact(n), exact(One))), n, "Round")
		same(t, n.Trunc(), whole(new(big.Int).Quo(exact(n), exact(One))), n, "Trunc")
		same(t, n.Abs(), saturated(new(big.Int).Abs(exact(n))), n, "Abs")
		same(t, n.Sign(), FromInt(exact(n).Sign()), n, "Sign")
	})
}

func TestLerpIsRightHoweverFarApartItsEndsAre(t *testing.T) {
	pairs(20000, func(a, b Num, r *rand.Rand) {
		same(t, a.Lerp(b, 0), a, a, "Lerp", b, 0)
		same(t, a.Lerp(b, One), b, a, "Lerp", b, 1)
		for _, s := range []Num{sample(r), sample(r).Frac()} {
			move := toSteps(minus(times(b, s), times(a, s)))
			same(t, a.Lerp(b, s), wrapped(plus(exact(a), move)), a, "Lerp", b, s)
		}
	})
}

func TestTowardNeverOvershoots(t *testing.T) {
	pairs(10000, func(n, target Num, r *rand.Rand) {
		limit := sample(r)
		reach := exact(max(limit, 0))
		want := target.Clamp(saturated(minus(exact(n), reach)), saturated(plus(exact(n), reach)))
		same(t, n.Toward(target, limit), want, n, "Toward", target, limit)
	})
}

func TestRandomCoversItsRangeAndNoMore(t *testing.T) {
	pairs(1000, func(lo, hi Num, r *rand.Rand) {
		if n := Random(r, lo, hi); n != lo && (n < lo || n >= hi) {
			t.Fatalf("Random(%v, %v) = %v", lo, hi, n)
		}
	})
	r := rand.New(rand.NewPCG(1, 2))
	var counts [4]int
	for range 4000 {
		counts[Random(r, Min, Max)>>62+2]++
	}
	for _, c := range counts {
		if c < 900 || c > 1100 {
			t.Fatalf("draws in each quarter of the range: %v", counts)
		}
	}
}
