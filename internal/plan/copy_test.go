package plan_test

import (
	"reflect"
	"testing"
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

func TestCopyIsEqualAndSharesNothingThatCanChange(t *testing.T) {
	schema := sampleSchema(t)
	for _, reuse := range []bool{false, true} {
		copier, dst := plan.Copier{Schema: schema, Reuse: reuse}, new(sample) // dst keeps the last seed's memory
		eachSeed(t, func(seed uint64) {
			src := newGenerator(seed).sample()
			want := encode(t, schema, src)
			must(t, copier.Copy(sampleType, unsafe.Pointer(dst), unsafe.Pointer(src)))
			if encode(t, schema, dst) != want || encode(t, schema, src) != want {
				t.Errorf("Reuse %t: the copy differs, or the original changed", reuse)
			}
			if scribble(reflect.ValueOf(src)); encode(t, schema, dst) != want {
				t.Errorf("Reuse %t: a write to the original reached the copy", reuse)
			}
		})
	}
}

func TestSkippedFieldIsCopiedShallowly(t *testing.T) {
	src, dst := sample{Skipped: new(7)}, sample{}
	must(t, new(plan.Copier).Copy(sampleType, unsafe.Pointer(&dst), unsafe.Pointer(&src)))
	if dst.Skipped != src.Skipped {
		t.Error("the copy has another pointer")
	}
}
