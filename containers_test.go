package biota_test

import (
	"fmt"
	"image"
	"io"
	"math"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/save"
)

// These are the tests of Grid, List and Map inside worlds.

type Realm struct {
	Tiles  biota.Grid[int32]
	Log    biota.List[string]
	Scores biota.Map[int, float64]
}

// word is empty for 0, which is the zero value.
func word(n int) string {
	if n == 0 {
		return ""
	}
	return "w" + strconv.Itoa(n)
}

// allocated returns the bytes that f allocates.
func allocated(f func()) int64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return int64(after.TotalAlloc - before.TotalAlloc)
}

func atMost(t *testing.T, got, limit int64) {
	t.Helper()
	if got > limit {
		t.Errorf("got %d, want at most %d", got, limit)
	}
}

// fullRealm has side * side cells, and a sixteenth as many elements and entries.
func fullRealm(side int) Realm {
	r := Realm{Tiles: biota.NewGrid[int32](side, side)}
	for i := range side * side {
		if r.Tiles.Set(i%side, i/side, int32(i)); i%16 == 0 {
			r.Log.Push("x")
			r.Scores.Set(i, 1)
		}
	}
	return r
}

func (r *Realm) change(n int) {
	r.Tiles.Set(n*37%r.Tiles.Bounds().Dx(), n*91%r.Tiles.Bounds().Dy(), int32(-1-n))
	r.Log.PopFront()
	r.Log.Push("y")
	r.Scores.Set(16*n, -1)
}

func TestATickCostsOnlyTheBlocksThatItWrites(t *testing.T) {
	w := worldWith[Realm](t)
	realm := biota.Create(w, fullRealm(1024))
	first, sum := w.Snapshot(), w.Checksum()
	const ticks = 100
	atMost(t, allocated(func() {
		for n := range ticks {
			s := w.Snapshot()
			realm.Write(w).Tiles.Set(n*10, n*7, -1)
			w.Checksum()
			equal(t, len(slices.Collect(w.Changes(s))), 1)
			w.EndTick()
		}
	}), ticks*6<<10) // with what Changes and this test allocate
	stats := w.Stats()
	atMost(t, stats.HistoryBytes, ticks*4<<10)
	atMost(t, 4<<20, stats.Bytes)
	succeeds(t, w.Restore(first))
	equal(t, w.Checksum(), sum)
}

func TestOnlyTheFirstWriteAfterACopyOrInALoopCopiesBlocks(t *testing.T) {
	r := fullRealm(128)
	write := func() {
		r.Tiles.Set(5, 5, 1)
		r.Log.Set(5, "z")
		r.Scores.Set(16, 2)
	}
	kept := biota.Copy(r)
	equal(t, testing.AllocsPerRun(5, write), 0) // its first run is not counted
	equal(t, testing.AllocsPerRun(5, func() {
		for range r.Tiles.Within(image.Rect(0, 0, 9, 9)) {
		}
		for range r.Tiles.Within(r.Tiles.Bounds()) {
			break
		}
		for range r.Log.All() {
			for range r.Log.All() {
				break
			}
		}
		for range r.Scores.All() {
		}
		for range r.Scores.From(100) {
			break
		}
		write()
	}), 0)
	equal(t, kept.Tiles.Get(5, 5), 5*128+5)
}

func TestAMapIsTheSameWhateverOrderBuiltIt(t *testing.T) {
	inOrder, roundabout := worldWith[Realm](t), worldWith[Realm](t)
	a, b := biota.Create(inOrder, Realm{}), biota.Create(roundabout, Realm{})
	const n = 5000
	for i := range n {
		a.Write(inOrder).Scores.Set(i, float64(i))
		if i%1000 == 0 {
			s := roundabout.Snapshot()
			for k := range n {
				b.Write(roundabout).Scores.Set(k*3, 0)
				b.Write(roundabout).Scores.Delete(k * 2)
			}
			roundabout.Checksum()
			succeeds(t, roundabout.Restore(s))
		}
		k := i * 2003 % n
		b.Write(roundabout).Scores.Set(k, float64(k))
	}
	equal(t, roundabout.Checksum(), inOrder.Checksum())
	equal(t, savedBytes(t, roundabout), savedBytes(t, inOrder))
	equalSlices(t, keysOf(&b.Read(roundabout).Scores), keysOf(&a.Read(inOrder).Scores)...)
}

