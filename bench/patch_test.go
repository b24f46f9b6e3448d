package bench

import (
	"errors"
	"testing"

	"github.com/biota/biota"
)

// benchPatch writes n objects, other ones in each run, and times taking the patch and
// applying it to a second world.
func benchPatch(b *testing.B, size, n int) {
	w := worldFor(b, schemaFor[unit]())
	refs, next := picked(fill(w, size, newUnit), seeded().Perm(size)), 0
	follower := w.Clone()
	var since biota.Snapshot
	repeatAfter(b, func() {
		since.Release()
		since = w.Snapshot()
		writeByHandle(w, refs[next:next+n])
		next = (next + n) % size
	}, func() {
		p, err := w.Patch(since)
		if err := errors.Join(err, follower.Apply(p)); err != nil {
			b.Fatal(err)
		}
	})
}

func BenchmarkPatchScaling(b *testing.B) {
	b.Run("baseline", func(b *testing.B) { benchPatch(b, 10_000, 10) })
	b.Run("biota", func(b *testing.B) { benchPatch(b, 1_000_000, 10) })
}

func benchPatchAgainstClone(b *testing.B, n int) {
	const size = 200_000
	b.Run("baseline", func(b *testing.B) {
		w := worldFor(b, schemaFor[unit]())
		fill(w, size, newUnit)
		repeat(b, func() { w.Clone() })
	})
	b.Run("biota", func(b *testing.B) { benchPatch(b, size, n) })
}

func BenchmarkPatch(b *testing.B)    { benchPatchAgainstClone(b, 10) }
func BenchmarkPatchAll(b *testing.B) { benchPatchAgainstClone(b, 200_000) }

func BenchmarkCopyFrom(b *testing.B) {
	w, _ := populated(b, false, newUnit)
	b.Run("baseline", func(b *testing.B) { repeat(b, func() { w.Clone() }) })
	b.Run("biota", func(b *testing.B) {
		other := w.Clone()
		repeat(b, func() {
			if err := other.CopyFrom(w); err != nil {
				b.Fatal(err)
			}
		})
	})
}

// reportPatchSize reports the bytes of a patch of what change does.
func reportPatchSize(b *testing.B, w *biota.World, change func()) {
	b.Run("biota", func(b *testing.B) {
		since := w.Snapshot()
		defer since.Release()
		change()
		p, err := w.Patch(since)
		data, marshalErr := p.MarshalBinary()
		if err := errors.Join(err, marshalErr); err != nil {
			b.Fatal(err)
		}
		b.ReportMetric(float64(len(data)), "B/object")
	})
}

func BenchmarkMemoryPatchFields(b *testing.B) {
	w, refs := populated(b, false, newUnit)
	reportPatchSize(b, w, func() {
		for _, r := range picked(refs, seeded().Perm(objects)[:1000]) {
			r.Write(w).Stats[3]++
		}
	})
}

func BenchmarkMemoryPatchCell(b *testing.B) {
	type terrain struct{ Tiles biota.Grid[int32] }
	w := worldFor(b, schemaFor[terrain]())
	r := biota.Create(w, terrain{biota.NewGrid[int32](2048, 2048)})
	reportPatchSize(b, w, func() {
		tiles := &r.Write(w).Tiles
		tiles.Set(1000, 2000, tiles.Get(1000, 2000)+1)
	})
}
