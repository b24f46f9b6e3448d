package space

import (
	"math/bits"

	"github.com/biota/biota/fixed"
)

// A cast is a ray from the origin against the region of the two shapes. Exact tests
// decide whether the ray meets the region, and at which edge or rounded corner. The
// time comes from one division, and is then checked with the very move that the
// caller will make, because that is rounded too.

// Hit is where a moving shape, a, first meets another, b.
type Hit struct {
	Time   fixed.Num  // the share of the move, 0 to 1; a.Moved(move.Scale(Time)) does not overlap b, unless a did
	Point  fixed.Vec2 // on b's edge; where two sides meet, the middle of what they share
	Normal fixed.Vec2 // a unit vector that points from b to a
}

// Cast moves a along move, and reports whether and where it hits b. It tests the
// whole path, so nothing is too fast or too thin. A ray is a circle of radius 0.
//
// A shape that starts touching or overlapping b hits at time 0 only if it moves
// deeper. Grazing b is a miss, unless a has no area: for a point or a segment, b's
// edge is solid from its very corner, so that a ray cannot slip between two tiles.
func Cast(a Shape, move fixed.Vec2, b Shape) (Hit, bool) {
	a.repair()
	b.repair()
	hit, ok := cast(&a, limited(move), &b, squarest)
	return hit.Hit, ok
}

// impact is a Hit, with what Slide also needs to know.
type impact struct {
	Hit
	rounded bool // it is between a corner and a curve, or between two curves
}

// tieRule picks between two sides that are hit at once, as when corner meets corner.
// If the move meets both alike, the more level wins: a floor sooner than a wall.
type tieRule int

const (
	squarest tieRule = 1  // the side that is most in the way
	gentlest tieRule = -1 // the side that is least in the way, such as a ramp's slope at its foot
)

func cast(a *Shape, move fixed.Vec2, b *Shape, rule tieRule) (impact, bool) {
	if a.len == 0 || b.len == 0 || move == (fixed.Vec2{}) {
		return impact{}, false
	}
	if a.isBox() && b.isBox() {
		if _, sunk := overlapBoxes(a.asBox(), b.asBox()); !sunk {
			hit, ok := castBoxes(a.asBox(), move, b.asBox(), rule)
			return impact{Hit: hit}, ok
		}
	}
	if !a.bounds().swept(move).grown(slack).meets(b.bounds()) {
		return impact{}, false
	}
	return castAny(a, move, b, rule)
}

// slack is more than rounding can add to a distance. At one step after a hit's Time,
// the bounds of the two shapes are no further apart than this. The index relies on that.
const slack = 16 * fixed.Step

// castAny is cast with no shortcut, for shapes that are not empty and a move that is not zero.
func castAny(a *Shape, move fixed.Vec2, b *Shape, rule tieRule) (impact, bool) {
	var r region
	r.set(a, b)
	if across := r.across(move); across == apart || across == touching && a.hasArea() {
		return impact{}, false
	}
	f := r.nearest(fixed.Vec2{})
	if r.relationAt(f, fixed.Vec2{}) != apart {
		if f, ok := r.deeper(f, move, rule); ok {
			normal := r.away(f)
			point := r.contactPoint(f, normal, a, normal.Scale(-r.distance(f)), b)
			return impact{Hit{0, point, normal}, f.kind == atCorner}, true
		}
		if a.hasArea() || !r.startsAlongEdge(move) {
			return impact{}, false
		}
	}
	e, ok := r.enterByEdge(move, rule)
	if !ok {
		e = r.enterByCorner(move)
	}
	if e.behind || e.whole.less(e.part) {
		return impact{}, false
	}
	time := fixed.Num(0)
	if e.part.sign() > 0 {
		time = share(e.part, e.whole)
	}
	point := r.contactPoint(e.feature, e.normal, a, move.Scale(time), b)
	return impact{Hit{r.safeTime(e.feature, move, time), point, e.normal}, e.kind == atCorner}, true
}

