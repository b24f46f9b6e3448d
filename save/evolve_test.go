package save_test

import (
	"fmt"
	"math"
	"reflect"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
	"github.com/biota/biota/save"
)

// A game through three versions. Each adds or renames a type that sorts first,
// so every handle and interface tag changes.

type (
	effect interface{ effect() }

	hero1 struct {
		Name    string
		HP      int16
		Luck    int8
		Stats   struct{ Str, Dex uint8 }
		Rival   biota.Ref[hero1]
		Sword   biota.Own[sword1]
		Effects []effect
		Grudges map[biota.ID]int8
	}
	sword1 struct {
		Damage int32
		Smith  biota.Ref[hero1]
	}
	burn1 struct {
		Ticks int8
		By    biota.Ref[hero1]
	}
	ghost1 struct{ Age int32 }
	curse1 struct{}
)

type (
	hero2 struct {
		Grudges map[biota.ID]int16
		Health  int32 `biota:"was=HP"`
		Mana    int32
		Name    string
		Stats   struct{ Dex, Wit uint8 }
		Effects []effect
		Rival   biota.Ref[hero2]
		Weapon  biota.Own[weapon2] `biota:"was=Sword"`
	}
	weapon2 struct {
		Least, Most int32
		Smith       biota.Ref[hero2]
	}
	burn2 struct {
		By   biota.Ref[hero2]
		Left int32 `biota:"was=Ticks"`
	}
)

type (
	hero3 struct {
		Name    string
		Life    int64 `biota:"was=Health,was=HP"`
		Mana    int32
		Stats   struct{ Wit, Dex uint16 }
		Rival   biota.Ref[hero3]
		Weapon  biota.Own[weapon3] `biota:"was=Sword"`
		Effects []effect
		Grudges map[biota.ID]int16
	}
	weapon3 struct {
		Dice  string
		Smith biota.Ref[hero3]
	}
	weapon3From1 struct {
		Damage int32
		Smith  biota.Ref[hero3]
	}
	weapon3From2 struct {
		Least, Most int32
		Smith       biota.Ref[hero3]
	}
	burn3 struct {
		Seconds float32
		By      biota.Ref[hero3]
	}
	burn3From1 struct {
		Ticks int32 `biota:"was=Left"`
		By    biota.Ref[hero3]
	}
	calendar3 struct{ Day int32 }
)

func (burn1) effect()  {}
func (curse1) effect() {}
func (burn2) effect()  {}
func (*burn3) effect() {}

func version1() *biota.Schema {
	s := biota.NewSchema()
	biota.Register[hero1](s, "Hero")
	biota.Register[sword1](s, "Sword")
	biota.Register[ghost1](s, "Ghost")
	biota.RegisterValue[burn1](s, "Fire")
	biota.RegisterValue[curse1](s, "Curse")
	return s
}

func version2() *biota.Schema {
	type oldSword struct {
		Damage int32
		Smith  biota.Ref[hero2]
	}
	s, fresh := biota.NewSchema(), hero2{Mana: 50}
	fresh.Stats.Wit = 9
	biota.Register[hero2](s, "Hero", biota.Dropped("Luck", "Stats.Str"), biota.Default(fresh))
	biota.Register[weapon2](s, "Arm", biota.Was("Sword"), biota.Version(2),
		biota.Migrate(1, func(o oldSword) weapon2 { return weapon2{1, o.Damage, o.Smith} }))
	biota.RegisterValue[burn2](s, "Burn", biota.Was("Fire"))
	return s
}

func version3() *biota.Schema {
	s, fresh := biota.NewSchema(), hero3{Mana: 50}
	fresh.Stats.Wit = 9
	biota.RegisterSingleton[calendar3](s, "Calendar", biota.Default(calendar3{1}))
	biota.Register[hero3](s, "Adventurer", biota.Was("Hero"), biota.Dropped("Luck", "Stats.Str"), biota.Default(fresh))
	biota.Register[weapon3](s, "Weapon", biota.Was("Sword", "Arm"), biota.Version(3),
		biota.Migrate(1, func(o weapon3From1) weapon3 { return weapon3{fmt.Sprint("1-", o.Damage), o.Smith} }),
		biota.Migrate(2, func(o weapon3From2) weapon3 { return weapon3{fmt.Sprint(o.Least, "-", o.Most), o.Smith} }))
	biota.RegisterValue[burn3](s, "Burn", biota.Was("Fire"), biota.Version(2),
		biota.Migrate(1, func(o burn3From1) burn3 { return burn3{float32(o.Ticks) / 60, o.By} }))
	return s
}

