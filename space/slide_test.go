package space

import (
	"slices"
	"testing"

	"github.com/biota/biota/fixed"
)

// level is a list of walls, each known by its index.
type level []Shape

func (l level) near(lo, hi vec, add func(int, Shape)) {
	for i := range l {
		if l[i].bounds().meets(box{lo, hi}) {
			add(i, l[i])
		}
	}
}

// slide also checks that a shape which starts clear ends clear.
func (l level) slide(t *testing.T, s Shape, move vec) (vec, []Bump[int]) {
	t.Helper()
	moved, bumps := Slide(s, move, l.near)
	if !l.overlaps(s) && l.overlaps(s.Moved(moved)) {
		t.Fatalf("%v, slid by %v, ends inside a wall after %v", s, move, moved)
	}
	return moved, bumps
}

func (l level) overlaps(s Shape) bool {
	return slices.ContainsFunc(l, func(wall Shape) bool { _, ok := Overlap(s, wall); return ok })
}

// floor returns two rows of tiles whose top is at Y = 0, from X = -20 to 20.
func floor() (l level) {
	for x := -20.0; x < 20; x++ {
		l = append(l, boxAt(x, 0, x+1, 1), boxAt(x, 1, x+1, 2))
	}
	return l
}

// walkers stand on Y = 0.
var walkers = []Shape{
	boxAt(-1, -2, 0, 0), boxAt(-0.4, -1.8, 0.4, 0), Circle(at(0, -0.5), fixed.Half),
	Capsule(at(0, -1.5), at(0, -0.25), one/4), polygon(at(0, 0), at(1, -1), at(-1, -1)),
	Circle(vec{}, 0), Capsule(at(0, 0), at(0, -1), 0),
}

func TestSeamsNeverCatchASlide(t *testing.T) {
	r := seeded(8)
	for i := range 3000 * *rounds {
		m := maker{r, 4 * one, i%2 == 0}
		// Any quarter turn, which is exact, or any angle, which leaves lips.
		angle := fixed.Pi / 2 * fixed.Num(r.IntN(4))
		if i%3 == 0 {
			angle = m.num()
		}
		far, tiles := m.vec().Scale(200_000*one), floor()
		for i := range tiles {
			tiles[i] = tiles[i].Rotated(angle).Moved(far)
		}
		r.Shuffle(len(tiles), func(i, j int) { tiles[i], tiles[j] = tiles[j], tiles[i] })
		height := m.num().Abs() * fixed.Num(r.IntN(2))
		s := walkers[r.IntN(len(walkers))].Moved(vec{X: m.num(), Y: -height}).Rotated(angle).Moved(far)
		for range 3 {
			move := vec{X: m.num(), Y: m.num().Abs() * fixed.Num(r.IntN(3))}
			fall := min(move.Y, height)
			moved, bumps := tiles.slide(t, s, move.Rotate(angle))
			if !moved.Rotate(-angle).Within(vec{X: move.X, Y: fall}, one/256) {
				t.Fatalf("case %d: %v at an angle of %v, %v high, slid by %v and not %v: %v", i, s, angle, height, moved.Rotate(-angle), move, bumps)
			}
			for _, b := range bumps {
				if !b.Normal.Rotate(-angle).Within(at(0, -1), one/100) {
					t.Fatalf("case %d: %v at an angle of %v, %v high, slid by %v, met a hidden wall: %v", i, s, angle, height, move, bumps)
				}
			}
			if move.Y > height+one/100 && len(bumps) == 0 {
				t.Fatalf("case %d: the floor was not reported", i)
			}
			s, height = s.Moved(moved), height-fall
		}
	}
}

func TestSlideStopsJustShortOfAWall(t *testing.T) {
	r := seeded(9)
	for range 2000 {
		m := maker{r, one, false}
		angle, far, gap := 4*m.num(), m.vec().Scale(900_000*one), m.num().Abs()*9000
		s := walkers[r.IntN(len(walkers))].Moved(vec{Y: -gap}).Rotated(angle).Moved(far)
		wall := level{boxAt(-50, 0, 50, float64(r.IntN(2))).Rotated(angle).Moved(far)}
		moved, bumps := wall.slide(t, s, at(0, 10_000).Rotate(angle))
		if !moved.Rotate(-angle).Within(vec{Y: gap}, one/256) || len(bumps) != 1 || (bumps[0].Time-gap/10_000).Abs() > tolerance {
			t.Fatalf("%v, %v from a wall, moved by %v: %v", s, gap, moved.Rotate(-angle), bumps)
		}
	}
}