// across returns how the endless line along move stands to the region.
func (r *region) across(move fixed.Vec2) relation {
	least := cross(move, r.corners[0])
	most := least
	for _, corner := range r.corners[1:r.len] {
		if side := cross(move, corner); side.less(least) {
			least = side
		} else if most.less(side) {
			most = side
		}
	}
	return relation(max(compareReach(least, r.radius, move), compareReach(most.neg(), r.radius, move)))
}

// faces reports whether move leads into edge i from outside.
func (r *region) faces(i int, move fixed.Vec2) bool { return cross(move, r.edges[i]).sign() < 0 }

// deeper reports whether move leads deeper into the region from the origin, and
// through which feature. f is the feature that is nearest the origin.
func (r *region) deeper(f feature, move fixed.Vec2, rule tieRule) (feature, bool) {
	if f.kind == atCorner {
		return f, dot(move, r.corners[f.index]).sign() > 0
	}
	if f.kind == atEdge {
		return f, r.faces(f.index, move)
	}
	edges := r.shallowest()
	for rest := edges; rest != 0; rest &= rest - 1 {
		if !r.faces(bits.TrailingZeros(rest), move) {
			return f, false
		}
	}
	return feature{atEdge, r.pick(edges, move, rule)}, edges != 0
}

// pick returns one of a set of edges that move hits at once.
func (r *region) pick(edges uint, move fixed.Vec2, rule tieRule) int {
	best := bits.TrailingZeros(edges)
	for rest := edges & (edges - 1); rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros(rest)
		normal, bestNormal := r.normal(i), r.normal(best)
		if order := int(rule) * dot(normal, move).compare(dot(bestNormal, move)); order < 0 || order == 0 && normal.Y.Abs() > bestNormal.Y.Abs() {
			best = i
		}
	}
	return best
}

// startsAlongEdge reports whether the origin is a sharp corner of the region, and move
// runs along one of its edges.
func (r *region) startsAlongEdge(move fixed.Vec2) bool {
	for i, edge := range r.edges[:edgeCount(r.len)] {
		start := i
		if dot(move, edge).sign() < 0 {
			start = next(i, r.len)
		}
		if r.radius == 0 && r.corners[start] == (fixed.Vec2{}) && cross(move, edge).sign() == 0 {
			return true
		}
	}
	return false
}

// entry is where a line through the origin enters a region.
type entry struct {
	feature
	normal      fixed.Vec2
	part, whole int128 // their ratio is the time, and errs toward the early side
	behind      bool   // the time is negative
}

// enterByEdge finds where the line along move enters, if that is by a straight side.
func (r *region) enterByEdge(move fixed.Vec2, rule tieRule) (entry, bool) {
	radiusSq := product(r.radius, r.radius)
	var crossed uint
	for i, edge := range r.edges[:edgeCount(r.len)] {
		if !r.faces(i, move) {
			continue
		}
		// The side is the edge, moved out by the radius. Its ends must not both be on one side of the line.
		lenSq, along := dot(edge, edge), dot(move, edge)
		if compareRoots(cross(move, r.corners[i]), lenSq, along, radiusSq) >= 0 &&
			compareRoots(cross(move, r.corners[next(i, r.len)]), lenSq, along, radiusSq) <= 0 {
			crossed |= 1 << i
		}
	}
	if crossed == 0 {
		return entry{}, false
	}
	i := r.pick(crossed, move, rule)
	edge, outside := r.edges[i], r.outside(i, fixed.Vec2{})
	reach := widen(r.radius)
	if !onAxis(edge) {
		reach = multiply(radiusSq, dot(edge, edge)).rootUp()
	}
	return entry{
		feature: feature{atEdge, i},
		normal:  r.normal(i),
		part:    outside.sub(reach),
		whole:   cross(edge, move),
		behind:  compareReach(outside, r.radius, edge) < 0,
	}, true
}

