package save_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/save"
)

func TestDefaultsReachTheInputOfALaterMigration(t *testing.T) {
	type (
		first struct {
			Damage int32
			Stats  struct{ Str int8 }
			Kids   []first
		}
		second struct {
			Damage, Mana, Rage, Gone int32
			Stats                    struct{ Str, Wit int8 }
			Bag                      map[string][]int8
			Reach                    *int32
			Kids                     []second
		}
		stats struct{ Wit, Str int16 }
		third struct {
			Mana  int32
			Fury  float32 `biota:"was=Rage"`
			Stats stats
			Bag   map[string][2]int16
			Reach int32
		}
	)
	var got second
	after := biota.NewSchema()
	biota.Register[third](after, "T", biota.Default(third{Mana: 50, Fury: 3, Bag: map[string][2]int16{"a": {1, 2}}, Reach: 7}),
		biota.Version(2), biota.Migrate(1, func(old second) third { got = old; return third{} }))
	biota.RegisterValue[stats](after, "Stats", biota.Default(stats{Wit: 9}))
	before := biota.NewSchema()
	biota.Register[first](before, "T")
	w := newWorld(t, before)
	biota.Create(w, first{Damage: 5, Kids: []first{{}}})

	kid := second{Mana: 50, Rage: 3, Bag: map[string][]int8{"a": {1, 2}}}
	kid.Stats.Wit = 9
	want := kid
	want.Damage, want.Kids = 5, []second{kid}
	byHand := `{"versions": {"T": 1}, "objects": [{"type": "T", "value": {"Damage": 5, "Kids": [{}]}}]}`
	for _, file := range [][]byte{write(t, w), write(t, w, save.JSON()), []byte(byHand)} {
		got = second{}
		if load(t, after, file); !reflect.DeepEqual(got, want) {
			t.Errorf("the migration was given %+v, want %+v", got, want)
		}
	}
}

func TestHoldersDefaultReachesAPartThatIsMigrated(t *testing.T) {
	type (
		old struct{ Len, Dip int8 }
		now struct{ Cm, Dip int8 }
	)
	before, after := biota.NewSchema(), biota.NewSchema()
	biota.Register[box[struct{ Len int8 }]](before, "T")
	biota.Register[box[now]](after, "T", biota.Default(box[now]{now{Dip: 4}}))
	biota.RegisterValue[now](after, "Now", biota.Version(2), biota.Migrate(1, func(o old) now { return now{10 * o.Len, o.Dip} }))
	w := newWorld(t, before)
	biota.Create(w, box[struct{ Len int8 }]{struct{ Len int8 }{2}})
	if w, _ = load(t, after, write(t, w)); only[box[now]](t, w).F != (now{20, 4}) {
		t.Errorf("got %+v", only[box[now]](t, w))
	}
}

func TestRegisteringAValueTypeKeepsTheFieldsPathInMessages(t *testing.T) {
	schema := func(register func(*biota.Schema, string, ...biota.TypeOption)) *biota.Schema {
		s := biota.NewSchema()
		register(s, "T")
		biota.RegisterValue[string](s, "string")
		biota.RegisterValue[int32](s, "int32")
		biota.RegisterValue[[]Bullet](s, "bullets")
		biota.RegisterValue[Vec](s, "Vec")
		return s
	}
	type pair[T any] struct{ A, B T }
	w := newWorld(t, schema(biota.Register[pair[int16]]))
	biota.Create(w, pair[int16]{})
	file := write(t, w)
	wantError(t, loadError(t, schema(biota.Register[pair[string]]), file), save.ErrSchema, "T.A is int16 in the file and string", "Version of T ")
	wantError(t, loadError(t, schema(biota.Register[pair[Vec]]), file), save.ErrSchema, "T.A is int16 in the file and struct")
	if _, report := load(t, schema(biota.Register[pair[int32]]), file); report.String() != "converted T.A from int16 to int32\nconverted T.B from int16 to int32" {
		t.Errorf("the report is\n%s", report)
	}
	_, report := load(t, schema(biota.Register[pair[[]Bullet]]), []byte(`{"objects": [{"type": "T", "value": {"A": [{"Pos": [1, 2], "Vel": [3, 4]}], "B": []}}]}`))
	if report.String() != "defaulted T.A[].Live" {
		t.Errorf("the report is\n%s", report)
	}
}

