package space

import "github.com/biota/biota/fixed"

// A Shape may come from a file with any bits in it, or have been moved out of range.
// Every exported function therefore repairs its own copy first. The rest of the
// package can then rely on coordinates within the limit, on points that differ, and
// on polygons that turn strictly left at each corner and go round once.

// repair makes s valid, and leaves a valid shape as it is.
func (s *Shape) repair() {
	s.len, s.radius = min(s.len, maxPoints), s.radius.Clamp(0, limit)
	for i, p := range s.core() {
		if uint64(p.X+limit)|uint64(p.Y+limit) >= uint64(2*limit) {
			s.points[i] = limited(p)
		}
	}
	switch {
	case s.len == 0:
		s.radius = 0
	case s.len == 2 && s.points[0] == s.points[1]:
		s.len = 1
	case s.len > 2 && !s.isBox() && !isConvex(s.core()):
		*s = hull(s.core(), s.radius)
	}
}

// isConvex reports whether a ring turns left at each point, and goes round once.
func isConvex(ring []fixed.Vec2) bool {
	rounds := 0
	before := ring[0].Sub(ring[len(ring)-1])
	for i, p := range ring {
		edge := ring[next(i, len(ring))].Sub(p)
		if cross(before, edge).sign() <= 0 {
			return false
		}
		if inSecondHalf(before) && !inSecondHalf(edge) {
			rounds++
		}
		before = edge
	}
	return rounds == 1
}

// hull returns the convex hull of up to 8 points, starting from the lowest. From each
// corner it goes to the point that has no other on its right.
func hull(points []fixed.Vec2, radius fixed.Num) Shape {
	if len(points) == 0 {
		return Shape{}
	}
	s := Shape{radius: radius}
	first := points[lowest(points, 1)]
	for from := first; ; {
		s.points[s.len] = from
		s.len++
		var edge fixed.Vec2
		for _, p := range points {
			to := p.Sub(from)
			if side := cross(edge, to).sign(); side < 0 || side == 0 && dot(edge, edge).less(dot(to, to)) {
				edge = to
			}
		}
		if from = from.Add(edge); from == first {
			return s
		}
	}
}

// lowest returns the index of the point with the least Y, and of those the least X.
// With a sign of -1 it returns the opposite extreme.
func lowest(points []fixed.Vec2, sign fixed.Num) (index int) {
	for i, p := range points {
		if d := p.Sub(points[index]); inSecondHalf(fixed.Vec2{X: d.X * sign, Y: d.Y * sign}) {
			index = i
		}
	}
	return index
}

// inSecondHalf reports whether v's angle is half a turn or more.
func inSecondHalf(v fixed.Vec2) bool { return v.Y < 0 || v.Y == 0 && v.X < 0 }

// compareAngles orders directions by their angle from +X, up to a full turn.
func compareAngles(v, w fixed.Vec2) int {
	switch second := inSecondHalf(v); {
	case second == inSecondHalf(w):
		return cross(w, v).sign()
	case second:
		return 1
	}
	return -1
}

// next returns the index after i in a ring of n.
func next(i, n int) int {
	if i+1 == n {
		return 0
	}
	return i + 1
}