func savedBytes(t *testing.T, w *biota.World) string {
	var file strings.Builder
	succeeds(t, save.Write(&file, w))
	return file.String()
}

func TestDiffNamesTheCellElementOrKey(t *testing.T) {
	a := worldWith[Realm](t)
	realm := biota.Create(a, fullRealm(512))
	realm.Write(a).Scores.Set(1, math.NaN())
	b := a.Clone()
	r := realm.Write(b)
	r.Tiles.Set(300, 2, 9)
	r.Log.Set(7, "new")
	r.Log.Set(8, strings.Clone("x")) // equal, at another address
	r.Log.Push("last")
	r.Scores.Set(1, -math.NaN())
	r.Scores.Set(-4, 2)
	r.Scores.Set(32, 3)
	r.Scores.Delete(4800)
	var got []string
	atMost(t, allocated(func() {
		for _, d := range biota.Diff(a, b) {
			got = append(got, fmt.Sprint(d.Path[strings.Index(d.Path, "."):], " ", d.A, " ", d.B))
		}
	}), 32<<10)
	equalSlices(t, got, ".Tiles.Cells[300,2] 1324 9", `.Log[7] "x" "new"`, `.Log[16384] absent "last"`,
		".Scores[-4] absent 2", ".Scores[32] 1 3", ".Scores[4800] 1 absent")
}

func TestChangesIgnoresAContainerThatEndsAsItBegan(t *testing.T) {
	for _, mode := range []biota.Mode{biota.Adaptive, biota.Journal, biota.Bulk} {
		w := worldWith[Realm](t, biota.Tracking(mode))
		realm := biota.Create(w, Realm{Tiles: biota.NewGrid[int32](99, 99), Log: listOf("a", "a")})
		s, sum := w.Snapshot(), w.Checksum()
		r := realm.Write(w)
		r.Tiles.Set(50, 50, 0)
		r.Log.PopFront()
		r.Log.Push("a")
		r.Scores.Set(1, 1)
		r.Scores.Delete(1)
		equal(t, len(slices.Collect(w.Changes(s))), 0)
		equal(t, w.Checksum(), sum)
		realm.Write(w).Tiles = biota.NewGrid[int32](33, 297)
		equal(t, len(slices.Collect(w.Changes(s))), 1)
		equal(t, w.Checksum() != sum, true)
	}
}

func TestCheckedFindsAStrayWriteToAContainerAndTwoFieldsThatShareOne(t *testing.T) {
	for field, share := range map[string]func(to, from *Realm){
		"Tiles":  func(to, from *Realm) { to.Tiles = from.Tiles },
		"Log":    func(to, from *Realm) { to.Log = from.Log },
		"Scores": func(to, from *Realm) { to.Scores = from.Scores },
	} {
		w := worldWith[Realm](t, biota.Checked())
		a, b := biota.Create(w, fullRealm(8)), biota.Create(w, Realm{})
		*b.Write(w) = biota.Copy(*a.Read(w))
		w.EndTick()
		*b.Write(w), *a.Write(w) = *a.Read(w), *b.Read(w) // moves
		w.EndTick()
		a.Read(w).Tiles.Set(3, 4, -1)
		panics(t, func() { w.EndTick() }, ".Tiles.Cells[3,4] changed from 35 to -1", "without Write")
		share(b.Write(w), a.Read(w))
		panics(t, func() { w.EndTick() }, "."+field+" in", "share memory", "biota.Copy")
	}
}

