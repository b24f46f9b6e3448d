package space

import (
	"testing"

	"github.com/biota/biota/fixed"
)

func TestCastAgreesWithExactArithmetic(t *testing.T) {
	r, seen := seeded(4), map[string]int{}
	for range 3000 * *rounds {
		a, move, b := newMaker(r).pair()
		seen[checkCast(t, a, move, b)]++
	}
	for _, outcome := range []string{"hit", "miss", "deeper", "leaves"} {
		if seen[outcome] < 100 {
			t.Errorf("too few cases are %q: %v", outcome, seen)
		}
	}
}

// checkCast compares a cast with the reference, and returns what kind of case it was.
func checkCast(t *testing.T, a Shape, move vec, b Shape) string {
	t.Helper()
	hit, ok := Cast(a, move, b)
	fail := func(why string) {
		t.Helper()
		t.Fatalf("Cast(%v, %v, %v) is %v %v: %s", a, move, b, hit, ok, why)
	}
	wall := still(b)
	distance := func(moments ...fixed.Num) separation { return separate(exact(a, move, moments...), wall) }
	start := distance(0)
	if ok && ((hit.Normal.Len()-one).Abs() > 4 || hit.Normal.Dot(move) > tolerance || b.Dist(hit.Point) > tolerance) {
		fail("the normal or the point is wrong")
	}
	if start.versus(0) <= 0 {
		// The distance is convex in time. If it falls over the first step of time it falls
		// from the start, and if it falls from the start the normal shows that.
		change := distance(fixed.Step).compare(start)
		alongEdge := !a.hasArea() && start.versus(0) == 0 && change == 0
		if change < 0 && !ok || ok && hit.Time != 0 || ok && change >= 0 && !alongEdge && distance(-fixed.Step).compare(start) <= 0 {
			fail("it starts in contact")
		}
		if ok {
			return "deeper"
		}
		return "leaves"
	}
	path := distance(0, one).versus(0)
	if !ok {
		if path < 0 || path == 0 && !a.hasArea() {
			fail("it should hit")
		}
		return "miss"
	}
	if path > 0 && distance(0, one).versus(fixed.Step) > 0 || a.hasArea() && distance(0, 2*one).versus(0) >= 0 {
		fail("it should miss")
	}
	moved := a.Moved(move.Scale(hit.Time))
	if hit.Time < 0 || hit.Time > one || distance(0, hit.Time).versus(0) < 0 || separate(still(moved), wall).versus(0) < 0 {
		fail("it is late")
	}
	if !distance(hit.Time).near(0, tolerance) || moved.Dist(hit.Point) > tolerance {
		fail("it stops short")
	}
	if !gapAlong(scaled(hit.Normal, one), still(moved), wall).near(0, tolerance) {
		fail("the normal does not separate the shapes")
	}
	// Unless the path runs within rounding of b, the hit is at most the tolerance further on.
	later := min(hit.Time+tolerance.Div(move.Len()), hit.Time+tolerance)
	if distance(0, later).versus(0) > 0 && distance(hit.Time+fixed.Step).versus(2*fixed.Step) > 0 {
		fail("it is early")
	}
	return "hit"
}

