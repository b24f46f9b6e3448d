package bench

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/save"
)

// Each side saves to a buffer that it reuses and loads into fresh memory. The
// baseline is encoding/gob on a plain slice, with an index in place of a handle.

type saveVec struct{ X, Y, Z float32 }

type saveBody[H any] struct {
	Pos, Vel     saveVec
	Health, Team int32
	Score        int64
	Mass, Age    float64
	Target       H
}

type saveExtras struct {
	Trail []saveVec
	Force saveForce
}

type (
	saveFlat        struct{ Body saveBody[biota.Ref[saveFlat]] }
	savePlainFlat   struct{ Body saveBody[uint32] }
	savePlainNested struct {
		Body   saveBody[uint32]
		Extras saveExtras
	}
	saveNested struct {
		Body   saveBody[biota.Ref[saveNested]]
		Extras saveExtras
	}
)

type saveForce interface{ Strength() float32 }

type (
	saveWind    struct{ Dir saveVec }
	saveGravity struct{ G float32 }
)

func (w saveWind) Strength() float32    { return w.Dir.X }
func (g saveGravity) Strength() float32 { return g.G }

func init() {
	gob.RegisterName("Wind", saveWind{})
	gob.RegisterName("Gravity", saveGravity{})
}

func saveRandomVec(r *rand.Rand) saveVec {
	return saveVec{r.Float32() * 1000, r.Float32() * 1000, r.Float32() * 10}
}

// saveRandomBody gives the i-th body an earlier one as its target, from 1, or none.
func saveRandomBody(r *rand.Rand, i int) saveBody[uint32] {
	return saveBody[uint32]{
		saveRandomVec(r), saveRandomVec(r), r.Int32N(100), r.Int32N(4), r.Int64N(100_000),
		float64(r.IntN(200)) / 4, r.Float64() * 60, r.Uint32N(uint32(i) + 1),
	}
}

func saveLinked[T any](b saveBody[uint32], refs []biota.Ref[T]) saveBody[biota.Ref[T]] {
	return saveBody[biota.Ref[T]]{b.Pos, b.Vel, b.Health, b.Team, b.Score, b.Mass, b.Age, refs[b.Target]}
}

func saveRandomExtras(r *rand.Rand) saveExtras {
	e := saveExtras{Force: saveGravity{9.8}}
	if r.IntN(2) == 0 {
		e.Force = saveWind{saveRandomVec(r)}
	}
	for range 1 + r.IntN(5) {
		e.Trail = append(e.Trail, saveRandomVec(r))
	}
	return e
}

// saveData is the same objects in a world and in a slice.
type saveData struct {
	world *biota.World
	plain any
	fresh func() any // a pointer to an empty slice
}

func saveBuild(tb testing.TB, nested bool, n int) saveData {
	s := biota.NewSchema()
	biota.Register[saveFlat](s, "Flat")
	biota.Register[saveNested](s, "Nested")
	biota.RegisterValue[saveWind](s, "Wind")
	biota.RegisterValue[saveGravity](s, "Gravity")
	w, err := biota.NewWorld(s)
	if err != nil {
		tb.Fatal(err)
	}
	r := rand.New(rand.NewPCG(1, 2))
	if !nested {
		plain, refs := make([]savePlainFlat, n), make([]biota.Ref[saveFlat], 1, n+1)
		for i := range plain {
			plain[i].Body = saveRandomBody(r, i)
			refs = append(refs, biota.Create(w, saveFlat{saveLinked(plain[i].Body, refs)}))
		}
		return saveData{w, plain, func() any { return new([]savePlainFlat) }}
	}
	plain, refs := make([]savePlainNested, n), make([]biota.Ref[saveNested], 1, n+1)
	for i := range plain {
		plain[i] = savePlainNested{saveRandomBody(r, i), saveRandomExtras(r)}
		refs = append(refs, biota.Create(w, saveNested{saveLinked(plain[i].Body, refs), plain[i].Extras}))
	}
	return saveData{w, plain, func() any { return new([]savePlainNested) }}
}

func (d saveData) writeGob(buf *bytes.Buffer) error { return gob.NewEncoder(buf).Encode(d.plain) }

func (d saveData) write(opts ...save.Option) func(*bytes.Buffer) error {
	return func(buf *bytes.Buffer) error { return save.Write(buf, d.world, opts...) }
}

func saveBytes(tb testing.TB, write func(*bytes.Buffer) error) []byte {
	var buf bytes.Buffer
	if err := write(&buf); err != nil {
		tb.Fatal(err)
	}
	return buf.Bytes()
}

// saveCases runs f for each shape and size, building only those that are chosen.
func saveCases(b *testing.B, f func(b *testing.B, d saveData, n int)) {
	for _, shape := range []string{"flat", "nested"} {
		for _, n := range []int{100_000, 1_000_000} {
			b.Run(fmt.Sprintf("%s-%d", shape, n), func(b *testing.B) { f(b, saveBuild(b, shape == "nested", n), n) })
		}
	}
}

func saveMeasure(b *testing.B, name string, n, fileSize int, op func() error) {
	b.Run(name, func(b *testing.B) {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		for b.Loop() {
			if err := op(); err != nil {
				b.Fatal(err)
			}
		}
		runtime.ReadMemStats(&after)
		objects := float64(b.N) * float64(n)
		b.ReportMetric(float64(b.Elapsed())/objects, "ns/object")
		b.ReportMetric(float64(after.TotalAlloc-before.TotalAlloc)/objects, "alloc-B/object")
		b.ReportMetric(float64(fileSize)/float64(n), "file-B/object")
	})
}

func BenchmarkSave(b *testing.B) {
	saveCases(b, func(b *testing.B, d saveData, n int) {
		measure := func(name string, write func(*bytes.Buffer) error) {
			buf := bytes.NewBuffer(saveBytes(b, write))
			saveMeasure(b, name, n, buf.Len(), func() error { buf.Reset(); return write(buf) })
		}
		measure("baseline", d.writeGob)
		measure("biota", d.write())
		measure("compressed", d.write(save.Compress()))
	})
}

func BenchmarkLoad(b *testing.B) {
	saveCases(b, func(b *testing.B, d saveData, n int) {
		plain := saveBytes(b, d.writeGob)
		saveMeasure(b, "baseline", n, len(plain), func() error { return gob.NewDecoder(bytes.NewReader(plain)).Decode(d.fresh()) })
		measure := func(name string, opts ...save.Option) {
			file := saveBytes(b, d.write(opts...))
			saveMeasure(b, name, n, len(file), func() error {
				_, err := save.Read(bytes.NewReader(file), d.world)
				return err
			})
		}
		measure("biota")
		measure("compressed", save.Compress())
	})
}

func TestCompressedSaveIsNoLargerThanGob(t *testing.T) {
	for _, nested := range []bool{false, true} {
		d := saveBuild(t, nested, 100_000)
		if ours, theirs := len(saveBytes(t, d.write(save.Compress()))), len(saveBytes(t, d.writeGob)); ours > theirs {
			t.Errorf("nested=%t: the compressed save has %d bytes, and gob's %d", nested, ours, theirs)
		}
	}
}
