package bench

import (
	"runtime"
	"testing"
	"unsafe"

	"github.com/biota/biota"
)

// The work is in functions of its own, as a game's systems would be.

//go:noinline
func moveSlice(bodies []body) {
	for i := range bodies {
		bodies[i].move()
	}
}

// moveSpans runs the baseline's own code on each span. A second copy of so short a
// loop runs up to 40% slower or faster by where the linker happens to put it.
//
//go:noinline
func moveSpans(w *biota.World) {
	for span := range biota.All[body](w).WriteSpans() {
		moveSlice(span)
	}
}

//go:noinline
func moveEach(w *biota.World) {
	for _, b := range biota.All[body](w).Write() {
		b.move()
	}
}

func benchLoop(b *testing.B, holes bool, loop func(*biota.World)) {
	b.Run("baseline", func(b *testing.B) {
		bodies := sliceOf(objects, newBody)
		repeat(b, func() { moveSlice(bodies) })
	})
	b.Run("biota", func(b *testing.B) {
		w, _ := populated(b, holes, newBody)
		repeat(b, func() { loop(w) })
	})
}

func BenchmarkSpans(b *testing.B)          { benchLoop(b, false, moveSpans); enttRow(b, "spans") }
func BenchmarkWriteLoop(b *testing.B)      { benchLoop(b, false, moveEach); enttRow(b, "loop") }
func BenchmarkSpansHoles(b *testing.B)     { benchLoop(b, true, moveSpans) }
func BenchmarkWriteLoopHoles(b *testing.B) { benchLoop(b, true, moveEach); enttRow(b, "loop-holes") }

var sumSink float64

//go:noinline
func sumByIndex(bodies []body, order []int) (sum float64) {
	for _, i := range order {
		sum += (*body)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(bodies)), uintptr(i)*unsafe.Sizeof(body{}))).Pos.X
	}
	return sum
}

//go:noinline
func sumByHandle(w *biota.World, refs []biota.Ref[body]) (sum float64) {
	for _, r := range refs {
		sum += r.Read(w).Pos.X
	}
	return sum
}

func benchRead(b *testing.B, holes bool) {
	order := seeded().Perm(objects)
	b.Run("baseline", func(b *testing.B) {
		bodies := sliceOf(objects, newBody)
		repeat(b, func() { sumSink = sumByIndex(bodies, order) })
	})
	b.Run("biota", func(b *testing.B) {
		w, refs := populated(b, holes, newBody)
		refs = picked(refs, order)
		repeat(b, func() { sumSink = sumByHandle(w, refs) })
	})
}

func BenchmarkRead(b *testing.B)      { benchRead(b, false); enttRow(b, "read") }
func BenchmarkReadHoles(b *testing.B) { benchRead(b, true) }

func benchChurn(b *testing.B, holes bool) {
	b.Run("baseline", func(b *testing.B) {
		bodies, next := make(map[uint64]body, objects), uint64(0)
		repeat(b, func() {
			for i := range objects {
				bodies[next+uint64(i)] = newBody(i)
			}
			for i := range objects {
				delete(bodies, next+uint64(i))
			}
			next += objects
		})
	})
	b.Run("biota", func(b *testing.B) {
		w := worldFor(b, schemaFor[body]())
		if holes {
			w, _ = populated(b, true, newBody)
		}
		bodies, refs := biota.All[body](w), make([]biota.Ref[body], objects)
		repeat(b, func() {
			for i := range refs {
				refs[i] = bodies.Create(newBody(i))
			}
			for _, r := range refs {
				r.Destroy(w)
			}
			w.Sweep()
		})
	})
}

func BenchmarkChurn(b *testing.B) {
	benchChurn(b, false)
	enttRow(b, "churn")
	b.Run("batches", func(b *testing.B) { enttRow(b, "churn-batches") })
}

func BenchmarkChurnHoles(b *testing.B) { benchChurn(b, true) }

func heapBytes() float64 {
	runtime.GC()
	runtime.GC()
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	return float64(m.HeapAlloc)
}

// benchMemory reports the heap that a world takes beyond its objects' own size,
// once it has a checksum's cache.
func benchMemory(b *testing.B, size uintptr, build func() *biota.World) {
	b.Run("biota", func(b *testing.B) {
		var extra float64
		for range b.N {
			before := heapBytes()
			w := build()
			w.Checksum()
			extra = (heapBytes()-before)/float64(w.Len()) - float64(size)
		}
		b.ReportMetric(extra, "B/object")
	})
}

func BenchmarkMemory(b *testing.B) {
	benchMemory(b, unsafe.Sizeof(unit{}), func() *biota.World {
		w, _ := populated(b, false, newUnit)
		return w
	})
}
