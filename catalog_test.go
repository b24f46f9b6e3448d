package biota_test

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/netip"
	"reflect"
	"slices"
	"sync"
	"testing"
	"time"
	"unique"
	"unsafe"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/bridge"
	"github.com/biota/biota/save"
)

type weapon struct{ Damage int }

type weaponDef = biota.Def[weapon]

type soldier struct {
	Hand  weaponDef
	Stock map[weaponDef]int
}

// armory returns a catalog with the names, and a schema in which a soldier may hold them.
func armory(names ...string) (*biota.Catalog[weapon], *biota.Schema) {
	c, s := biota.NewCatalog[weapon]("Weapons"), biota.NewSchema()
	for _, name := range names {
		c.Add(name, weapon{len(name)})
	}
	biota.RegisterCatalog(s, c)
	biota.Register[soldier](s, "Soldier")
	return c, s
}

func defNamed[T any](c *biota.Catalog[T], name string) biota.Def[T] {
	d, ok := c.Find(name)
	if !ok {
		panic("no entry " + name)
	}
	return d
}

func TestZeroDefIsNil(t *testing.T) {
	var d weaponDef
	equal(t, d.IsNil() && d.Get() == nil, true)
	equal(t, d.Name()+"|"+d.String(), "|nil")
	equal(t, unsafe.Sizeof(d), unsafe.Sizeof(uintptr(0)))
}

func TestCatalogFindsNamesAndAliasesAndListsEntriesByName(t *testing.T) {
	c, _ := armory("sword", "axe")
	early := c.All()
	for range early {
		c.Add("bow", weapon{}) // a loop goes on over what it began with
		break
	}
	sword := defNamed(c, "sword")
	c.Alias("blade", sword)
	c.Alias("wand", weaponDef{})
	equal(t, fmt.Sprint(slices.Collect(early)), "[axe bow sword]")
	equal(t, defNamed(c, "blade"), sword)
	equal(t, defNamed(c, "wand").IsNil(), true)
	for _, name := range []string{"", "Sword"} {
		d, ok := c.Find(name)
		equal(t, ok || !d.IsNil(), false)
	}
	text, err := json.Marshal(soldier{sword, map[weaponDef]int{sword: 1}})
	succeeds(t, err)
	equal(t, string(text), `{"Hand":"sword","Stock":{"sword":1}}`)
}

func TestAddAndAliasPanicOnMisuse(t *testing.T) {
	c, s := armory("sword")
	other, _ := armory("sword")
	c.Alias("blade", weaponDef{})
	for name, want := range map[string]string{"": "empty name", "sword": `"sword" already`, "blade": `"blade" already`} {
		panics(t, func() { c.Add(name, weapon{}) }, "Add", "Weapons", want)
		panics(t, func() { c.Alias(name, weaponDef{}) }, "Alias", "Weapons", want)
	}
	panics(t, func() { c.Alias("old", defNamed(other, "sword")) }, "another catalog")
	panics(t, func() { new(biota.Catalog[weapon]).Add("a", weapon{}) }, "NewCatalog")
	worldOf(t, s)
	panics(t, func() { c.Add("axe", weapon{}) }, "a world uses it")
	panics(t, func() { c.Alias("axe", weaponDef{}) }, "a world uses it")
	equal(t, len(slices.Collect(c.All())), 1)
}

func TestFailedNewWorldLeavesTheCatalogOpen(t *testing.T) {
	c, s := armory("sword")
	biota.Register[func()](s, "Broken")
	_, err := biota.NewWorld(s)
	fails(t, err, "Broken")
	equal(t, c.Add("axe", weapon{}).Name(), "axe")
}

func TestDefsSurviveEveryCopyOfTheWorld(t *testing.T) {
	type picked struct{ What weaponDef }
	c, s := armory("sword", "axe")
	sword, axe := defNamed(c, "sword"), defNamed(c, "axe")
	for _, opt := range []biota.Option{biota.Tracking(biota.Adaptive), biota.Tracking(biota.Journal), biota.Tracking(biota.Bulk), biota.Checked()} {
		w := worldOf(t, s, opt)
		r := biota.Create(w, soldier{sword, map[weaponDef]int{axe: 2}})
		biota.Create(w, soldier{Hand: sword}) // which shares no memory, in the checker's eyes
		before, clone := w.Snapshot(), w.Clone()
		r.Write(w).Hand = axe
		biota.Emit(w, picked{axe})
		w.EndTick()
		equalSlices(t, slices.Collect(biota.Events[picked](w)), picked{axe})
		equalSlices(t, biota.Diff(clone, w)[1:], biota.Difference{ID: r.ID(), Path: "Soldier.Hand", A: `"sword"`, B: `"axe"`})
		succeeds(t, w.Restore(before))
		merged := worldOf(t, s)
		ids, err := merged.Merge(w)
		succeeds(t, err)
		copied, _ := biota.Cast[soldier](merged, ids[r.ID()])
		for _, got := range []soldier{*r.Read(w), *r.Read(clone), *copied.Read(merged), *biota.Spawn(merged, w, r).Read(merged), biota.Copy(*r.Read(w))} {
			equal(t, got.Hand.Get(), sword.Get())
			equal(t, got.Stock[axe], 2)
		}
	}
}

