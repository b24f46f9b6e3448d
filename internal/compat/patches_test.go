package compat

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
	"github.com/biota/biota/internal/logfile"
	"github.com/biota/biota/internal/savefile"
	"github.com/biota/biota/save"
)

// The files in this folder are of the game below, so neither its types nor its steps may
// change. orchard.biota is its start. orchard.patch leads from there to its end. So does
// orchard.log, with a compressed state, a commit for each step, two of them in one batch, and
// new metadata.
const patchesFolder = "testdata/patches/"

// Orchard has every kind of delta.
type Orchard struct {
	Open    bool
	Trees   int
	Rain    float32
	Wind    complex64
	Slope   fixed.Num
	Name    string
	Planted time.Time
	Best    biota.Def[Fruit]
	Gates   [3]Crate
	Signs   [2]string
	Soil    biota.Grid[uint16]
	Rows    biota.Grid[biota.Def[Fruit]]
	Queue   biota.List[biota.Ref[Crate]]
	Prices  biota.Map[string, biota.Def[Fruit]]
	Sold    biota.Map[int16, bool]
	Tally   map[string]int8
	Weights []float64
	Spare   *int8
	Label   any
	Cellar  *Shed
	Sheds   []Shed
	Annex   any
	Crates  []biota.Own[Crate]
}

type (
	Fruit struct{ Sweet int }
	Crate struct{ Count, Bruised int32 }
	Shed  struct{ Racks biota.List[int8] }
)

// orchardGame returns the starting world, and the steps that change it.
func orchardGame(t *testing.T) (w *biota.World, steps []func()) {
	s, fruits := biota.NewSchema(), biota.NewCatalog[Fruit]("Fruits")
	apple, pear := fruits.Add("apple", Fruit{1}), fruits.Add("pear", Fruit{2})
	biota.RegisterCatalog(s, fruits)
	biota.RegisterSingleton[Orchard](s, "Orchard")
	biota.Register[Crate](s, "Crate", biota.Default(Crate{Count: 12}))
	biota.RegisterValue[Shed](s, "Shed")
	w, err := biota.NewWorld(s, biota.Seed(3))
	must(t, err)
	orchard := func() *Orchard { return biota.Singleton[Orchard](w).Write(w) }

	var crates []biota.Ref[Crate]
	o := Orchard{
		Name: "Hill", Best: apple, Soil: biota.NewGrid[uint16](20, 20), Rows: biota.NewGrid[biota.Def[Fruit]](2, 2),
		Tally: map[string]int8{"a": 1}, Weights: []float64{1}, Spare: new(int8), Cellar: &Shed{}, Sheds: make([]Shed, 2), Annex: Shed{},
	}
	for i := range int32(5) {
		crates = append(crates, biota.Create(w, Crate{Count: i}))
		o.Queue.Push(crates[i])
	}
	o.Rows.Set(1, 1, apple)
	o.Prices.Set("early", apple)
	o.Prices.Set("late", apple)
	o.Sold.Set(-1, true)
	*orchard() = o
	w.EndTick()

	return w, []func(){
		func() { // values that are replaced
			o := orchard()
			o.Open, o.Trees, o.Rain, o.Wind, o.Slope = true, -40, 0.5, 1+2i, fixed.MustParse("1.25")
			o.Name, o.Planted, o.Best = "Vale", time.Unix(1e9, 7).UTC(), pear
			o.Gates[2].Bruised, o.Signs[1] = 1, "keep out"
			o.Tally["b"], o.Weights, o.Spare, o.Label = 2, []float64{}, nil, &Shed{}
		},
		func() { // containers, wherever they are
			o := orchard()
			o.Soil.Set(19, 18, 300)
			o.Rows = biota.NewGrid[biota.Def[Fruit]](3, 1)
			o.Rows.Set(2, 0, pear)
			o.Queue.PopFront()
			o.Queue.Set(1, crates[0])
			o.Queue.Push(biota.Ref[Crate]{})
			o.Queue.Push(crates[4])
			o.Prices.Delete("early")
			o.Prices.Set("late", pear)
			o.Prices.Set("all", biota.Def[Fruit]{})
			o.Sold.Delete(-1)
			o.Cellar.Racks.Push(1)
			o.Sheds[1].Racks.Push(2)
			annex := o.Annex.(Shed)
			annex.Racks.Push(3)
			o.Annex = annex
		},
		func() { // slots
			owned := biota.CreateOwned(w, Crate{Bruised: 2})
			orchard().Crates = []biota.Own[Crate]{owned, crates[1].Own()}
			biota.Create(w, Crate{})
			biota.Create(w, Crate{Count: 1}).Destroy(w)
			crates[1].Disown(w)
			crates[2].Recycle(w)
			crates[3].Destroy(w)
			crates[4].Destroy(w)
		},
		func() { // a slot that is used again, and the random state
			biota.Create(w, Crate{Count: w.Rand().Int32N(100)})
			orchard().Queue.Pop()
		},
	}
}

const orchardChecksum uint64 = 0xecc4dda81e3e5f68

func finishedOrchard(t *testing.T) *biota.World {
	w, steps := orchardGame(t)
	for _, step := range steps {
		step()
		w.EndTick()
	}
	return w
}

func TestFormat1PatchAppliesAndIsWrittenByteForByte(t *testing.T) {
	w, _ := orchardGame(t)
	w.Reset()
	_, err := save.ReadFile(patchesFolder+"orchard.biota", w)
	must(t, err)
	var p biota.Patch
	file := readFile(t, patchesFolder+"orchard.patch")
	must(t, p.UnmarshalBinary(file))
	must(t, w.Apply(p))
	wantChecksum(t, w, orchardChecksum)
	wantChecksum(t, finishedOrchard(t), orchardChecksum)
	again, err := p.MarshalBinary()
	if must(t, err); !bytes.Equal(again, file) {
		t.Error("the patch no longer gives its bytes")
	}
}

func TestFormat1LogOpensAndGoesOn(t *testing.T) {
	path := filepath.Join(t.TempDir(), "orchard.log")
	must(t, os.WriteFile(path, readFile(t, patchesFolder+"orchard.log"), 0o666))
	w, _ := orchardGame(t)
	l, report, err := save.OpenLog(path, w)
	must(t, err)
	wantChecksum(t, w, orchardChecksum)
	w.EndTick()
	must(t, l.Commit())
	must(t, l.Close())
	want := w.Checksum()
	_, err = save.ReadFile(path, w)
	must(t, err)
	wantChecksum(t, w, want)
	if meta, err := save.ReadFileMeta(path); err != nil || meta.Title != "Autumn" || report.String() != "" {
		t.Errorf("the title is %q and the report %q: %v", meta.Title, report, err)
	}
}

func TestFormat1LogOpensWithoutItsTypes(t *testing.T) {
	doc, summary, err := logfile.Read(bytes.NewReader(readFile(t, patchesFolder+"orchard.log")), savefile.NewBudget(savefile.DefaultLimit))
	must(t, err)
	var got, want bytes.Buffer
	doc.Compressed = false
	must(t, doc.Write(&got))
	must(t, save.Write(&want, finishedOrchard(t), save.WithMeta(save.Meta{Title: "Autumn"})))
	if !bytes.Equal(got.Bytes(), want.Bytes()) || summary.Commits != 4 {
		t.Errorf("its %d commits do not give the save of the game's end", summary.Commits)
	}
}
