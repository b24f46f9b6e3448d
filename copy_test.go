package biota_test

import (
	"io"
	"reflect"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/save"
)

func TestCopySharesNothing(t *testing.T) {
	type oneWord struct{ P *int }
	build := func() []any {
		return []any{nil, 1, "s", []int{1}, map[int][]int{1: {1}}, &Link{1, &Link{N: 1}}, oneWord{new(1)}, [40]*int{39: new(1)}, (*int)(nil), []struct{}{{}}}
	}
	v := build()
	c := biota.Copy(v)
	v[3].([]int)[0]++
	v[4].(map[int][]int)[1][0]++
	v[5].(*Link).Next.N++
	*v[6].(oneWord).P++
	*v[7].([40]*int)[39]++
	equal(t, reflect.DeepEqual(c, build()), true)
}

func TestAPointerCycleIsReportedWithItsPath(t *testing.T) {
	ring := &Link{Next: &Link{}}
	ring.Next.Next = ring
	list, table := []any{nil}, map[string]any{}
	list[0], table["k"] = list, table
	panics(t, func() { biota.Copy(list) }, "[0][0]", "cycle")
	panics(t, func() { biota.Copy(table) }, `["k"]["k"]`, "cycle")

	inEachMode(t, func(t *testing.T, w *biota.World) {
		panics(t, func() { biota.Create(w, Node{Chain: ring}) }, "Node.Chain.Next.Next", "cycle", "handle")
		equal(t, w.Checksum(), newWorld(t).Checksum())

		r := biota.Create(w, Node{})
		s := w.Snapshot()
		r.Write(w).Chain = ring
		fails(t, save.Write(io.Discard, w), "Node.Chain.Next.Next", "cycle")
		panics(t, func() { w.Checksum() }, "Node.Chain.Next", "cycle")
		panics(t, func() { w.Clone() }, "Node.Chain.Next", "cycle")
		panics(t, func() { w.Predict(func() { r.Write(w) }) }, "Node.Chain.Next", "cycle")
		_, err := newWorld(t).Merge(w)
		fails(t, err, "Node.Chain.Next", "cycle")
		equal(t, w.Stats().Snapshots, 1)
		succeeds(t, w.Restore(s))
		equal(t, w.Checksum(), w.Clone().Checksum())
	})
}

func TestNestingHasOneLimitInCopiesAndSaves(t *testing.T) {
	var chain *Link
	for range plan.MaxDepth {
		chain = &Link{Next: chain}
	}
	w := newWorld(t)
	r := biota.Create(w, Node{Chain: chain})
	equal(t, reloaded(t, w).Checksum(), w.Checksum())
	r.Write(w).Chain = &Link{Next: chain}
	fails(t, save.Write(io.Discard, w), "Node.Chain.Next", "more than 10000 deep")
	panics(t, func() { biota.Copy(*r.Read(w)) }, "more than 10000 deep")
}

func TestAnUnregisteredValueIsReportedWithItsPath(t *testing.T) {
	w := worldOf(t, with[[]any]())
	panics(t, func() { biota.Create(w, []any{Label(""), &Link{}}) }, "Thing[1] holds a *biota_test.Link", "RegisterValue[biota_test.Link]")
	panics(t, func() { biota.Create(w, []any{&Mote{}}) }, "Thing[0]", "object type")
	*biota.Create(w, []any{}).Write(w) = []any{7}
	panics(t, func() { w.Checksum() }, "Thing[0] holds a int")
	fails(t, save.Write(io.Discard, w), "Thing[0] holds a int")
}

// prefab makes a node that owns a mote in three ways, and a kid that points back.
func prefab(w *biota.World) (root, outsider biota.Ref[Node]) {
	outsider, mote := biota.Create(w, Node{}), biota.CreateOwned(w, Mote{A: 8})
	root = biota.Create(w, Node{Peer: outsider, Mote: mote, Fans: map[biota.Own[Mote]]int{mote: 1}, Main: Crate{Mote: mote}})
	kid := biota.CreateOwned(w, Node{Peer: root})
	root.Write(w).Kids = append(root.Read(w).Kids, kid)
	return root, outsider
}

