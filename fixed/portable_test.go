package fixed

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"testing"
)

// Replays outlive releases, so even a result that is within its bound must not
// change. Run under each architecture, this also shows that they all agree.
func TestEveryResultIsFrozen(t *testing.T) {
	h := fnv.New64a()
	pairs(5000, func(a, b Num, r *rand.Rand) {
		c, unit := sample(r), Random(r, -One, One)
		v, w := Vec3{a, b, c}, Vec3{c, unit, b}
		fmt.Fprintln(h, a.Mul(b), a.Div(b|1), a.MulDiv(b, c|1), a.Mod(b|1), a.Lerp(b, unit), a.Abs().Sqrt(),
			a.Sin(), a.Cos(), a.WrapAngle(), Atan2(a, b), unit.Asin(), unit.Acos(),
			(unit * 24).Exp(), (a.Abs() | 1).Log(), (a.Abs() | 1).Pow(unit),
			a.Int(), a.Float64(), a.Float32(), FromFloat(a.Float64()*3),
			v.Dot(w), v.Cross(w), v.Len(), v.Normalize(), v.WithLen(c), Vec2{a, b}.Rotate(c))
	})
	same(t, fmt.Sprintf("%016x", h.Sum64()), "d4cd216109fab7cb", "digest")
}