func TestDefIsHashedAsItsNameWhateverTheOrderOfAdd(t *testing.T) {
	type withStrings struct {
		Hand  string
		Stock map[string]int
	}
	s := biota.NewSchema()
	biota.Register[withStrings](s, "Soldier")
	want := worldOf(t, s)
	biota.Create(want, withStrings{"sword", map[string]int{"": 1, "axe": 2, "sword": 3}})
	for _, names := range [][]string{{"axe", "sword"}, {"sword", "bow", "axe"}} {
		c, s := armory(names...)
		w := worldOf(t, s)
		biota.Create(w, soldier{defNamed(c, "sword"), map[weaponDef]int{{}: 1, defNamed(c, "axe"): 2, defNamed(c, "sword"): 3}})
		equal(t, w.Checksum(), want.Checksum())
	}
}

func TestDefFromAnotherCatalogIsAFaultWhenHashedOrSaved(t *testing.T) {
	_, s := armory("sword")
	other, _ := armory("sword")
	foreign := defNamed(other, "sword")
	for path, v := range map[string]soldier{"Soldier.Hand": {Hand: foreign}, `Soldier.Stock["sword"]`: {Stock: map[weaponDef]int{foreign: 1}}} {
		w := worldOf(t, s)
		biota.Create(w, v)
		fails(t, save.Write(io.Discard, w), path, "not the schema's catalog Weapons")
		panics(t, func() { w.Checksum() }, path, "not the schema's catalog Weapons")
	}
}

func TestSpawnAndMergeNeedTheSameCatalogs(t *testing.T) {
	c, s := armory("sword")
	_, twin := armory("sword")
	src, dst := worldOf(t, s), worldOf(t, twin)
	r := biota.Create(src, soldier{Hand: defNamed(c, "sword")})
	_, err := dst.Merge(src)
	fails(t, err, "catalog Weapons")
	panics(t, func() { biota.Spawn(dst, src, r) }, "catalog Weapons")
	equal(t, dst.Len(), 0)

	sharing := biota.NewSchema()
	biota.Register[soldier](sharing, "Soldier")
	biota.RegisterCatalog(sharing, c)
	_, err = worldOf(t, sharing).Merge(src)
	succeeds(t, err)
}

// entrySchema returns a schema whose catalog Things has the one entry v.
func entrySchema[T any](v T, opts ...biota.CatalogOption) *biota.Schema {
	c, s := biota.NewCatalog[T]("Things", opts...), with[struct{}]()
	c.Add("it", v)
	biota.RegisterCatalog(s, c)
	return s
}

func TestNewWorldRefusesMisusedCatalogs(t *testing.T) {
	armed := func(change func(*biota.Catalog[weapon], *biota.Schema)) *biota.Schema {
		c, s := armory("sword")
		change(c, s)
		return s
	}
	other, _ := armory("sword")
	loop, ring := &Link{}, map[string]any{}
	loop.Next, ring["self"] = loop, ring
	var deep *Link
	for range 20_000 {
		deep = &Link{Next: deep}
	}
	for want, s := range map[string]*biota.Schema{
		"Thing.Hand is a Def of biota_test.weapon, whose catalog is not registered": with[soldier](),
		"Thing.F[] is a Go pointer to biota_test.weapon, the type in the catalog Weapons": armed(func(_ *biota.Catalog[weapon], s *biota.Schema) {
			biota.Register[holding[[]*weapon]](s, "Thing")
		}),
		`the default of Thing.F holds "sword" of a catalog`: armed(func(_ *biota.Catalog[weapon], s *biota.Schema) {
			biota.Register[holding[weaponDef]](s, "Thing", biota.Default(holding[weaponDef]{defNamed(other, "sword")}))
		}),
		"Weapons is registered twice": armed(func(c *biota.Catalog[weapon], s *biota.Schema) { biota.RegisterCatalog(s, c) }),
		"as the catalog Weapons does": armed(func(_ *biota.Catalog[weapon], s *biota.Schema) { biota.RegisterCatalog(s, other) }),
		"Weapons has a duplicate name": armed(func(_ *biota.Catalog[weapon], s *biota.Schema) {
			biota.RegisterCatalog(s, biota.NewCatalog[int]("Weapons"))
		}),
		`the catalog of int has the name ""`: armed(func(_ *biota.Catalog[weapon], s *biota.Schema) { biota.RegisterCatalog[int](s, nil) }),
		"Weapons has changed since a world first used it": armed(func(c *biota.Catalog[weapon], s *biota.Schema) {
			worldOf(t, s)
			defNamed(c, "sword").Get().Damage++
			biota.Register[Mote](s, "Mote")
		}),
		`Things["it"].F is a chan int`:                   entrySchema(holding[chan int]{}),
		`Things["it"].F[0] is a unsafe.Pointer`:          entrySchema(holding[[]any]{[]any{unsafe.Pointer(loop)}}),
		`Things["it"].F.Next is part of a pointer cycle`: entrySchema(holding[*Link]{loop}),
		`Things["it"][] is part of a pointer cycle`:      entrySchema(ring),
		"deep: keep a long list":                         entrySchema(holding[*Link]{deep}),
		`Things["it"].F is a Def of biota_test.weapon`:   entrySchema(holding[weaponDef]{}),
	} {
		_, err := biota.NewWorld(s)
		fails(t, err, want)
	}
	worldOf(t, entrySchema(holding[any]{[]any{loop, make(chan int)}}, biota.NamesOnly()))
}

