package evolve

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"unsafe"

	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/savefile"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func budget() *savefile.Budget { return savefile.NewBudget(64 << 20) }

// compile returns a schema with an object type for each name.
func compile(t *testing.T, types map[string]reflect.Type) *plan.Schema {
	var decls []*plan.Decl
	for name, typ := range types {
		decls = append(decls, &plan.Decl{Name: name, Type: plan.Of(typ), Version: 1})
	}
	game, err := plan.Compile(decls)
	must(t, err)
	return game
}

// document returns a save that has the slots in runs in each table, and in each
// live slot what object returns.
func document(t *testing.T, game *plan.Schema, runs []savefile.Run, object func(d *plan.Decl, slot uint32) unsafe.Pointer) *savefile.Document {
	schema, err := savefile.Describe(game)
	must(t, err)
	doc, err := savefile.NewDocument(savefile.Head{Schema: schema, Slots: slices.Repeat([][]savefile.Run{runs}, len(game.Objects))}, budget())
	must(t, err)
	for i, table := range doc.Tables {
		for slot := range table.Live {
			encoder := plan.Encoder{Schema: game}
			data, f := encoder.Append(nil, game.Objects[i].Type, object(game.Objects[i], slot))
			if f != nil {
				t.Fatal(f)
			}
			must(t, table.Add(slot, data, budget()))
		}
	}
	return doc
}

// convertValue saves old as the only object of a type, and loads it as another type.
func convertValue(t *testing.T, old reflect.Value, to reflect.Type, changes *savefile.Changes) (reflect.Value, error) {
	from, game := compile(t, map[string]reflect.Type{"T": old.Type()}), compile(t, map[string]reflect.Type{"T": to})
	doc := document(t, from, []savefile.Run{savefile.SingletonRun}, func(*plan.Decl, uint32) unsafe.Pointer { return old.Addr().UnsafePointer() })
	_, tables, err := Convert(doc, game, changes, budget())
	if err != nil {
		return reflect.Value{}, err
	}
	v := reflect.New(to)
	decoder := plan.Decoder{Schema: game, Data: tables[0], Budget: 1 << 20}
	if f := decoder.Decode(plan.Of(to), v.UnsafePointer()); f != nil || len(decoder.Data) > 0 {
		t.Fatalf("the result %x is not one %v: %v", tables[0], to, f)
	}
	return v.Elem(), nil
}

// randomChange returns a random type, and one that it can become without loss.
func randomChange(r *rand.Rand, depth int) (old, changed reflect.Type) {
	if depth == 0 {
		pair := [][2]any{{int8(0), int64(0)}, {uint8(0), int16(0)}, {int16(0), float32(0)}, {float32(0), 0.0}, {"", ""}, {false, false}}[r.IntN(6)]
		return reflect.TypeOf(pair[0]), reflect.TypeOf(pair[1])
	}
	old, changed = randomChange(r, r.IntN(depth))
	switch r.IntN(7) {
	case 0:
		return reflect.SliceOf(old), reflect.SliceOf(changed)
	case 1:
		return reflect.ArrayOf(2, old), reflect.ArrayOf(3, changed)
	case 2:
		return reflect.ArrayOf(2, old), reflect.SliceOf(changed)
	case 3:
		return reflect.MapOf(reflect.TypeFor[int8](), old), reflect.MapOf(reflect.TypeFor[int32](), changed)
	case 4:
		if old.Kind() != reflect.Pointer && changed.Kind() != reflect.Pointer {
			return []reflect.Type{old, reflect.PointerTo(old)}[r.IntN(2)], reflect.PointerTo(changed)
		}
	}
	return randomStructChange(r, depth)
}

// randomStructChange adds a field and reorders the others.
func randomStructChange(r *rand.Rand, depth int) (old, changed reflect.Type) {
	var before []reflect.StructField
	after := []reflect.StructField{{Name: "Added", Type: reflect.TypeFor[string]()}}
	for i := range 1 + r.IntN(3) {
		old, changed := randomChange(r, depth-1)
		before = append(before, reflect.StructField{Name: fmt.Sprint("F", i), Type: old})
		after = append(after, reflect.StructField{Name: fmt.Sprint("F", i), Type: changed})
	}
	r.Shuffle(len(after), func(i, j int) { after[i], after[j] = after[j], after[i] })
	return reflect.StructOf(before), reflect.StructOf(after)
}

