package evolve

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"unsafe"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/savefile"
)

func TestHandlesKeepTheirTargetsAndThoseOfADroppedTypeStayDistinctAndDead(t *testing.T) {
	type (
		added  struct{}
		gone   struct{}
		holder struct{ IDs [40]biota.ID }
	)
	from := compile(t, map[string]reflect.Type{"Gone": reflect.TypeFor[gone](), "Holder": reflect.TypeFor[holder]()})
	runs := []savefile.Run{{State: savefile.MakeState(3, savefile.Dead), N: 3}, {State: savefile.MakeState(3, savefile.Held), N: 1}}
	for name, types := range map[string]map[string]reflect.Type{
		"into a table with objects": {"Holder": reflect.TypeFor[holder]()},
		"into a new table":          {"Added": reflect.TypeFor[added](), "Holder": reflect.TypeFor[holder]()},
	} {
		game := compile(t, types)
		for seed := range uint64(20) {
			r := rand.New(rand.NewPCG(seed, 0))
			var old holder
			for i := range old.IDs[1:] { // the last stays nil
				old.IDs[i] = biota.ID(plan.MakeID(1+r.IntN(2), r.Uint32N(4), 1+r.Uint32N(3)))
			}
			doc := document(t, from, runs, func(*plan.Decl, uint32) unsafe.Pointer { return unsafe.Pointer(&old) })
			head, tables, err := Convert(doc, game, &savefile.Changes{DropTypes: []string{"Gone"}}, budget())
			must(t, err)
			after, err := savefile.NewDocument(head, budget())
			must(t, err)
			var ids []plan.ID
			for word := range slices.Chunk(tables[len(tables)-1], 8) {
				ids = append(ids, plan.ID(savefile.Word(word)))
			}
			for i := range old.IDs {
				was, id := plan.ID(old.IDs[i]), ids[i]
				ok := head.Schema.FormatID(id) == doc.Schema.FormatID(was) && after.Alive(id) == doc.Alive(was)
				if was.Number() == 1 { // Its slot must be past its generation, or a new object could take it.
					ok = id != 0 && !after.Alive(id) && id.Gen() <= after.TableOf(id).State(id.Slot()).Gen()
				}
				if !ok || slices.Index(ids, id) != slices.Index(old.IDs[:], old.IDs[i]) {
					t.Fatalf("%s, seed %d: %s became %s", name, seed, doc.Schema.FormatID(was), head.Schema.FormatID(id))
				}
			}
		}
	}
}

func TestDeadHandlesMoveToANewSlotWhenTheGenerationsRunOut(t *testing.T) {
	spent := savefile.Run{State: savefile.MakeState(plan.MaxGen, savefile.Dead), N: 1}
	h := deadHandles{slots: [][]savefile.Run{{spent}}, last: map[int]plan.ID{1: plan.MakeID(1, 0, plan.MaxGen)}, made: map[deadKey]plan.ID{}}
	id, err := h.allocate(deadKey{old: 7, number: 1}, budget())
	must(t, err)
	if want := []savefile.Run{spent, {State: savefile.MakeState(1, savefile.Dead), N: 1}}; id != plan.MakeID(1, 1, 1) || !slices.Equal(h.slots[0], want) {
		t.Errorf("got %v and the slots %v", id, h.slots)
	}
}
