package save_test

import (
	"bytes"
	"encoding/binary"
	"maps"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/save"
)

var (
	ores = biota.NewCatalog[int]("Ores")
	iron = ores.Add("iron", 1)
	gold = ores.Add("gold", 2)
)

func init() { ores.Alias("pyrite", iron) }

type seam struct {
	Ore   biota.Def[int]
	Hard  bool
	Note  string
	Found time.Time
}

type Mine struct {
	Rock   biota.Grid[uint8]
	Seams  biota.Grid[seam]
	Shift  biota.List[biota.Ref[Mine]]
	Ticks  biota.List[struct{}]
	Depths biota.Map[int16, float32]
	Stock  biota.Map[biota.Def[int], int]
	Carts  map[string]biota.List[bool]
}

func mineSchema() *biota.Schema {
	s := biota.NewSchema()
	biota.RegisterCatalog(s, ores)
	biota.Register[Mine](s, "Mine")
	return s
}

func mine(t testing.TB) *biota.World {
	w := newWorld(t, mineSchema())
	empty := biota.Create(w, Mine{Seams: biota.NewGrid[seam](0, 3)})
	m := Mine{Rock: biota.NewGrid[uint8](30, 10), Seams: biota.NewGrid[seam](2, 2), Carts: map[string]biota.List[bool]{}}
	m.Rock.Set(29, 9, 7)
	m.Seams.Set(1, 0, seam{gold, true, "deep", time.Unix(5, 6).UTC()})
	for i, name := range []string{"a", "b", "c"} {
		var cart biota.List[bool]
		cart.Push(i == 1)
		m.Carts[name] = cart
		m.Shift.Push(empty)
		m.Ticks.Push(struct{}{})
		m.Depths.Set(int16(200*i-100), float32(i))
	}
	m.Shift.PopFront()
	m.Stock.Set(iron, 1)
	m.Stock.Set(gold, 2)
	biota.Create(w, m)
	return w
}

func TestContainersLoadAsTheyWereSaved(t *testing.T) {
	eachFormat(t, func(t *testing.T, format save.Option) {
		w := mine(t)
		loaded, _ := load(t, mineSchema(), write(t, w, format))
		if wantSame(t, loaded, w); biota.Diff(loaded, w) != nil || !bytes.Equal(write(t, loaded), write(t, w)) {
			t.Errorf("the worlds differ: %v", biota.Diff(loaded, w))
		}
	})
}

// plainGrid is the form in which a Grid is saved.
type plainGrid[T any] struct {
	Width, Height int
	Cells         []T
}

func boxSchema[T any]() *biota.Schema {
	s := biota.NewSchema()
	biota.RegisterCatalog(s, ores)
	biota.Register[box[T]](s, "T")
	return s
}

func boxFile[T any](t testing.TB, v T, opts ...save.Option) []byte {
	w := newWorld(t, boxSchema[T]())
	biota.Create(w, box[T]{v})
	return write(t, w, opts...)
}

func sameFile[A, B any](t *testing.T, a A, b B) {
	t.Helper()
	if !bytes.Equal(boxFile(t, a), boxFile(t, b)) {
		t.Errorf("%T is saved as %s, and not as %s", a, boxFile(t, a, save.JSON()), boxFile(t, b, save.JSON()))
	}
}

func TestContainersAreSavedAsSlicesMapsAndStructs(t *testing.T) {
	grid := biota.NewGrid[int16](2, 2)
	var list biota.List[string]
	var sorted biota.Map[int32, bool]
	grid.Set(1, 0, 5)
	list.Push("a")
	sorted.Set(1, true)
	sorted.Set(256, false) // which comes first by its bytes
	sameFile(t, grid, plainGrid[int16]{2, 2, []int16{0, 5, 0, 0}})
	sameFile(t, list, []string{"a"})
	sameFile(t, sorted, map[int32]bool{1: true, 256: false})
	list.Pop()
	sorted.Delete(1)
	sorted.Delete(256)
	sameFile(t, biota.Grid[int16]{}, plainGrid[int16]{})
	sameFile(t, list, []string(nil))
	sameFile(t, sorted, map[int32]bool(nil))
}

