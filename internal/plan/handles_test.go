package plan_test

import (
	"slices"
	"testing"
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

func handlesIn(t *testing.T, s *sample, ownedOnly bool) (ids []plan.ID) {
	t.Helper()
	walker := plan.HandleWalker{OwnedOnly: ownedOnly, Visit: func(_ *plan.Type, id *plan.ID) *plan.Fault {
		ids = append(ids, *id)
		return nil
	}}
	must(t, walker.Walk(sampleType, unsafe.Pointer(s)))
	slices.Sort(ids)
	return ids
}

func TestWalkerFindsEveryHandleOnce(t *testing.T) {
	eachSeed(t, func(seed uint64) {
		g := newGenerator(seed)
		s := g.sample()
		if got := handlesIn(t, s, false); !slices.Equal(got, g.handles) {
			t.Errorf("handles: got %v, want %v", got, g.handles)
		}
		if got := handlesIn(t, s, true); !slices.Equal(got, g.owns) {
			t.Errorf("owning handles: got %v, want %v", got, g.owns)
		}
	})
}

func TestRewriteChangesEveryHandleAndNoneOfACopy(t *testing.T) {
	walker := plan.HandleWalker{Rewrite: true, Visit: func(_ *plan.Type, id *plan.ID) *plan.Fault {
		*id += 100
		return nil
	}}
	eachSeed(t, func(seed uint64) {
		g, copied := newGenerator(seed), new(sample)
		s := g.sample()
		must(t, new(plan.Copier).Copy(sampleType, unsafe.Pointer(copied), unsafe.Pointer(s)))
		must(t, walker.Walk(sampleType, unsafe.Pointer(s)))
		if got := handlesIn(t, s, false); !slices.EqualFunc(got, g.handles, func(now, was plan.ID) bool { return now == was+100 }) {
			t.Errorf("%v became %v", g.handles, got)
		}
		if got := handlesIn(t, copied, false); !slices.Equal(got, g.handles) {
			t.Errorf("the copy's %v became %v", g.handles, got)
		}
	})
}

func TestHandleOffsetsAreGivenOnlyIfAllAreFixed(t *testing.T) {
	type flat struct {
		Before int64
		Key    [2]key
	}
	first := unsafe.Offsetof(flat{}.Key) + unsafe.Offsetof(key{}.Ref)
	if got := plan.For[flat]().HandleOffsets(); len(got) != 2 || got[0].Offset != first || got[1].Offset != first+unsafe.Sizeof(key{}) {
		t.Errorf("got %v", got)
	}
	if got := plan.For[tree]().HandleOffsets(); got != nil {
		t.Errorf("a type with handles behind a pointer gives %v", got)
	}
}
