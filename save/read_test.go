package save_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/save"
)

func TestLoadedWorldEqualsTheSavedOneAndGivesTheSameBytes(t *testing.T) {
	eachFormat(t, func(t *testing.T, format save.Option) {
		w := zoo(t)
		file := write(t, w, format)
		loaded, report := load(t, zooSchema(), file)
		wantSame(t, loaded, w)
		if report.String() != "" {
			t.Errorf("an unchanged schema reported %q", report)
		}
		if !bytes.Equal(write(t, loaded, format), file) {
			t.Error("the loaded world saves to other bytes")
		}
	})
}

// crowd is a zoo that takes many chunks, with holes and one object of several blocks.
func crowd(t testing.TB) *biota.World {
	w := zoo(t)
	for i := range 12_000 {
		b := biota.Create(w, Bullet{Pos: Vec{float32(i), w.Rand().Float32()}})
		c := biota.Create(w, Critter{Name: "extra", Bullets: []biota.Own[Bullet]{b.Own()}})
		if i > 9000 && w.Rand().IntN(2) == 0 {
			b.Destroy(w)
			c.Destroy(w)
		}
	}
	biota.Create(w, Odds{Texts: []string{strings.Repeat("long ", 500_000)}})
	w.EndTick()
	return w
}

func TestLargeWorldLoadsAcrossChunksAndBlocks(t *testing.T) {
	w := crowd(t)
	eachFormat(t, func(t *testing.T, format save.Option) {
		loaded, _ := load(t, zooSchema(), write(t, w, format))
		wantSame(t, loaded, w)
		twin := w.Clone()
		for range 3000 {
			if got, want := biota.Create(loaded, Bullet{}), biota.Create(twin, Bullet{}); got != want {
				t.Fatalf("the loaded world made %v, and the unsaved one %v", got, want)
			}
		}
	})
}
