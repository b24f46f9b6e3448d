package store

import (
	"fmt"
	"strconv"

	"github.com/biota/biota/internal/plan"
)

// Difference is one way in which two worlds differ.
type Difference struct {
	ID         ID
	Path, A, B string
}

// Diff lists all that makes the checksums of a and b differ.
func Diff(a, b *World) []Difference {
	must("Diff", a.sameSchema(b))
	must("Diff", a.BeginRead("Diff"))
	must("Diff", b.BeginRead("Diff"))
	return differences(a, b)
}

func differences(a, b *World) (found []Difference) {
	compare := func(id ID, path, inA, inB string) {
		if inA != inB {
			found = append(found, Difference{id, path, inA, inB})
		}
	}
	compare(0, "Tick", strconv.FormatUint(a.tick, 10), strconv.FormatUint(b.tick, 10))
	compare(0, "Rand", a.randText(), b.randText())

	comparer := plan.Comparer{Encoder: plan.Encoder{Schema: a.Schema()}}
	for ta := range a.Tables {
		tb, name := &b.tables[ta.reg.Number], ta.reg.Name
		for slot := range uint32(max(len(ta.headers), len(tb.headers))) {
			sa, sb := ta.State(slot), tb.State(slot)
			id := plan.MakeID(ta.reg.Number, slot, 0)
			switch {
			case sa&sb&Dead != 0:
				if sa != sb {
					compare(id|ID(max(sa, sb)&GenMask), name+"(free slot)", generationText(sa), generationText(sb))
				}
			case (sa^sb)&identityMask != 0:
				if sa&Dead == 0 {
					compare(ta.ID(slot), name, a.Schema().Format(ta.typ, ta.At(slot)), plan.Absent)
				}
				if sb&Dead == 0 {
					compare(tb.ID(slot), name, plan.Absent, b.Schema().Format(tb.typ, tb.At(slot)))
				}
			default:
				id = ta.ID(slot)
				if sa != sb {
					compare(id, name+"(owned by the world)", strconv.FormatBool(sa&WorldOwned != 0), strconv.FormatBool(sb&WorldOwned != 0))
				}
				ta.panicOn(comparer.Diff(ta.typ, ta.At(slot), tb.At(slot), func(path, inA, inB string) {
					found = append(found, Difference{id, name + path, inA, inB})
				}))
			}
		}
	}
	return found
}

func (w *World) randText() string {
	hi, lo := w.RandState()
	return fmt.Sprintf("%016x%016x", hi, lo)
}

func generationText(state uint32) string { return fmt.Sprint("generation ", state&GenMask) }
