package space

import (
	"math/big"
	"math/rand/v2"

	"github.com/biota/biota/fixed"
)

// This file is the reference for the tests: the same questions, answered the slow way
// in math/big. It shares no code with the package, and builds no Minkowski difference.

type vec = fixed.Vec2

const (
	one       = fixed.One
	tolerance = one / 1024
)

func at(x, y float64) vec { return vec{X: fixed.FromFloat(x), Y: fixed.FromFloat(y)} }

func boxAt(x0, y0, x1, y1 float64) Shape { return Box(at(x0, y0), at(x1, y1)) }

func polygon(points ...vec) Shape {
	s, err := Polygon(points...)
	if err != nil {
		panic(err)
	}
	return s
}

// bigVec counts 2^-32 of a step, so that a move times a Time is exact.
type bigVec struct{ x, y *big.Int }

func times(a, b fixed.Num) *big.Int    { return mul(big.NewInt(int64(a)), big.NewInt(int64(b))) }
func scaled(v vec, k fixed.Num) bigVec { return bigVec{times(v.X, k), times(v.Y, k)} }
func mul(a, b *big.Int) *big.Int       { return new(big.Int).Mul(a, b) }
func add(a, b *big.Int) *big.Int       { return new(big.Int).Add(a, b) }
func sub(a, b *big.Int) *big.Int       { return new(big.Int).Sub(a, b) }

func (v bigVec) sub(w bigVec) bigVec     { return bigVec{sub(v.x, w.x), sub(v.y, w.y)} }
func (v bigVec) dot(w bigVec) *big.Int   { return add(mul(v.x, w.x), mul(v.y, w.y)) }
func (v bigVec) cross(w bigVec) *big.Int { return sub(mul(v.x, w.y), mul(v.y, w.x)) }

// figure is a set of points whose hull, with the radius round it, is a shape.
type figure struct {
	points []bigVec
	radius fixed.Num
}

// exact returns s at each of some times along a move, and all that lies between.
func exact(s Shape, move vec, moments ...fixed.Num) figure {
	f := figure{radius: s.Radius()}
	for _, time := range moments {
		for _, p := range s.Points() {
			f.points = append(f.points, scaled(p, one).sub(scaled(move, -time)))
		}
	}
	return f
}

func still(s Shape) figure { return exact(s, vec{}, 0) }

// sides returns each pair of points that has none on its right, as a start and a direction.
func (f figure) sides() (sides [][2]bigVec) {
	for _, p := range f.points {
	pairs:
		for _, q := range f.points {
			d := q.sub(p)
			if d.x.Sign() == 0 && d.y.Sign() == 0 {
				continue
			}
			for _, other := range f.points {
				if d.cross(other.sub(p)).Sign() < 0 {
					continue pairs
				}
			}
			sides = append(sides, [2]bigVec{p, d})
		}
	}
	return sides
}

// separation is a signed distance between two cores, as a signed square: ±num/den.
type separation struct {
	num, den *big.Int
	radii    fixed.Num
}

// gapAlong returns how far a lies beyond b along an axis, which is negative if their shadows overlap.
func gapAlong(axis bigVec, a, b figure) separation {
	least, most := axis.dot(a.points[0]), axis.dot(b.points[0])
	for _, p := range a.points {
		if d := axis.dot(p); d.Cmp(least) < 0 {
			least = d
		}
	}
	for _, p := range b.points {
		if d := axis.dot(p); d.Cmp(most) > 0 {
			most = d
		}
	}
	gap := sub(least, most)
	return separation{mul(gap, new(big.Int).Abs(gap)), axis.dot(axis), a.radius + b.radius}
}