func TestCastRulesForTouchingAndGrazing(t *testing.T) {
	tile, ray := boxAt(0, 0, 4, 4), func(x, y float64) Shape { return Circle(at(x, y), 0) }
	miss := Hit{}
	for name, c := range map[string]struct {
		a    Shape
		move vec
		b    Shape
		want Hit
	}{
		"box meets box":              {boxAt(-3, 1, -2, 2), at(4, 0), tile, Hit{fixed.Half, at(0, 1.5), at(-1, 0)}},
		"circle meets box":           {Circle(at(1, -3), one), at(0, 8), tile, Hit{one / 4, at(1, 0), at(0, -1)}},
		"circle meets circle":        {Circle(at(-7, 0), one), at(8, 0), Circle(at(0, 0), 2*one), Hit{fixed.Half, at(-2, 0), at(-1, 0)}},
		"arrives at the very end":    {boxAt(-3, 1, -2, 2), at(2, 0), tile, Hit{one, at(0, 1.5), at(-1, 0)}},
		"corner on corner":           {boxAt(-2, -2, -1, -1), at(2, 2), tile, Hit{fixed.Half, at(0, 0), at(0, -1)}},
		"box grazes":                 {boxAt(-3, -1, -2, 0), at(9, 0), tile, miss},
		"circle grazes":              {Circle(at(-3, -1), one), at(9, 0), tile, miss},
		"box grazes a segment":       {boxAt(-3, -1, -2, 0), at(9, 0), Capsule(at(0, 0), at(4, 0), 0), miss},
		"ray grazes":                 {ray(-2, 0), at(4, 0), tile, Hit{fixed.Half, at(0, 0), at(-1, 0)}},
		"ray grazes a circle":        {ray(-2, -1), at(4, 0), Circle(at(0, 0), one), Hit{fixed.Half, at(0, -1), at(0, -1)}},
		"ray meets a segment's end":  {ray(-2, 0), at(4, 0), Capsule(at(0, 0), at(4, 0), 0), Hit{fixed.Half, at(0, 0), at(-1, 0)}},
		"ray starts in a seam":       {ray(0, 0), at(4, 0), tile, Hit{0, at(0, 0), at(-1, 0)}},
		"ray starts along an edge":   {ray(1, 0), at(4, 0), tile, miss},
		"ray leaves a corner":        {ray(0, 0), at(1, -1), tile, miss},
		"touches and moves in":       {boxAt(1, -1, 2, 0), at(5, 1), tile, Hit{0, at(1.5, 0), at(0, -1)}},
		"touches and moves along":    {boxAt(1, -1, 2, 0), at(5, 0), tile, miss},
		"overlaps and moves deeper":  {boxAt(1, -0.5, 2, 0.5), at(0, 1), tile, Hit{0, at(1.5, 0), at(0, -1)}},
		"overlaps and moves out":     {boxAt(1, -0.5, 2, 0.5), at(0, -0.25), tile, miss},
		"overlaps and does not move": {boxAt(1, -0.5, 2, 0.5), vec{}, tile, miss},
	} {
		if got, ok := Cast(c.a, c.move, c.b); got != c.want || ok != (c.want != miss) {
			t.Errorf("%s: got %v %v, want %v", name, got, ok, c.want)
		}
	}
}

func TestAFastBulletHitsAThinWall(t *testing.T) {
	r := seeded(5)
	for i := range 2000 {
		m := maker{r, one, false}
		center, angle := m.vec().Scale(990_000*one), m.num()
		wall := Capsule(at(0, -50), at(0, 50), 0).Rotated(angle).Moved(center)
		bullet := Circle(center.Add(at(-4000, 0)).Add(m.vec()), fixed.Num(i%2)*one/1000)
		move := at(10_000, 0).Add(m.vec())
		// It must not get through by trying again from where it stopped.
		for range 5 {
			hit, ok := Cast(bullet, move, wall)
			if !ok {
				t.Fatalf("%v went through %v by %v", bullet, wall, move)
			}
			bullet, move = bullet.Moved(move.Scale(hit.Time)), move.Div(32*one)
		}
	}
}

func TestARayCannotSlipBetweenTwoTiles(t *testing.T) {
	r := seeded(6)
	for range 2000 {
		angle := fixed.Random(r, 0, 7*one) * fixed.Num(r.IntN(2))
		left, right := boxAt(-1, 0, 0, 1).Rotated(angle), boxAt(0, 0, 1, 1).Rotated(angle)
		down := at(0, 1).Rotate(angle)
		ray, move := Circle(down.Scale(-one*fixed.Num(r.IntN(3))), 0), down.Scale(9*one)
		_, hitLeft := Cast(ray, move, left)
		if _, hitRight := Cast(ray, move, right); !hitLeft && !hitRight {
			t.Fatalf("%v slipped through at an angle of %v", ray, angle)
		}
	}
}
