package biota_test

import (
	"bytes"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/save"
)

func TestCheckedFindsAWriteThroughReadAtEveryBoundary(t *testing.T) {
	w := newWorld(t, biota.Checked())
	r := biota.Create(w, Node{Main: Crate{Items: []int{1}}})
	calls := boundaries(w, w.Snapshot())
	calls["Reset"] = w.Reset
	for name, boundary := range calls {
		r.Read(w).Main.(Crate).Items[0]++
		panics(t, boundary, name, "Node.Main.Items[0] changed", "Node#0.1", "without Write")
		w.Sweep() // it is reported once
	}
}

func TestCheckedFindsAPointerKeptPastABoundary(t *testing.T) {
	w := newWorld(t, biota.Checked())
	kept := biota.Create(w, Item{}).Write(w)
	w.EndTick()
	kept.N = 1
	panics(t, w.EndTick, "Item.N changed from 0 to 1")
}

func TestCheckedFindsAStrayWriteThatAProperOneFollows(t *testing.T) {
	w := newWorld(t, biota.Checked())
	r := items(w, 1)[0]
	s := w.Snapshot()
	r.Read(w).N = 1
	r.Write(w).N = 2
	panics(t, w.Sweep, "Item.N changed from 0 to 1")

	succeeds(t, w.Restore(s))
	panics(t, func() { w.Predict(func() { r.Read(w).N = 5 }) }, "Predict", "Item.N")
	equal(t, w.Predicting(), false)
	for _, w := range []*biota.World{w.Clone(), reloaded(t, w)} {
		r.Read(w).N = 6
		panics(t, w.Sweep, "Item.N")
	}
}

func TestCheckedFindsSharedMemory(t *testing.T) {
	for want, share := range map[string]func(a, b *Node){
		"Node.Chain in Node#0.1 and Node.Chain in Node#1.1":           func(a, b *Node) { b.Chain = a.Chain },
		"Node.Fans in Node#0.1 and Node.Fans in Node#1.1":             func(a, b *Node) { b.Fans = a.Fans },
		"Node.Main.Items in Node#0.1 and Node.Main.Items in Node#1.1": func(a, b *Node) { b.Main = Crate{Items: a.Main.(Crate).Items[1:]} },
		`Node.Bag["k"].Items in Node#0.1 and Node.Main.Items`:         func(a, _ *Node) { a.Bag = map[string]Part{"k": a.Main} },
	} {
		for _, mode := range []biota.Mode{biota.Journal, biota.Bulk} {
			w := newWorld(t, biota.Checked(), biota.Tracking(mode))
			v := Node{Chain: &Link{}, Fans: map[biota.Own[Mote]]int{}, Main: Crate{Items: []int{1, 2}}, Kids: []biota.Own[Node]{}}
			a, b := biota.Create(w, v), biota.Create(w, v)
			w.Sweep()
			share(a.Write(w), b.Write(w))
			panics(t, w.Sweep, want, "share memory", "biota.Copy")
		}
	}
}

func TestCheckedAllowsWhatIsAllowed(t *testing.T) {
	w := newWorld(t, biota.Checked())
	r := items(w, 1)[0]
	w.Sweep()
	r.Read(w).Cache = new(int)
	w.Sweep()
	bulk := newWorld(t, biota.Checked(), biota.Tracking(biota.Bulk))
	kept := items(bulk, 1)[0].Read(bulk)
	s := bulk.Snapshot()
	kept.N = 1
	succeeds(t, bulk.Restore(s))
	equal(t, kept.N, 0)
}

func TestCheckedFindsMemorySharedWithASnapshotOrThroughSpareCapacity(t *testing.T) {
	w := worldWith[[]int](t, biota.Checked())
	a, b := biota.Create(w, []int{1, 2}), biota.Create(w, []int{3})
	s := w.Snapshot()
	p := a.Write(w)
	*p = biota.Copy(*a.At(s))
	w.Sweep()
	*a.Write(w) = *a.At(s)
	panics(t, w.Sweep, "Thing in Thing#0.1 as At gave it", "biota.Copy")

	whole := []int{1, 2}
	*a.Write(w), *b.Write(w) = whole[:1], whole[1:]
	panics(t, w.Sweep, "Thing in Thing#0.1 and Thing in Thing#1.1")
}

func TestCheckedFindsAnOnLoadThatChangesTheState(t *testing.T) {
	w := newWorld(t, biota.Checked())
	items(w, 1)
	var file bytes.Buffer
	succeeds(t, save.Write(&file, w))
	load := func(hook func(it *Item, self biota.ID)) {
		biota.SetService(w, script{load: hook})
		_, err := save.Read(bytes.NewReader(file.Bytes()), w)
		succeeds(t, err)
	}
	for want, hook := range map[string]func(*Item, biota.ID){
		"Item.N from 0 to 1 in Item#0.1": func(it *Item, _ biota.ID) { it.N++ },
		"Item from absent to":            func(*Item, biota.ID) { items(w, 1) },
		"Rand from":                      func(*Item, biota.ID) { w.Rand().Int() },
		"to absent in Item#0.1": func(_ *Item, self biota.ID) {
			r, _ := biota.Cast[Item](w, self)
			r.Destroy(w)
		},
	} {
		panics(t, func() { load(hook) }, "an OnLoad changed", want, `biota:"-"`)
	}
	load(func(it *Item, _ biota.ID) { it.Cache = new(int) })
	w.Sweep()
}
