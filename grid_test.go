package biota_test

import (
	"image"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/biota/biota"
)

func cellsOf[T any](g *biota.Grid[T]) (cells []T) {
	for _, v := range g.Within(g.Bounds()) {
		cells = append(cells, v)
	}
	return cells
}

func TestGridsAndTheirCopiesFollowSlices(t *testing.T) {
	t.Run("bytes", func(t *testing.T) { gridsFollowSlices(t, 211, 97, func(n int) uint8 { return uint8(n) }) })
	t.Run("strings", func(t *testing.T) { gridsFollowSlices(t, 70, 70, word) })
	t.Run("large cells", func(t *testing.T) {
		gridsFollowSlices(t, 3, 50, func(n int) [200]int64 { return [200]int64{199: int64(n)} })
	})
	t.Run("one column", func(t *testing.T) { gridsFollowSlices(t, 1, 300, func(n int) bool { return n%2 == 1 }) })
}

func gridsFollowSlices[T comparable](t *testing.T, width, height int, value func(int) T) {
	random := rand.New(rand.NewPCG(1, 0))
	grids, models := []biota.Grid[T]{biota.NewGrid[T](width, height)}, [][]T{make([]T, width*height)}
	for range 3000 {
		which := random.IntN(len(grids))
		g, model := &grids[which], models[which]
		set := func() {
			x, y, v := random.IntN(width), random.IntN(height), value(random.IntN(9))
			g.Set(x, y, v)
			model[y*width+x] = v
		}
		switch n := random.IntN(100); {
		case n == 0:
			grids, models = append(grids, biota.Copy(*g)), append(models, slices.Clone(model))
		case n < 3:
			x, y := random.IntN(width+10)-10, random.IntN(height+10)-10
			r := image.Rect(x, y, x+random.IntN(90), y+random.IntN(20))
			before, seen := slices.Clone(model), 0
			clipped := r.Intersect(g.Bounds())
			for at, v := range g.Within(r) {
				equal(t, at, clipped.Min.Add(image.Pt(seen%clipped.Dx(), seen/clipped.Dx())))
				equal(t, v, before[at.Y*width+at.X])
				seen++
				set()
			}
			equal(t, seen, clipped.Dx()*clipped.Dy())
		default:
			set()
		}
	}
	for i, model := range models {
		equal(t, slices.Equal(cellsOf(&grids[i]), model), true)
		for at, want := range model {
			if got := grids[i].Get(at%width, at/width); got != want {
				t.Fatalf("cell %d of copy %d is %v, want %v", at, i, got, want)
			}
		}
	}
}

func TestGridReadsZeroOutsideItsBoundsAndRefusesAWriteThere(t *testing.T) {
	g := biota.NewGrid[int](3, 2)
	for at := range g.Within(g.Bounds()) {
		g.Set(at.X, at.Y, 7)
	}
	equal(t, g.Bounds(), image.Rect(0, 0, 3, 2))
	for _, at := range []image.Point{{-1, 1}, {3, 0}, {0, -1}, {0, 2}} {
		equal(t, g.Get(at.X, at.Y), 0)
		panics(t, func() { g.Set(at.X, at.Y, 1) }, "outside a grid of 3 by 2")
	}
	for at := range g.Within(image.Rectangle{image.Pt(3, 2), image.Pt(0, 0)}) {
		t.Errorf("a rectangle that is inside out holds %v", at)
	}
	var zero biota.Grid[int]
	equal(t, zero.Get(0, 0), 0)
	equal(t, len(cellsOf(&zero)), 0)
	panics(t, func() { zero.Set(0, 0, 1) }, "0 by 0", "NewGrid")
}

func TestNewGridTakesUpTo2To30CellsAndNoMemoryForThem(t *testing.T) {
	for _, size := range []image.Point{{-1, 1}, {1, -1}, {-1, -1}, {1<<15 + 1, 1 << 15}, {1 << 16, 1 << 16}} {
		panics(t, func() { biota.NewGrid[int](size.X, size.Y) }, "NewGrid", "2^30")
	}
	var g biota.Grid[int]
	atMost(t, allocated(func() {
		g = biota.NewGrid[int](1<<15, 1<<15)
		g.Set(1<<15-1, 1<<15-1, 5)
	}), 64<<10)
	equal(t, g.Get(1<<15-1, 1<<15-1), 5)
}
