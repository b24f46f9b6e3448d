package fixed

import (
	"math/rand/v2"
	"testing"
)

func TestAngleConstantsAreTheNearest(t *testing.T) {
	near(t, Pi, bigPi, 0.5)
	near(t, TwoPi, mul(bigPi, integer(2)), 0.5)
	near(t, HalfPi, quo(bigPi, integer(2)), 0.5)
}

func TestSineAndCosineKeepTheirBoundAtEveryAngle(t *testing.T) {
	pairs(1500, func(a, _ Num, r *rand.Rand) {
		for _, n := range []Num{a, Random(r, -TwoPi, TwoPi)} {
			near(t, n.Sin(), bigSin(value(n)), 0.51, n, "Sin")
			near(t, n.Cos(), bigCos(value(n)), 0.51, n, "Cos")
			w := n.WrapAngle()
			same(t, w, w.Clamp(-Pi, Pi), n, "WrapAngle")
			near(t, 0, bigWrap(sub(value(w), value(n))), 0.51, "the turn from", n, "to", w)
		}
	})
}

func TestRightAnglesGiveExactValues(t *testing.T) {
	same(t, FromAngle(0), Vec2{One, 0})
	same(t, FromAngle(HalfPi), Vec2{0, One})
	same(t, FromAngle(Pi), Vec2{-One, 0})
	same(t, FromAngle(-HalfPi), Vec2{0, -One})
	same(t, [...]Num{Atan2(0, 0), Atan2(0, 1), Atan2(1, 0), Atan2(0, -1)}, [...]Num{0, 0, HalfPi, Pi})
}

func TestNegatingAnAngleMirrorsTheResult(t *testing.T) {
	pairs(10000, func(a, b Num, _ *rand.Rand) {
		if a == Min || a == 0 {
			return
		}
		same(t, (-a).Sin(), -a.Sin(), a, "Sin")
		same(t, (-a).Cos(), a.Cos(), a, "Cos")
		same(t, (-a).WrapAngle(), -a.WrapAngle(), a, "WrapAngle")
		same(t, Atan2(-a, b), -Atan2(a, b), "Atan2", a, b)
	})
}

func TestInverseFunctionsKeepTheirBound(t *testing.T) {
	pairs(1000, func(y, x Num, r *rand.Rand) {
		near(t, Atan2(y, x), bigAtan2(value(y), value(x)), 0.51, "Atan2", y, x)
		y2, x2 := Random(r, -One, One), Random(r, -One, One)
		near(t, Atan2(y2, x2), bigAtan2(value(y2), value(x2)), 0.51, "Atan2", y2, x2)

		n := [...]Num{y, y2, One - y}[r.UintN(3)]
		leg := value(n.Clamp(-One, One))
		other := blank().Sqrt(sub(integer(1), mul(leg, leg)))
		near(t, n.Asin(), bigAtan2(leg, other), 0.51, n, "Asin")
		near(t, n.Acos(), bigAtan2(other, leg), 0.51, n, "Acos")
	})
}
