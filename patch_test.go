package biota_test

import (
	"encoding/binary"
	"errors"
	"slices"
	"testing"

	"github.com/zeebo/xxh3"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/bridge"
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/save"
)

// Estate has containers in every kind of place, and fields tagged - behind each kind of pointer.
type (
	Estate struct {
		Crop   biota.Def[int32]
		Land   biota.Grid[uint16]
		Queue  biota.List[biota.Ref[Item]]
		Prices biota.Map[string, biota.Def[int32]]
		Cellar *Floor
		Floors []Floor
		Attic  any
		Barns  []Barn
		Inner  [2]Barn
		Keeper biota.Own[Item]
	}
	Floor struct{ Tiles biota.Grid[uint8] }
	Barn  struct {
		Hay  int32
		Seen bool `biota:"-"`
	}
)

var (
	crops       = biota.NewCatalog[int32]("Crops")
	wheat, oats = crops.Add("wheat", 1), crops.Add("oats", 2)

	estateSchema = func() *biota.Schema {
		s := itemSchema()
		biota.Register[Estate](s, "Estate")
		biota.RegisterValue[Floor](s, "Floor")
		biota.RegisterCatalog(s, crops)
		return s
	}()
)

func newEstate(t testing.TB, side int, opts ...biota.Option) (*biota.World, biota.Ref[Estate]) {
	w := worldOf(t, estateSchema, opts...)
	floor := func() Floor { return Floor{biota.NewGrid[uint8](side, side)} }
	e := Estate{Land: biota.NewGrid[uint16](side, side), Cellar: new(floor()), Floors: []Floor{floor(), floor()}, Attic: floor(), Barns: make([]Barn, 1)}
	for i, r := range items(w, side) {
		e.Land.Set(i, i, 1)
		e.Queue.Push(r)
		e.Prices.Set(string(rune('a'+i)), wheat)
	}
	return w, biota.Create(w, e)
}

// farm changes a little of everything.
func farm(w *biota.World, r biota.Ref[Estate]) {
	e := r.Write(w)
	e.Crop, e.Keeper = oats, biota.CreateOwned(w, Item{N: 5})
	e.Land.Set(3, 2, 9)
	first, _ := e.Queue.PopFront()
	e.Queue.Push(e.Keeper.Ref())
	e.Prices.Delete("a")
	e.Prices.Set("new", oats)
	e.Cellar.Tiles.Set(1, 1, 1)
	e.Floors[1].Tiles.Set(2, 2, 2)
	attic := e.Attic.(Floor)
	attic.Tiles.Set(3, 3, 3)
	e.Attic, e.Barns[0].Hay, e.Inner[1].Hay = attic, 4, 6
	first.Destroy(w)
	e.Queue.Get(0).Recycle(w)
	w.Rand().Int()
	w.EndTick()
}

func patchOf(t testing.TB, w *biota.World, change func()) biota.Patch {
	t.Helper()
	s := w.Snapshot()
	defer s.Release()
	change()
	p, err := w.Patch(s)
	succeeds(t, err)
	succeeds(t, w.Restore(s))
	return p
}

func bytesOf(t testing.TB, p biota.Patch) []byte {
	t.Helper()
	data, err := p.MarshalBinary()
	succeeds(t, err)
	return data
}

func TestAPatchHoldsOnlyTheElementsThatChangedWhereverTheContainerIs(t *testing.T) {
	w, r := newEstate(t, 2048)
	want := w.Clone()
	farm(want, r)
	var p biota.Patch
	data := bytesOf(t, patchOf(t, w, func() { farm(w, r) }))
	if len(data) > 300 {
		t.Errorf("the patch has %d bytes", len(data))
	}
	succeeds(t, p.UnmarshalBinary(data))
	clear(data) // the patch has its own copy
	succeeds(t, w.Apply(p))
	equalSlices(t, biota.Diff(w, want))
}

