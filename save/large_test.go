package save_test

import (
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/save"
)

// loadsEveryWay checks that w loads within a limit from each format, also into a schema
// that has changed. register adds w's one type to a schema.
func loadsEveryWay(t *testing.T, register func(*biota.Schema), fill func(*biota.World), limit int64) {
	same, changed := biota.NewSchema(), biota.NewSchema()
	register(same)
	register(changed)
	biota.Register[Marker](changed, "Zone")
	w := newWorld(t, same)
	fill(w)
	eachFormat(t, func(t *testing.T, format save.Option) {
		file := write(t, w, format)
		got, _ := load(t, same, file, save.MaxBytes(limit))
		wantSame(t, got, w)
		if got, _ = load(t, changed, file, save.MaxBytes(limit)); got.Len() != w.Len() {
			t.Errorf("the changed schema got %d objects, want %d", got.Len(), w.Len())
		}
	})
}

// The worlds are a 128th of 4 million slots, and of an object of 64 MiB, and so is the limit.
const scale = 128

func TestWorldThatHasShrunkLoadsEveryWay(t *testing.T) {
	type big [256]byte
	loadsEveryWay(t, func(s *biota.Schema) { biota.Register[big](s, "Big") }, func(w *biota.World) {
		var refs []biota.Ref[big]
		for range 4 << 20 / scale {
			refs = append(refs, biota.Create(w, big{}))
		}
		for _, ref := range refs[:len(refs)-10] {
			ref.Destroy(w)
		}
		w.EndTick()
	}, 1<<30/scale)
}

func TestOneVeryLargeObjectLoadsEveryWay(t *testing.T) {
	type terrain struct{ Height [64 << 20 / scale / 4]int32 }
	loadsEveryWay(t, func(s *biota.Schema) { biota.Register[terrain](s, "Terrain") }, func(w *biota.World) {
		biota.Create(w, terrain{}).Write(w).Height[7] = 1
	}, 1<<30/scale)
}
