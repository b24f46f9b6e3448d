package biota_test

import (
	"fmt"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/store"
)

// slowed reports whether the run is short, or has the race detector, which makes
// long work on one goroutine slow and no more telling.
func slowed() bool {
	info, _ := debug.ReadBuildInfo()
	return testing.Short() || info != nil && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

func TestAFullTableRefusesClearlyAndLosesNothing(t *testing.T) {
	if slowed() {
		t.Skip("it makes 67 million objects")
	}
	w, one := worldWith[struct{}](t), worldWith[struct{}](t)
	things := biota.All[struct{}](w)
	var last biota.Ref[struct{}]
	for range plan.MaxSlots {
		last = things.Create(struct{}{})
	}
	equal(t, last.Alive(w), true)
	panics(t, func() { things.Create(struct{}{}) }, "Thing is full, at 67108864 slots")
	biota.Create(one, struct{}{})
	_, err := w.Merge(one)
	fails(t, err, "Thing is full")
	equal(t, w.Len(), plan.MaxSlots)

	last.Destroy(w)
	w.Sweep()
	_, err = w.Merge(one)
	succeeds(t, err)
}

// Go has no way to call Register for a type made at run time, so this goes one
// level down.
func TestASchemaHoldsSixteenThousandTypesAndRefusesMore(t *testing.T) {
	regs := make([]store.Registration, plan.MaxTypes+1)
	for i := range regs {
		regs[i] = store.RegistrationOf[struct{}](fmt.Sprintf("T%05d", i), plan.Object)
		regs[i].Type = plan.Of(reflect.ArrayOf(100+i, reflect.TypeFor[[0]int]()))
	}
	_, err := store.NewLayout(regs)
	fails(t, err, "16384 object types", "limit is 16383")

	layout, err := store.NewLayout(regs[:plan.MaxTypes])
	succeeds(t, err)
	w := store.New(layout, store.Options{})
	last := w.TableOf(regs[plan.MaxTypes-1].Type.Word())
	id, p := last.Alloc(true)
	type lastType = [100 + plan.MaxTypes - 1][0]int
	equal(t, store.Write[lastType](w, id), (*lastType)(p))
	equal(t, id.Number(), plan.MaxTypes)
	equal(t, store.Read[lastType](w, id-1<<plan.TypeShift), nil)
}

func liveHeap() int64 {
	runtime.GC()
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	return int64(m.HeapAlloc)
}

func TestAMillionTicksOfChurnAndRollbackLeaveMemoryFlat(t *testing.T) {
	ticks := 1_000_000
	if slowed() {
		ticks /= 20
	}
	w := newWorld(t)
	var history [8]biota.Snapshot
	var early int64
	for i := range ticks {
		history[i%8].Release()
		history[i%8] = w.Snapshot()
		owner := biota.Create(w, owning(i, biota.CreateOwned(w, Item{})))
		biota.Singleton[Rules](w).Write(w).Best = owner.Own()
		owner.Disown(w)
		biota.Create(w, Mote{})
		for r := range biota.All[Mote](w).Read() {
			if biota.All[Mote](w).Len() > 20 {
				r.Destroy(w)
			}
		}
		biota.Emit(w, i)
		w.EndTick()
		if i%16 == 15 {
			w.Checksum()
			succeeds(t, w.Restore(history[(i-w.Rand().IntN(8))%8]))
		}
		if i == ticks/10 {
			early = liveHeap()
		}
	}
	if grown := liveHeap() - early; grown > 32<<10 {
		t.Fatalf("the heap grew by %d bytes", grown)
	}
	equal(t, w.Len(), 22)
}

func TestBuffersAreFreedAfterABurst(t *testing.T) {
	w := newWorld(t)
	refs := items(w, 50_000)
	for _, r := range refs {
		storeInFirst(w, r, refs[0].Own())
	}
	idle := func() int64 {
		for range 256 {
			w.Predict(func() { refs[0].Write(w).N++ })
			w.EndTick()
		}
		return liveHeap()
	}
	before := idle()
	w.Predict(func() {
		for r := range biota.All[Item](w).Write() {
			r.Destroy(w)
		}
		w.Sweep()
	})
	if kept := idle() - before; kept > 64<<10 {
		t.Fatalf("%d bytes are still held", kept)
	}
	equal(t, w.Len(), len(refs))
}