func TestPatchesAreSmall(t *testing.T) {
	w, r := newEstate(t, 2048)
	if n := len(bytesOf(t, patchOf(t, w, func() { r.Write(w).Land.Set(2000, 2000, 7) }))); n > 200 {
		t.Errorf("a patch of one cell has %d bytes", n)
	}
	var nodes []biota.Ref[Node]
	for range 50_000 {
		nodes = append(nodes, biota.Create(w, Node{}))
	}
	if n := len(bytesOf(t, patchOf(t, w, func() {
		for i, r := range nodes {
			if n := r.Write(w); i%50 == 0 {
				n.Val = 1 << 30
			}
		}
	}))); n > 10_000 {
		t.Errorf("a patch of 1,000 fields has %d bytes", n)
	}
}

func TestAPatchCarriesADisownAndAnObjectThatCameAndWent(t *testing.T) {
	inEachMode(t, func(t *testing.T, w *biota.World) {
		child := biota.Create(w, Item{})
		biota.Create(w, owning(0, child.Own()))
		other, s := w.Clone(), w.Snapshot()
		child.Disown(w)
		biota.Create(w, Item{}).Destroy(w)
		w.Sweep()
		equalSlices(t, slices.Collect(w.Changes(s)))
		p, err := w.Patch(s)
		succeeds(t, err)
		succeeds(t, other.Apply(p))
		equal(t, other.RefCount(child.ID()), 1)
		equal(t, biota.Create(other, Item{}).String(), "Item#2.2")
	})
}

func TestApplyRunsOnlyOnLoadAndKeepsSkippedFieldsInPlace(t *testing.T) {
	w, r := newEstate(t, 4, biota.Checked())
	p := patchOf(t, w, func() {
		farm(w, r)
		r.Read(w).Queue.Get(1).Write(w).N = 77
		r.Read(w).Queue.Get(2).Disown(w)
	})
	var loaded []int
	other := func(*Item, biota.ID) { t.Error("a hook other than OnLoad ran") }
	biota.SetService(w, script{other, other, func(it *Item, _ biota.ID) { loaded, it.Cache = append(loaded, it.N), new(1) }})
	e := r.Write(w)
	e.Barns[0].Seen, e.Inner[1].Seen = true, true
	second := e.Queue.Get(2)
	biota.Emit(w, 1)
	s := w.Snapshot()

	succeeds(t, w.Apply(p))
	equalSlices(t, loaded, 1, 77, 5) // recycled, changed and made
	equal(t, r.Read(w).Barns[0], Barn{4, false})
	equal(t, r.Read(w).Inner[1], Barn{6, true})
	biota.SetService(w, script{})
	w.EndTick()
	equalSlices(t, slices.Collect(biota.Events[int](w)))

	succeeds(t, w.Restore(s))
	equal(t, second.Read(w).Cache, nil)
	biota.SetService(w, script{load: func(it *Item, _ biota.ID) { it.N++ }})
	panics(t, func() { _ = w.Apply(p) }, "an OnLoad changed Item.N")
}

func TestAPatchForAnotherStateOrSchemaChangesNothing(t *testing.T) {
	w, r := newEstate(t, 4)
	p := patchOf(t, w, func() { farm(w, r) })
	w.Rand().Int()
	for _, c := range []struct {
		w     *biota.World
		p     biota.Patch
		cause string
	}{{w, p, "starts from the state"}, {newWorld(t), p, "another schema"}, {w, biota.Patch{}, "it is zero"}} {
		before, err := c.w.Checksum(), c.w.Apply(c.p)
		fails(t, err, c.cause)
		equal(t, errors.Is(err, biota.ErrMismatch), true)
		equal(t, c.w.Checksum(), before)
	}
}

func TestPatchApplyAndCopyFromReturnErrorsWhereTheyCannotRun(t *testing.T) {
	w, other := newWorld(t), newWorld(t)
	p, s := patchOf(t, w, w.EndTick), w.Snapshot()
	patchErr := func(s biota.Snapshot) error {
		_, err := w.Patch(s)
		return err
	}
	fails(t, patchErr(biota.Snapshot{}), "has ended")
	fails(t, patchErr(other.Snapshot()), "another world")
	w.Predict(func() {
		succeeds(t, w.Apply(p))
		fails(t, w.CopyFrom(other), "running Predict")
	})
	w.Interpolate(s, 0.5, func() { fails(t, w.CopyFrom(other), "Interpolate") })
	fails(t, w.CopyFrom(worldOf(t, modelSchema())), "different schemas")

	var future biota.Ref[Item]
	w.Predict(func() { future = items(w, 3)[2] })
	r := biota.Create(w, Item{Sees: future})
	fails(t, patchErr(s), "Item.Sees", "ahead of its slot's generation")
	r.Destroy(w)
	for _, err := range []error{patchErr(s), w.Apply(p), w.CopyFrom(other), other.CopyFrom(w)} {
		fails(t, err, "call Sweep first")
	}
	_, err := biota.Patch{}.MarshalBinary()
	fails(t, err, "is zero")
}

