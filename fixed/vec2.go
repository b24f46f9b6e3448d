package fixed

// Vec2 is a point or a direction in the plane. Compare two with ==.
type Vec2 struct{ X, Y Num }

// Add returns v+w. It wraps round on overflow.
func (v Vec2) Add(w Vec2) Vec2 { return Vec2{v.X + w.X, v.Y + w.Y} }

// Sub returns v-w. It wraps round on overflow.
func (v Vec2) Sub(w Vec2) Vec2 { return Vec2{v.X - w.X, v.Y - w.Y} }

// Neg returns -v. A component that is Min stays so.
func (v Vec2) Neg() Vec2 { return Vec2{-v.X, -v.Y} }

// Scale returns v×k. It wraps round on overflow.
func (v Vec2) Scale(k Num) Vec2 { return Vec2{v.X.Mul(k), v.Y.Mul(k)} }

// Div returns v÷k. It saturates on overflow and panics if k is zero.
func (v Vec2) Div(k Num) Vec2 { return Vec2{v.X.Div(k), v.Y.Div(k)} }

// Lerp applies [Num.Lerp] to each component.
func (v Vec2) Lerp(w Vec2, t Num) Vec2 {
	return Vec2{v.X.Lerp(w.X, t), v.Y.Lerp(w.Y, t)}
}

// Clamp returns the point nearest v in the box with corners lo and hi.
func (v Vec2) Clamp(lo, hi Vec2) Vec2 {
	return Vec2{v.X.Clamp(lo.X, hi.X), v.Y.Clamp(lo.Y, hi.Y)}
}

// Dot returns the dot product, rounded once. It saturates on overflow.
func (v Vec2) Dot(w Vec2) Num {
	return sum(signedProduct(v.X, w.X), signedProduct(v.Y, w.Y), uint128{})
}

// Cross returns v.X×w.Y - v.Y×w.X, rounded once: positive if w's angle is up
// to half a turn more than v's. It saturates on overflow.
func (v Vec2) Cross(w Vec2) Num { return determinant(v.X, v.Y, w.X, w.Y) }

// Len returns the length of v, or Max if it is greater.
func (v Vec2) Len() Num { return length(v.sumSqDiff(Vec2{})) }

// LenSq returns the squared length of v, or Max from a length of about 46341.
func (v Vec2) LenSq() Num { return lengthSq(v.sumSqDiff(Vec2{})) }

// Dist returns the distance from v to w, or Max if it is greater.
func (v Vec2) Dist(w Vec2) Num { return length(v.sumSqDiff(w)) }

// DistSq returns the squared distance, or Max from a distance of about 46341.
func (v Vec2) DistSq(w Vec2) Num { return lengthSq(v.sumSqDiff(w)) }

// Within reports whether w is at most dist from v. It is exact at every scale
// and takes no square root.
func (v Vec2) Within(w Vec2, dist Num) bool { return within(v.sumSqDiff(w), dist) }

func (v Vec2) sumSqDiff(w Vec2) uint128 { return sumSquares(absDiff(v.X, w.X), absDiff(v.Y, w.Y), 0) }

// Normalize returns the unit vector along v, each component within 0.51 steps
// however long or short v is. A zero vector stays zero.
func (v Vec2) Normalize() Vec2 { return v.WithLen(One) }

// WithLen returns the vector of length l along v, or against it if l is
// negative. Each component is within 0.51 steps while |l| is under 2^20, and
// within 12 beyond. A zero vector stays zero.
func (v Vec2) WithLen(l Num) Vec2 {
	v.X, v.Y, _ = rescale(v.X, v.Y, 0, l)
	return v
}

// ClampLen returns v if it is no longer than limit, and else v.WithLen(limit).
// A negative limit counts as zero.
func (v Vec2) ClampLen(limit Num) Vec2 {
	if v.Within(Vec2{}, limit) {
		return v
	}
	return v.WithLen(max(limit, 0))
}

// FromAngle returns the unit vector at angle radians from +X toward +Y.
func FromAngle(angle Num) Vec2 { return Vec2{angle.Cos(), angle.Sin()} }

// Angle returns Atan2(v.Y, v.X).
func (v Vec2) Angle() Num { return Atan2(v.Y, v.X) }

// Perp returns v turned a quarter turn from +X toward +Y.
func (v Vec2) Perp() Vec2 { return Vec2{-v.Y, v.X} }

// Rotate returns v turned by angle radians from +X toward +Y. Each component is
// within 1 + 0.51×(|v.X|+|v.Y|) steps. It wraps round on overflow.
func (v Vec2) Rotate(angle Num) Vec2 {
	return v.Scale(angle.Cos()).Add(v.Perp().Scale(angle.Sin()))
}

// Float64 returns the components of v as floats, for drawing.
func (v Vec2) Float64() (x, y float64) { return v.X.Float64(), v.Y.Float64() }

// String returns v as "(x, y)".
func (v Vec2) String() string { return "(" + v.X.String() + ", " + v.Y.String() + ")" }
