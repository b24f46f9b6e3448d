package fixed

import "math/bits"

// Vec2 and Vec3 share these functions. A sum of squares is kept in 128 bits, so a
// length is right even where its square does not fit a Num.

// sumSquares returns x²+y²+z² for magnitudes. Each is capped at 2^63, which keeps
// the sum within 128 bits and is still enough to saturate a length.
func sumSquares(x, y, z uint64) uint128 {
	x, y, z = min(x, 1<<63), min(y, 1<<63), min(z, 1<<63)
	return product(x, x).add(product(y, y)).add(product(z, z))
}

// length returns the root of a sum of squares, saturating.
func length(sq uint128) Num { return withSign(sq.sqrt(), false) }

// lengthSq returns a sum of squares, saturating.
func lengthSq(sq uint128) Num { return withSign(sq.narrow(), false) }

// within reports whether the root of a sum of squares is at most limit, exactly.
func within(sq uint128, limit Num) bool {
	return limit >= 0 && !product(uint64(limit), uint64(limit)).less(sq)
}

// rescale returns (x, y, z) with length l, or zero if it has no direction.
func rescale(x, y, z, l Num) (Num, Num, Num) {
	a, b, c := magnitude(x), magnitude(y), magnitude(z)
	if a|b|c == 0 {
		return 0, 0, 0
	}
	// With the greatest component at 62 bits, a vector a few steps long keeps its
	// direction, and one longer than Max has a length to divide by.
	up := bits.LeadingZeros64(a | b | c)
	a, b, c = a<<up>>2, b<<up>>2, c<<up>>2
	have, want := sumSquares(a, b, c).sqrt(), magnitude(l)
	x = withSign(product(a, want).div(have), x^l < 0)
	y = withSign(product(b, want).div(have), y^l < 0)
	if z != 0 {
		z = withSign(product(c, want).div(have), z^l < 0)
	}
	return x, y, z
}