// enterByCorner finds the first circle round a corner that the line along move meets.
// There must be one.
func (r *region) enterByCorner(move fixed.Vec2) entry {
	e := entry{whole: dot(move, move)}
	reachSq := multiply(product(r.radius, r.radius), e.whole)
	// From the centre to the hit, against the move and across it, both times the move's length.
	var back, aside int128
	for i, corner := range r.corners[:r.len] {
		side := cross(move, corner)
		halfChordSq, missed := reachSq.sub(square(side))
		if missed {
			continue
		}
		along, halfChord := dot(move, corner), halfChordSq.rootUp()
		if part := along.sub(halfChord); e.kind != atCorner || part.less(e.part) {
			e.feature, e.part, e.behind = feature{atCorner, i}, part, along.sign() < 0
			back, aside = halfChord, side
		}
	}
	// Taken from these, the normal is good however small the circle is.
	down := max(back.bitLen()-62, aside.abs().bitLen()-62, 0)
	turn := unit(fixed.Vec2{X: fixed.Num(back.bitsFrom(down)), Y: fixed.Num(aside.bitsFrom(down))})
	e.normal = unit(move.Neg())
	if turn != (fixed.Vec2{}) {
		e.normal = e.normal.Scale(turn.X).Add(e.normal.Perp().Scale(turn.Y))
	}
	return e
}

// safeTime returns time if the rounded move up to it stays out of the region. If not,
// it returns an earlier time that does, and whose successor does not.
func (r *region) safeTime(f feature, move fixed.Vec2, time fixed.Num) fixed.Num {
	tooFar := func(t fixed.Num) bool {
		p := move.Scale(t)
		if r.radius == 0 && r.len == 2 && f.kind == atEdge {
			// A segment has no inside. Stop before it, or the next move would start on it and pass through.
			return r.outside(f.index, p).sign() <= 0 && r.coreBounds().grown(2*fixed.Step).meets(box{p, p})
		}
		return r.relation(p) == overlapping
	}
	good, bad := time, time
	for back := fixed.Step; good > 0 && tooFar(good); back *= 2 {
		good, bad = max(good-back, 0), good
	}
	for bad-good > fixed.Step {
		if middle := (good + bad) / 2; tooFar(middle) {
			bad = middle
		} else {
			good = middle
		}
	}
	return good
}

// contactPoint returns where a, once moved, touches b through feature f.
func (r *region) contactPoint(f feature, normal fixed.Vec2, a *Shape, moved fixed.Vec2, b *Shape) fixed.Vec2 {
	toEdgeOfB := normal.Scale(b.radius)
	if f.kind == atCorner {
		// Each corner of the region is the difference of just one pair of points.
		for _, p := range b.core() {
			for _, q := range a.core() {
				if p.Sub(q) == r.corners[f.index] {
					return p.Add(toEdgeOfB)
				}
			}
		}
	}
	edge := r.edges[f.index]
	fromB, toB := b.side(edge)
	fromB, toB = fromB.Add(toEdgeOfB), toB.Add(toEdgeOfB)
	toA, fromA := a.side(edge.Neg())
	toEdgeOfA := moved.Sub(normal.Scale(a.radius))
	from, to := fromA.Add(toEdgeOfA), toA.Add(toEdgeOfA)
	if dot(from.Sub(fromB), edge).sign() <= 0 {
		from = fromB
	}
	if dot(to.Sub(toB), edge).sign() >= 0 {
		to = toB
	}
	point := fixed.Vec2{X: (from.X + to.X) >> 1, Y: (from.Y + to.Y) >> 1}
	if edge.X == 0 {
		point.X = fromB.X
	} else if edge.Y == 0 {
		point.Y = fromB.Y
	}
	return point
}

// side returns the ends of the core's edge that runs in a direction, or twice the corner
// where such an edge would be.
func (s *Shape) side(direction fixed.Vec2) (from, to fixed.Vec2) {
	from, to = s.points[0], s.points[0]
	for _, p := range s.core()[1:] {
		switch further := cross(p.Sub(from), direction).sign(); {
		case further > 0:
			from, to = p, p
		case further == 0 && dot(p.Sub(from), direction).sign() > 0:
			to = p
		case further == 0:
			from = p
		}
	}
	return from, to
}
