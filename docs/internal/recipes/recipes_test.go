package recipes

import (
	"slices"
	"testing"

	"github.com/biota/biota"
)

type shadow struct{ Y int32 }

func (s *shadow) Depth() (int, int32) { return 0, s.Y }
func (b *body) Depth() (int, int32)   { return 1, b.Y }

func newWorld(t *testing.T) *biota.World {
	s := biota.NewSchema()
	biota.Register[body](s, "Body")
	biota.Register[shadow](s, "Shadow")
	w, err := biota.NewWorld(s, biota.Checked())
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func TestDrawOrderGoesByLayerThenYThenSlot(t *testing.T) {
	w := newWorld(t)
	low, first, second := biota.Create(w, body{Y: 9}), biota.Create(w, body{Y: 2}), biota.Create(w, body{Y: 2})
	under := biota.Create(w, shadow{Y: 50})
	var list drawList
	list.fill(w)
	if want := (drawList{under.Read(w), first.Read(w), second.Read(w), low.Read(w)}); !slices.Equal(list, want) {
		t.Fatalf("got %v, want %v", list, want)
	}
}

func TestTheGridGivesTheSameAnswerAfterARollbackAndInAClone(t *testing.T) {
	w := newWorld(t)
	far, a, b := biota.Create(w, body{900, 900}), biota.Create(w, body{100, 100}), biota.Create(w, body{70, 100})
	w.Predict(func() {
		*far.Write(w) = body{100, 100}
		a.Destroy(w)
		buildGrid(w)
	})
	for _, w := range []*biota.World{w, w.Clone()} {
		if got := slices.Collect(buildGrid(w).near(100, 100, 30)); !slices.Equal(got, []biota.Ref[body]{b, a}) {
			t.Fatalf("got %v", got)
		}
	}
}
