package space

import (
	"math/bits"

	"github.com/biota/biota/fixed"
)

// Contact is the shortest way to part two shapes, a and b, that overlap.
type Contact struct {
	Normal fixed.Vec2 // a unit vector that points from b to a
	Depth  fixed.Num  // rounded up, so that a.Moved(Normal.Scale(Depth)) does not overlap b
}

// Overlap reports whether a and b overlap, and how to part them. Shapes that only
// touch do not overlap: no move, however small, parts shapes that do. The test is exact.
func Overlap(a, b Shape) (Contact, bool) {
	a.repair()
	b.repair()
	return overlap(&a, &b)
}

func overlap(a, b *Shape) (Contact, bool) {
	switch {
	case a.len == 1 && b.len == 1:
		return overlapCircles(b.points[0].Sub(a.points[0]), a.radius+b.radius)
	case a.isBox() && b.isBox():
		return overlapBoxes(a.asBox(), b.asBox())
	case a.len == 0 || b.len == 0 || !a.bounds().meets(b.bounds()):
		return Contact{}, false
	}
	return overlapAny(a, b)
}

// overlapAny is overlap with no shortcut, for shapes that are not empty.
func overlapAny(a, b *Shape) (Contact, bool) {
	var r region
	r.set(a, b)
	f := r.nearest(fixed.Vec2{})
	if r.relationAt(f, fixed.Vec2{}) != overlapping {
		return Contact{}, false
	}
	if f.kind == inCore {
		f = feature{kind: atCorner}
		if r.len > 1 {
			f = feature{atEdge, bits.TrailingZeros(r.shallowest())}
		}
	}
	return parting(r.away(f), -r.distance(f), func(p fixed.Vec2) bool { return r.relation(p) == overlapping }), true
}

// overlapCircles is overlap for circles whose centres differ by offset.
func overlapCircles(offset fixed.Vec2, radii fixed.Num) (Contact, bool) {
	if !circlesOverlap(offset, radii) {
		return Contact{}, false
	}
	depth := radii - dot(offset, offset).root()
	return parting(awayFrom(offset), depth, func(p fixed.Vec2) bool { return circlesOverlap(offset.Sub(p), radii) }), true
}

func circlesOverlap(offset fixed.Vec2, radii fixed.Num) bool {
	return dot(offset, offset).less(product(radii, radii))
}

// parting returns a contact that does part the shapes. The normal and the move along
// it are rounded, so the depth may need a few steps more.
func parting(normal fixed.Vec2, depth fixed.Num, overlapsAfter func(move fixed.Vec2) bool) Contact {
	for extra := fixed.Step; overlapsAfter(normal.Scale(depth)); extra *= 2 {
		depth += extra
	}
	return Contact{normal, depth}
}

// overlaps is overlap without the contact, for shapes that are not empty.
func overlaps(a, b *Shape) bool {
	var r region
	r.set(a, b)
	return r.relation(fixed.Vec2{}) == overlapping
}
