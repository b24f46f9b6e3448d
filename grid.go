package biota

import (
	"fmt"
	"image"
	"iter"
	"unsafe"

	"github.com/biota/biota/internal/blocks"
	"github.com/biota/biota/internal/plan"
)

// Grid is a rectangle of cells, such as a tile map. Its copies share the blocks of
// cells that neither has changed, so a snapshot, a checksum or a clone costs only what
// was written. The zero Grid has no cells.
//
// Like [List] and [Map], it follows three rules:
//
//   - In a world, reach it through Write to change it.
//   - Assignment moves it: once either side changes, the other must not be used. [Copy]
//     gives a second one, in constant time.
//   - Its elements hold only booleans, numbers, strings, times, arrays, structs, weak
//     handles, IDs and Defs, and no field tagged -. [NewWorld] refuses any other type,
//     and outside a world the first write panics.
//
// Any number of goroutines may read or Copy one that nobody changes.
type Grid[T any] struct {
	grid  [0]func(T) //nolint:unused // package plan knows a container by this field, which also forbids ==
	cells *blocks.Array
}

// NewGrid returns a grid whose cells are all zero. Blocks of cells take no memory until
// they are written. It panics on a negative size, or more than 2^30 cells.
func NewGrid[T any](width, height int) Grid[T] {
	return Grid[T]{cells: newCells(plan.For[Grid[T]](), width, height)}
}

func newCells(t *plan.Type, width, height int) *blocks.Array {
	if !blocks.ValidGrid(int64(width), int64(height)) {
		panic(fmt.Sprintf("biota: NewGrid(%d, %d): give it sides that are not negative, and at most 2^30 cells", width, height))
	}
	return t.ArrayType().NewGrid(width, height)
}

// Bounds returns the rectangle from (0, 0) to the grid's width and height.
func (g *Grid[T]) Bounds() image.Rectangle { return boundsOf(g.cells) }

func boundsOf(cells *blocks.Array) image.Rectangle {
	return image.Rectangle{Max: image.Pt(cells.Size())}
}

// Get returns a cell, or the zero T outside the bounds.
func (g *Grid[T]) Get(x, y int) T { return blocks.Cell[T](g.cells, x, y) }

// Set changes a cell. It panics outside the bounds.
func (g *Grid[T]) Set(x, y int, v T) { *(*T)(writeCell(g.cells, x, y)) = v }

func writeCell(cells *blocks.Array, x, y int) unsafe.Pointer {
	width, height := cells.Size()
	if uint(x) >= uint(width) || uint(y) >= uint(height) {
		panic(fmt.Sprintf("biota: Grid.Set(%d, %d) is outside a grid of %d by %d: check Bounds first, or make it larger with NewGrid", x, y, width, height))
	}
	return cells.Write(y*width + x)
}

// Within yields the cells that are in both r and the bounds, row by row. The loop sees
// the grid as it was when the loop began, whatever it changes.
func (g *Grid[T]) Within(r image.Rectangle) iter.Seq2[image.Point, T] {
	return func(yield func(image.Point, T) bool) {
		loop := loopWithin(g.cells, r)
		for loop.next() {
			x, y := loop.at.X, loop.at.Y
			for i, v := range unsafe.Slice((*T)(loop.run), loop.len) {
				if !yield(image.Point{x + i, y}, v) {
					loop.End()
					return
				}
			}
		}
		loop.End()
	}
}

// gridLoop cuts a rectangle into runs of cells that lie side by side in memory.
type gridLoop struct {
	blocks.ArrayLoop
	within image.Rectangle
	width  int

	at  image.Point // of the run's first cell
	run unsafe.Pointer
	len int
}

func loopWithin(cells *blocks.Array, r image.Rectangle) gridLoop {
	bounds := boundsOf(cells)
	r = r.Intersect(bounds)
	return gridLoop{ArrayLoop: cells.Loop(), within: r, width: bounds.Max.X, at: r.Min}
}

func (l *gridLoop) next() bool {
	if l.at.X += l.len; l.at.X == l.within.Max.X {
		l.at = image.Pt(l.within.Min.X, l.at.Y+1)
	}
	if l.at.Y >= l.within.Max.Y {
		return false
	}
	row := l.at.Y * l.width
	l.run, l.len, _ = l.Run(row+l.at.X, row+l.within.Max.X)
	return true
}