// fill gives old a random value, and changed the value that it should become.
func fill(r *rand.Rand, old, changed reflect.Value) {
	kind := old.Kind()
	if (kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map) && changed.Kind() == kind && r.IntN(4) == 0 {
		return
	}
	switch {
	case changed.Kind() == reflect.Pointer:
		if kind == reflect.Pointer {
			old.Set(reflect.New(old.Type().Elem()))
		}
		changed.Set(reflect.New(changed.Type().Elem()))
		fill(r, reflect.Indirect(old), changed.Elem())
	case kind == reflect.Struct:
		for field, v := range old.Fields() {
			fill(r, v, changed.FieldByName(field.Name))
		}
	case kind == reflect.Slice || kind == reflect.Array:
		if n := r.IntN(3); kind == reflect.Slice {
			old.Set(reflect.MakeSlice(old.Type(), n, n))
		}
		if changed.Kind() == reflect.Slice {
			changed.Set(reflect.MakeSlice(changed.Type(), old.Len(), old.Len()))
		}
		for i := range old.Len() {
			fill(r, old.Index(i), changed.Index(i))
		}
	case kind == reflect.Map:
		old.Set(reflect.MakeMap(old.Type()))
		changed.Set(reflect.MakeMap(changed.Type()))
		for range r.IntN(3) {
			key, a, b := r.IntN(9)-4, reflect.New(old.Type().Elem()).Elem(), reflect.New(changed.Type().Elem()).Elem()
			fill(r, a, b)
			old.SetMapIndex(reflect.ValueOf(int8(key)), a)
			changed.SetMapIndex(reflect.ValueOf(int32(key)), b)
		}
	default:
		if kind == reflect.Bool {
			old.SetBool(r.IntN(2) == 0)
		} else {
			old.Set(reflect.ValueOf(r.Int32N(256) - 128).Convert(old.Type()))
		}
		changed.Set(old.Convert(changed.Type()))
	}
}

// eachChange runs f, for each seed, with a random value and what it should become.
func eachChange(t *testing.T, f func(t *testing.T, old, changed reflect.Value)) {
	for seed := range uint64(150) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			r := rand.New(rand.NewPCG(seed, 0))
			oldType, changedType := randomStructChange(r, 4)
			old, changed := reflect.New(oldType).Elem(), reflect.New(changedType).Elem()
			fill(r, old, changed)
			f(t, old, changed)
		})
	}
}

func TestChangesThatLoseNothingKeepEveryValue(t *testing.T) {
	eachChange(t, func(t *testing.T, old, want reflect.Value) {
		var changes savefile.Changes
		got, err := convertValue(t, old, want.Type(), &changes)
		must(t, err)
		if !reflect.DeepEqual(got.Interface(), want.Interface()) {
			t.Errorf("%#v became %#v, want %#v", old, got, want)
		}
		if !slices.Contains(changes.List(savefile.Defaulted), "T.Added") || len(changes.List(savefile.Dropped)) > 0 {
			t.Errorf("the changes are %+v", changes)
		}
	})
}

func TestFieldsAreDroppedOnlyIfAllowed(t *testing.T) {
	eachChange(t, func(t *testing.T, want, changed reflect.Value) {
		if _, err := convertValue(t, changed, want.Type(), new(savefile.Changes)); !errors.Is(err, savefile.ErrSchema) {
			t.Errorf("without AllowUnknown: %v", err)
		}
		changes := savefile.Changes{AllowUnknown: true}
		got, err := convertValue(t, changed, want.Type(), &changes)
		must(t, err)
		if !reflect.DeepEqual(got.Interface(), want.Interface()) || !slices.Contains(changes.List(savefile.Dropped), "T.Added") {
			t.Errorf("%#v became %#v, want %#v, with the changes %+v", changed, got, want, changes)
		}
	})
}

func TestUnchangedSchemaKeepsEveryByteAndSlotAndReportsNothing(t *testing.T) {
	runs := []savefile.Run{{State: savefile.MakeState(9, savefile.Dead), N: 2}, {State: savefile.MakeState(3, 0), N: 2}, savefile.SingletonRun}
	eachChange(t, func(t *testing.T, v, _ reflect.Value) {
		game := compile(t, map[string]reflect.Type{"T": v.Type()})
		doc := document(t, game, runs, func(*plan.Decl, uint32) unsafe.Pointer { return v.Addr().UnsafePointer() })
		var changes savefile.Changes
		head, tables, err := Convert(doc, game, &changes, budget())
		must(t, err)
		if !bytes.Equal(tables[0], doc.Tables[0].Data) || !slices.Equal(head.Slots[0], runs) || !reflect.DeepEqual(changes, savefile.Changes{}) {
			t.Errorf("%x became %x, with the slots %v and the changes %+v", doc.Tables[0].Data, tables[0], head.Slots, changes)
		}
	})
}

func TestValuesThatGrowAreChargedToTheBudget(t *testing.T) {
	old := struct{ F [][1]int8 }{make([][1]int8, 1000)}
	doc := document(t, compile(t, map[string]reflect.Type{"T": reflect.TypeOf(old)}), []savefile.Run{savefile.SingletonRun},
		func(*plan.Decl, uint32) unsafe.Pointer { return unsafe.Pointer(&old) })
	game := compile(t, map[string]reflect.Type{"T": reflect.TypeFor[struct{ F [][100]int64 }]()})
	const size = 1000 * 100 * 8
	if _, _, err := Convert(doc, game, new(savefile.Changes), savefile.NewBudget(size-1)); !errors.Is(err, savefile.ErrTooLarge) {
		t.Errorf("with too little: %v", err)
	}
	_, _, err := Convert(doc, game, new(savefile.Changes), savefile.NewBudget(size+size/10))
	must(t, err)
}