func TestContainersFollowChangesOfSchema(t *testing.T) {
	type before struct {
		Grid  plainGrid[struct{ A, Gone int8 }]
		List  [2]int8
		Empty []int8
		Map   map[uint8]float32
	}
	type cell struct {
		B int64 `biota:"was=A"`
	}
	type after struct {
		Grid        biota.Grid[cell]
		List, Empty biota.List[int]
		Map         biota.Map[int, float64]
		Added       biota.Grid[bool]
	}
	old := before{List: [2]int8{-1, 2}, Empty: []int8{}, Map: map[uint8]float32{200: 1, 3: 2}}
	old.Grid = plainGrid[struct{ A, Gone int8 }]{1, 2, []struct{ A, Gone int8 }{{}, {4, 5}}}
	got, err := change[after](t, old, save.Option{}, biota.Dropped("Grid.Cells.Gone"), biota.Default(after{Added: biota.NewGrid[bool](3, 1)}))
	if err != nil {
		t.Fatal(err)
	}
	found := []any{got.Grid.Get(0, 1), maps.Collect(got.List.All()), got.Empty.Len(), maps.Collect(got.Map.All()), got.Added.Bounds().Dx()}
	if want := []any{cell{4}, map[int]int{0: -1, 1: 2}, 0, map[int]float64{3: 2, 200: 1}, 3}; !reflect.DeepEqual(found, want) {
		t.Errorf("got %v, want %v", found, want)
	}
	becomes(t, got.List, []int8{-1, 2})
	becomes(t, got.Map, map[uint8]float32{200: 1, 3: 2})

	migrated, err := change[after](t, box[biota.List[int]]{got.List}, save.Option{}, biota.Version(2),
		biota.Migrate(1, func(old box[biota.List[int]]) after { return after{Empty: old.F} }))
	if err != nil || migrated.Empty.Len() != 2 {
		t.Errorf("the migration gave %d elements, %v", migrated.Empty.Len(), err)
	}
}

// refusedInto checks the error of a load into a box of T, and that it costs little and
// changes nothing.
func refusedInto[T any](t *testing.T, file []byte, kind error, words ...string) {
	t.Helper()
	w := newWorld(t, boxSchema[T]())
	biota.Create(w, box[T]{})
	sum, snapshot := w.Checksum(), w.Snapshot()
	var err error
	if spent := allocated(func() { _, err = save.Read(bytes.NewReader(file), w, save.MaxBytes(1<<20)) }); spent > 4<<20 {
		t.Errorf("it allocated %d bytes", spent)
	}
	if wantError(t, err, kind, words...); w.Checksum() != sum || !snapshot.Valid() {
		t.Error("the world changed")
	}
}

func TestGridOfTheWrongSizeDoesNotLoad(t *testing.T) {
	type wide struct {
		Width, Height int64
		Cells         []int8
	}
	for _, format := range []struct {
		option save.Option
		kind   error
		place  string
	}{{save.Option{}, save.ErrDamaged, "T#0.1"}, {save.JSON(), save.ErrInvalid, "line "}} {
		for _, c := range []struct {
			grid  wide
			words string
		}{
			{wide{2, 2, []int8{1, 2, 3}}, "T.F has 3 cells, but a grid of 2 by 2 has 4"},
			{wide{0, 0, []int8{1}}, "has 1 cells"},
			{wide{1 << 15, 1 << 15, nil}, "has 0 cells"},
			{wide{-1, -1, []int8{1}}, "T.F is a grid of -1 by -1"},
			{wide{1 << 32, 1 << 32, nil}, "at most 2^30 cells"},
		} {
			refusedInto[biota.Grid[int8]](t, boxFile(t, c.grid, format.option), format.kind, format.place, c.words)
		}
	}
}

func TestCellThatDoesNotFitItsNewTypeIsNamedByXAndY(t *testing.T) {
	grid := biota.NewGrid[int](3, 2)
	grid.Set(2, 1, 999)
	refusedInto[[]biota.Grid[int8]](t, boxFile(t, []biota.Grid[int]{biota.NewGrid[int](2, 2), grid}), save.ErrSchema, "T.F[1].Cells[2,1] holds 999")
}

