package bench

import (
	"iter"
	"strconv"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
	"github.com/biota/biota/space"
)

const (
	balls      = 10_000
	ballRadius = 8

	// The baseline is at its best: its grid just covers the field, with cells that suit the balls.
	cellSize, gridCells = 32, 64
	fieldSize           = cellSize * gridCells
)

// ball has whole coordinates, as the grid's recipe does.
type ball struct{ X, Y, VelX, VelY int32 }

func (b *ball) move() {
	if uint32(b.X+b.VelX) >= fieldSize {
		b.VelX = -b.VelX
	}
	if uint32(b.Y+b.VelY) >= fieldSize {
		b.VelY = -b.VelY
	}
	b.X, b.Y = b.X+b.VelX, b.Y+b.VelY
}

func (b *ball) shape() space.Shape {
	return space.Circle(fixed.Vec2{X: fixed.FromInt(b.X), Y: fixed.FromInt(b.Y)}, ballRadius*fixed.One)
}

var ballsByPlace = space.IndexOf(func(b *ball) (space.Shape, bool) { return b.shape(), true })

// ballGrid is what a game writes without an index: a grid that is rebuilt in each step.
type ballGrid [gridCells][gridCells][]biota.Ref[ball]

func cellOf(v int32) int32 { return min(max(v/cellSize, 0), gridCells-1) }

func (g *ballGrid) build(w *biota.World) {
	for y := range g {
		for x := range g[y] {
			g[y][x] = g[y][x][:0]
		}
	}
	for ref, b := range biota.All[ball](w).Read() {
		cell := &g[cellOf(b.Y)][cellOf(b.X)]
		*cell = append(*cell, ref)
	}
}

func (g *ballGrid) near(x, y, radius int32) iter.Seq[biota.Ref[ball]] {
	return func(yield func(biota.Ref[ball]) bool) {
		for row := cellOf(y - radius); row <= cellOf(y+radius); row++ {
			for column := cellOf(x - radius); column <= cellOf(x+radius); column++ {
				for _, ref := range g[row][column] {
					if !yield(ref) {
						return
					}
				}
			}
		}
	}
}

// overlapCounter counts the balls that each mover overlaps.
type overlapCounter func(w *biota.World, movers []biota.Ref[ball]) int

func (g *ballGrid) countOverlaps(w *biota.World, movers []biota.Ref[ball]) (n int) {
	g.build(w)
	for _, mover := range movers {
		b := mover.Read(w)
		for ref := range g.near(b.X, b.Y, 2*ballRadius) {
			other := ref.Read(w)
			if x, y := other.X-b.X, other.Y-b.Y; x*x+y*y < 4*ballRadius*ballRadius {
				n++
			}
		}
	}
	return n
}

func countOverlapsByIndex(w *biota.World, movers []biota.Ref[ball]) (n int) {
	lookup := ballsByPlace.In(w)
	for _, mover := range movers {
		for range lookup.Overlapping(mover.Read(w).shape()) {
			n++
		}
	}
	return n
}

// ballTicker returns a function that runs one tick, in which a percentage of the balls move.
func ballTicker(tb testing.TB, percent int, count overlapCounter) func() int {
	w, r := worldFor(tb, schemaFor[ball]()), seeded()
	refs := fill(w, balls, func(int) ball {
		return ball{r.Int32N(fieldSize), r.Int32N(fieldSize), 2*r.Int32N(2) - 1, r.Int32N(5) - 2}
	})
	var movers []biota.Ref[ball]
	for i := 0; i < balls; i += 100 / percent {
		movers = append(movers, refs[i])
	}
	return func() int {
		for _, mover := range movers {
			mover.Write(w).move()
		}
		n := count(w, movers)
		w.EndTick()
		return n
	}
}

// BenchmarkSpace times a tick in which some of 10,000 circles move, and each of those
// looks for the circles that it overlaps.
func BenchmarkSpace(b *testing.B) {
	for _, percent := range []int{1, 100} {
		run := func(name string, count overlapCounter) {
			b.Run(strconv.Itoa(percent)+"/"+name, func(b *testing.B) {
				tick := ballTicker(b, percent, count)
				tick()
				tick()
				for b.Loop() {
					tick()
				}
			})
		}
		run("baseline", new(ballGrid).countOverlaps)
		run("biota", countOverlapsByIndex)
	}
}

func TestTheGridAndTheIndexFindTheSameOverlaps(t *testing.T) {
	byGrid, byIndex := ballTicker(t, 100, new(ballGrid).countOverlaps), ballTicker(t, 100, countOverlapsByIndex)
	for tick := range 5 {
		if want, got := byGrid(), byIndex(); got != want || got <= balls {
			t.Fatalf("at tick %d the index finds %d and the grid %d", tick, got, want)
		}
	}
}