type Village struct {
	Homes   biota.Grid[biota.Ref[Item]]
	Queue   biota.List[biota.Any[Weighed]]
	Debts   biota.Map[biota.Ref[Item], int]
	Offices biota.Map[string, biota.ID]
}

func villageSchema() *biota.Schema {
	s := itemSchema()
	biota.Register[Village](s, "Village")
	return s
}

func TestMergeRemapsTheHandlesInContainersAndTheirKeys(t *testing.T) {
	schema := villageSchema()
	src, dst := worldOf(t, schema), worldOf(t, schema)
	folk := items(src, 4)
	v := Village{Homes: biota.NewGrid[biota.Ref[Item]](40, 40)}
	for i, r := range folk {
		v.Homes.Set(i*10, i*10, r)
		weighed, _ := biota.As[Weighed](src, r.ID())
		v.Queue.Push(weighed)
		v.Debts.Set(r, i)
		v.Offices.Set(word(i), r.ID())
	}
	village := biota.Create(src, v)
	folk[1].Destroy(src)
	folk[3].Destroy(src)
	src.Sweep()
	items(dst, 9)
	sum := src.Checksum()
	copies, err := dst.Merge(src)
	succeeds(t, err)
	merged, _ := biota.Cast[Village](dst, copies[village.ID()])
	got := merged.Read(dst)
	for i, r := range folk {
		office, _ := got.Offices.Get(word(i))
		equalSlices(t, []biota.ID{got.Homes.Get(i*10, i*10).ID(), got.Queue.Get(i).ID(), office}, slices.Repeat([]biota.ID{copies[r.ID()]}, 3)...)
		equal(t, village.Read(src).Homes.Get(i*10, i*10), r)
	}
	var debts []string
	for r, n := range got.Debts.All() {
		debts = append(debts, fmt.Sprint(r.ID(), n))
	}
	// Both dead keys become nil, and the first is kept.
	equalSlices(t, debts, "nil 1", fmt.Sprint(copies[folk[0].ID()], 0), fmt.Sprint(copies[folk[2].ID()], 2))
	equal(t, src.Clone().Checksum(), sum)

	spawned := biota.Spawn(dst, src, village).Read(dst)
	equal(t, spawned.Homes.Get(0, 0).IsNil() && spawned.Debts.Len() == 1, true)
}

func TestSavingNamesAHandleInAContainerThatIsFromAnotherWorld(t *testing.T) {
	schema := villageSchema()
	foreign := items(worldOf(t, schema), 1)[0]
	for path, put := range map[string]func(*Village){
		"Village.Homes.Cells[2,1]": func(v *Village) { v.Homes.Set(2, 1, foreign) },
		"Village.Debts[":           func(v *Village) { v.Debts.Set(foreign, 1) },
		`Village.Offices["mayor"]`: func(v *Village) { v.Offices.Set("mayor", foreign.ID()) },
	} {
		w := worldOf(t, schema)
		put(biota.Create(w, Village{Homes: biota.NewGrid[biota.Ref[Item]](3, 3)}).Write(w))
		fails(t, save.Write(io.Discard, w), path, "another world")
	}
}

func TestADefOfAnotherCatalogInAContainerIsAFault(t *testing.T) {
	type chest struct {
		Counts biota.Map[biota.Def[int], int]
	}
	ours, theirs := biota.NewCatalog[int]("Ours"), biota.NewCatalog[int]("Theirs")
	s := biota.NewSchema()
	biota.RegisterCatalog(s, ours)
	biota.Register[chest](s, "Chest")
	w := worldOf(t, s)
	biota.Create(w, chest{}).Write(w).Counts.Set(theirs.Add("gem", 1), 1)
	fails(t, save.Write(io.Discard, w), `Chest.Counts["gem"]`, "Theirs")
	panics(t, func() { w.Checksum() }, `Chest.Counts["gem"]`, "Theirs")
}