func contentsHash(t *testing.T, s *biota.Schema) uint64 {
	t.Helper()
	hashes := bridge.Store(worldOf(t, s)).Schema().CatalogHashes
	return hashes[len(hashes)-1].Contents
}

func TestContentsCompareAsStateDoes(t *testing.T) {
	type meters int
	type feet int
	type contents struct {
		Any    any
		Breed  biota.Def[breed]
		A, B   *int
		Odds   map[float64]string
		Use    func() int
		Sprite chan int `biota:"-"`
	}
	one := 1
	// Those in a group are equal, and the groups all differ.
	groups := [][]contents{
		{{}, {Use: func() int { return 1 }}, {Sprite: make(chan int)}},
		{{Any: meters(1)}, {Any: meters(1)}},
		{{Any: meters(2)}},
		{{Any: feet(1)}},
		{{Any: Label("a")}},
		{{Any: []int{}}},
		{{Any: []int(nil)}},
		{{Any: math.NaN()}, {Any: math.Float64frombits(0x7ff8000000000123)}},
		{{Any: netip.MustParseAddr("::1")}, {Any: netip.IPv6Loopback()}},
		{{Any: unique.Make("a")}},
		{{Any: unique.Make("b")}},
		{{Any: time.FixedZone("CET", 3600)}, {Any: time.FixedZone("CET", 3600)}},
		{{Any: reflect.TypeFor[int]()}},
		{{Any: reflect.TypeFor[uint]()}},
		{{Any: io.EOF}},
		{{Any: breeds}},
		{{Breed: breedDefs[1]}},
		{{Breed: breedDefs[2]}},
		{{A: &one, B: &one}, {A: new(1), B: new(1)}},
		{{A: &one}},
		{{B: &one}},
		{{Odds: map[float64]string{1: "a", 2: "b", 3: "c"}}, {Odds: map[float64]string{3: "c", 2: "b", 1: "a"}}},
		{{Odds: map[float64]string{1: "b", 2: "a", 3: "c"}}},
	}
	groupOf := map[uint64]int{}
	for i, group := range groups {
		hash := contentsHash(t, entrySchema(group[0]))
		if first, used := groupOf[hash]; used {
			t.Errorf("%+v has the hash of %+v", group[0], groups[first][0])
		}
		groupOf[hash] = i
		for _, v := range group[1:] {
			if contentsHash(t, entrySchema(v)) != hash {
				t.Errorf("%+v differs from %+v", v, group[0])
			}
		}
	}
}

func TestHashLeavesOutOrderAliasesAndNamesOnlyContents(t *testing.T) {
	_, plain := armory("axe", "sword")
	c, aliased := armory("sword", "axe")
	c.Alias("blade", defNamed(c, "sword"))
	_, renamed := armory("axe", "sabre")
	equal(t, contentsHash(t, aliased), contentsHash(t, plain))
	equal(t, contentsHash(t, renamed) != contentsHash(t, plain), true)
	equal(t, contentsHash(t, entrySchema(1, biota.NamesOnly())), contentsHash(t, entrySchema(2, biota.NamesOnly())))
}

// Without remembering what it has hashed, this would take 2^100 steps.
func TestSharedContentsAreHashedOnce(t *testing.T) {
	type fork struct{ Left, Right *fork }
	var top *fork
	for range 100 {
		top = &fork{top, top}
	}
	equal(t, contentsHash(t, entrySchema(*top)) != contentsHash(t, entrySchema(*top.Left)), true)
}

func TestGoroutinesMayShareACatalog(t *testing.T) {
	c, _ := armory()
	var group sync.WaitGroup
	each := func(f func(name string)) {
		for _, name := range []string{"d", "b", "c", "a"} {
			group.Go(func() { f(name) })
		}
		group.Wait()
	}
	each(func(name string) {
		if d := c.Add(name, weapon{}); !slices.Contains(slices.Collect(c.All()), d) {
			t.Errorf("%s is missing", name)
		}
	})
	each(func(name string) {
		s := biota.NewSchema()
		biota.RegisterCatalog(s, c)
		if _, err := biota.NewWorld(s); err != nil || defNamed(c, name).Name() != name {
			t.Errorf("for %s: %v", name, err)
		}
	})
}
