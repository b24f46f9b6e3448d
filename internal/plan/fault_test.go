package plan_test

import (
	"errors"
	"strings"
	"testing"
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

// walks returns the fault that each recursive walk finds in s.
func walks(schema *plan.Schema, s *sample) map[string]*plan.Fault {
	p := unsafe.Pointer(s)
	_, encoding := (&plan.Encoder{Schema: schema}).Append(nil, sampleType, p)
	return map[string]*plan.Fault{
		"encode":  encoding,
		"copy":    (&plan.Copier{Schema: schema}).Copy(sampleType, sampleType.New(), p),
		"diff":    (&plan.Comparer{Encoder: plan.Encoder{Schema: schema}}).Diff(sampleType, p, p, nil),
		"handles": (&plan.HandleWalker{Visit: func(*plan.Type, *plan.ID) *plan.Fault { return nil }}).Walk(sampleType, p),
		"visit":   schema.Visit(sampleType, p, func(*plan.Type, unsafe.Pointer, *plan.Path) bool { return true }),
	}
}

func TestEveryWalkReportsAPointerCycleWithItsPath(t *testing.T) {
	s := &sample{Tree: &tree{Right: new(tree)}}
	s.Tree.Right.Left = s.Tree
	for name, f := range walks(sampleSchema(t), s) {
		if f == nil || !errors.Is(f, plan.ErrCycle) || !strings.HasPrefix(f.Error(), ".Tree.Right.Left.Right") {
			t.Errorf("%s: %v", name, f)
		}
	}
}

func TestEveryWalkHasTheSameDepthLimit(t *testing.T) {
	schema, s := sampleSchema(t), new(sample)
	for range plan.MaxDepth {
		s.Tree = &tree{Left: s.Tree}
	}
	for name, f := range walks(schema, s) {
		if f != nil {
			t.Errorf("%s, at the limit: %v", name, f)
		}
	}
	s.Tree = &tree{Left: s.Tree}
	for name, f := range walks(schema, s) {
		if f == nil || !errors.Is(f, plan.ErrTooDeep) {
			t.Errorf("%s, past the limit: %v", name, f)
		}
	}
}

func TestUnregisteredValueIsReportedWithItsPath(t *testing.T) {
	faults := walks(sampleSchema(t), &sample{Anys: []any{nil, 5}})
	for _, name := range []string{"encode", "copy", "diff"} {
		if f := faults[name]; f == nil || !strings.HasPrefix(f.Error(), ".Anys[1] holds a int, which is not registered") {
			t.Errorf("%s: %v", name, f)
		}
	}
}

func TestVisitorsFaultGainsThePathOfItsHandle(t *testing.T) {
	s := &sample{Map: mapOf("gems")}
	s.Map[key{Name: "gems"}] = s.Short[:]
	*(*plan.ID)(unsafe.Pointer(&s.Short[1])) = 1
	walker := plan.HandleWalker{Visit: func(_ *plan.Type, id *plan.ID) *plan.Fault {
		if *id != 0 {
			return plan.Faultf("is bad")
		}
		return nil
	}}
	f := walker.Walk(typeOf(&s.Map), unsafe.Pointer(&s.Map))
	if want := `[{Name: "gems", Ref: nil}][1] is bad`; f == nil || f.Error() != want {
		t.Errorf("got %v, want %s", f, want)
	}
}
