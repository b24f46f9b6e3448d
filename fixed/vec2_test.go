package fixed

import (
	"math/rand/v2"
	"testing"
)

func TestVec2AgreesWithVec3InThePlane(t *testing.T) {
	lift := func(v Vec2) Vec3 { return Vec3{v.X, v.Y, 0} }
	vectors(2000, func(a, b Vec3, k Num) {
		a.Z, b.Z = 0, 0
		v, w := Vec2{a.X, a.Y}, Vec2{b.X, b.Y}
		same(t,
			[...]Num{v.Dot(w), v.Cross(w), v.Len(), v.LenSq(), v.Dist(w), v.DistSq(w)},
			[...]Num{a.Dot(b), a.Cross(b).Z, a.Len(), a.LenSq(), a.Dist(b), a.DistSq(b)}, v, w)
		same(t, v.Within(w, k), a.Within(b, k), v, w, k)
		want := []Vec3{
			a.Add(b), a.Sub(b), a.Neg(), a.Scale(k), a.Div(k | 1), a.Lerp(b, k), a.Clamp(b.Neg(), b),
			a.Normalize(), a.WithLen(k), a.ClampLen(k),
		}
		for i, got := range []Vec2{
			v.Add(w), v.Sub(w), v.Neg(), v.Scale(k), v.Div(k | 1), v.Lerp(w, k), v.Clamp(w.Neg(), w),
			v.Normalize(), v.WithLen(k), v.ClampLen(k),
		} {
			same(t, lift(got), want[i], "call", i, v, w, k)
		}
	})
}

func TestRotateKeepsItsBound(t *testing.T) {
	pairs(500, func(x, y Num, r *rand.Rand) {
		v, angle := Vec2{x / 4, y / 4}, Random(r, -TwoPi, TwoPi)
		sin, cos := bigSin(value(angle)), bigCos(value(angle))
		got, bound := v.Rotate(angle), 1+0.51*(v.X.Abs()+v.Y.Abs()).Float64()
		near(t, got.X, sub(mul(value(v.X), cos), mul(value(v.Y), sin)), bound, v, "Rotate", angle)
		near(t, got.Y, add(mul(value(v.X), sin), mul(value(v.Y), cos)), bound, v, "Rotate", angle)
	})
}

func TestAngleUndoesFromAngle(t *testing.T) {
	for a := -Pi + One/100; a < Pi; a += One / 100 {
		near(t, FromAngle(a).Angle(), value(a), 1, "Angle of FromAngle", a)
	}
}
