package biota_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/biota/biota"
)

// Item is the plain type of these tests. Its hooks call the world's script.
type Item struct {
	N     int
	Owns  []biota.Own[Item]
	Sees  biota.Ref[Item]
	Cache *int `biota:"-"`
}

// script is a service, so that each test can give Item hooks of its own.
type script struct {
	create, destroy, load func(it *Item, self biota.ID)
}

func (it *Item) OnCreate(w *biota.World, self biota.ID) {
	if f := biota.Service[script](w).create; f != nil {
		f(it, self)
	}
}

func (it *Item) OnDestroy(w *biota.World, self biota.ID) {
	if f := biota.Service[script](w).destroy; f != nil {
		f(it, self)
	}
}

func (it *Item) OnLoad(w *biota.World, self biota.ID) {
	if f := biota.Service[script](w).load; f != nil {
		f(it, self)
	}
}

func (it *Item) Weight() int { return it.N }

type Rules struct {
	Lives int
	Best  biota.Own[Item]
}

func itemSchema() *biota.Schema {
	s := modelSchema()
	biota.Register[Item](s, "Item")
	biota.RegisterSingleton[Rules](s, "Rules", biota.Default(Rules{Lives: 3}))
	return s
}

func worldOf(t testing.TB, s *biota.Schema, opts ...biota.Option) *biota.World {
	t.Helper()
	w, err := biota.NewWorld(s, opts...)
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func newWorld(t testing.TB, opts ...biota.Option) *biota.World {
	t.Helper()
	return worldOf(t, itemSchema(), opts...)
}

// worldWith returns a world whose one object type, T, is named Thing.
func worldWith[T any](t testing.TB, opts ...biota.Option) *biota.World {
	t.Helper()
	s := biota.NewSchema()
	biota.Register[T](s, "Thing")
	return worldOf(t, s, opts...)
}

func inEachMode(t *testing.T, test func(t *testing.T, w *biota.World)) {
	for _, mode := range []biota.Mode{biota.Adaptive, biota.Journal, biota.Bulk} {
		t.Run(mode.String(), func(t *testing.T) { test(t, newWorld(t, biota.Tracking(mode))) })
	}
}

func items(w *biota.World, n int) (refs []biota.Ref[Item]) {
	for i := range n {
		refs = append(refs, biota.Create(w, Item{N: i}))
	}
	return refs
}

func equal[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("got %+v, want %+v", got, want)
	}
}

func equalSlices[T comparable](t testing.TB, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("got %+v, want %+v", got, want)
	}
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q lacks %q", text, part)
		}
	}
}

func panics(t testing.TB, f func(), parts ...string) {
	t.Helper()
	var reason any
	func() {
		defer func() { reason = recover() }()
		f()
	}()
	if reason == nil {
		t.Fatalf("no panic, want one with %q", parts)
	}
	contains(t, fmt.Sprint(reason), parts...)
}

func fails(t testing.TB, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want one with %q", parts)
	}
	contains(t, err.Error(), parts...)
}

