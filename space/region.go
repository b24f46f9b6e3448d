package space

import (
	"math/bits"

	"github.com/biota/biota/fixed"
)

// Every test between shapes a and b is a test between a point and one shape: the
// set of moves that would make a meet b (their Minkowski difference). That is a
// convex polygon, the core, with the sum of the radii round it. The shapes overlap
// if the origin is inside it, and a cast is a ray from the origin.
//
// A region is made of differences, so no result depends on where in the world the
// shapes are. Its tests are exact. Only distances, times and normals are rounded.

// region is the set of moves that make one shape meet another.
type region struct {
	corners [2 * maxPoints]fixed.Vec2 // of the core, turning left, from the lowest
	edges   [2 * maxPoints]fixed.Vec2 // the direction from each corner to the next; one step long if on an axis
	len     int                       // 1 for a point, which has no edge; 2 for a segment, which has two
	radius  fixed.Num
}

// relation is how two shapes stand, which is the sign of the distance between them.
type relation int

const (
	overlapping relation = iota - 1
	touching
	apart
)

// feature is the part of a region's core that is nearest a point.
type feature struct {
	kind  featureKind
	index int // of the corner or the edge
}

type featureKind int

const (
	inCore featureKind = iota // the point is in the core or on its outline
	atCorner
	atEdge
)

// set makes r the region of a and b, which are not empty. It merges the edges of b
// and those of a, reversed, in order of angle.
func (r *region) set(a, b *Shape) {
	r.radius, r.len = a.radius+b.radius, 0
	ringA, ringB := a.core(), b.core()
	i, j := lowest(ringA, -1), lowest(ringB, 1)
	leftA, leftB := edgeCount(len(ringA)), edgeCount(len(ringB))
	r.corners[0] = ringB[j].Sub(ringA[i])
	for leftA+leftB > 0 {
		nextI, nextJ := next(i, len(ringA)), next(j, len(ringB))
		edgeA, edge := ringA[i].Sub(ringA[nextI]), ringB[nextJ].Sub(ringB[j])
		r.corners[r.len] = ringB[j].Sub(ringA[i])
		order := leftB - leftA
		if leftA > 0 && leftB > 0 {
			order = compareAngles(edgeA, edge)
		}
		if order <= 0 {
			i, leftA, edge = nextI, leftA-1, edgeA
		}
		if order >= 0 {
			j, leftB = nextJ, leftB-1
		}
		if onAxis(edge) {
			edge = fixed.Vec2{X: edge.X.Clamp(-1, 1), Y: edge.Y.Clamp(-1, 1)}
		}
		r.edges[r.len] = edge
		r.len++
	}
	r.len = max(r.len, 1)
}

func edgeCount(corners int) int {
	if corners == 1 {
		return 0
	}
	return corners
}

// outside returns how far p is outside the line of edge i, times the edge's length.
func (r *region) outside(i int, p fixed.Vec2) int128 { return cross(p.Sub(r.corners[i]), r.edges[i]) }

// normal returns the outward unit normal of edge i.
func (r *region) normal(i int) fixed.Vec2 { return unit(r.edges[i].Perp().Neg()) }

func (r *region) nearest(p fixed.Vec2) feature {
	before := r.edges[r.len-1]
	for i, corner := range r.corners[:r.len] {
		d, edge := p.Sub(corner), r.edges[i]
		if dot(d, edge).sign() <= 0 {
			if dot(d, before).sign() >= 0 && d != (fixed.Vec2{}) {
				return feature{atCorner, i}
			}
		} else if cross(d, edge).sign() > 0 && dot(p.Sub(r.corners[next(i, r.len)]), edge).sign() < 0 {
			return feature{atEdge, i}
		}
		before = edge
	}
	return feature{kind: inCore}
}

// relation returns how the shapes stand once the first has moved by p.
func (r *region) relation(p fixed.Vec2) relation { return r.relationAt(r.nearest(p), p) }

// relationAt is relation, given the feature that is nearest p.
func (r *region) relationAt(f feature, p fixed.Vec2) relation {
	switch {
	case f.kind == atCorner:
		d := p.Sub(r.corners[f.index])
		return relation(dot(d, d).compare(product(r.radius, r.radius)))
	case f.kind == atEdge:
		return relation(compareReach(r.outside(f.index, p), r.radius, r.edges[f.index]))
	case r.radius == 0:
		for i := range r.len {
			if r.outside(i, p).sign() == 0 {
				return touching
			}
		}
	}
	return overlapping
}

// shallowest returns the edges that are nearest the origin, which is in the core, as a
// set of bits. It is empty if the core is a point.
func (r *region) shallowest() (set uint) {
	var best, bestLenSq int128
	for i, edge := range r.edges[:edgeCount(r.len)] {
		outside, lenSq := r.outside(i, fixed.Vec2{}), dot(edge, edge)
		order := outside.compare(best)
		if lenSq != bestLenSq {
			order = compareRoots(outside, bestLenSq, best, lenSq)
		}
		switch {
		case set == 0 || order > 0:
			set, best, bestLenSq = 1<<i, outside, lenSq
		case order == 0:
			set |= 1 << i
		}
	}
	return set
}

// distance returns the distance from the origin to the region's outline, by way of a
// corner or an edge, rounded down. It is negative inside.
func (r *region) distance(f feature) fixed.Num {
	corner, edge := r.corners[f.index], r.edges[f.index]
	switch {
	case f.kind == atCorner:
		return dot(corner, corner).root() - r.radius
	case onAxis(edge):
		return fixed.Num(cross(edge, corner).lo) - r.radius
	}
	// A longer edge has a length with more good bits.
	up := max(61-bits.Len64(uint64(edge.X.Abs()|edge.Y.Abs())), 0)
	edge.X, edge.Y = edge.X<<up, edge.Y<<up
	return cross(edge, corner).floorDiv(dot(edge, edge).root()) - r.radius
}

// away returns the unit vector that leads out of the region from the origin, by way
// of a corner or an edge.
func (r *region) away(f feature) fixed.Vec2 {
	if f.kind == atEdge {
		return r.normal(f.index)
	}
	return awayFrom(r.corners[f.index])
}

// awayFrom returns the unit vector from center to the origin, or -Y if they are one.
func awayFrom(center fixed.Vec2) fixed.Vec2 {
	if center == (fixed.Vec2{}) {
		return fixed.Vec2{Y: -fixed.One}
	}
	return unit(center.Neg())
}

func (r *region) coreBounds() box {
	b := box{r.corners[0], r.corners[0]}
	for _, p := range r.corners[1:r.len] {
		b = b.union(box{p, p})
	}
	return b
}
