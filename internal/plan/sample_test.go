package plan_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"testing"
	"time"
	"unsafe"

	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
	"github.com/biota/biota/internal/plan"
)

type target struct{}

type padded struct {
	Small int8
	Large float64
	Flag  bool
}

type key struct {
	Name string
	Ref  biota.Ref[target]
}

type boxed struct {
	Owner biota.Own[target]
	Items []int16
}

type tree struct {
	ID          biota.ID
	Left, Right *tree
}

var (
	numbers = biota.NewCatalog[int]("Numbers")
	defs    = [...]biota.Def[int]{{}, numbers.Add("one", 1), numbers.Add("two", 2)}
)

// sample has a field of every kind that can be state.
type sample struct {
	Padded  padded
	Int     int
	Uint    uint
	Float   float32
	Complex complex128
	Fixed   fixed.Num
	Text    string
	Def     biota.Def[int]
	Time    time.Time
	Weak    biota.Ref[target]
	Short   [2]biota.Own[target]
	Long    [33]biota.Ref[target] // too long to be flattened
	Floats  []float64
	Nested  [][]padded
	Map     map[key][]biota.Own[target]
	Tree    *tree
	Any     any
	Anys    []any
	Grid    biota.Grid[padded]
	List    biota.List[key]
	Sorted  biota.Map[key, float64]
	Skipped *int `biota:"-"`
}

var sampleType = plan.For[sample]()

func sampleSchema(t *testing.T) *plan.Schema {
	t.Helper()
	schema, err := plan.Compile([]*plan.Decl{
		{Name: "sample", Type: sampleType, Version: 1},
		{Name: "target", Type: plan.For[target](), Version: 1},
		{Name: "padded", Type: plan.For[padded](), Role: plan.Value, Version: 1},
		{Name: "boxed", Type: plan.For[boxed](), Role: plan.Value, Version: 1},
	}, plan.DefAt(unsafe.Pointer(&defs[1])).Catalog)
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

// eachSeed runs a property, and names the seed on which it fails.
func eachSeed(t *testing.T, property func(seed uint64)) {
	for seed := range uint64(200) {
		if property(seed); t.Failed() {
			t.Fatalf("with seed %d", seed)
		}
	}
}

// generator fills values by reflection, without using the package under test.
type generator struct {
	*rand.Rand
	handles, owns []plan.ID // those made so far; each is different
	nan           uint64    // the payload of its NaNs
	scalars       int       // how many it has made
	alter         int       // which of them gets another value, from 1; 0 for none
}

func newGenerator(seed uint64) *generator { return &generator{Rand: rand.New(rand.NewPCG(seed, 0))} }

func (g *generator) sample() *sample {
	s := new(sample)
	g.fill(reflect.ValueOf(s).Elem(), 0)
	s.Skipped = nil
	return s
}

func (g *generator) choose(n int) int {
	i := g.IntN(n)
	if g.scalars++; g.scalars == g.alter {
		return (i + 1) % n
	}
	return i
}

func (g *generator) float() float64 {
	nan := math.Float64frombits(0x7ff8000000000000 | g.nan<<40)
	return [...]float64{0, math.Copysign(0, -1), 1.5, math.Inf(1), nan}[g.choose(5)]
}

func (g *generator) fill(v reflect.Value, depth int) {
	switch p := v.Addr().Interface().(type) {
	case *time.Time:
		*p = time.Unix(int64(g.choose(3)), int64(g.choose(2))).UTC()
	case *biota.Grid[padded]:
		*p = biota.NewGrid[padded](g.IntN(3), g.IntN(3))
		for at := range p.Within(p.Bounds()) {
			p.Set(at.X, at.Y, generate[padded](g))
		}
	case *biota.List[key]:
		for range g.IntN(4) {
			p.Push(generate[key](g))
		}
	case *biota.Map[key, float64]:
		for range g.IntN(4) {
			p.Set(generate[key](g), g.float())
		}
	case *biota.Def[int]:
		*p = defs[g.choose(len(defs))]
	case *biota.ID, *biota.Ref[target], *biota.Own[target]:
		id := plan.MakeID(2, uint32(len(g.handles)), uint32(1+g.choose(2)))
		*(*plan.ID)(v.Addr().UnsafePointer()), g.handles = id, append(g.handles, id)
		if _, owns := p.(*biota.Own[target]); owns {
			g.owns = append(g.owns, id)
		}
	default:
		g.fillByKind(v, depth)
	}
}

func generate[T any](g *generator) (v T) {
	g.fill(reflect.ValueOf(&v).Elem(), 0)
	return v
}

func (g *generator) fillByKind(v reflect.Value, depth int) {
	fresh := func(t reflect.Type) reflect.Value {
		part := reflect.New(t).Elem()
		g.fill(part, depth+1)
		return part
	}
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		v.SetBool(g.choose(2) == 1)
	case v.CanInt():
		v.SetInt(int64(g.choose(200) - 100))
	case v.CanUint():
		v.SetUint(uint64(g.choose(200)))
	case v.CanFloat():
		v.SetFloat(g.float())
	case v.CanComplex():
		v.SetComplex(complex(g.float(), g.float()))
	case kind == reflect.String:
		v.SetString([...]string{"", "a", "\xff\""}[g.choose(3)])
	case kind == reflect.Struct:
		for i := range v.NumField() {
			g.fill(v.Field(i), depth)
		}
	case kind == reflect.Array:
		for i := range v.Len() {
			g.fill(v.Index(i), depth)
		}
	case depth > 3 || g.IntN(5) == 0: // nil
	case kind == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 0, 4))
		for range g.IntN(4) {
			v.Set(reflect.Append(v, fresh(v.Type().Elem())))
		}
	case kind == reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		for range g.IntN(4) {
			v.SetMapIndex(fresh(v.Type().Key()), fresh(v.Type().Elem()))
		}
	case kind == reflect.Pointer:
		v.Set(fresh(v.Type().Elem()).Addr())
	default:
		v.Set(fresh(reflect.TypeOf([]any{padded{}, &padded{}, boxed{}, &boxed{}}[g.IntN(4)])))
	}
}

