package bench

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/biota/biota"
)

const objects = 100_000

type vec struct{ X, Y float64 }

// body is 32 bytes.
type body struct{ Pos, Vel vec }

func (b *body) move() {
	b.Pos.X += b.Vel.X
	b.Pos.Y += b.Vel.Y
}

// unit is 64 bytes.
type unit struct {
	body
	Stats [8]int32
}

func newBody(i int) body { return body{vec{float64(i), 1}, vec{1, 2}} }
func newUnit(i int) unit { return unit{body: newBody(i)} }

func worldFor(tb testing.TB, s *biota.Schema, opts ...biota.Option) *biota.World {
	w, err := biota.NewWorld(s, opts...)
	if err != nil {
		tb.Fatal(err)
	}
	return w
}

func schemaFor[T any]() *biota.Schema {
	s := biota.NewSchema()
	biota.Register[T](s, "T")
	return s
}

func fill[T any](w *biota.World, n int, value func(int) T) []biota.Ref[T] {
	refs := make([]biota.Ref[T], n)
	for i := range refs {
		refs[i] = biota.Create(w, value(i))
	}
	w.Sweep()
	return refs
}

func sliceOf[T any](n int, value func(int) T) []T {
	s := make([]T, n)
	for i := range s {
		s[i] = value(i)
	}
	return s
}

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

// populated returns a world of 100,000 live objects. With holes, as many again
// were freed at random between them.
func populated[T any](tb testing.TB, holes bool, value func(int) T, opts ...biota.Option) (*biota.World, []biota.Ref[T]) {
	w := worldFor(tb, schemaFor[T](), opts...)
	if !holes {
		return w, fill(w, objects, value)
	}
	refs := fill(w, 2*objects, value)
	for _, i := range seeded().Perm(len(refs))[:objects] {
		refs[i].Destroy(w)
	}
	w.Sweep()
	refs = refs[:0]
	for r := range biota.All[T](w).Read() {
		refs = append(refs, r)
	}
	return w, refs
}

// picked returns from[i] for each i.
func picked[T any](from []T, indexes []int) []T {
	return sliceOf(len(indexes), func(i int) T { return from[indexes[i]] })
}

// repeat times work after one run that is not timed, in which buffers grow. It
// does not use b.Loop, which would stop the compiler inlining as it does in a game.
func repeat(b *testing.B, work func()) {
	work()
	b.ReportAllocs()
	b.ResetTimer()
	for range b.N {
		work()
	}
}

// repeatAfter is repeat with a step before each run that is not timed. It reads
// the clock itself, since b.StopTimer stops the world and cools the caches.
func repeatAfter(b *testing.B, prepare, work func()) {
	prepare()
	work()
	b.ResetTimer()
	var took time.Duration
	for range b.N {
		prepare()
		start := time.Now()
		work()
		took += time.Since(start)
	}
	b.ReportMetric(float64(took)/float64(b.N), "ns/op")
}