func TestInterpolateLeavesContainersAlone(t *testing.T) {
	type spark struct {
		X float64 `biota:"lerp"`
	}
	type trail struct {
		spark
		Past biota.List[spark]
	}
	w := worldWith[trail](t)
	r := biota.Create(w, trail{Past: listOf(spark{0})})
	s := w.Snapshot()
	r.Write(w).X = 10
	r.Write(w).Past.Set(0, spark{10})
	w.Interpolate(s, 0.5, func() {
		equal(t, r.Read(w).X, 5)
		equal(t, r.Read(w).Past.Get(0).X, 10)
		r.Write(w).Past.Push(spark{})
	})
	equal(t, r.Read(w).Past.Len(), 1)
}

type selfHolder struct{ Next biota.List[selfHolder] }

func TestWhatAContainerCannotHoldIsRefusedWithTheRemedy(t *testing.T) {
	type cached struct {
		Sprite int `biota:"-"`
	}
	type bad struct {
		Slices   biota.Grid[struct{ Tags []int }]
		Owners   biota.List[[2]biota.Own[Item]]
		Skipped  biota.List[cached]
		Nested   selfHolder
		Boxes    biota.Map[int, any]
		Floats   biota.Map[struct{ X float32 }, int]
		Times    biota.Map[time.Time, int]
		Strays   biota.List[biota.Ref[cached]]
		Unlisted biota.Map[biota.Def[int], int]
		Blended  biota.List[float64] `biota:"lerp"`
		Allowed  biota.Map[[2]string, struct {
			When time.Time
			Z    complex64
		}]
	}
	s := itemSchema()
	biota.Register[bad](s, "Bad")
	_, err := biota.NewWorld(s)
	fails(t, err, "Bad.Slices[].Tags is a []int", "use an array", "Bad.Owners[][] is a", "use biota.Ref", "Bad.Skipped[].Sprite is left out",
		"Bad.Nested.Next[].Next is a", "Bad.Boxes[] is a", "Bad.Floats[key].X is a float32", "Bad.Times[key] is a time.Time",
		"Bad.Strays[] is a handle", "Bad.Unlisted[key] is a Def", "Bad.Blended is a")
	equal(t, strings.Count(err.Error(), "\n")+1, 10)

	v := bad{Slices: biota.NewGrid[struct{ Tags []int }](2, 2)}
	panics(t, func() { v.Slices.Set(0, 0, struct{ Tags []int }{}) }, "[].Tags is a []int")
	panics(t, func() { v.Skipped.Push(cached{}) }, "[].Sprite")
	panics(t, func() { v.Times.Set(time.Time{}, 1) }, "[key] is a time.Time")
	equal(t, v.Skipped.Len()+v.Times.Len(), 0)

	_, err = plan.CodecFor[struct{ Keys biota.List[int] }]()
	fails(t, err, ".Keys is a", "use an array")
}

// Run it with -race.
func TestClonesThatShareBlocksWorkOnManyGoroutines(t *testing.T) {
	src := worldWith[Realm](t)
	realm := biota.Create(src, fullRealm(64))
	play := func(w *biota.World) uint64 {
		for n := range 30 {
			w.Snapshot()
			realm.Write(w).change(n)
			w.Checksum()
		}
		return w.Checksum()
	}
	still := src.Clone()
	sums := make([]uint64, 4)
	var group sync.WaitGroup
	for i := range sums {
		clone, other := src.Clone(), src.Clone()
		group.Go(func() {
			r := biota.Copy(*realm.Read(still))
			r.change(i)
			equal(t, len(cellsOf(&realm.Read(still).Tiles))+len(keysOf(&realm.Read(still).Scores)), 64*64+256)
			biota.Spawn(other, still, realm).Write(other).change(i)
			other.Checksum()
			sums[i] = play(clone)
		})
	}
	want := play(src)
	group.Wait()
	equalSlices(t, sums, want, want, want, want)
}