var dropOld = save.DropTypes("Ghost", "Curse")

func firstGame(t testing.TB) *biota.World {
	w := newWorld(t, version1())
	fallen, rival := biota.Create(w, hero1{}), biota.Create(w, hero1{Name: "rival"})
	ghost, laid := biota.Create(w, ghost1{}), biota.Create(w, ghost1{})
	hero := hero1{
		Name: "hero", HP: -300, Luck: 3, Rival: rival, Sword: biota.CreateOwned(w, sword1{6, rival}),
		Effects: []effect{curse1{}, burn1{30, rival}},
		Grudges: map[biota.ID]int8{rival.ID(): 1, fallen.ID(): 2, ghost.ID(): 3, laid.ID(): 4},
	}
	hero.Stats.Str, hero.Stats.Dex = 4, 5
	biota.Create(w, hero)
	fallen.Destroy(w)
	laid.Destroy(w)
	w.EndTick()
	return w
}

func wantThirdGame(t *testing.T, w *biota.World) {
	t.Helper()
	var hero hero3
	for _, h := range biota.All[hero3](w).Read() {
		hero = *h
	}
	got := fmt.Sprintln(hero.Name, hero.Life, hero.Mana, hero.Stats, hero.Rival.Read(w).Name, hero.Weapon.Read(w).Dice, only[calendar3](t, w), w.Tick())
	if want := "hero -300 50 {9 5} rival 1-6 {1} 1\n"; got != want {
		t.Errorf("got %swant %s", got, want)
	}
	if !reflect.DeepEqual(hero.Effects, []effect{nil, &burn3{0.5, hero.Rival}}) || hero.Weapon.Read(w).Smith != hero.Rival || w.RefCount(hero.Weapon.ID()) != 1 {
		t.Errorf("the effects are %v and the weapon %v", hero.Effects, hero.Weapon.Read(w))
	}
	for range 5 { // which must bring no dead handle back to life
		biota.Create(w, hero3{})
		biota.Create(w, weapon3{})
	}
	for id, grudge := range hero.Grudges {
		if _, alive := biota.As[any](w, id); id == 0 || alive != (grudge == 1) || alive && id != hero.Rival.ID() {
			t.Errorf("grudge %d is against %v, alive: %t", grudge, id, alive)
		}
	}
	if len(hero.Grudges) != 4 {
		t.Errorf("dead handles became one: %v", hero.Grudges)
	}
}

func TestEveryOlderSaveLoadsIntoTheNewestVersion(t *testing.T) {
	eachFormat(t, func(t *testing.T, format save.Option) {
		first := write(t, firstGame(t), format)
		w, _ := load(t, version2(), first, dropOld)
		second := write(t, w, format)
		w, _ = load(t, version3(), second)
		third := write(t, w, format)
		for _, file := range [][]byte{first, second, third} {
			w, _ := load(t, version3(), file, dropOld)
			wantThirdGame(t, w)
		}
		wantError(t, loadError(t, version2(), write(t, newWorld(t, armAtVersion(3)), format)), save.ErrNewer, "Arm has version 3")
	})
}

func armAtVersion(n int) *biota.Schema {
	s := biota.NewSchema()
	biota.Register[Marker](s, "Arm", biota.Version(n))
	return s
}

func TestReportListsEveryChange(t *testing.T) {
	const want = `defaulted Adventurer.Mana
defaulted Adventurer.Stats.Wit
defaulted Calendar
renamed Adventurer.HP to Life
renamed Adventurer.Sword to Weapon
renamed Fire to Burn
renamed Hero to Adventurer
renamed Sword to Weapon
converted Adventurer.Effects[] from struct to pointer
converted Adventurer.Grudges[] from int8 to int16
converted Adventurer.Life from int16 to int64
converted Adventurer.Stats.Dex from uint8 to uint16
converted Burn.Ticks from int8 to int32
migrated Burn from version 1 to 2
migrated Weapon from version 1 to 3
dropped Adventurer.Luck
dropped Adventurer.Stats.Str
dropped Curse
dropped Ghost`
	for _, allow := range []save.Option{dropOld, save.AllowUnknown()} {
		if _, report := load(t, version3(), write(t, firstGame(t)), allow); report.String() != want {
			t.Errorf("got\n%s\nwant\n%s", report, want)
		}
	}
}

func TestDroppedTypeIsAnErrorUnlessAllowed(t *testing.T) {
	file := write(t, firstGame(t))
	wantError(t, loadError(t, version3(), file), save.ErrSchema, "Ghost is in the file", `save.DropTypes("Ghost")`)
	wantError(t, loadError(t, version3(), file, save.DropTypes("Ghost")), save.ErrSchema, "Adventurer.Effects[] holds a Curse")
}

