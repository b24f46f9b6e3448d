package space

import (
	"flag"
	"testing"

	"github.com/biota/biota/fixed"
)

var rounds = flag.Int("rounds", 1, "multiplies the number of random cases")

func TestOverlapAgreesWithExactArithmetic(t *testing.T) {
	r, seen := seeded(1), map[int]int{}
	for range 4000 * *rounds {
		a, _, b := newMaker(r).pair()
		checkOverlap(t, a, b)
		seen[separate(still(a), still(b)).versus(0)]++
	}
	if min(seen[-1], seen[0], seen[1]) < 100 {
		t.Errorf("too few cases overlap, touch or are apart: %v", seen)
	}
}

func checkOverlap(t *testing.T, a, b Shape) {
	t.Helper()
	c, ok := Overlap(a, b)
	want := separate(still(a), still(b))
	if _, reversed := Overlap(b, a); ok != (want.versus(0) < 0) || ok != reversed {
		t.Fatalf("Overlap(%v, %v) is %v, and reversed %v", a, b, ok, reversed)
	}
	if !ok {
		return
	}
	parted := separate(still(a.Moved(c.Normal.Scale(c.Depth))), still(b))
	if want.versus(-c.Depth) < 0 || !want.near(-c.Depth, tolerance) || (c.Normal.Len()-one).Abs() > 4 || parted.versus(0) < 0 {
		t.Fatalf("Overlap(%v, %v) is %v, which is not the shortest way to part them", a, b, c)
	}
}

func TestDistAndContainsAgreeWithExactArithmetic(t *testing.T) {
	r := seeded(2)
	for range 3000 * *rounds {
		a, _, b := newMaker(r).pair()
		p := a.Points()[0]
		want := separate(still(Circle(p, 0)), still(b))
		inside, dist := want.versus(0) <= 0, b.Dist(p)
		if b.Contains(p) != inside || (dist == 0) != inside || !inside && !want.near(dist, 2*fixed.Step) {
			t.Fatalf("%v and %v: Contains is %v and Dist is %v", b, p, b.Contains(p), dist)
		}
	}
}

func TestShortcutsGiveTheSameBits(t *testing.T) {
	r, hits := seeded(3), 0
	for range 60_000 * *rounds {
		m := newMaker(r)
		a, move, b := m.pair()
		switch r.IntN(3) {
		case 0:
			a, b = Box(a.Bounds()), Box(b.Bounds())
		case 1:
			a, b = Circle(a.points[0], m.num().Abs()), Circle(b.points[0], b.radius)
		}
		got, gotOK := Overlap(a, b)
		if want, ok := overlapAny(&a, &b); got != want || gotOK != ok || overlaps(&a, &b) != ok {
			t.Fatalf("Overlap(%v, %v) is %v, and without shortcuts %v", a, b, got, want)
		}
		if move == (vec{}) {
			continue
		}
		hit, hitOK := Cast(a, move, b)
		if want, ok := castAny(&a, move, &b, squarest); hit != want.Hit || hitOK != ok {
			t.Fatalf("Cast(%v, %v, %v) is %v %v, and without shortcuts %v %v", a, move, b, hit, hitOK, want, ok)
		}
		gentle, _ := cast(&a, move, &b, gentlest)
		if want, _ := castAny(&a, move, &b, gentlest); gentle != want {
			t.Fatalf("for a slide, %v by %v hits %v at %v, and without shortcuts %v", a, move, b, gentle, want)
		}
		if hitOK {
			hits++
		}
	}
	if hits < 5000 {
		t.Errorf("only %d cases hit", hits)
	}
}

func TestShapesThatOnlyTouchDoNotOverlap(t *testing.T) {
	tile := boxAt(0, 0, 4, 4)
	for name, c := range map[string]struct {
		a, b Shape
		want Contact
	}{
		"boxes side by side":    {boxAt(4, 1, 5, 2), tile, Contact{}},
		"circle on a corner":    {Circle(at(7, 8), 5*one), tile, Contact{}},
		"point on an edge":      {Circle(at(2, 0), 0), tile, Contact{}},
		"segments on one line":  {Capsule(at(0, 0), at(2, 2), 0), Capsule(at(1, 1), at(3, 3), 0), Contact{}},
		"point inside":          {Circle(at(3, 2), 0), tile, Contact{at(1, 0), one}},
		"one step deep":         {boxAt(4, 1, 5, 2).Moved(vec{X: -1}), tile, Contact{at(1, 0), fixed.Step}},
		"segments that cross":   {Capsule(at(0, -1), at(0, 5), 0), Capsule(at(-3, 0), at(3, 0), 0), Contact{at(0, 1), one}},
		"circles on one centre": {Circle(at(1, 1), one), Circle(at(1, 1), 2*one), Contact{at(0, -1), 3 * one}},
	} {
		if got, ok := Overlap(c.a, c.b); got != c.want || ok != (c.want != Contact{}) {
			t.Errorf("%s: got %v %v, want %v", name, got, ok, c.want)
		}
	}
}