func succeeds(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestResetGivesANewWorldWithTheSameTablesAndServices(t *testing.T) {
	inEachMode(t, func(t *testing.T, w *biota.World) {
		fresh, table, random := w.Checksum(), biota.All[Item](w), w.Rand()
		first, number := items(w, 100)[0], random.Uint64()
		biota.SetService(w, script{destroy: func(*Item, biota.ID) { t.Error("Reset ran a hook") }})
		biota.Singleton[Rules](w).Write(w).Lives = 0
		biota.Emit(w, 1)
		w.EndTick()
		s := w.Snapshot()
		first.Destroy(w)

		w.Reset()
		equal(t, w.Checksum(), fresh)
		equal(t, s.Valid(), false)
		equal(t, table.Len(), 0)
		equal(t, biota.Singleton[Rules](w).Read(w).Lives, 3)
		equalSlices(t, slices.Collect(biota.Events[int](w)))
		equal(t, table.Create(Item{}), first)
		equal(t, random.Uint64(), number)
		equal(t, biota.Service[script](w).destroy != nil, true)
		w.Sweep()
	})
}

func TestSeedsGiveDifferentNumbers(t *testing.T) {
	seen := map[int]bool{}
	for seed := range uint64(20) {
		seen[newWorld(t, biota.Seed(seed)).Rand().IntN(1_000_000)] = true
	}
	equal(t, len(seen), 20)
}

func TestCloneSharesNothingButSkippedFields(t *testing.T) {
	w, cache := newWorld(t), new(int)
	child := biota.CreateOwned(w, Item{})
	r := biota.Create(w, Item{Owns: []biota.Own[Item]{child}, Cache: cache})
	biota.SetService(w, 5)
	w.Snapshot()
	c := w.Clone()

	equal(t, biota.Service[int](c), 0)
	equal(t, c.Stats().Snapshots, 0)
	equal(t, r.Read(c).Cache, cache)
	r.Write(c).Owns[0] = biota.Own[Item]{}
	c.Sweep()
	w.Sweep()
	equal(t, child.Alive(c), false)
	equal(t, child.Alive(w), true)
}

func TestManyGoroutinesMayReadAWorldThatNobodyChanges(t *testing.T) {
	w := newWorld(t)
	refs := items(w, 200)
	s := w.Snapshot()
	for _, r := range refs {
		r.Write(w).Owns = []biota.Own[Item]{refs[0].Own()}
	}
	var readers sync.WaitGroup
	for range 4 {
		readers.Go(func() {
			sum := 0
			for r, it := range biota.All[Item](w).Read() {
				sum += it.N + len(r.At(s).Owns)
			}
			for _, v := range biota.AllAs[Weighed](w).Read() {
				sum += v.Weight()
			}
			got := []int{sum, len(slices.Collect(w.Changes(s))), w.RefCount(refs[0].ID()), len(w.Owners(refs[0].ID())), len(w.Leaks()), w.Stats().Objects}
			if want := []int{199 * 200, 200, 201, 201, 0, 200}; !slices.Equal(got, want) {
				t.Errorf("got %v, want %v", got, want)
			}
			other, _ := biota.NewWorld(itemSchema())
			if _, err := other.Merge(w); err != nil || other.Len() != 200 {
				t.Errorf("Merge gave %d objects and %v", other.Len(), err)
			}
		})
	}
	readers.Wait()
}

func TestStatsCountObjectsAndWhatTheyPointAt(t *testing.T) {
	w := worldWith[struct{ Data []byte }](t)
	r := biota.Create(w, struct{ Data []byte }{make([]byte, 1<<20)})
	s := w.Snapshot()
	r.Write(w)
	stats := w.Stats()
	equal(t, stats.Types[0], biota.TypeStats{Name: "Thing", Objects: 1, Bytes: stats.Bytes})
	equal(t, [...]int64{int64(stats.Objects), int64(stats.Snapshots), stats.Bytes >> 20, stats.HistoryBytes >> 20}, [...]int64{1, 1, 1, 1})
	s.Release()
	equal(t, w.Stats().HistoryBytes, 0)
}

func TestBadOptionsAreErrors(t *testing.T) {
	_, err := biota.NewWorld(nil)
	fails(t, err, "NewSchema")
	_, err = biota.NewWorld(itemSchema(), biota.Tracking(9))
	fails(t, err, "Mode(9)", "Adaptive")
}

func TestReseedIsUndoneByARestoreAndForgottenByReset(t *testing.T) {
	first := func(seed uint64) uint64 { return newWorld(t, biota.Seed(seed)).Rand().Uint64() }
	w := newWorld(t, biota.Seed(1))
	w.Predict(func() {
		w.Reseed(2)
		equal(t, w.Rand().Uint64(), first(2))
	})
	equal(t, w.Rand().Uint64(), first(1))
	w.Reseed(3)
	w.Reset()
	equal(t, w.Rand().Uint64(), first(1))
}

func TestCopyFromKeepsServicesAndMemoryAndEndsSnapshots(t *testing.T) {
	w, src := newWorld(t), newWorld(t)
	for range 5000 {
		biota.Create(src, Mote{A: 1})
	}
	item := biota.Create(src, Item{})
	biota.SetService(w, script{create: func(*Item, biota.ID) { t.Error("a hook ran") }, load: func(*Item, biota.ID) { t.Error("a hook ran") }})
	s := w.Snapshot()
	succeeds(t, w.CopyFrom(src))
	equal(t, s.Valid() || biota.Service[script](w).load == nil, false)
	first := func() *Mote {
		for _, m := range biota.All[Mote](w).Read() {
			return m
		}
		return nil
	}
	at := first()
	item.Write(w).N = 4
	succeeds(t, errors.Join(w.CopyFrom(src), w.CopyFrom(w)))
	equal(t, first(), at)
	equal(t, w.Checksum(), src.Checksum())

	loop := new(Link)
	loop.Next = loop
	biota.All[Node](src).Build(func(n *Node) { n.Chain = loop })
	before, s := w.Checksum(), w.Snapshot()
	fails(t, w.CopyFrom(src), "Node.Chain", "cycle")
	equal(t, w.Checksum() == before && s.Valid(), true)
}
