package fixed

// Vec3 is a point or a direction in space. Compare two with ==.
type Vec3 struct{ X, Y, Z Num }

// Add returns v+w. It wraps round on overflow.
func (v Vec3) Add(w Vec3) Vec3 { return Vec3{v.X + w.X, v.Y + w.Y, v.Z + w.Z} }

// Sub returns v-w. It wraps round on overflow.
func (v Vec3) Sub(w Vec3) Vec3 { return Vec3{v.X - w.X, v.Y - w.Y, v.Z - w.Z} }

// Neg returns -v. A component that is Min stays so.
func (v Vec3) Neg() Vec3 { return Vec3{-v.X, -v.Y, -v.Z} }

// Scale returns v×k. It wraps round on overflow.
func (v Vec3) Scale(k Num) Vec3 { return Vec3{v.X.Mul(k), v.Y.Mul(k), v.Z.Mul(k)} }

// Div returns v÷k. It saturates on overflow and panics if k is zero.
func (v Vec3) Div(k Num) Vec3 { return Vec3{v.X.Div(k), v.Y.Div(k), v.Z.Div(k)} }

// Lerp applies [Num.Lerp] to each component.
func (v Vec3) Lerp(w Vec3, t Num) Vec3 {
	return Vec3{v.X.Lerp(w.X, t), v.Y.Lerp(w.Y, t), v.Z.Lerp(w.Z, t)}
}

// Clamp returns the point nearest v in the box with corners lo and hi.
func (v Vec3) Clamp(lo, hi Vec3) Vec3 {
	return Vec3{v.X.Clamp(lo.X, hi.X), v.Y.Clamp(lo.Y, hi.Y), v.Z.Clamp(lo.Z, hi.Z)}
}

// Dot returns the dot product, rounded once. It saturates on overflow.
func (v Vec3) Dot(w Vec3) Num {
	return sum(signedProduct(v.X, w.X), signedProduct(v.Y, w.Y), signedProduct(v.Z, w.Z))
}

// Cross returns the right-handed cross product, each component rounded once.
// It saturates on overflow.
func (v Vec3) Cross(w Vec3) Vec3 {
	return Vec3{
		determinant(v.Y, v.Z, w.Y, w.Z),
		determinant(v.Z, v.X, w.Z, w.X),
		determinant(v.X, v.Y, w.X, w.Y),
	}
}

// Len returns the length of v, or Max if it is greater.
func (v Vec3) Len() Num { return length(v.sumSqDiff(Vec3{})) }

// LenSq returns the squared length of v, or Max from a length of about 46341.
func (v Vec3) LenSq() Num { return lengthSq(v.sumSqDiff(Vec3{})) }

// Dist returns the distance from v to w, or Max if it is greater.
func (v Vec3) Dist(w Vec3) Num { return length(v.sumSqDiff(w)) }

// DistSq returns the squared distance, or Max from a distance of about 46341.
func (v Vec3) DistSq(w Vec3) Num { return lengthSq(v.sumSqDiff(w)) }

// Within reports whether w is at most dist from v. It is exact at every scale
// and takes no square root.
func (v Vec3) Within(w Vec3, dist Num) bool { return within(v.sumSqDiff(w), dist) }

func (v Vec3) sumSqDiff(w Vec3) uint128 {
	return sumSquares(absDiff(v.X, w.X), absDiff(v.Y, w.Y), absDiff(v.Z, w.Z))
}

// Normalize returns the unit vector along v, each component within 0.51 steps
// however long or short v is. A zero vector stays zero.
func (v Vec3) Normalize() Vec3 { return v.WithLen(One) }

// WithLen returns the vector of length l along v, or against it if l is
// negative. Each component is within 0.51 steps while |l| is under 2^20, and
// within 12 beyond. A zero vector stays zero.
func (v Vec3) WithLen(l Num) Vec3 {
	v.X, v.Y, v.Z = rescale(v.X, v.Y, v.Z, l)
	return v
}

// ClampLen returns v if it is no longer than limit, and else v.WithLen(limit).
// A negative limit counts as zero.
func (v Vec3) ClampLen(limit Num) Vec3 {
	if v.Within(Vec3{}, limit) {
		return v
	}
	return v.WithLen(max(limit, 0))
}

// Float64 returns the components of v as floats, for drawing.
func (v Vec3) Float64() (x, y, z float64) { return v.X.Float64(), v.Y.Float64(), v.Z.Float64() }

// String returns v as "(x, y, z)".
func (v Vec3) String() string {
	return "(" + v.X.String() + ", " + v.Y.String() + ", " + v.Z.String() + ")"
}