func checkPrefab(t *testing.T, w *biota.World, root, outsider biota.Ref[Node]) {
	t.Helper()
	w.Sweep()
	n := root.Read(w)
	equal(t, n.Peer, outsider)
	equal(t, n.Kids[0].Read(w).Peer, root)
	equal(t, n.Mote.Read(w).A, 8)
	equal(t, n.Fans[n.Mote] == 1 && n.Main.(Crate).Mote == n.Mote, true)
	equal(t, [2]int{w.RefCount(root.ID()), w.RefCount(n.Mote.ID())}, [2]int{1, 3})
}

func TestSpawnRemapsHandlesWithinAndAcrossWorlds(t *testing.T) {
	inEachMode(t, func(t *testing.T, w *biota.World) {
		root, outsider := prefab(w)
		sum, s := w.Checksum(), w.Snapshot()
		checkPrefab(t, w, biota.Spawn(w, w, root), outsider)
		checkPrefab(t, w, root, outsider)
		equal(t, w.Len(), 7)
		succeeds(t, w.Restore(s))
		equal(t, w.Checksum(), sum)

		other := newWorld(t)
		prefab(other)
		checkPrefab(t, other, biota.Spawn(other, w, root), biota.Ref[Node]{})
		equal(t, biota.Spawn(other, w, biota.Ref[Node]{}).IsNil(), true)
		panics(t, func() { biota.Spawn(worldWith[int](t), w, root) }, "different schemas")
	})
}

func TestSpawnRunsOnCreateOnceEveryHandleIsInPlace(t *testing.T) {
	src, dst := newWorld(t), newWorld(t)
	root := biota.Create(src, Item{N: 1})
	root.Write(src).Owns = []biota.Own[Item]{biota.CreateOwned(src, Item{N: 2, Sees: root})}
	items(dst, 5)
	var seen []int
	biota.SetService(dst, script{create: func(it *Item, _ biota.ID) {
		for _, child := range it.Owns {
			seen = append(seen, child.Read(dst).Sees.Read(dst).N)
		}
		seen = append(seen, it.N)
	}})
	biota.Spawn(dst, src, root)
	equalSlices(t, seen, 1, 1, 2)
}

func TestMergeCopiesAllButSingletons(t *testing.T) {
	inEachMode(t, func(t *testing.T, w *biota.World) {
		src := newWorld(t)
		prefab(w)
		root, outsider := prefab(src)
		biota.Singleton[Rules](src).Write(src).Lives = 9
		ids, err := w.Merge(src)
		succeeds(t, err)
		equal(t, len(ids), 4)
		checkPrefab(t, w, forge[biota.Ref[Node]](ids[root.ID()]), forge[biota.Ref[Node]](ids[outsider.ID()]))
		equal(t, biota.Singleton[Rules](w).Read(w).Lives, 3)

		_, err = w.Merge(w)
		succeeds(t, err)
		equal(t, w.Len(), 16)
		_, err = w.Merge(worldWith[int](t))
		fails(t, err, "different schemas")
	})
}

func TestAnInterfaceCountsAsALevelInCopiesAsInSaves(t *testing.T) {
	type box struct{ In any }
	s := biota.NewSchema()
	biota.Register[[]any](s, "Thing")
	biota.RegisterValue[box](s, "Box")
	var v any
	for range plan.MaxDepth/2 - 1 {
		v = &box{v}
	}
	w := worldOf(t, s)
	biota.Create(w, []any{box{v}})
	equal(t, reloaded(t, w).Checksum(), w.Checksum())
	panics(t, func() { biota.Create(w, []any{&box{v}}) }, "more than 10000 deep")
}
