package bench

import (
	"image"
	"runtime"
	"testing"

	"github.com/biota/biota"
)

const (
	gridSide = 1024
	mapKeys  = 200_000
)

// tile is 4 bytes.
type tile struct {
	Kind, Light uint8
	Health      int16
}

func newTile(i int) tile { return tile{uint8(i % 7), uint8(i % 13), int16(i % 1000)} }

func fullGrid() biota.Grid[tile] {
	g := biota.NewGrid[tile](gridSide, gridSide)
	for i := range gridSide * gridSide {
		g.Set(i%gridSide, i/gridSide, newTile(i))
	}
	return g
}

// tileSlice is the baseline of a Grid.
type tileSlice struct {
	Width, Height int
	Cells         []tile
}

func fullSlice() tileSlice { return tileSlice{gridSide, gridSide, sliceOf(gridSide*gridSide, newTile)} }

func (s *tileSlice) get(x, y int) tile {
	if uint(x) >= uint(s.Width) || uint(y) >= uint(s.Height) {
		return tile{}
	}
	return s.Cells[y*s.Width+x]
}

func randomCells(n int) []image.Point {
	random := seeded()
	return sliceOf(n, func(int) image.Point { return image.Pt(random.IntN(gridSide), random.IntN(gridSide)) })
}

var containerSum int

//go:noinline
func sumOfGridCells(g *biota.Grid[tile], cells []image.Point) (sum int) {
	for _, at := range cells {
		sum += int(g.Get(at.X, at.Y).Health)
	}
	return sum
}

//go:noinline
func sumOfSliceCells(s *tileSlice, cells []image.Point) (sum int) {
	for _, at := range cells {
		sum += int(s.get(at.X, at.Y).Health)
	}
	return sum
}

// BenchmarkGridGet reads 100,000 cells at random.
func BenchmarkGridGet(b *testing.B) {
	g, s, cells := fullGrid(), fullSlice(), randomCells(objects)
	b.Run("baseline", func(b *testing.B) { repeat(b, func() { containerSum = sumOfSliceCells(&s, cells) }) })
	b.Run("biota", func(b *testing.B) { repeat(b, func() { containerSum = sumOfGridCells(&g, cells) }) })
}

//go:noinline
func sumWithinGrid(g *biota.Grid[tile], r image.Rectangle) (sum int) {
	for _, v := range g.Within(r) {
		sum += int(v.Health)
	}
	return sum
}

//go:noinline
func sumWithinSlice(s *tileSlice, r image.Rectangle) (sum int) {
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for _, v := range s.Cells[y*s.Width+r.Min.X : y*s.Width+r.Max.X] {
			sum += int(v.Health)
		}
	}
	return sum
}

// BenchmarkGridWithin reads a screen of 120 by 68 cells, each row of which lies in two blocks.
func BenchmarkGridWithin(b *testing.B) {
	g, s, screen := fullGrid(), fullSlice(), image.Rect(200, 300, 320, 368)
	b.Run("baseline", func(b *testing.B) { repeat(b, func() { containerSum = sumWithinSlice(&s, screen) }) })
	b.Run("biota", func(b *testing.B) { repeat(b, func() { containerSum = sumWithinGrid(&g, screen) }) })
}

// writeEachTick times a snapshot and one write, with the last 8 snapshots kept.
func writeEachTick[T any](b *testing.B, v T, checksum bool, write func(v *T, tick int)) {
	w := worldFor(b, schemaFor[T]())
	r := biota.Create(w, v)
	var kept [rollbackTicks]biota.Snapshot
	tick := 0
	step := func() {
		kept[tick%len(kept)].Release()
		kept[tick%len(kept)] = w.Snapshot()
		write(r.Write(w), tick)
		if tick++; checksum {
			w.Checksum()
		}
	}
	for range kept {
		step()
	}
	repeat(b, step)
}

func BenchmarkGridTick(b *testing.B) {
	cells := randomCells(objects)
	b.Run("baseline", func(b *testing.B) {
		writeEachTick(b, fullSlice(), true, func(s *tileSlice, tick int) {
			at := cells[tick%len(cells)]
			s.Cells[at.Y*s.Width+at.X] = newTile(tick)
		})
	})
	b.Run("biota", func(b *testing.B) {
		writeEachTick(b, fullGrid(), true, func(g *biota.Grid[tile], tick int) {
			at := cells[tick%len(cells)]
			g.Set(at.X, at.Y, newTile(tick))
		})
	})
}

// BenchmarkMemoryGridTick keeps every snapshot, and reports all that a tick allocates.
func BenchmarkMemoryGridTick(b *testing.B) {
	b.Run("biota", func(b *testing.B) {
		cells := randomCells(1000)
		var before, after runtime.MemStats
		for range b.N {
			w := worldFor(b, schemaFor[biota.Grid[tile]]())
			r := biota.Create(w, fullGrid())
			w.Checksum()
			runtime.ReadMemStats(&before)
			for _, at := range cells {
				w.Snapshot()
				r.Write(w).Set(at.X, at.Y, tile{})
				w.Checksum()
			}
			runtime.ReadMemStats(&after)
		}
		b.ReportMetric(float64(after.TotalAlloc-before.TotalAlloc)/float64(len(cells)), "B/object")
	})
}

// fullMaps returns a Map and a Go map with the same random keys, and those in another order.
func fullMaps() (sorted biota.Map[int, int], plain map[int]int, keys []int) {
	random := seeded()
	plain, keys = map[int]int{}, sliceOf(mapKeys, func(int) int { return random.Int() })
	for i, k := range keys {
		sorted.Set(k, i)
		plain[k] = i
	}
	return sorted, plain, picked(keys, random.Perm(len(keys)))
}

func BenchmarkMapGet(b *testing.B) {
	sorted, plain, keys := fullMaps()
	b.Run("baseline", func(b *testing.B) {
		repeat(b, func() {
			for _, k := range keys {
				containerSum += plain[k]
			}
		})
	})
	b.Run("biota", func(b *testing.B) {
		repeat(b, func() {
			for _, k := range keys {
				v, _ := sorted.Get(k)
				containerSum += v
			}
		})
	})
}

// BenchmarkMapSet sets keys that are there.
func BenchmarkMapSet(b *testing.B) {
	sorted, plain, keys := fullMaps()
	b.Run("baseline", func(b *testing.B) {
		repeat(b, func() {
			for i, k := range keys {
				plain[k] = i
			}
		})
	})
	b.Run("biota", func(b *testing.B) {
		repeat(b, func() {
			for i, k := range keys {
				sorted.Set(k, i)
			}
		})
	})
}

// BenchmarkMapFill sets new keys, from empty.
func BenchmarkMapFill(b *testing.B) {
	_, _, keys := fullMaps()
	b.Run("baseline", func(b *testing.B) {
		repeat(b, func() {
			plain := map[int]int{}
			for i, k := range keys {
				plain[k] = i
			}
		})
	})
	b.Run("biota", func(b *testing.B) {
		repeat(b, func() {
			var sorted biota.Map[int, int]
			for i, k := range keys {
				sorted.Set(k, i)
			}
		})
	})
}

func BenchmarkMapTick(b *testing.B) {
	sorted, plain, keys := fullMaps()
	b.Run("baseline", func(b *testing.B) {
		writeEachTick(b, plain, false, func(m *map[int]int, tick int) { (*m)[keys[tick%len(keys)]] = tick })
	})
	b.Run("biota", func(b *testing.B) {
		writeEachTick(b, sorted, false, func(m *biota.Map[int, int], tick int) { m.Set(keys[tick%len(keys)], tick) })
	})
}