// reseal gives changed bytes the checksums and the size that they need.
func reseal(data []byte) []byte {
	le := binary.LittleEndian
	le.PutUint64(data[10:], uint64(len(data)-34))
	le.PutUint64(data[18:], xxh3.Hash(data[:18]))
	le.PutUint64(data[len(data)-8:], xxh3.Hash(data[:len(data)-8]))
	return data
}

// changesAt is where a patch's encoded changes start.
const changesAt = 50

func TestBadPatchBytesGiveTheirKindOfErrorAndChangeNothing(t *testing.T) {
	w, r := newEstate(t, 4)
	good := bytesOf(t, patchOf(t, w, func() { farm(w, r) }))
	before := w.Checksum()
	refused := func(data []byte, kinds ...error) {
		t.Helper()
		var p biota.Patch
		err := p.UnmarshalBinary(data)
		if err == nil {
			err = w.Apply(p)
		}
		if !slices.ContainsFunc(kinds, func(kind error) bool { return errors.Is(err, kind) }) {
			t.Fatalf("got %v, want one of %v", err, kinds)
		}
		equal(t, w.Checksum(), before)
		succeeds(t, bridge.Store(w).Validate())
	}
	with := func(at int, b byte) []byte {
		data := slices.Clone(good)
		data[at] ^= b
		return data
	}
	refused(nil, save.ErrEmpty)
	refused([]byte("{}"), save.ErrForeign)
	refused(append(slices.Clone(good), 0), save.ErrDamaged)
	refused(reseal(with(8, 3)), save.ErrNewer)
	huge := with(17, 1)
	binary.LittleEndian.PutUint64(huge[18:], xxh3.Hash(huge[:18]))
	refused(huge, save.ErrTooLarge)
	for at := 1; at < len(good); at++ {
		refused(good[:at], save.ErrCut)
		if at >= 8 {
			refused(with(at, 4), save.ErrDamaged)
		}
		if at >= changesAt && at < len(good)-8 {
			refused(reseal(with(at, 4)), save.ErrDamaged, biota.ErrMismatch) // the latter for a Def's name
		}
	}
}

func FuzzPatch(f *testing.F) {
	w, r := newEstate(f, 4)
	good := bytesOf(f, patchOf(f, w, func() { farm(w, r) }))
	f.Add(good)
	f.Add(bytesOf(f, patchOf(f, w, func() {
		*r.Write(w) = Estate{Land: biota.NewGrid[uint16](2, 3), Attic: &Floor{}}
		biota.Create(w, Node{Name: "n", Bag: map[string]Part{"a": Label("b")}, Chain: &Link{}}).Disown(w)
	})))
	before := w.Checksum()
	f.Fuzz(func(t *testing.T, data []byte) {
		var p biota.Patch
		if _ = p.UnmarshalBinary(data); len(data) <= changesAt+8 {
			return
		}
		changes := data[changesAt : len(data)-8]
		succeeds(t, p.UnmarshalBinary(reseal(slices.Concat(good[:changesAt], changes, make([]byte, 8)))))
		w.Predict(func() {
			if w.Apply(p) != nil {
				equal(t, w.Checksum(), before)
			}
			succeeds(t, bridge.Store(w).Validate())
		})
		// A log has no checksum of the state to stop what the changes' own checks let through.
		loaded := w.Clone()
		core := bridge.Store(loaded)
		if core.ApplyChanges(&plan.Decoder{Data: changes, Budget: 1 << 22}) == nil {
			succeeds(t, errors.Join(core.Validate(), core.CheckHandles()))
			loaded.EndTick()
			equal(t, loaded.Checksum(), loaded.Clone().Checksum())
		}
	})
}