func TestSlideInCornersOnSlopesAndThroughGaps(t *testing.T) {
	body, ball := boxAt(-1, -1, 0, 0), Circle(at(-1, -0.5), fixed.Half)
	room := append(floor(), boxAt(2, -1, 3, 0), boxAt(2, -2, 3, -1))
	ramp := floor()
	for x := 0.0; x < 8; x++ {
		ramp = append(ramp, polygon(at(x, -x), at(x+1, -x), at(x+1, -x-1)), boxAt(x+1, -x-1, x+2, -x))
	}
	tunnel := append(floor(), boxAt(1, -2, 2, -1), boxAt(2, -2, 3, -1))
	wedge := level{Capsule(at(0, 0), at(-3, -4), 0), Capsule(at(0, 0), at(3, -4), 0)}
	up, left, slope := at(0, -1), at(-1, 0), at(-1, -1).Normalize()
	for name, c := range map[string]struct {
		level      level
		s          Shape
		move, want vec
		normals    []vec
	}{
		"free":                      {room, body, at(1, -1), at(1, -1), nil},
		"into a corner":             {room, body, at(5, 1), at(2, 0), []vec{up, left}},
		"in a corner":               {room, body.Moved(at(2, 0)), at(5, 1), at(0, 0), []vec{up, left}},
		"a ball into a corner":      {room, ball, at(5, 1), at(2.5, 0), []vec{up, left}},
		"a point into a corner":     {room, Circle(at(0.5, 0), 0), at(5, 1), at(1.5, 0), []vec{up, left}},
		"up a wall":                 {room, body.Moved(at(2, 0)), at(1, -1.5), at(0, -1.5), []vec{left}},
		"onto a ramp":               {ramp, body.Moved(at(-1, 0)), at(7, 0), at(4, -3), []vec{slope}},
		"onto a ramp with a lip":    {append(floor(), polygon(at(0, 0), at(9, 0), at(9, -9)).Moved(vec{Y: -99})), body.Moved(at(-1, 0)), at(7, 0), at(4, -3), []vec{slope}},
		"a lip just before a wall":  {append(room, boxAt(1.99, -0.0001, 2, 0)), body, at(5, 0), at(2, 0), []vec{left}},
		"up a ramp, with gravity":   {ramp, body.Moved(at(1, -1)), at(5, 1), at(2, -2), []vec{slope}},
		"down a ramp":               {ramp, body.Moved(at(4, -4)), at(-1, 3), at(-2, 2), []vec{slope}},
		"down a ramp to the floor":  {ramp, body.Moved(at(1, -1)), at(0, 9), at(-1, 1), []vec{slope, up}},
		"a tunnel that just fits":   {tunnel, body, at(5, 1), at(5, 0), []vec{up}},
		"the same, a hair too high": {tunnel, body.Moved(vec{Y: -9}), at(5, 0), at(5, 0), nil},
		"a step is no seam":         {append(floor(), boxAt(2, -0.01, 3, 0)), body, at(5, 0), at(2, 0), []vec{left}},
		"sunk, and walking":         {floor(), body.Moved(at(0.05, 0.1)), at(5, 0), at(5, -0.1), nil},
		"sunk, and pressed down":    {floor(), body.Moved(at(0.05, 0.1)), at(5, 1), at(5, -0.1), []vec{up}},
		"sunk, and leaving":         {floor(), body.Moved(at(0, 0.1)), at(0, -0.05), at(0, -0.05), nil},
		"sunk, with no room":        {level{boxAt(-9, 0, 9, 9), boxAt(-9, -1, 9, -0.95)}, body.Moved(at(0, 0.1)), at(1, 1), at(1, 0), []vec{up}},
		"into a wedge":              {wedge, Circle(at(0.5, -4), 3*one/5), at(0, 9), at(-0.5, 3), []vec{at(-0.8, -0.6), at(0.8, -0.6)}},
	} {
		moved, bumps := c.level.slide(t, c.s, c.move)
		same := func(b Bump[int], normal vec) bool { return b.Normal.Within(normal, tolerance) }
		if !moved.Within(c.want, tolerance) || !slices.EqualFunc(bumps, c.normals, same) {
			t.Errorf("%s: moved by %v with %v, want %v with the normals %v", name, moved, bumps, c.want, c.normals)
		}
	}
}

func TestABoxInACaveBumpsOnlyFacesThatShow(t *testing.T) {
	r := seeded(17)
	for i := range 60 * *rounds {
		var cave level
		solid, cells := map[vec]bool{}, []vec(nil)
		for y := -6.0; y <= 6; y++ {
			for x := -6.0; x <= 6; x++ {
				if max(x*x, y*y) == 36 || (x != 0 || y != 0) && r.IntN(4) == 0 {
					cave, cells, solid[at(x, y)] = append(cave, boxAt(x, y, x+1, y+1)), append(cells, at(x, y)), true
				}
			}
		}
		m := maker{r, one << r.IntN(3), i%2 == 0}
		s := Box(vec{}, []vec{at(1, 1), at(0.5, 1), at(0.7, 0.9)}[i%3])
		for range 100 {
			move := m.vec()
			moved, bumps := cave.slide(t, s, move)
			var blocked vec
			for _, b := range bumps {
				if !onAxis(b.Normal) || solid[cells[b.With].Add(b.Normal)] {
					t.Fatalf("%v, slid by %v, bumped a hidden face: %v", s, move, bumps)
				}
				blocked = blocked.Add(vec{X: b.Normal.X.Abs(), Y: b.Normal.Y.Abs()})
			}
			if lost := move.Sub(moved); blocked.X == 0 && lost.X.Abs() > one/256 || blocked.Y == 0 && lost.Y.Abs() > one/256 {
				t.Fatalf("%v, slid by %v, moved by only %v: %v", s, move, moved, bumps)
			}
			s = s.Moved(moved)
		}
	}
}

