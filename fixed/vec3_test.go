package fixed

import (
	"math/big"
	"math/rand/v2"
	"testing"
)

// vectors yields pairs whose parts are of mixed sizes, of one size, and all edges.
func vectors(count int, f func(v, w Vec3, k Num)) {
	pairs(count, func(a, b Num, r *rand.Rand) {
		f(Vec3{a, sample(r), sample(r)}, Vec3{b, sample(r), sample(r)}, sample(r))
		shift := r.UintN(64)
		like := func() Num { return Num(r.Uint64()) >> shift }
		f(Vec3{like(), like(), like()}, Vec3{like(), like(), like()}, like())
		f(Vec3{a, a, a}, Vec3{b, b, b}, b)
		f(Vec3{a, a, b}, Vec3{b, -b, One}, a)
	})
}

func distSq(v, w Vec3) *big.Int {
	total := new(big.Int)
	for _, p := range [][2]Num{{v.X, w.X}, {v.Y, w.Y}, {v.Z, w.Z}} {
		d := minus(exact(p[0]), exact(p[1]))
		total.Add(total, d.Mul(d, d))
	}
	return total
}

func TestProductsRoundOnceAndSaturate(t *testing.T) {
	det := func(a, b, c, d Num) Num { return saturated(toSteps(minus(times(a, b), times(c, d)))) }
	vectors(3000, func(v, w Vec3, _ Num) {
		dot := plus(plus(times(v.X, w.X), times(v.Y, w.Y)), times(v.Z, w.Z))
		same(t, v.Dot(w), saturated(toSteps(dot)), v, "Dot", w)
		cross := Vec3{det(v.Y, w.Z, v.Z, w.Y), det(v.Z, w.X, v.X, w.Z), det(v.X, w.Y, v.Y, w.X)}
		same(t, v.Cross(w), cross, v, "Cross", w)
	})
}

func TestLengthsDoNotOverflowEarly(t *testing.T) {
	vectors(3000, func(v, w Vec3, k Num) {
		lenSq, apart := distSq(v, Vec3{}), distSq(v, w)
		same(t, v.Len(), saturated(nearestRoot(lenSq)), v, "Len")
		same(t, v.LenSq(), saturated(toSteps(lenSq)), v, "LenSq")
		same(t, v.Dist(w), saturated(nearestRoot(apart)), v, "Dist", w)
		same(t, v.DistSq(w), saturated(toSteps(apart)), v, "DistSq", w)
		for _, d := range []Num{k, v.Dist(w), v.Dist(w) - 1} {
			same(t, v.Within(w, d), d >= 0 && apart.Cmp(times(d, d)) <= 0, v, "Within", w, d)
		}
	})
}

func TestRescalingKeepsItsBoundForAnyVector(t *testing.T) {
	vectors(1500, func(v, _ Vec3, k Num) {
		if v == (Vec3{}) {
			same(t, v.WithLen(k), v)
			return
		}
		have := blank().Sqrt(blank().SetInt(distSq(v, Vec3{})))
		check := func(got Vec3, l Num, name string) {
			bound := 0.51
			if l.Abs() >= One<<20 {
				bound = 12
			}
			for _, p := range [][2]Num{{got.X, v.X}, {got.Y, v.Y}, {got.Z, v.Z}} {
				near(t, p[0], quo(mul(integer(int64(p[1])), value(l)), have), bound, v, name, l)
			}
		}
		check(v.Normalize(), One, "Normalize")
		check(v.WithLen(k), k, "WithLen")
		if have.Cmp(integer(int64(k))) <= 0 {
			same(t, v.ClampLen(k), v, v, "ClampLen", k)
		} else {
			check(v.ClampLen(k), max(k, 0), "ClampLen")
		}
	})
}

func TestVectorArithmeticIsComponentwise(t *testing.T) {
	at := func(x, y, z int) Vec3 { return Vec3{FromInt(x), FromInt(y), FromInt(z)} }
	v, w := at(2, -4, 6), at(10, 20, 40)
	same(t, v.Add(w), at(12, 16, 46))
	same(t, v.Sub(w), at(-8, -24, -34))
	same(t, v.Neg(), at(-2, 4, -6))
	same(t, v.Scale(3*Half), at(3, -6, 9))
	same(t, v.Div(2*One), at(1, -2, 3))
	same(t, v.Lerp(w, Half), at(6, 8, 23))
	same(t, v.Clamp(at(0, -1, 0), at(9, 9, 5)), at(2, -1, 5))
	same(t, v.String(), "(2, -4, 6)")
	x, y, z := v.Float64()
	same(t, [3]float64{x, y, z}, [3]float64{2, -4, 6})
}