// separate returns the signed distance: the greatest gap along any axis. That is found
// along the normal of a side, or along the line between two points.
func separate(a, b figure) separation {
	axes := []bigVec{scaled(vec{X: 1}, 1)}
	for _, side := range b.sides() {
		axes = append(axes, bigVec{side[1].y, new(big.Int).Neg(side[1].x)})
	}
	for _, side := range a.sides() {
		axes = append(axes, bigVec{new(big.Int).Neg(side[1].y), side[1].x})
	}
	closest := a.points[0].sub(b.points[0])
	for _, p := range a.points {
		for _, q := range b.points {
			if d := p.sub(q); d.dot(d).Cmp(closest.dot(closest)) < 0 {
				closest = d
			}
		}
	}
	if closest.dot(closest).Sign() != 0 {
		axes = append(axes, closest)
	}
	best := gapAlong(axes[0], a, b)
	for _, axis := range axes[1:] {
		if s := gapAlong(axis, a, b); s.compare(best) > 0 {
			best = s
		}
	}
	return best
}

func (s separation) compare(t separation) int { return mul(s.num, t.den).Cmp(mul(t.num, s.den)) }

// versus compares the distance between the shapes' edges with d, exactly.
func (s separation) versus(d fixed.Num) int {
	return s.compare(separation{num: mul(times(d+s.radii, one), times((d+s.radii).Abs(), one)), den: big.NewInt(1)})
}

func (s separation) near(d, within fixed.Num) bool {
	return s.versus(d-within) >= 0 && s.versus(d+within) <= 0
}

// maker makes cases at one scale. On a lattice, touching and parallel cases are common.
type maker struct {
	*rand.Rand
	size    fixed.Num
	lattice bool
}

func newMaker(r *rand.Rand) maker {
	sizes := []fixed.Num{16 * fixed.Step, one / 100, one, 40 * one, 3500 * one}
	return maker{r, sizes[r.IntN(len(sizes))], r.IntN(2) == 0}
}

func (m maker) num() fixed.Num {
	if m.lattice {
		return m.size / 4 * fixed.Num(m.IntN(9)-4)
	}
	return fixed.Num(m.Int64N(int64(2*m.size+1))) - m.size
}

func (m maker) vec() vec { return vec{X: m.num(), Y: m.num()} }

// hair returns a vector of at most a step or two, and often zero.
func (m maker) hair() vec {
	if m.IntN(2) == 0 {
		return vec{}
	}
	return vec{X: fixed.Num(m.IntN(5) - 2), Y: fixed.Num(m.IntN(5) - 2)}
}

func (m maker) shape() Shape {
	switch m.IntN(8) {
	case 0:
		return Circle(m.vec(), 0)
	case 1:
		return Capsule(m.vec(), m.vec().Add(m.hair()), 0)
	case 2:
		return Circle(m.vec(), m.num().Abs()/2)
	case 3:
		return Capsule(m.vec(), m.vec().Add(m.hair()), m.num().Abs()/2)
	case 4, 5:
		return Box(m.vec(), m.vec())
	}
	points := make([]vec, 3+m.IntN(6))
	for i := range points {
		points[i] = m.vec()
	}
	return hull(points, 0)
}

// pair returns two shapes somewhere in the stated range, and a move for the first.
// Some have been brought within a hair of touching.
func (m maker) pair() (a Shape, move vec, b Shape) {
	far := vec{X: fixed.Random(m.Rand, -990_000*one, 990_000*one), Y: fixed.Random(m.Rand, -990_000*one, 990_000*one)}
	a, b = m.shape().Moved(far), m.shape().Moved(far)
	move = m.vec().Scale(2 * one).Add(m.hair())
	switch c, ok := Overlap(a, b); {
	case ok && m.IntN(3) > 0:
		a = a.Moved(c.Normal.Scale(c.Depth))
		if m.IntN(2) == 0 { // a path that grazes, or all but
			move = c.Normal.Perp().Scale(m.num()).Add(m.hair())
			a = a.Moved(move.Scale(-fixed.Half * fixed.Num(m.IntN(2))))
		}
	case m.IntN(2) == 0:
		a = a.Moved(move.Scale(-fixed.Half))
	}
	return a.Moved(m.hair()), move, b
}

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 13)) }