func TestSlideIgnoresWallsThatNeedNotBeAdded(t *testing.T) {
	r := seeded(18)
	for range 1500 * *rounds {
		m, walls := maker{r, one, false}, make(level, 8)
		for i := range walls {
			walls[i] = m.shape().Moved(m.vec().Scale(2 * one))
		}
		s, move := m.shape(), m.vec()
		moved, bumps := Slide(s, move, walls.near)
		all, allBumps := Slide(s, move, func(_, _ vec, add func(int, Shape)) { walls.near(at(-99, -99), at(99, 99), add) })
		if moved != all || !slices.Equal(bumps, allBumps) {
			t.Fatalf("%v, slid by %v, moves by %v among the near walls and by %v among all", s, move, moved, all)
		}
	}
}

func TestSlideNeverLeavesAClosedRoom(t *testing.T) {
	r := seeded(10)
	for i := range 150 * *rounds {
		m := maker{r, one, i%2 == 0}
		inside := boxAt(-4, -4, 4, 4).Rotated(m.num())
		corners := inside.Points()
		var room level
		for i, p := range corners {
			room = append(room, Capsule(p, corners[(i+1)%4], 0))
		}
		s := m.shape()
		for range 12 {
			if wall := m.shape().Moved(m.vec().Scale(4 * one)); !(level{wall}).overlaps(s) {
				room = append(room, wall)
			}
		}
		for range 40 {
			move := m.vec().Scale(one << r.IntN(6))
			moved, bumps := room.slide(t, s, move)
			if s = s.Moved(moved); !inside.Contains(s.points[0]) || moved.Len() > move.Len()+one/256 {
				t.Fatalf("case %d: %v got there by %v, asked for %v: %v", i, s, moved, move, bumps)
			}
		}
	}
}

// corridor returns a passage of tiles between Y = -1 and 0, with a wide opening above it from X = 3 to 6.
func corridor() (l level) {
	for x := -9.0; x < 19; x++ {
		if l = append(l, boxAt(x, 0, x+1, 1)); x < 3 || x >= 6 {
			l = append(l, boxAt(x, -2, x+1, -1))
		}
	}
	return l
}

func TestRoundShapeIsNotCaughtInAGapOfItsOwnSize(t *testing.T) {
	r, walls := seeded(19), corridor()
	shapes := []Shape{Circle(at(0, -0.5), one/2), Capsule(at(0, -0.75), at(0, -0.25), one/4), Circle(at(0, -0.5), one/2-9)}
	for i := range 1500 * *rounds {
		// Speeds such as 0.2 add up to a few steps beside a seam, or beside an end of the opening.
		seam, beside := float64(r.IntN(3)*3), fixed.Num(r.IntN(9)-4)<<r.IntN(16)
		s := shapes[i%len(shapes)].Moved(at(seam, 0)).Moved(vec{X: beside})
		move := vec{X: one / 5 * fixed.Num(1-2*r.IntN(2)), Y: one / 10 * fixed.Num(r.IntN(11)-5)}
		turned, l := i%2 == 0, slices.Clone(walls)
		turn := func(v vec) vec {
			if turned {
				return v.Perp()
			}
			return v
		}
		if turned {
			for j := range l {
				l[j] = l[j].Rotated(fixed.Pi / 2)
			}
			s = s.Rotated(fixed.Pi / 2)
		}
		moved, bumps := l.slide(t, s, turn(move))
		if moved.Dot(turn(vec{X: move.X.Sign()})) < move.X.Abs()-one/256 {
			t.Fatalf("case %d: %v, slid by %v, moved by only %v: %v", i, s, turn(move), moved, bumps)
		}
		inTheWay := func(b Bump[int]) bool { return b.Normal.Dot(turn(move)) < 0 }
		if !moved.Within(turn(move), one/256) && !slices.ContainsFunc(bumps, inTheWay) {
			t.Fatalf("case %d: %v, slid by %v, was not told what is in its way: %v", i, s, turn(move), bumps)
		}
	}
}

func TestRoundShapeRollsIntoAGapOfItsOwnSize(t *testing.T) {
	r, walls := seeded(20), corridor()
	for i := range 100 * *rounds {
		m := maker{r, one, false}
		ball, move := Circle(at(5, -0.5), one/2), vec{X: one/5 + m.num()/10, Y: -m.num().Abs() / 200}
		for range 30 {
			moved, _ := walls.slide(t, ball, move)
			ball = ball.Moved(moved)
		}
		if at := ball.points[0]; at.X < 7*one {
			t.Fatalf("case %d: slid by %v again and again, the ball is caught at %v", i, move, at)
		}
	}
}