// change saves a T that holds v, and loads it as a New.
func change[New, Old any](t *testing.T, v Old, read save.Option, opts ...biota.TypeOption) (New, error) {
	t.Helper()
	before, after := biota.NewSchema(), biota.NewSchema()
	biota.Register[Old](before, "T")
	biota.Register[New](after, "T", opts...)
	w := newWorld(t, before)
	biota.Create(w, v)
	file := write(t, w)
	if err := loadError(t, after, file, read); err != nil {
		return *new(New), err
	}
	w, _ = load(t, after, file, read)
	return only[New](t, w), nil
}

type box[T any] struct{ F T }

func becomes[Old, New any](t *testing.T, v Old, want New, opts ...biota.TypeOption) {
	t.Helper()
	if got, err := change[box[New]](t, box[Old]{v}, save.Option{}, opts...); err != nil || !reflect.DeepEqual(got.F, want) {
		t.Errorf("%#v became %#v, %v; want %#v", v, got.F, err, want)
	}
}

func refused[New, Old any](t *testing.T, v Old, words string, opts ...biota.TypeOption) {
	t.Helper()
	_, err := change[box[New]](t, box[Old]{v}, save.Option{}, opts...)
	wantError(t, err, save.ErrSchema, words)
}

func TestNumbersChangeTypeWhereTheValueFits(t *testing.T) {
	becomes(t, int8(-128), int64(-128))
	becomes(t, int64(255), uint8(255))
	becomes(t, uint64(math.MaxInt64), int64(math.MaxInt64))
	becomes(t, int32(1<<24), float32(1<<24))
	becomes(t, -3.0, int8(-3))
	becomes(t, 0.1, float32(0.1))
	becomes(t, math.Inf(-1), float32(math.Inf(-1)))
	becomes(t, int16(-7), fixed.FromInt(-7))
	becomes(t, -0.1, fixed.MustParse("-0.1"))
	becomes(t, fixed.MustParse("2.5"), float32(2.5))
	becomes(t, complex64(1+2i), 1+2i)
	becomes(t, map[int8]float32{-1: 2, 1: 3}, map[int64]float64{-1: 2, 1: 3})

	refused[[]uint8](t, []int32{1, 300}, "T.F[1] holds 300, which does not fit its new type, uint8")
	refused[uint64](t, int8(-1), "holds -1")
	refused[int64](t, uint64(1<<63), "holds 9223372036854775808")
	refused[float64](t, int64(1<<53+1), "holds 9007199254740993")
	refused[float32](t, 1e300, "holds 1e+300")
	refused[int32](t, 2.5, "holds 2.5")
	refused[int32](t, math.NaN(), "holds NaN")
	refused[fixed.Num](t, math.Inf(1), "holds +Inf")
	refused[fixed.Num](t, int64(1<<31), "holds 2147483648")
	refused[string](t, 1, "T.F is int64 in the file and string in the type")
}

func TestContainersChangeShapeWhereNothingIsLost(t *testing.T) {
	type old struct{ A int8 }
	type now struct{ B, A int16 }
	becomes(t, [2]int8{1, 2}, []int8{1, 2})
	becomes(t, []int8{1}, [3]int8{1, 8, 9}, biota.Default(box[[3]int8]{[3]int8{7, 8, 9}}))
	becomes(t, [3]int8{1, 2}, [2]int16{1, 2})
	becomes(t, []int8(nil), []int16(nil))
	becomes(t, old{1}, &now{5, 1}, biota.Default(box[*now]{&now{B: 5}}))
	becomes(t, &old{1}, now{0, 1})
	becomes(t, [2]old{{1}, {2}}, [2]now{{5, 1}, {6, 2}}, biota.Default(box[[2]now]{[2]now{{B: 5}, {B: 6}}}))
	becomes(t, map[string][]now{"k": {{1, 2}}}, map[string][]old{"k": {{2}}}, biota.Dropped("F.B"))
	becomes(t, make([]struct{}, 2), []old{{}, {}})

	refused[[2]int8](t, [3]int8{1, 2, 3}, "T.F[2] holds 3, past the end")
	refused[[]old](t, []now{{}}, `T.F[].B is in the file but not in the type: tag its new name `+"`biota:\"was=B\"`"+`, or register biota.Dropped("F.B")`)
	refused[map[old]bool](t, map[now]bool{{1, 0}: true, {2, 0}: true}, "twice", biota.Dropped("F.B"))
}

