package save_test

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/save"
)

type Ware struct{ Price int }

type WareDef = biota.Def[Ware]

type Shelf[K comparable] struct {
	What K
	Row  int8
}

// Shop has a K, which is a Def or a string, in each kind of place.
type Shop[K comparable] struct {
	Sign    K
	Window  []K
	Stock   map[K]int32
	Shelves map[Shelf[K]]biota.Own[Bullet]
	Offer   any
}

// shopSchema takes entries as "name", and aliases as "old=name" or "old=".
func shopSchema(names ...string) (*biota.Schema, func(string) WareDef) {
	c := biota.NewCatalog[Ware]("Wares")
	find := func(name string) WareDef {
		d, _ := c.Find(name)
		return d
	}
	for i, name := range names {
		if old, now, isAlias := strings.Cut(name, "="); isAlias {
			c.Alias(old, find(now))
		} else {
			c.Add(name, Ware{i})
		}
	}
	s := shopSchemaOf[WareDef]()
	biota.RegisterCatalog(s, c)
	return s, find
}

func shopSchemaOf[K comparable]() *biota.Schema {
	s := biota.NewSchema()
	biota.Register[Shop[K]](s, "Shop")
	biota.Register[Bullet](s, "Bullet")
	biota.RegisterValue[Shelf[K]](s, "Shelf")
	return s
}

// shop returns a world with the two names in every place.
func shop[K comparable](t testing.TB, s *biota.Schema, a, b K) *biota.World {
	w := newWorld(t, s)
	var none K
	biota.Create(w, Shop[K]{
		Sign: a, Window: []K{b, none, a}, Stock: map[K]int32{a: 1, b: 2}, Offer: Shelf[K]{b, 3},
		Shelves: map[Shelf[K]]biota.Own[Bullet]{{a, 1}: biota.CreateOwned(w, Bullet{}), {b, 1}: biota.CreateOwned(w, Bullet{Live: true})},
	})
	return w
}

func firstShop(t testing.TB) *biota.World {
	s, find := shopSchema("axe", "sword")
	return shop(t, s, find("axe"), find("sword"))
}

func wantReport(t *testing.T, got save.Report, lines ...string) {
	t.Helper()
	if want := strings.Join(lines, "\n"); got.String() != want {
		t.Errorf("the report is:\n%v\nwant:\n%s", got, want)
	}
}

func TestEntryAddedInTheMiddleLeavesEveryObjectItsOwn(t *testing.T) {
	eachFormat(t, func(t *testing.T, format save.Option) {
		s, find := shopSchema("sword", "bow", "axe")
		w, report := load(t, s, write(t, firstShop(t), format))
		wantSame(t, w, shop(t, s, find("axe"), find("sword")))
		wantReport(t, report)
		if got := only[Shop[WareDef]](t, w).Sign; got != find("axe") || got.Get().Price != 2 {
			t.Errorf("the sign is %v, at %d", got, got.Get().Price)
		}
	})
}

func TestStringBecomesADefAndBackWithTheSameBytes(t *testing.T) {
	eachFormat(t, func(t *testing.T, format save.Option) {
		s, find := shopSchema("axe", "sword")
		texts, defs := shop(t, shopSchemaOf[string](), "axe", "sword"), shop(t, s, find("axe"), find("sword"))
		if !bytes.Equal(write(t, texts, format), write(t, defs, format)) {
			t.Error("the saves differ")
		}
		w, _ := load(t, s, write(t, texts, format))
		wantSame(t, w, defs)
		w, _ = load(t, shopSchemaOf[string](), write(t, defs, format))
		wantSame(t, w, texts)
	})
}

// eachPath runs f for each format, with a change that leaves the stored schema equal to the
// file's and with one that makes the file need converting.
func eachPath(t *testing.T, f func(t *testing.T, file []byte, change func(*biota.Schema))) {
	eachFormat(t, func(t *testing.T, format save.Option) {
		file := write(t, firstShop(t), format)
		t.Run("same schema", func(t *testing.T) { f(t, file, func(*biota.Schema) {}) })
		t.Run("other schema", func(t *testing.T) { f(t, file, func(s *biota.Schema) { biota.Register[Marker](s, "Marker") }) })
	})
}

func TestAliasLoadsAsItsEntryEverywhere(t *testing.T) {
	eachPath(t, func(t *testing.T, file []byte, change func(*biota.Schema)) {
		s, find := shopSchema("war axe", "axe=war axe", "sword=")
		change(s)
		w, report := load(t, s, file)
		wantSame(t, w, shop(t, s, find("war axe"), WareDef{}))
		wantReport(t, report, `renamed Wares["axe"] to "war axe"`, `dropped Wares["sword"]`)
	})
}

func TestUnknownNameIsRefusedUnlessAllowed(t *testing.T) {
	eachPath(t, func(t *testing.T, file []byte, change func(*biota.Schema)) {
		s, find := shopSchema("axe")
		change(s)
		w := shop(t, s, WareDef{}, find("axe"))
		_, err := save.Read(bytes.NewReader(file), w)
		wantError(t, err, save.ErrSchema, "Shop.Window[0]", `"sword"`, "catalog Wares", "Alias", "AllowUnknown")
		wantSame(t, w, shop(t, s, WareDef{}, find("axe")))

		w, report := load(t, s, file, save.AllowUnknown())
		wantSame(t, w, shop(t, s, find("axe"), WareDef{}))
		wantReport(t, report, `dropped Wares["sword"]`)
	})
}

