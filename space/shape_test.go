package space

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
	"github.com/biota/biota/save"
)

func TestAFigureHasOneForm(t *testing.T) {
	square := boxAt(0, 0, 2, 2)
	for name, c := range map[string][2]Shape{
		"other corners":    {boxAt(2, 0, 0, 2), square},
		"other winding":    {polygon(at(2, 2), at(2, 0), at(0, 0), at(0, 2)), square},
		"needless points":  {polygon(at(0, 0), at(1, 0), at(2, 0), at(2, 2), at(0, 2), at(0, 0)), square},
		"moved":            {boxAt(1, 1, 3, 3).Moved(at(-1, -1)), square},
		"not turned":       {square.Rotated(0), square},
		"a flat box":       {boxAt(0, 1, 2, 1), Capsule(at(0, 1), at(2, 1), 0)},
		"a short capsule":  {Capsule(at(1, 1), at(1, 1), one), Circle(at(1, 1), one)},
		"negative radius":  {Circle(at(1, 1), -one), Circle(at(1, 1), 0)},
		"beyond the limit": {Circle(vec{X: fixed.Min}, fixed.Max), Circle(vec{X: -limit}, limit)},
	} {
		if c[0] != c[1] {
			t.Errorf("%s: got %v, want %v", name, c[0], c[1])
		}
	}
}

func TestPointsRadiusAndBounds(t *testing.T) {
	s := Capsule(at(3, 0), at(1, 0), fixed.Half).Rotated(fixed.Pi / 2)
	lo, hi := s.Bounds()
	near := func(p, q vec) bool { return p.Within(q, 4*fixed.Step) }
	if !slices.EqualFunc(append(s.Points(), lo, hi), []vec{at(0, 3), at(0, 1), at(-0.5, 0.5), at(0.5, 3.5)}, near) || s.Radius() != fixed.Half {
		t.Errorf("got %v, %v, and %v to %v", s.Points(), s.Radius(), lo, hi)
	}
}

func TestPolygonSaysWhatIsWrong(t *testing.T) {
	for _, c := range []struct {
		want   string
		points []vec
	}{
		{"no area", nil},
		{"no area", []vec{at(0, 0), at(1, 1), at(2, 2)}},
		{"has 9 points", make([]vec, 9)},
		{"point 1 of", []vec{at(0, 0), at(1e9, 1), at(2, 2)}},
		{"from point 1 (4, 0) to point 2 (1, 1)", []vec{at(0, 0), at(4, 0), at(1, 1), at(0, 4)}},
		{"not convex", []vec{at(0, 0), at(1, 1), at(1, 0), at(0, 1)}},
		{"not convex", []vec{at(0, 3), at(2, -3), at(-3, 1), at(3, 1), at(-2, -3)}},
	} {
		if _, err := Polygon(c.points...); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%v: got %v, want %q", c.points, err, c.want)
		}
	}
}

func TestTheZeroShapeMeetsNothing(t *testing.T) {
	var zero Shape
	wall := boxAt(-1, -1, 1, 1)
	_, overlapped := Overlap(zero, wall)
	_, hit := Cast(wall, at(1, 0), zero)
	moved, _ := Slide(zero, at(5, 0), level{wall}.near)
	lo, hi := zero.Bounds()
	if overlapped || hit || moved != at(5, 0) || zero.Contains(vec{}) || zero.Dist(vec{}) != fixed.Max ||
		zero.Moved(at(1, 1)).Rotated(one) != zero || len(zero.Points()) != 0 || lo != hi {
		t.Error("the zero Shape is not empty")
	}
}

func TestAShapeIsSavedInTheStatedForm(t *testing.T) {
	type form struct {
		Points [8]fixed.Vec2
		Len    uint8
		Radius fixed.Num
	}
	shape, plain := Capsule(at(1, 2), at(3, 4), one), form{[8]vec{at(1, 2), at(3, 4)}, 2, one}
	for _, opts := range [][]save.Option{nil, {save.JSON()}} {
		if got, want := saveOf(t, shape, opts), saveOf(t, plain, opts); !bytes.Equal(got, want) {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func saveOf[T any](t *testing.T, v T, opts []save.Option) []byte {
	type holder struct{ Shape T }
	s := biota.NewSchema()
	biota.Register[holder](s, "Holder")
	w, err := biota.NewWorld(s)
	must(t, err)
	biota.Create(w, holder{v})
	var out bytes.Buffer
	must(t, save.Write(&out, w, opts...))
	return out.Bytes()
}

// anyBits returns a shape that only a damaged file could give.
func anyBits(r *rand.Rand) Shape {
	num := func() fixed.Num {
		edges := []fixed.Num{fixed.Min, fixed.Max, limit, -limit, limit - 1, 0, 1}
		if r.IntN(3) == 0 {
			return edges[r.IntN(len(edges))]
		}
		return fixed.Num(r.Uint64()) >> r.IntN(64)
	}
	s := Shape{len: uint8(r.IntN(10)), radius: num()}
	for i := range s.points {
		s.points[i] = vec{X: num(), Y: num()}
	}
	return s
}

// useEveryWay calls everything, and checks what holds for shapes of any size.
func useEveryWay(t *testing.T, a Shape, move vec, b Shape) {
	if turned := a.Rotated(move.X); turned.len > 2 && !isConvex(turned.core()) {
		t.Fatalf("%v turned is %v", a, turned)
	}
	if b.Contains(move) != (b.Dist(move) == 0) {
		t.Fatalf("Contains and Dist disagree on %v and %v", b, move)
	}
	Slide(a, move, func(_, _ vec, add func(int, Shape)) { add(0, b); add(1, b.Moved(move)) })
	c, overlapped := Overlap(a, b)
	hit, ok := Cast(a, move, b)
	if a.len == 0 || b.len == 0 {
		return
	}
	wall := still(b)
	if overlapped != (separate(still(a), wall).versus(0) < 0) || overlapped && c.Depth <= 0 {
		t.Fatalf("Overlap(%v, %v) is %v %v", a, b, c, overlapped)
	}
	time := one
	if ok {
		time = hit.Time
	}
	if time < 0 || time > one || !overlapped && separate(exact(a, limited(move), 0, time), wall).versus(0) < 0 {
		t.Fatalf("Cast(%v, %v, %v) is %v %v", a, move, b, hit, ok)
	}
}

func TestNoLoadedShapePanics(t *testing.T) {
	r := seeded(12)
	for range 1500 * *rounds {
		useEveryWay(t, anyBits(r), anyBits(r).points[0], anyBits(r))
	}
}

func FuzzAnyShapes(f *testing.F) {
	type bits struct {
		Shapes [2]struct {
			Points [8]vec
			Len    uint8
			Radius fixed.Num
		}
		Move vec
	}
	r := seeded(13)
	for range 20 {
		var seed bits
		a, move, b := newMaker(r).pair()
		for i, s := range []Shape{a, b} {
			seed.Shapes[i].Points, seed.Shapes[i].Len, seed.Shapes[i].Radius = s.points, s.len, s.radius
		}
		seed.Move = move
		data, err := binary.Append(nil, binary.LittleEndian, seed)
		must(f, err)
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var v bits
		_, err := binary.Decode(append(slices.Clone(data), make([]byte, binary.Size(v))...), binary.LittleEndian, &v)
		must(t, err)
		a, b := v.Shapes[0], v.Shapes[1]
		useEveryWay(t, Shape{a.Points, a.Len, a.Radius}, v.Move, Shape{b.Points, b.Len, b.Radius})
	})
}