type (
	plate struct {
		N     int32
		Next  biota.ID
		Sauce any
	}
	burnt plate
	ashes plate
)

func TestTypesThatBecomeOneKeepEveryHandle(t *testing.T) {
	before, after := biota.NewSchema(), biota.NewSchema()
	biota.Register[plate](before, "Plate")
	biota.Register[burnt](before, "Burnt")
	biota.Register[ashes](before, "Ashes")
	biota.RegisterValue[int8](before, "Mild")
	biota.RegisterValue[int16](before, "Hot")
	biota.Register[plate](after, "Plate", biota.Was("Burnt", "Ashes"))
	biota.RegisterValue[int32](after, "Sauce", biota.Was("Mild", "Hot"))

	// A chain from 4 down to 1, and on to a dead object. Each table uses slot 0.
	old := newWorld(t, before)
	gone := biota.Create(old, burnt{})
	one := biota.Create(old, plate{1, gone.ID(), int8(1)})
	two := biota.Create(old, burnt{2, one.ID(), int16(2)})
	three := biota.Create(old, ashes{3, two.ID(), int8(3)})
	biota.Create(old, plate{4, three.ID(), int16(4)})
	gone.Destroy(old)
	old.EndTick()
	text := string(write(t, old, save.JSON()))
	noSchema := "{" + text[strings.Index(text, `"objects"`):]

	for _, file := range [][]byte{write(t, old), []byte(text), []byte(noSchema)} {
		w, _ := load(t, after, file)
		if w.Len() != 4 {
			t.Fatalf("there are %d objects", w.Len())
		}
		biota.Create(w, plate{N: -1}) // which must not bring the dead one back
		for ref, p := range biota.All[plate](w).Read() {
			next, alive := biota.As[any](w, p.Next)
			switch {
			case p.N < 0:
			case p.Sauce != p.N || p.Next == 0 || alive != (p.N > 1) || alive && next.Read(w).(*plate).N != p.N-1:
				t.Errorf("%v is %+v", ref, p)
			case p.N == 1 && uint32(ref.ID()) != uint32(one.ID()):
				t.Errorf("the type that kept its name has moved from %v to %v", one, ref)
			}
		}
	}
	if w, report := load(t, after, write(t, old), save.DropTypes("Ashes")); w.Len() != 3 || !slices.Equal(report.Dropped, []string{"Ashes"}) {
		t.Errorf("with DropTypes there are %d objects, and the report is\n%s", w.Len(), report)
	}
}

func TestHandleToAMissingObjectDoesNotLeadIntoTheTypeThatJoinsIt(t *testing.T) {
	s := biota.NewSchema()
	biota.Register[plate](s, "Plate", biota.Was("Burnt"))
	file := `{"objects": [{"id": "Plate#0.1", "value": {"Next": "Plate#1.1"}}, {"id": "Burnt#0.1"}]}`
	wantError(t, loadError(t, s, []byte(file)), save.ErrInvalid, `"Plate#1.1", which is neither among the objects`)
}

func TestWhatCannotBecomeOneIsAnErrorThatSaysWhy(t *testing.T) {
	before := biota.NewSchema()
	biota.Register[plate](before, "Plate")
	biota.Register[burnt](before, "Burnt", biota.Version(2))
	w := newWorld(t, before)
	biota.Create(w, plate{})
	biota.Create(w, burnt{})
	single, older := biota.NewSchema(), biota.NewSchema()
	biota.RegisterSingleton[plate](single, "Plate", biota.Was("Burnt"))
	biota.Register[plate](older, "Plate", biota.Was("Burnt"))
	wantError(t, loadError(t, single, write(t, w)), save.ErrSchema, "both Plate and Burnt", `save.DropTypes("Burnt")`)
	wantError(t, loadError(t, older, write(t, w)), save.ErrSchema, "Burnt has version 2 in the file, and Plate, which it joins, only 1")

	type now struct {
		Health int8 `biota:"was=HP"`
	}
	_, err := change[now](t, struct{ HP, Health int8 }{}, save.Option{})
	wantError(t, err, save.ErrSchema, "T has both Health and HP in the file", `biota.Dropped("HP")`)
}