func TestKeysThatBecomeEqualAreRefusedOrTheFirstIsKept(t *testing.T) {
	for key, names := range map[string][]string{"axe": {"axe", "sword=axe"}, "sword": {"sword", "axe=sword"}, "": {"axe=", "sword="}} {
		eachPath(t, func(t *testing.T, file []byte, change func(*biota.Schema)) {
			s, find := shopSchema(names...)
			change(s)
			_, err := save.Read(bytes.NewReader(file), newWorld(t, s))
			wantError(t, err, save.ErrSchema, "Shop.Stock[", "twice", "catalog Wares", "AllowUnknown")

			w, report := load(t, s, file, save.AllowUnknown())
			w.Sweep() // which destroys what the second entry owned
			if got := only[Shop[WareDef]](t, w).Stock; !maps.Equal(got, map[WareDef]int32{find(key): 1}) || only[Bullet](t, w).Live {
				t.Errorf("the stock is %v, and the bullet %v", got, only[Bullet](t, w))
			}
			if !slices.ContainsFunc(report.Dropped, func(line string) bool { return strings.Contains(line, "a second entry") }) {
				t.Errorf("the report is:\n%v", report)
			}
		})
	}
}

func TestMigrationTakesAndGivesDefs(t *testing.T) {
	type stall struct{ Sign WareDef }
	eachFormat(t, func(t *testing.T, format save.Option) {
		c, s := biota.NewCatalog[Ware]("Wares"), biota.NewSchema()
		hatchet := c.Add("hatchet", Ware{})
		c.Alias("axe", hatchet)
		biota.RegisterCatalog(s, c)
		biota.Register[Bullet](s, "Bullet")
		biota.RegisterValue[Shelf[WareDef]](s, "Shelf")
		biota.Register[stall](s, "Shop", biota.Version(2), biota.Migrate(1, func(old Shop[WareDef]) stall { return stall{old.Sign} }))
		file := write(t, firstShop(t), format)
		_, err := save.Read(bytes.NewReader(file), newWorld(t, s))
		wantError(t, err, save.ErrSchema, "Shop.Window[0]", `"sword"`)
		if w, _ := load(t, s, file, save.AllowUnknown()); only[stall](t, w).Sign != hatchet {
			t.Errorf("it loads as %v", only[stall](t, w))
		}
	})
}

func TestHandWrittenLevelNamesEntries(t *testing.T) {
	s, find := shopSchema("axe", "sword")
	level := func(value string) []byte { return []byte(`{"objects": [{"type": "Shop", "value": ` + value + `}]}`) }
	w, _ := load(t, s, level(`{"Sign": "axe", "Window": ["", "axe"], "Stock": {"sword": 4}}`))
	if got := only[Shop[WareDef]](t, w); got.Sign != find("axe") || !slices.Equal(got.Window, []WareDef{{}, find("axe")}) || got.Stock[find("sword")] != 4 {
		t.Errorf("it loads as %+v", got)
	}
	_, err := save.Read(bytes.NewReader(level(`{"Sign": "`+strings.Repeat("x", 10_000)+`"}`)), w)
	if wantError(t, err, save.ErrSchema, "Shop.Sign"); len(err.Error()) > 400 {
		t.Errorf("the error has %d bytes", len(err.Error()))
	}
}

func TestNamesInContainersLoadAsThoseInFields(t *testing.T) {
	type depot struct {
		Counts biota.Map[WareDef, int32]
		Queue  biota.List[WareDef]
		Floor  biota.Grid[WareDef]
	}
	depotSchema := func(names ...string) (*biota.Schema, func(string) WareDef) {
		s, find := shopSchema(names...)
		biota.Register[depot](s, "Depot")
		return s, find
	}
	// world has a and b in each container. Of equal keys it keeps the first.
	world := func(s *biota.Schema, a, b WareDef) *biota.World {
		w, d := newWorld(t, s), depot{Floor: biota.NewGrid[WareDef](2, 2)}
		d.Counts.Set(b, 2)
		d.Counts.Set(a, 1)
		d.Queue.Push(b)
		d.Floor.Set(1, 0, a)
		biota.Create(w, d)
		return w
	}
	eachFormat(t, func(t *testing.T, format save.Option) {
		s, find := depotSchema("axe", "sword")
		file := write(t, world(s, find("axe"), find("sword")), format)

		s, find = depotSchema("war axe", "sword", "axe=war axe") // which sorts last now
		w, _ := load(t, s, file)
		wantSame(t, w, world(s, find("war axe"), find("sword")))

		s, find = depotSchema("axe", "sword=axe")
		_, err := save.Read(bytes.NewReader(file), newWorld(t, s))
		wantError(t, err, save.ErrSchema, `Depot.Counts["axe"]`, "twice")
		w, _ = load(t, s, file, save.AllowUnknown())
		wantSame(t, w, world(s, find("axe"), find("axe")))

		s, find = depotSchema("axe")
		_, err = save.Read(bytes.NewReader(file), newWorld(t, s))
		wantError(t, err, save.ErrSchema, "Depot.Counts", `"sword"`)
		w, _ = load(t, s, file, save.AllowUnknown())
		wantSame(t, w, world(s, find("axe"), WareDef{}))
	})
}
