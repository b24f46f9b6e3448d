package plan_test

import (
	"slices"
	"testing"
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

func diff(t *testing.T, schema *plan.Schema, a, b *sample) (lines []string) {
	t.Helper()
	comparer := plan.Comparer{Encoder: plan.Encoder{Schema: schema}}
	must(t, comparer.Diff(sampleType, unsafe.Pointer(a), unsafe.Pointer(b), func(path, a, b string) {
		lines = append(lines, path+": "+a+" -> "+b)
	}))
	return lines
}

func TestDiffIsEmptyExactlyWhenTheEncodingsAgree(t *testing.T) {
	schema := sampleSchema(t)
	eachSeed(t, func(seed uint64) {
		first := newGenerator(seed)
		a := first.sample()
		twin, altered := newGenerator(seed), newGenerator(seed)
		twin.nan, altered.alter = 5, 1+first.IntN(first.scalars)
		equal := twin.sample()
		for _, b := range []*sample{equal, altered.sample(), newGenerator(seed + 1).sample()} {
			if lines, same := diff(t, schema, a, b), encode(t, schema, a) == encode(t, schema, b); same != (lines == nil) {
				t.Errorf("the encodings agree: %t, but the diff is %q", same, lines)
			}
		}
		// With one real difference the walk runs, and must find no other.
		if equal.Uint++; len(diff(t, schema, a, equal)) != 1 {
			t.Errorf("one change gives %q", diff(t, schema, a, equal))
		}
	})
}

func TestDiffNamesTheSmallestPartsInAFixedOrder(t *testing.T) {
	a, b := new(sample), new(sample)
	a.Floats, b.Floats = []float64{1, 2}, []float64{1, 3, 4}
	b.Nested = [][]padded{}
	a.Map, b.Map = mapOf("b", "c"), mapOf("a", "c")
	a.Any, b.Any = &padded{Small: 1}, &padded{Small: 2}
	a.Anys, b.Anys = []any{boxed{}}, []any{&boxed{}}
	want := []string{
		".Floats[1]: 2 -> 3",
		".Floats[2]: absent -> 4",
		".Nested: nil -> []",
		`.Map[{Name: "a", Ref: nil}]: absent -> nil`,
		`.Map[{Name: "b", Ref: nil}]: nil -> absent`,
		".Any.Small: 1 -> 2",
		".Anys[0]: boxed({Owner: nil, Items: nil}) -> *boxed(&{Owner: nil, Items: nil})",
	}
	if got := diff(t, sampleSchema(t), a, b); !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

// A checked world diffs every object at every boundary.
func TestDiffOfEqualValuesAllocatesNothing(t *testing.T) {
	a, b := newGenerator(3).sample(), newGenerator(3).sample()
	a.Map, b.Map = nil, nil // encoding a map has to sort it
	comparer := plan.Comparer{Encoder: plan.Encoder{Schema: sampleSchema(t)}}
	allocs := testing.AllocsPerRun(10, func() {
		reported := false
		if f := comparer.Diff(sampleType, unsafe.Pointer(a), unsafe.Pointer(b), func(_, _, _ string) { reported = true }); f != nil || reported {
			t.Error("they differ")
		}
	})
	if allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}

func TestDiffAllocatesNothingForEqualElements(t *testing.T) {
	schema, a, b := sampleSchema(t), &sample{Floats: make([]float64, 10_000)}, &sample{Floats: make([]float64, 10_000)}
	b.Floats[5000] = 1
	if allocs := testing.AllocsPerRun(1, func() { diff(t, schema, a, b) }); allocs > 100 {
		t.Errorf("%v allocations", allocs)
	}
}