// scribble overwrites all the memory that can be changed through v.
func scribble(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		scribble(v.Elem())
	case reflect.Struct:
		scribbleContainer(v)
		for field, value := range v.Fields() {
			if field.IsExported() {
				scribble(value)
			}
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			scribble(v.Index(i))
		}
	case reflect.Map:
		for _, value := range v.Seq2() {
			scribble(value)
		}
		v.Clear()
	}
	if v.CanSet() {
		v.SetZero()
	}
}

func scribbleContainer(v reflect.Value) {
	switch c := v.Interface().(type) { // assignment shares the container
	case biota.Grid[padded]:
		for at := range c.Within(c.Bounds()) {
			c.Set(at.X, at.Y, padded{})
		}
	case biota.List[key]:
		for range c.All() {
			c.Pop()
		}
	case biota.Map[key, float64]:
		for k := range c.All() {
			c.Delete(k)
		}
	}
}

func encode(t *testing.T, schema *plan.Schema, s *sample) string {
	t.Helper()
	encoder := plan.Encoder{Schema: schema}
	data, f := encoder.Append(nil, sampleType, unsafe.Pointer(s))
	if f != nil {
		t.Fatal(f)
	}
	return string(data)
}

func must(t *testing.T, f *plan.Fault) {
	t.Helper()
	if f != nil {
		t.Fatal(f)
	}
}

func TestSampleHasEveryKind(t *testing.T) {
	seen, kinds := map[*plan.Type]bool{}, map[plan.Kind]bool{}
	var reach func(*plan.Type) bool
	reach = func(typ *plan.Type) bool {
		if !seen[typ] {
			seen[typ], kinds[typ.Kind] = true, true
			typ.Parts(reach)
		}
		return true
	}
	reach(sampleType)
	for _, kind := range allKinds[1:] {
		if !kinds[kind] {
			t.Errorf("the sample has no field of kind %d, so no property covers it", kind)
		}
	}
}

func mapOf(names ...string) map[key][]biota.Own[target] {
	m := map[key][]biota.Own[target]{}
	for _, name := range names {
		m[key{Name: name}] = nil
	}
	return m
}
