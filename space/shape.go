package space

import (
	"errors"
	"fmt"
	"slices"

	"github.com/biota/biota/fixed"
)

const (
	maxPoints = 8

	// limit bounds coordinates, radii and moves. It leaves room for the sums of
	// differences that the tests form, and for 128-bit products of those.
	limit = fixed.One << 27
)

// Shape is a convex figure: all that is within a radius of a point, a segment or a
// polygon. The zero Shape is empty, and meets nothing.
//
// A Shape is a plain value that may be a field of an object. It is saved as
//
//	struct{ Points [8]fixed.Vec2; Len uint8; Radius fixed.Num }
//
// with the unused points zero. A loaded Shape whose points are not a convex polygon
// stands for their convex hull.
type Shape struct {
	// A field cannot share a method's name, so tags give the names in saves.
	points [maxPoints]fixed.Vec2 `saved:"Points"`
	len    uint8                 `saved:"Len"`
	radius fixed.Num             `saved:"Radius"`
}

// Box returns the rectangle with sides along the axes and with these opposite corners.
func Box(min, max fixed.Vec2) Shape { return boxAround(limited(min), limited(max)).shape() }

// Circle returns a disc, or a point if the radius is 0. A negative radius counts as 0.
func Circle(center fixed.Vec2, radius fixed.Num) Shape {
	return Shape{points: [maxPoints]fixed.Vec2{limited(center)}, len: 1, radius: radius.Clamp(0, limit)}
}

// Capsule returns all that is within radius of the segment from a to b: the segment
// itself if the radius is 0. A negative radius counts as 0.
func Capsule(a, b fixed.Vec2, radius fixed.Num) Shape {
	s := Circle(a, radius)
	if b = limited(b); b != s.points[0] {
		s.points[1], s.len = b, 2
	}
	return s
}

// Polygon returns the convex polygon with 3 to 8 corners, given in order, in either
// winding. It drops a point that repeats another or lies on a straight edge.
func Polygon(points ...fixed.Vec2) (Shape, error) {
	if len(points) > maxPoints {
		return Shape{}, fmt.Errorf("space: a Polygon has %d points, and at most %d fit: split it into several", len(points), maxPoints)
	}
	for i, p := range points {
		if p != limited(p) {
			return Shape{}, fmt.Errorf("space: point %d of a Polygon is %v: keep coordinates within ±%v", i, p, limit)
		}
	}
	s := hull(points, 0)
	if s.len < 3 {
		return Shape{}, errors.New("space: a Polygon has no area: give 3 points that are not on one line, or use Capsule for a segment and Circle for a point")
	}
	winding := 0
	for i, from := range points {
		j := next(i, len(points))
		for _, p := range points {
			side := cross(points[j].Sub(from), p.Sub(from)).sign()
			if side*winding < 0 {
				return Shape{}, fmt.Errorf("space: a Polygon is not convex at the edge from point %d %v to point %d %v: list the corners in order, or split it into convex parts", i, from, j, points[j])
			}
			if side != 0 {
				winding = side
			}
		}
	}
	return s, nil
}

// Moved returns s shifted by a vector. That is exact.
func (s Shape) Moved(by fixed.Vec2) Shape {
	for i := range min(s.len, maxPoints) {
		s.points[i] = s.points[i].Add(by)
	}
	return s
}

// Rotated returns s turned about the origin by angle radians, from +X toward +Y.
// It rounds as [fixed.Vec2.Rotate] does, so turn the original shape each time, not
// the last result.
func (s Shape) Rotated(angle fixed.Num) Shape {
	s.repair()
	turn := fixed.FromAngle(angle)
	for i, p := range s.core() {
		s.points[i] = limited(p.Scale(turn.X).Add(p.Perp().Scale(turn.Y)))
	}
	if s.len == 2 {
		return Capsule(s.points[0], s.points[1], s.radius)
	}
	// Rounding may have flattened a corner.
	return hull(s.core(), s.radius)
}

// Bounds returns the corners of the least box that holds s, or zeros if s is empty.
func (s Shape) Bounds() (lo, hi fixed.Vec2) {
	s.repair()
	b := s.bounds()
	return b.lo, b.hi
}

// Contains reports whether p is in s or on its edge.
func (s Shape) Contains(p fixed.Vec2) bool {
	s.repair()
	point := Circle(p, 0)
	if s.len == 0 || !s.bounds().meets(point.bounds()) {
		return false
	}
	var r region
	r.set(&point, &s)
	return r.relation(fixed.Vec2{}) != apart
}

// Dist returns the distance from p to s. It is 0 exactly when s contains p, and
// [fixed.Max] if s is empty.
func (s Shape) Dist(p fixed.Vec2) fixed.Num {
	s.repair()
	return s.dist(limited(p))
}

func (s *Shape) dist(p fixed.Vec2) fixed.Num {
	if s.len == 0 {
		return fixed.Max
	}
	if s.len == 1 {
		d := s.points[0].Sub(p)
		if !product(s.radius, s.radius).less(dot(d, d)) {
			return 0
		}
		return max(dot(d, d).root()-s.radius, fixed.Step)
	}
	point := Circle(p, 0)
	var r region
	r.set(&point, s)
	f := r.nearest(fixed.Vec2{})
	if r.relationAt(f, fixed.Vec2{}) != apart {
		return 0
	}
	return max(r.distance(f), fixed.Step)
}

// Points returns, in a new slice, a circle's centre, a capsule's ends, or a polygon's
// corners in the order that turns from +X toward +Y.
func (s Shape) Points() []fixed.Vec2 {
	s.repair()
	return slices.Clone(s.core())
}

// Radius returns how far s reaches beyond its [Shape.Points]: 0 for a box or a polygon.
func (s Shape) Radius() fixed.Num {
	s.repair()
	return s.radius
}

// The methods below need a shape that has been through repair.

// core returns the points that the radius is measured from.
func (s *Shape) core() []fixed.Vec2 { return s.points[:s.len] }

func (s *Shape) hasArea() bool { return s.radius > 0 || s.len > 2 }

// isBox reports whether s is a rectangle along the axes, from its first point to its third.
func (s *Shape) isBox() bool {
	p := &s.points
	return s.len == 4 && s.radius == 0 && p[0].X < p[2].X && p[0].Y < p[2].Y &&
		p[1] == fixed.Vec2{X: p[2].X, Y: p[0].Y} && p[3] == fixed.Vec2{X: p[0].X, Y: p[2].Y}
}

func (s *Shape) bounds() box {
	if s.len == 0 {
		return box{}
	}
	b := box{s.points[0], s.points[0]}
	for _, p := range s.core()[1:] {
		b = b.union(box{p, p})
	}
	return b.grown(s.radius)
}

func limited(v fixed.Vec2) fixed.Vec2 {
	return fixed.Vec2{X: v.X.Clamp(-limit, limit), Y: v.Y.Clamp(-limit, limit)}
}
