package save_test

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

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

func TestSlotsFreedOutOfOrderGiveTheSameHandlesAfterALoad(t *testing.T) {
	eachFormat(t, func(t *testing.T, format save.Option) {
		w := newWorld(t, zooSchema())
		var refs []biota.Ref[Bullet]
		for range 70 {
			refs = append(refs, biota.Create(w, Bullet{}))
		}
		for _, i := range []int{66, 3, 69, 40, 0} {
			refs[i].Destroy(w)
			w.Sweep()
		}
		loaded, _ := load(t, zooSchema(), write(t, w, format))
		for range 8 {
			if got, want := biota.Create(loaded, Bullet{}), biota.Create(w, Bullet{}); got != want {
				t.Fatalf("the loaded world made %v, and the unsaved one %v", got, want)
			}
		}
		wantSame(t, loaded, w)
	})
}

func TestSpentSlotStaysRetiredAfterALoad(t *testing.T) {
	w, _ := load(t, zooSchema(), []byte(`{"objects": [], "free": ["Bullet#0.16777215"]}`))
	w, _ = load(t, zooSchema(), write(t, w))
	if got := biota.Create(w, Bullet{}).String(); got != "Bullet#1.1" {
		t.Errorf("the first new object is %s", got)
	}
}

func critter(t testing.TB, w *biota.World, name string) (biota.Ref[Critter], *Critter) {
	t.Helper()
	for ref, c := range biota.All[Critter](w).Read() {
		if c.Name == name {
			return ref, c
		}
	}
	t.Fatalf("there is no %s", name)
	return biota.Ref[Critter]{}, nil
}

func TestSavedZeroIsNotTakenForTheDefault(t *testing.T) {
	eachFormat(t, func(t *testing.T, format save.Option) {
		w := zoo(t)
		biota.Singleton[Rules](w).Write(w).Lives = 0
		w, _ = load(t, zooSchema(), write(t, w, format))
		if _, ann := critter(t, w, "Ann"); ann.Health != 0 || biota.Singleton[Rules](w).Read(w).Lives != 0 {
			t.Errorf("a default took the place of 0: %+v", ann)
		}
	})
}

func TestExtremeValuesKeepEveryBit(t *testing.T) {
	eachFormat(t, func(t *testing.T, format save.Option) {
		w, _ := load(t, zooSchema(), write(t, zoo(t), format))
		got, want := only[Odds](t, w), odds()
		if fmt.Sprint(got.Floats, got.Smalls) != fmt.Sprint(want.Floats, want.Smalls) || !math.Signbit(got.Floats[3]) {
			t.Errorf("the floats are %v %v", got.Floats, got.Smalls)
		}
		got.Floats, got.Smalls = nil, [4]float32{} // NaN equals nothing
		want.Floats, want.Smalls = nil, [4]float32{}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("got  %+v\nwant %+v", got, want)
		}
	})
}

func TestOnLoadFindsObjectsLaterInTheFileAndCountsAreRight(t *testing.T) {
	eachFormat(t, func(t *testing.T, format save.Option) {
		w, _ := load(t, zooSchema(), write(t, zoo(t), format))
		ref, ann := critter(t, w, "Ann")
		if ann.loaded != "Bob" {
			t.Errorf("OnLoad found %q", ann.loaded)
		}
		before := w.Len()
		ref.Destroy(w)
		if w.Sweep(); before-w.Len() != 5 {
			t.Errorf("%d objects went, not Ann, her pet and three bullets", before-w.Len())
		}
	})
}

func TestReadStopsAtTheEndOfABinarySave(t *testing.T) {
	w := zoo(t)
	src := iotest.OneByteReader(bytes.NewReader(slices.Concat(write(t, w), write(t, w, save.Compress()), []byte("rest"))))
	for range 2 {
		if _, err := save.Read(src, w); err != nil {
			t.Fatal(err)
		}
	}
	if rest, _ := io.ReadAll(src); string(rest) != "rest" {
		t.Errorf("%q is left", rest)
	}
}

func TestLoadingEndsSnapshotsAndIsRefusedInAPrediction(t *testing.T) {
	w := zoo(t)
	file, snapshot := write(t, w), w.Snapshot()
	w.Predict(func() {
		if _, err := save.Read(bytes.NewReader(file), w); err == nil {
			t.Error("a save loaded inside Predict")
		}
	})
	if _, err := save.Read(bytes.NewReader(file), w); err != nil || snapshot.Valid() {
		t.Errorf("error %v; the snapshot is valid: %t", err, snapshot.Valid())
	}
}