func TestFieldRenamedWithoutSayingSoIsAnErrorThatNamesIt(t *testing.T) {
	type old struct{ HP int32 }
	type now struct{ Health int32 }
	_, err := change[now](t, old{5}, save.Option{})
	wantError(t, err, save.ErrSchema, "save: T.HP is in the file but not in the type: tag its new name `biota:\"was=HP\"`, or register biota.Dropped(\"HP\")")
	if got, err := change[now](t, old{5}, save.AllowUnknown(), biota.Default(now{100})); err != nil || got.Health != 100 {
		t.Errorf("with AllowUnknown: %+v, %v", got, err)
	}
}

func TestMigrationsMayTakeTheTypeItselfAndMustExistAndNotPanic(t *testing.T) {
	type T = box[int32]
	becomes(t, int32(2), int32(200), biota.Version(2), biota.Migrate(1, func(o T) T { return T{o.F * 100} }))
	refused[int32](t, int32(2), "T has version 1 in the file and 2 in the schema: register biota.Migrate(1", biota.Version(2))
	refused[int32](t, int32(0), "panic", biota.Version(2), biota.Migrate(1, func(o T) T { return T{1 / o.F} }))
}

func TestNestedStructThatIsRegisteredLaterGetsItsMigrationAndDefault(t *testing.T) {
	type polar struct{ Len float32 }
	type tint struct{ Alpha uint8 }
	type now struct {
		F    []polar
		Tint tint
	}
	before, after := biota.NewSchema(), biota.NewSchema()
	biota.Register[box[[]Vec]](before, "T")
	biota.Register[now](after, "T")
	biota.RegisterValue[tint](after, "Tint", biota.Default(tint{255}))
	biota.RegisterValue[polar](after, "Polar", biota.Version(2), biota.Migrate(1, func(v Vec) polar { return polar{v.X + v.Y} }))
	w := newWorld(t, before)
	biota.Create(w, box[[]Vec]{[]Vec{{3, 4}}})
	if w, _ = load(t, after, write(t, w)); !reflect.DeepEqual(only[now](t, w), now{[]polar{{7}}, tint{255}}) {
		t.Errorf("got %+v", only[now](t, w))
	}
}

func TestLiveHandleCannotChangeItsTarget(t *testing.T) {
	schema := func(register func(*biota.Schema)) *biota.Schema {
		s := cellSchema()
		biota.Register[Marker](s, "Marker")
		register(s)
		return s
	}
	w := newWorld(t, schema(func(s *biota.Schema) { biota.Register[box[biota.Ref[Cell]]](s, "T") }))
	biota.Create(w, box[biota.Ref[Cell]]{biota.Create(w, Cell{})})
	after := schema(func(s *biota.Schema) { biota.Register[box[biota.Ref[Marker]]](s, "T") })
	wantError(t, loadError(t, after, write(t, w)), save.ErrSchema, "T.F leads to Cell#0.1", "Marker", "in T#0.1")
}

func TestObjectBecomesASingletonOnlyIfThereWasOne(t *testing.T) {
	after := biota.NewSchema()
	biota.RegisterSingleton[Cell](after, "Cell")
	w := newWorld(t, cellSchema())
	biota.Create(w, Cell{On: true})
	if loaded, _ := load(t, after, write(t, w)); !only[Cell](t, loaded).On {
		t.Error("the singleton lost its value")
	}
	biota.Create(w, Cell{})
	wantError(t, loadError(t, after, write(t, w)), save.ErrSchema, "Cell is a singleton")
}

func TestMigrationMayTakeATypeThatHoldsItself(t *testing.T) {
	type tree struct {
		N    int8
		Kids []tree
	}
	got, err := change[box[int8]](t, tree{1, []tree{{N: 2}}}, save.Option{}, biota.Version(2),
		biota.Migrate(1, func(o tree) box[int8] { return box[int8]{o.N + o.Kids[0].N} }))
	if err != nil || got.F != 3 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestValueThatLosesItsPointerIsNotMigratedAgain(t *testing.T) {
	type length struct{ N int32 }
	before, after := biota.NewSchema(), biota.NewSchema()
	for _, s := range []*biota.Schema{before, after} {
		biota.RegisterValue[length](s, "Length", biota.Version(2), biota.Migrate(1, func(o struct{ N int32 }) length { return length{100 * o.N} }))
	}
	biota.Register[box[*length]](before, "T")
	biota.Register[box[length]](after, "T")
	w := newWorld(t, before)
	biota.Create(w, box[*length]{&length{5}})
	if w, _ = load(t, after, write(t, w)); only[box[length]](t, w).F.N != 5 {
		t.Errorf("got %+v", only[box[length]](t, w))
	}
}
