package biota_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"
	"unsafe"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/plan"
)

func forge[H any](id biota.ID) H { return *(*H)(unsafe.Pointer(&id)) }

func TestHandlesAreEightBytesAndDoNotConvert(t *testing.T) {
	handles := []reflect.Type{
		reflect.TypeFor[biota.Ref[Item]](), reflect.TypeFor[biota.Ref[Mote]](), reflect.TypeFor[biota.Own[Item]](),
		reflect.TypeFor[biota.Any[Weighed]](), reflect.TypeFor[biota.AnyOwn[Weighed]](), reflect.TypeFor[biota.ID](),
	}
	for _, a := range handles {
		equal(t, a.Size(), 8)
		equal(t, a.Comparable(), true)
		for _, b := range handles {
			equal(t, a.ConvertibleTo(b), a == b)
		}
	}
}

func TestEveryKindOfHandleReadsNilOnceItsObjectIsGone(t *testing.T) {
	w := newWorld(t)
	r := biota.Create(w, Item{N: 1})
	a, _ := biota.As[Weighed](w, r.ID())
	equal(t, fmt.Sprint(r, r.Own(), a, a.Own(), r.ID(), biota.Ref[Item]{}), "Item#0.1 Item#0.1 Weighed(1#0.1) Weighed(1#0.1) 1#0.1 nil")
	s := w.Snapshot()
	r.Own().Write(w).N++
	a.Own().Write(w).(*Item).N++
	equalSlices(t, []int{r.Own().Read(w).N, a.Own().Read(w).Weight(), r.Own().At(s).N, a.Own().At(s).Weight()}, 3, 3, 1, 1)

	a.Own().Destroy(w)
	equal(t, w.Len(), 0)
	for range 2 { // before the sweep, and with the slot in use again
		equal(t, r.Read(w) == nil && r.Write(w) == nil && r.Own().Read(w) == nil && a.Read(w) == nil && a.Own().Write(w) == nil, true)
		equal(t, r.Alive(w) || r.Own().Alive(w) || a.Alive(w) || a.Own().Alive(w) || r.IsNil() || a.IsNil(), false)
		r.Own().Destroy(w)
		r.Disown(w)
		equal(t, r.Recycle(w).IsNil(), true)
		w.Sweep()
		items(w, 1)
	}
	equal(t, w.Len(), 2)
}

func TestCastsCheckTheType(t *testing.T) {
	w := newWorld(t)
	r := biota.Create(w, Item{})
	back, ok := biota.Cast[Item](w, r.ID())
	equal(t, ok && back == r, true)
	_, asMote := biota.Cast[Mote](w, r.ID())
	_, asPart := biota.As[Part](w, r.ID())
	r.Destroy(w)
	_, dead := biota.Cast[Item](w, r.ID())
	equal(t, asMote || asPart || dead, false)
}

func TestAForgedOrForeignHandleNeverYieldsTheWrongType(t *testing.T) {
	w := newWorld(t)
	item, s := biota.Create(w, Item{}), w.Snapshot()
	ids := []biota.ID{0, item.ID(), item.ID() - 1, item.ID() + 1<<plan.SlotShift - 1, ^biota.ID(0), biota.Create(worldWith[Mote](t), Mote{}).ID()}
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		ids = append(ids, biota.ID(plan.MakeID(random.IntN(8), random.Uint32N(70), random.Uint32N(3))), biota.ID(random.Uint64()))
	}
	for _, id := range ids {
		r, a := forge[biota.Ref[Mote]](id), forge[biota.Any[Part]](id)
		equal(t, r.Read(w) == nil && r.Write(w) == nil && r.At(s) == nil && a.Read(w) == nil && a.At(s) == nil, true)
		equal(t, forge[biota.Ref[Item]](id).Alive(w), id == item.ID())
		r.Destroy(w)
		a.Destroy(w)
	}
	equal(t, item.Alive(w), true)
}

func TestASlotWhoseGenerationIsSpentIsRetired(t *testing.T) {
	w := worldWith[int](t)
	first := biota.Create(w, 0)
	r := first
	// Recycle is the quick way through the generations; the last thousand go the long way.
	for i := range plan.MaxGen - 1000 {
		if r = r.Recycle(w); i%1024 == 0 {
			w.Sweep()
		}
	}
	var old []biota.Ref[int]
	for plan.ID(r.ID()).Gen() < plan.MaxGen {
		old = append(old, r)
		r.Destroy(w)
		w.Sweep()
		r = biota.Create(w, 7)
	}
	s := w.Snapshot()
	for _, end := range []func(){
		func() { r.Destroy(w); w.Sweep(); biota.Create(w, 7) },
		func() { r.Recycle(w); w.Sweep() },
	} {
		end()
		for _, w := range []*biota.World{w.Clone(), reloaded(t, w), w} {
			equal(t, biota.Create(w, 8).String(), "int#2.1")
			for r, v := range biota.All[int](w).Read() {
				equal(t, *v, 6+int(plan.ID(r.ID()).Slot()))
			}
			for _, r := range append(old, first, r) {
				equal(t, r.Read(w), nil)
			}
		}
		succeeds(t, w.Restore(s))
		equal(t, *r.Read(w), 7)
	}
}

func TestRecycleKeepsFieldsSlotAndOwnershipAndRunsNoHook(t *testing.T) {
	inEachMode(t, func(t *testing.T, w *biota.World) {
		child := biota.CreateOwned(w, Item{})
		r := biota.Create(w, Item{N: 4, Owns: []biota.Own[Item]{child}})
		w.Sweep()
		hooks := 0
		count := func(*Item, biota.ID) { hooks++ }
		biota.SetService(w, script{create: count, destroy: count})
		p, fresh := r.Read(w), r.Recycle(w)
		w.Checksum() // nothing is pending
		w.Sweep()
		equal(t, fresh.Read(w), p)
		equal(t, r.Alive(w) || !child.Alive(w) || hooks > 0, false)

		orphan := child.Ref().Recycle(w)
		w.Sweep()
		equal(t, orphan.Alive(w), false)
	})
}
