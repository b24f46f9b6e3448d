package space

import "github.com/biota/biota/fixed"

// box is a rectangle along the axes, with its edge.
type box struct{ lo, hi fixed.Vec2 }

func boxAround(p, q fixed.Vec2) box { return box{p, p}.union(box{q, q}) }

func (b box) union(c box) box {
	return box{
		fixed.Vec2{X: min(b.lo.X, c.lo.X), Y: min(b.lo.Y, c.lo.Y)},
		fixed.Vec2{X: max(b.hi.X, c.hi.X), Y: max(b.hi.Y, c.hi.Y)},
	}
}

func (b box) grown(by fixed.Num) box {
	return box{fixed.Vec2{X: b.lo.X - by, Y: b.lo.Y - by}, fixed.Vec2{X: b.hi.X + by, Y: b.hi.Y + by}}
}

// swept returns the box that holds b all along a move.
func (b box) swept(move fixed.Vec2) box { return b.union(box{b.lo.Add(move), b.hi.Add(move)}) }

// meets reports whether the boxes touch or overlap. It has one branch, because the
// outcome is hard to predict.
func (b box) meets(c box) bool {
	return (b.hi.X-c.lo.X)|(c.hi.X-b.lo.X)|(b.hi.Y-c.lo.Y)|(c.hi.Y-b.lo.Y) >= 0
}

// gap returns the greater of the distances between the boxes along each axis.
func (b box) gap(c box) fixed.Num {
	return max(c.lo.X-b.hi.X, b.lo.X-c.hi.X, c.lo.Y-b.hi.Y, b.lo.Y-c.hi.Y, 0)
}

// minus returns the moves of a that make it meet b.
func (b box) minus(a box) box { return box{b.lo.Sub(a.hi), b.hi.Sub(a.lo)} }

func (b box) shape() Shape {
	if b.lo.X == b.hi.X || b.lo.Y == b.hi.Y {
		return Capsule(b.lo, b.hi, 0)
	}
	return Shape{points: [maxPoints]fixed.Vec2{b.lo, {X: b.hi.X, Y: b.lo.Y}, b.hi, {X: b.lo.X, Y: b.hi.Y}}, len: 4}
}

// asBox returns s, for which isBox holds.
func (s *Shape) asBox() box { return box{s.points[0], s.points[2]} }

// overlapBoxes is Overlap for two boxes, with the same results as for any polygons.
func overlapBoxes(a, b box) (Contact, bool) {
	r := b.minus(a)
	switch depth := min(-r.lo.Y, r.hi.X, r.hi.Y, -r.lo.X); {
	case depth <= 0:
		return Contact{}, false
	case depth == -r.lo.Y:
		return Contact{fixed.Vec2{Y: -fixed.One}, depth}, true
	case depth == r.hi.X:
		return Contact{fixed.Vec2{X: fixed.One}, depth}, true
	case depth == r.hi.Y:
		return Contact{fixed.Vec2{Y: fixed.One}, depth}, true
	default:
		return Contact{fixed.Vec2{X: -fixed.One}, depth}, true
	}
}

// castBoxes is Cast for two boxes that do not overlap, with the same results as for
// any polygons. On each axis the boxes overlap from one distance to another, and
// they hit if those two spans share some time.
func castBoxes(a box, move fixed.Vec2, b box, rule tieRule) (Hit, bool) {
	r := b.minus(a)
	inX, outX, speedX := r.lo.X, r.hi.X, move.X
	if speedX < 0 {
		inX, outX, speedX = -outX, -inX, -speedX
	}
	inY, outY, speedY := r.lo.Y, r.hi.Y, move.Y
	if speedY < 0 {
		inY, outY, speedY = -outY, -inY, -speedY
	}
	timeX, timeY := product(inX, speedY), product(inY, speedX)
	if !timeX.less(product(outY, speedX)) || !timeY.less(product(outX, speedY)) {
		return Hit{}, false
	}
	in, speed := inY, speedY
	alongX := timeY.less(timeX) || timeX == timeY && (speedX-speedY)*fixed.Num(rule) > 0
	if alongX {
		in, speed = inX, speedX
	}
	if in < 0 || in > speed {
		return Hit{}, false
	}
	hit := Hit{Time: share(widen(in), widen(speed))}
	moved := move.Scale(hit.Time)
	lo, hi := a.lo.Add(moved), a.hi.Add(moved)
	hit.Point.X = (max(lo.X, b.lo.X) + min(hi.X, b.hi.X)) >> 1
	hit.Point.Y = (max(lo.Y, b.lo.Y) + min(hi.Y, b.hi.Y)) >> 1
	switch {
	case alongX && move.X > 0:
		hit.Normal.X, hit.Point.X = -fixed.One, b.lo.X
	case alongX:
		hit.Normal.X, hit.Point.X = fixed.One, b.hi.X
	case move.Y > 0:
		hit.Normal.Y, hit.Point.Y = -fixed.One, b.lo.Y
	default:
		hit.Normal.Y, hit.Point.Y = fixed.One, b.hi.Y
	}
	return hit, true
}
