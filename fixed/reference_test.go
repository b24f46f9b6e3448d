package fixed

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"
)

// The reference arithmetic: math/big, sharing no constant with the package.

const precision = 256

var edges = []Num{
	0, 1, -1, 2, 3, Half, -Half, Half - 1, Half + 1, One, -One, One - 1, One + 1, 3 * Half, -3 * Half, 2 * One,
	HalfPi, -HalfPi, Pi, -Pi, Pi + 1, TwoPi, 46340 * One, 46341 * One, 1 << 62, -1 << 62, Max.Floor(), Max - 1, Max, Min + 1, Min,
}

// sample draws every order of magnitude equally, and edges and round numbers often.
func sample(r *rand.Rand) Num {
	n := Num(r.Uint64()) >> r.UintN(64)
	switch r.UintN(8) {
	case 0:
		return edges[r.UintN(uint(len(edges)))]
	case 1:
		return n &^ (1<<r.UintN(40) - 1)
	}
	return n
}

// pairs calls f with every pair of edges, then with count random pairs.
func pairs(count int, f func(a, b Num, r *rand.Rand)) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, a := range edges {
		for _, b := range edges {
			f(a, b, r)
		}
	}
	for range count {
		f(sample(r), sample(r), r)
	}
}

func exact(n Num) *big.Int           { return big.NewInt(int64(n)) }
func times(a, b Num) *big.Int        { return new(big.Int).Mul(exact(a), exact(b)) }
func plus(a, b *big.Int) *big.Int    { return new(big.Int).Add(a, b) }
func minus(a, b *big.Int) *big.Int   { return new(big.Int).Sub(a, b) }
func wrapped(i *big.Int) Num         { return Num(new(big.Int).And(i, mask64).Uint64()) }
func toSteps(q64 *big.Int) *big.Int  { return nearest(q64, exact(One)) }
func integer(i int64) *big.Float     { return blank().SetInt64(i) }
func blank() *big.Float              { return new(big.Float).SetPrec(precision) }
func value(n Num) *big.Float         { return blank().SetMantExp(integer(int64(n)), -32) }
func add(a, b *big.Float) *big.Float { return blank().Add(a, b) }
func sub(a, b *big.Float) *big.Float { return blank().Sub(a, b) }
func mul(a, b *big.Float) *big.Float { return blank().Mul(a, b) }
func quo(a, b *big.Float) *big.Float { return blank().Quo(a, b) }

var mask64 = new(big.Int).SetUint64(1<<64 - 1)

// nearest divides, with ties away from zero.
func nearest(n, d *big.Int) *big.Int {
	q, r := new(big.Int).QuoRem(n, d, new(big.Int))
	if r.Lsh(r, 1).CmpAbs(d) >= 0 {
		q.Add(q, big.NewInt(int64(n.Sign()*d.Sign())))
	}
	return q
}

func nearestRoot(n *big.Int) *big.Int {
	twice := new(big.Int).Sqrt(new(big.Int).Lsh(n, 2))
	return nearest(twice, big.NewInt(2))
}

func saturated(i *big.Int) Num {
	switch {
	case i.IsInt64():
		return Num(i.Int64())
	case i.Sign() < 0:
		return Min
	}
	return Max
}

func negligible(x *big.Float) bool { return x.Sign() == 0 || x.MantExp(nil) < -130 }

var bigPi = mul(integer(4), bigAtan(integer(1)))

func bigAtan(x *big.Float) *big.Float {
	for range 4 {
		x = quo(x, add(integer(1), blank().Sqrt(add(integer(1), mul(x, x)))))
	}
	total, power, step := blank(), x, blank().Neg(mul(x, x))
	for k := int64(1); !negligible(power); k += 2 {
		total, power = add(total, quo(power, integer(k))), mul(power, step)
	}
	return mul(total, integer(16))
}

func bigAtan2(y, x *big.Float) *big.Float {
	switch {
	case x.Sign() == 0:
		return mul(bigPi, big.NewFloat(float64(y.Sign())/2))
	case x.Sign() > 0:
		return bigAtan(quo(y, x))
	case y.Sign() < 0:
		return sub(bigAtan(quo(y, x)), bigPi)
	}
	return add(bigAtan(quo(y, x)), bigPi)
}

// bigWrap returns x less the nearest whole number of turns.
func bigWrap(x *big.Float) *big.Float {
	turn := add(bigPi, bigPi)
	whole, _ := add(quo(x, turn), big.NewFloat(float64(x.Sign())/2)).Int(nil)
	return sub(x, mul(turn, blank().SetInt(whole)))
}

func bigSin(x *big.Float) *big.Float {
	x = bigWrap(x)
	total, term, xx := blank(), x, mul(x, x)
	for k := int64(2); !negligible(term); k += 2 {
		total, term = add(total, term), quo(mul(term, xx), integer(-k*(k+1)))
	}
	return total
}

func bigCos(x *big.Float) *big.Float { return bigSin(add(x, quo(bigPi, integer(2)))) }

func bigExp(x *big.Float) *big.Float {
	x = quo(x, integer(1<<10))
	total, term := blank(), integer(1)
	for k := int64(1); !negligible(term); k++ {
		total, term = add(total, term), quo(mul(term, x), integer(k))
	}
	for range 10 {
		total = mul(total, total)
	}
	return total
}

func bigLog(x *big.Float) *big.Float {
	for range 8 {
		x = blank().Sqrt(x)
	}
	total, step := blank(), sub(integer(1), x)
	for k, power := int64(1), step; !negligible(power); k++ {
		total, power = sub(total, quo(power, integer(k))), mul(power, step)
	}
	return mul(total, integer(256))
}

// near fails unless got is within bound steps of want.
func near(t *testing.T, got Num, want *big.Float, bound float64, call ...any) {
	t.Helper()
	off, _ := mul(sub(value(got), want), integer(1<<32)).Float64()
	if off > bound || off < -bound {
		t.Fatalf("%v = %v, want %.30g: off by %g steps, more than %g", call, got, want, off, bound)
	}
}

func same[T comparable](t *testing.T, got, want T, call ...any) {
	t.Helper()
	if got != want {
		t.Fatalf("%v = %v, want %v", call, got, want)
	}
}

func panics(t *testing.T, message string, f func()) {
	t.Helper()
	defer func() {
		t.Helper()
		if got := fmt.Sprint(recover()); !strings.Contains(got, message) {
			t.Errorf("panic is %q, want one with %q", got, message)
		}
	}()
	f()
}
