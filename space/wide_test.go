package space

import (
	"math/big"
	"testing"
)

func words(ws ...uint64) *big.Int {
	n := new(big.Int)
	for _, w := range ws {
		n.Lsh(n, 64).Add(n, new(big.Int).SetUint64(w))
	}
	return n
}

func (x int128) big() *big.Int { return add(new(big.Int).Lsh(big.NewInt(x.hi), 64), words(x.lo)) }

func TestWideIntegersAgreeWithMathBig(t *testing.T) {
	r := seeded(7)
	// Runs of ones and zeros are where carries and estimates go wrong.
	random := func() int128 {
		x := int128{int64(r.Uint64() >> 4 >> r.IntN(61)), r.Uint64()}
		switch r.IntN(4) {
		case 0:
			return int128{0, x.lo >> r.IntN(64)}
		case 1:
			return widen(1).shiftLeft(r.IntN(124)).sub(int128{0, r.Uint64N(2)})
		}
		return x
	}
	for range 20_000 {
		x, y, p, q := random(), random(), random(), random()
		if got, want := x.root(), new(big.Int).Sqrt(x.big()); int64(got) != want.Int64() {
			t.Fatalf("the root of %v is %d, want %v", x.big(), got, want)
		}
		xy := multiply(x, y)
		if words(xy.w3, xy.w2, xy.w1, xy.w0).Cmp(mul(x.big(), y.big())) != 0 {
			t.Fatalf("%v × %v is %v", x.big(), y.big(), xy)
		}
		up := xy.rootUp().big()
		under := sub(up, add(new(big.Int).Rsh(up, 60), big.NewInt(1)))
		if want := mul(x.big(), y.big()); mul(up, up).Cmp(want) < 0 || up.Sign() > 0 && mul(under, under).Cmp(want) >= 0 {
			t.Fatalf("the root of %v, rounded up, is %v", want, up)
		}
		if want := mul(mul(x.big(), x.big()), p.big()).Cmp(mul(mul(y.big(), y.big()), q.big())); compareRoots(x, p, y, q) != want || compareRoots(x.neg(), p, y.neg(), q) != -want {
			t.Fatalf("compareRoots(%v, %v, %v, %v) is not %d", x, p, y, q, want)
		}
		if y.less(x) {
			x, y = y, x
		}
		if y.sign() > 0 {
			if want := new(big.Int).Div(new(big.Int).Lsh(x.big(), 32), y.big()); int64(share(x, y)) != want.Int64() {
				t.Fatalf("%v ÷ %v is %d, want %v", x.big(), y.big(), share(x, y), want)
			}
		}
	}
}