// withEnd returns a box's file with other bytes in place of its last n.
func withEnd(file []byte, n int, end []byte) []byte {
	body := bodyOf(file)
	return frame(1, noMeta, slices.Concat(body[:len(body)-n], end))
}

func TestContainersThatClaimTooMuchFailQuickly(t *testing.T) {
	le, huge := binary.LittleEndian, binary.AppendUvarint(nil, 1<<30+1)
	refusedInto[biota.List[int64]](t, withEnd(boxFile(t, []int64(nil)), 1, huge), save.ErrDamaged, "T.F ends early")
	refusedInto[biota.Map[int8, int8]](t, withEnd(boxFile(t, map[int8]int8(nil)), 1, huge), save.ErrDamaged, "T.F ends early")
	refusedInto[biota.List[struct{}]](t, withEnd(boxFile(t, []struct{}(nil)), 1, binary.AppendUvarint(nil, 1<<40)), save.ErrDamaged, "T.F has")
	refusedInto[biota.Map[struct{}, struct{}]](t, withEnd(boxFile(t, map[struct{}]struct{}(nil)), 1, huge), save.ErrTooLarge)
	refusedInto[biota.Grid[int8]](t, withEnd(boxFile(t, plainGrid[int8]{}), 17, append(le.AppendUint64(le.AppendUint64(nil, 1<<15), 1<<15), huge...)), save.ErrDamaged, "T.F ends early")
	refusedInto[biota.Grid[bool]](t, withEnd(boxFile(t, plainGrid[bool]{2, 2, make([]bool, 4)}), 1, []byte{2}), save.ErrDamaged, "T.F.Cells[1,1]")
	// A few bytes each, which need a block each.
	refusedInto[[]biota.List[int8]](t, boxFile(t, slices.Repeat([][]int8{{1}}, 20_000)), save.ErrTooLarge)
	refusedInto[[]biota.Map[int8, int8]](t, boxFile(t, slices.Repeat([]map[int8]int8{{1: 1}}, 20_000)), save.ErrTooLarge)
}

func TestMapWithAKeyTwiceDoesNotLoad(t *testing.T) {
	refusedInto[biota.Map[int8, int8]](t, withEnd(boxFile(t, map[int8]int8{1: 1, 2: 2}), 2, []byte{1, 2}), save.ErrDamaged, "T.F[1] is there twice")

	type byOre = biota.Map[biota.Def[int], int]
	aliased := boxFile(t, map[string]int{"iron": 1, "pyrite": 2})
	refusedInto[byOre](t, aliased, save.ErrSchema, `T.F["iron"] is there twice`, "aliases")
	w, _ := load(t, boxSchema[byOre](), aliased, save.AllowUnknown())
	if got := only[box[byOre]](t, w); !maps.Equal(maps.Collect(got.F.All()), map[biota.Def[int]]int{iron: 1}) {
		t.Errorf("got %v", maps.Collect(got.F.All()))
	}
}

func TestLoadingAllocatesNoBlockThatIsAllZero(t *testing.T) {
	large, seams := biota.NewGrid[int64](2048, 2048), biota.NewGrid[seam](100, 100)
	large.Set(2047, 2047, 1)
	for at := range seams.Within(seams.Bounds()) {
		seams.Set(at.X, at.Y, seam{})
	}
	w, _ := load(t, boxSchema[biota.Grid[int64]](), boxFile(t, large))
	if got := only[box[biota.Grid[int64]]](t, w); got.F.Get(2047, 2047) != 1 || w.Stats().Bytes > 16<<10 {
		t.Errorf("the large grid takes %d bytes", w.Stats().Bytes)
	}
	if w, _ = load(t, boxSchema[biota.Grid[seam]](), boxFile(t, seams)); w.Stats().Bytes > 16<<10 {
		t.Errorf("the grid of zero strings and times takes %d bytes", w.Stats().Bytes)
	}
}
