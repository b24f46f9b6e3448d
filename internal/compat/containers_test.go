package compat

import (
	"bytes"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
	"github.com/biota/biota/save"
	"github.com/biota/biota/space"
)

// The files in this folder are of the world below, so that may not change.
const containersFolder = "testdata/containers/"

// Yard has each container, full and empty, and each kind of shape.
type Yard struct {
	Ground, NoGround biota.Grid[uint16]
	Queue, NoQueue   biota.List[biota.Ref[Crate]]
	Stock, NoStock   biota.Map[int16, string]
	Walls            [5]space.Shape
}

func yardWorld(t *testing.T) *biota.World {
	s := biota.NewSchema()
	biota.RegisterSingleton[Yard](s, "Yard")
	biota.Register[Crate](s, "Crate")
	w, err := biota.NewWorld(s)
	must(t, err)

	y := biota.Singleton[Yard](w).Write(w)
	y.Ground = biota.NewGrid[uint16](3, 2)
	y.Ground.Set(2, 0, 300)
	for i, key := range []int16{256, -1, 1} { // whose order differs from that of their bytes
		y.Queue.Push(biota.Create(w, Crate{Count: int32(i)}))
		y.Stock.Set(key, "abc"[i:])
	}
	y.Queue.PopFront()
	a, b := fixed.Vec2{X: -fixed.Half, Y: fixed.One}, fixed.Vec2{X: 3 * fixed.One, Y: 4 * fixed.One}
	triangle, err := space.Polygon(a, b, fixed.Vec2{})
	must(t, err)
	y.Walls = [5]space.Shape{{}, space.Box(a, b), space.Circle(a, fixed.One), space.Capsule(a, b, fixed.Half), triangle}
	return w
}

const yardChecksum uint64 = 0x1fccf07020f33895

func TestSavesWithContainersAndShapesLoadAndAreWrittenByteForByte(t *testing.T) {
	want := yardWorld(t)
	for name, format := range map[string]save.Option{"yard.biota": {}, "yard.json": save.JSON()} {
		w := want.Clone()
		w.Reset()
		_, err := save.ReadFile(containersFolder+name, w)
		must(t, err)
		if differences := biota.Diff(w, want); len(differences) > 0 {
			t.Errorf("%s loads as another state: %v", name, differences)
		}
		wantChecksum(t, w, yardChecksum)
		var written bytes.Buffer
		if must(t, save.Write(&written, want, format)); !bytes.Equal(written.Bytes(), readFile(t, containersFolder+name)) {
			t.Errorf("the same world no longer gives the bytes of %s", name)
		}
	}
}
