package savefile

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/biota/biota/internal/plan"
)

// generator makes random schemas, and valid values for them, with no Go types.
type generator struct {
	*rand.Rand
	schema   *Schema
	finished []*Type // compound types that others may share
}

// eachDocument runs f with a random document for each of n seeds.
func eachDocument(t *testing.T, n int, f func(t *testing.T, doc *Document)) {
	for seed := range uint64(n) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			g := generator{Rand: rand.New(rand.NewPCG(seed, 0))}
			f(t, g.document(t))
		})
	}
}

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func testBudget() *Budget { return NewBudget(64 << 20) }

func (g *generator) document(t *testing.T) *Document {
	g.schema = NewSchema([]*Decl{
		{Name: "A", Role: plan.Object, Version: 1}, {Name: "B", Role: plan.Singleton, Version: 2},
		{Name: "C", Role: plan.Value, Version: 1}, {Name: "D", Role: plan.Object, Version: 300},
	})
	for _, d := range g.schema.Decls {
		g.defineStruct(d.Type, 3)
	}
	noError(t, g.schema.CheckTypes())
	g.schema.Decls[0].Default = g.value([]byte{}, g.schema.Decls[0].Type, 3)
	noError(t, g.schema.Finish())

	head := Head{Schema: g.schema, Tick: g.Uint64(), Rand: &[2]uint64{g.Uint64(), g.Uint64()}, Meta: map[string]string{"": "\xff", "k": ""}}
	for _, d := range g.schema.Objects {
		runs := []Run{SingletonRun} // so that a handle to slot 0 at generation 1 is valid
		for i := 0; i < 4 && d.Role != plan.Singleton; i++ {
			state := MakeState([]uint32{1, 2, plan.MaxGen}[g.IntN(3)], []State{0, Held, Dead}[g.IntN(3)])
			runs = AppendRun(runs, state, 1+g.Uint32N(2))
		}
		head.Slots = append(head.Slots, runs)
	}
	doc, err := NewDocument(head, testBudget())
	noError(t, err)
	for _, table := range doc.Tables {
		for slot := range table.Live {
			noError(t, table.Add(slot, g.value(nil, table.Type, 3), testBudget()))
		}
	}
	return doc
}

func (g *generator) defineStruct(t *Type, depth int) {
	t.Kind, t.Fields = plan.Struct, []Field{} // not nil, as in a parsed type
	for i := range g.IntN(5) {
		t.Fields = append(t.Fields, Field{Name: fmt.Sprint("F", i), Type: g.newType(depth - 1)})
	}
}

func (g *generator) newType(depth int) *Type {
	t := new(Type)
	if depth == 0 || g.IntN(3) == 0 {
		t.SetBasic(Basics[g.IntN(len(Basics))])
		return t
	}
	if len(g.finished) > 0 && g.IntN(8) == 0 {
		return g.finished[g.IntN(len(g.finished))]
	}
	code := codeRef + g.IntN(len(forms))
	switch t.setCode(code); code {
	case codeRef, codeOwn:
		t.Accepts = []int{1 + g.IntN(3)}
	case codeAny, codeAnyOwn, codeInterface:
		t.Accepts = []int{1, 2}
	case codeStruct:
		g.defineStruct(t, depth)
	case codeArray:
		t.Len, t.Elem = g.IntN(3), g.newType(depth-1)
	case codeMap:
		t.Key, t.Elem = new(Type), g.newType(depth-1)
		t.Key.SetForm([]string{"bool", "int16", "string", "id"}[g.IntN(4)])
	default: // a slice or a pointer: of itself, of a registered type or of a new one
		t.Elem = []*Type{t, g.schema.Decls[g.IntN(4)].Type, g.newType(depth - 1)}[g.IntN(3)]
	}
	g.finished = append(g.finished, t)
	return t
}

// value appends a value as docs/save-format.md specifies it.
func (g *generator) value(b []byte, t *Type, depth int) []byte {
	if t.Nilable() && (depth == 0 || g.IntN(4) == 0) {
		return append(b, make([]byte, max(t.Width, 1))...)
	}
	switch t.Kind {
	case plan.Refused, plan.Def, plan.Grid, plan.List, plan.SortedMap: // no stored type has these
	case plan.Bool:
		b = append(b, byte(g.IntN(2)))
	case plan.Int, plan.Uint, plan.Fixed, plan.Float, plan.Complex:
		for range t.Width {
			b = append(b, byte(g.IntN(127))) // never a NaN
		}
	case plan.String:
		b = AppendText(b, "a\xffb"[:g.IntN(4)])
	case plan.Time:
		b = AppendTime(b, time.Unix(g.Int64N(1<<33), g.Int64N(1e9)))
	case plan.Handle:
		number := 1 + g.IntN(3)
		if !t.Bare {
			number = t.Accepts[g.IntN(len(t.Accepts))]
		}
		b = AppendWord(b, uint64(plan.MakeID(number, 0, 1)), 8)
	case plan.Struct:
		for _, f := range t.Fields {
			b = g.value(b, f.Type, depth)
		}
	case plan.Array:
		for range t.Len {
			b = g.value(b, t.Elem, depth)
		}
	case plan.Slice:
		n := g.IntN(3)
		b = AppendCount(b, n+1)
		for range n {
			b = g.value(b, t.Elem, depth-1)
		}
	case plan.Map:
		keys := map[string]bool{}
		for range g.IntN(4) {
			keys[string(g.value(nil, t.Key, 1))] = true
		}
		b = AppendCount(b, len(keys)+1)
		for _, key := range slices.Sorted(maps.Keys(keys)) {
			b = g.value(append(b, key...), t.Elem, depth-1)
		}
	case plan.Pointer:
		b = g.value(append(b, 1), t.Elem, depth-1)
	case plan.Interface:
		tag := t.Accepts[g.IntN(len(t.Accepts))]
		b = g.value(AppendCount(b, tag), g.schema.Tagged(tag), depth-1)
	}
	return b
}
