package biota_test

import (
	"bytes"
	"cmp"
	"flag"
	"os"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/bridge"
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/save"
)

// TestMain fixes the seed, so that a run can be repeated. To look further, pass
// -rapid.checks=N for more runs, and -rapid.seed=N for others, or 0 for random ones.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.steps": "120", "rapid.checks": "40", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

var nodeVal = biota.FieldOf(func(n *Node) *int32 { return &n.Val }, func(w *biota.World, _ biota.Ref[Node], old, v int32) {
	biota.Singleton[Ledger](w).Write(w).Sets += int64(v - 2*old)
})

var nodeKids = biota.FieldOf(func(n *Node) *[]biota.Own[Node] { return &n.Kids })

// lockstep runs a world in each mode beside the naive one.
type lockstep struct {
	worlds []*biota.World
	model  *naive
	past   []moment
	floor  int // how many moments are from before the running prediction
	depth  int

	patches []keptPatch
}

type moment struct {
	snapshots []biota.Snapshot
	model     *naive
	ended     bool
	beforePut bool // slots may have gone back in time since, which no patch can say
}

func TestWorldsInEveryModeFollowTheNaiveModel(t *testing.T) {
	schema := modelSchema()
	rapid.Check(t, func(t *rapid.T) {
		l := newLockstep(t, schema)
		t.Repeat(l.actions())
		l.sweep(t)
		l.checksum(t)
	})
}

// newLockstep returns worlds in the order of the modes, and then a Checked one.
func newLockstep(t *rapid.T, schema *biota.Schema) *lockstep {
	l := &lockstep{model: &naive{}}
	for _, opts := range [][]biota.Option{
		{biota.Tracking(biota.Adaptive)}, {biota.Tracking(biota.Journal)}, {biota.Tracking(biota.Bulk)}, {biota.Checked()},
	} {
		w, err := biota.NewWorld(schema, append(opts, biota.Seed(7))...)
		if err != nil {
			t.Fatal(err)
		}
		l.worlds = append(l.worlds, w)
	}
	l.model.pcg.Seed(bridge.Store(l.worlds[0]).RandState())
	// Adaptive copies in bulk from 256 objects, and small journals drop their sets of slots from 512.
	for range rapid.SampledFrom([]int{0, 0, 300, 1100}).Draw(t, "crowd") {
		l.createMote(t, true)
	}
	return l
}

func (l *lockstep) actions() map[string]func(*rapid.T) {
	return map[string]func(*rapid.T){
		"":                l.compare,
		"create node":     l.createNode,
		"create child":    l.createChild,
		"create mote":     func(t *rapid.T) { l.createMote(t, rapid.Bool().Draw(t, "worldOwned")) },
		"write":           l.writeNode,
		"write again":     l.writeNode,
		"write motes":     l.writeMotes,
		"set field":       l.setField,
		"loop":            l.loop,
		"destroy":         l.destroy,
		"adopt or disown": l.adoptOrDisown,
		"recycle":         l.recycle,
		"sweep":           l.sweep,
		"end tick":        l.endTick,
		"collect":         l.collect,
		"snapshot":        l.snapshot,
		"snapshot too":    l.snapshot,
		"restore":         l.restore,
		"release":         l.release,
		"look back":       l.lookBack,
		"predict":         l.predict,
		"draw":            l.draw,
		"checksum":        l.checksum,
		"replace":         l.replace,
		"clone away":      l.cloneAway,

		"keep a patch":  l.keepPatch,
		"apply a patch": l.applyPatch,
		"copy from":     l.copyFrom,

		"look up":               l.lookUp,
		"look up again":         l.lookUp,
		"look up while drawing": l.lookUpWhileDrawing,
	}
}

func pick[T any](t *rapid.T, from []T) (v T) {
	if len(from) == 0 {
		return v
	}
	// Counting from the end favours the newest, which are the likeliest alive.
	return from[len(from)-1-rapid.IntRange(0, len(from)-1).Draw(t, "pick")]
}

func small(t *rapid.T) int { return rapid.IntRange(0, 9).Draw(t, "n") }

func same[T any](t *rapid.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%s: got %+v, want %+v", what, got, want)
	}
}

func create[T any](w *biota.World, v T, worldOwned bool) biota.Ref[T] {
	if worldOwned {
		return biota.Create(w, v)
	}
	return biota.CreateOwned(w, v).Ref()
}

func (l *lockstep) createMote(t *rapid.T, worldOwned bool) {
	v := Mote{A: int64(len(l.model.motes))}
	id := l.model.create(moteType, naiveSlot{worldOwned: worldOwned, mote: v})
	var r biota.Ref[Mote]
	for _, w := range l.worlds {
		r = create(w, v, worldOwned)
		same(t, "new handle", r.ID(), id)
	}
	l.model.motes = append(l.model.motes, r)
}

func (l *lockstep) newNode(t *rapid.T, worldOwned bool) (r biota.Ref[Node]) {
	v := Node{Val: int32(small(t)), Peer: pick(t, l.model.nodes)}
	l.edit(t)(&v)
	id := l.model.create(nodeType, naiveSlot{worldOwned: worldOwned, node: copyNode(v)})
	for _, w := range l.worlds {
		r = create(w, v, worldOwned)
		same(t, "new handle", r.ID(), id)
	}
	l.model.nodes = append(l.model.nodes, r)
	return r
}

func (l *lockstep) createNode(t *rapid.T) { l.newNode(t, small(t) < 8) }

func (l *lockstep) createChild(t *rapid.T) {
	parent := pick(t, l.model.nodes)
	child := l.newNode(t, false)
	l.write(parent, func(n *Node) { n.Kids = append(n.Kids, child.Own()) })
}

// edit draws a change to a node, in place wherever that is possible.
func (l *lockstep) edit(t *rapid.T) func(*Node) {
	node, mote, k := pick(t, l.model.nodes), pick(t, l.model.motes), small(t)
	key := string(rune('a' + k%3))
	pet, _ := biota.As[Weighed](l.worlds[0], []biota.ID{node.ID(), mote.ID()}[k%2])
	part := []Part{Crate{[]int{k, 1}, mote.Own()}, &Spring{float64(k), node.Own()}, Label(key), nil}[small(t)%4]
	poke := func(p Part) {
		switch p := p.(type) {
		case Crate:
			p.Items[0]++
		case *Spring:
			p.K, p.To = p.K+1, node.Own()
		}
	}
	edits := []func(n *Node){
		func(n *Node) { n.Kids = append(n.Kids, node.Own()) },
		func(n *Node) { n.Kids = n.Kids[:len(n.Kids)/2] },
		func(n *Node) { slices.Reverse(n.Kids) },
		func(n *Node) { n.Mote = mote.Own() },
		func(n *Node) { n.Peer, n.Name = node, n.Name+key },
		func(n *Node) { n.Pet = pet.Own() },
		func(n *Node) { n.Main = copyPart(part) },
		func(n *Node) { poke(n.Main); poke(n.Bag[key]) },
		func(n *Node) { n.Bag = withEntry(n.Bag, key, copyPart(part)) },
		func(n *Node) { delete(n.Bag, key); delete(n.Fans, mote.Own()) },
		func(n *Node) { n.Fans = withEntry(n.Fans, mote.Own(), k) },
		func(n *Node) { n.Tally, n.Breed = withEntry(n.Tally, n.Breed, k), breedDefs[k%3] },
		func(n *Node) { n.Chain = &Link{k, n.Chain} },
		func(n *Node) {
			for link := n.Chain; link != nil; link = link.Next {
				link.N++
			}
		},
		func(n *Node) { // more owners than fit beside the generation
			for range 40 {
				n.Kids = append(n.Kids, node.Own())
			}
		},
		func(n *Node) { n.Stock.change(0, k) },
		func(n *Node) { n.Stock.change(1, k) },
		func(n *Node) { n.Stock.change(1, k); n.Stock.change(2, k) },
		func(n *Node) { n.Stock.change(2+k%2, k) },
		func(n *Node) { *n = Node{Val: n.Val, Stock: Stock{plain: plainStock{isModel: n.Stock.plain.isModel}}} },
		func(*Node) {},
	}
	first, second := pick(t, edits), edits[rapid.IntRange(0, len(edits)-3).Draw(t, "edit")]
	return func(n *Node) { first(n); second(n) }
}

func withEntry[K comparable, V any](m map[K]V, k K, v V) map[K]V {
	if m == nil {
		m = map[K]V{}
	}
	m[k] = v
	return m
}

func (l *lockstep) write(r biota.Ref[Node], edit func(*Node)) {
	if s := l.model.find(r.ID()); s != nil {
		edit(&s.node)
	}
	for i, w := range l.worlds {
		access := r.Write
		if biota.Mode(i) == biota.Bulk {
			access = r.Read // which Bulk allows
		}
		if n := access(w); n != nil {
			edit(n)
		}
	}
}

func (l *lockstep) writeNode(t *rapid.T) { l.write(pick(t, l.model.nodes), l.edit(t)) }

func (l *lockstep) writeMotes(t *rapid.T) {
	stride := rapid.IntRange(1, 70).Draw(t, "stride")
	for i := small(t); i < len(l.model.motes); i += stride {
		if r := l.model.motes[i]; l.model.find(r.ID()) != nil {
			l.model.find(r.ID()).mote.B++
			for _, w := range l.worlds {
				r.Write(w).B++
			}
		}
	}
}

func (l *lockstep) setField(t *rapid.T) {
	r, v := pick(t, l.model.nodes), int32(small(t))
	kids := []biota.Own[Node]{pick(t, l.model.nodes).Own()}
	var old int32
	if s := l.model.find(r.ID()); s != nil {
		old, s.node.Val, s.node.Kids = s.node.Val, v, slices.Clone(kids)
		l.model.ledger.Sets += int64(v - 2*old)
	}
	for _, w := range l.worlds {
		same(t, "Get", nodeVal.Get(w, r), old)
		nodeVal.Set(w, r, v)
		nodeKids.Set(w, r, kids)
	}
}

func (l *lockstep) loop(t *rapid.T) {
	edit, spans := l.edit(t), rapid.Bool().Draw(t, "spans")
	for _, id := range l.model.ids(alive, moteType) {
		l.model.slot(id).mote.A++
	}
	for _, id := range l.model.ids(alive, nodeType) {
		edit(&l.model.slot(id).node)
	}
	for _, w := range l.worlds {
		if spans {
			eachInSpans(w, func(m *Mote) { m.A++ })
			eachInSpans(w, edit)
			continue
		}
		for _, m := range biota.All[Mote](w).Write() {
			m.A++
		}
		for _, v := range biota.AllAs[Weighed](w).Write() {
			if n, ok := v.(*Node); ok {
				edit(n)
			}
		}
	}
}

func eachInSpans[T any](w *biota.World, f func(*T)) {
	for span := range biota.All[T](w).WriteSpans() {
		for i := range span {
			f(&span[i])
		}
	}
}

func (l *lockstep) destroy(t *rapid.T) {
	node, mote := pick(t, l.model.nodes), pick(t, l.model.motes)
	l.model.destroy(node.ID())
	l.model.destroy(mote.ID())
	for _, w := range l.worlds {
		node.Destroy(w)
		mote.Destroy(w)
	}
}

func (l *lockstep) adoptOrDisown(t *rapid.T) {
	r, worldOwned := pick(t, l.model.nodes), small(t) > 6
	if s := l.model.find(r.ID()); s != nil {
		s.worldOwned = worldOwned
	}
	for _, w := range l.worlds {
		if worldOwned {
			r.Adopt(w)
		} else {
			r.Disown(w)
		}
	}
}

func (l *lockstep) recycle(t *rapid.T) {
	r, want := pick(t, l.model.nodes), biota.ID(0)
	if s := l.model.find(r.ID()); s != nil {
		s.gen++
		want = r.ID() + 1
	}
	var fresh biota.Ref[Node]
	for _, w := range l.worlds {
		fresh = r.Recycle(w)
		same(t, "recycled handle", fresh.ID(), want)
	}
	l.model.nodes = append(l.model.nodes, fresh)
}

func (l *lockstep) sweep(*rapid.T) {
	l.model.sweep()
	for _, w := range l.worlds {
		w.Sweep()
	}
}

// sweepIfPending sweeps only if it must, so that changes of ownership cross boundaries.
func (l *lockstep) sweepIfPending(t *rapid.T) {
	if l.model.pending() {
		l.sweep(t)
	}
}

func (l *lockstep) endTick(t *rapid.T) {
	m, event := l.model, small(t)
	random := m.pcg.Uint64()
	m.sweep()
	m.tick, m.events, m.now = m.tick+1, append(m.now, event), []int{-event}
	for _, w := range l.worlds {
		same(t, "random number", w.Rand().Uint64(), random)
		biota.Emit(w, event)
		w.EndTick()
		biota.Emit(w, -event)
	}
}

func (l *lockstep) collect(t *rapid.T) {
	l.sweep(t)
	leaks := l.model.leaks()
	for _, id := range leaks {
		l.model.destroy(id)
	}
	l.model.sweep()
	for _, w := range l.worlds {
		var found []biota.ID
		for _, leak := range w.Leaks() {
			found = append(found, leak.ID)
		}
		same(t, "Leaks", found, leaks)
		if n := w.Collect(); n < len(leaks) || n > 0 && leaks == nil {
			t.Fatalf("Collect = %d with %d leaks", n, len(leaks))
		}
	}
}

func (l *lockstep) snapshot(t *rapid.T) {
	l.sweepIfPending(t)
	m := moment{model: l.model.copy()}
	for _, w := range l.worlds {
		m.snapshots = append(m.snapshots, w.Snapshot())
	}
	l.past = append(l.past, m)
}

func (l *lockstep) pickMoment(t *rapid.T) int {
	if len(l.past) == 0 {
		l.snapshot(t)
	}
	return len(l.past) - 1 - rapid.IntRange(0, len(l.past)-1).Draw(t, "moment")
}

func (l *lockstep) endFrom(first int) {
	for i := first; i < len(l.past); i++ {
		l.past[i].ended = true
	}
}

func (l *lockstep) restore(t *rapid.T) {
	i := l.pickMoment(t)
	allowed := !l.past[i].ended && i >= l.floor
	for n, w := range l.worlds {
		same(t, "Restore succeeds", w.Restore(l.past[i].snapshots[n]) == nil, allowed)
	}
	if allowed {
		l.model = l.past[i].model.copy()
		l.endFrom(i + 1)
	}
}

func (l *lockstep) release(t *rapid.T) {
	m := &l.past[l.pickMoment(t)]
	m.ended = true
	for _, s := range m.snapshots {
		s.Release()
	}
}

func (l *lockstep) predict(t *rapid.T) {
	if l.depth == 2 {
		return
	}
	l.sweepIfPending(t)
	before, floor := l.model.copy(), l.floor
	l.floor = len(l.past)
	l.depth++
	actions := l.actions()
	delete(actions, "replace")
	delete(actions, "copy from")
	names := make([]string, 0, len(actions))
	for name := range actions {
		names = append(names, name)
	}
	slices.Sort(names)
	var within func(worlds []*biota.World)
	within = func(worlds []*biota.World) {
		if len(worlds) > 0 {
			worlds[0].Predict(func() { within(worlds[1:]) })
			return
		}
		for range small(t) {
			actions[pick(t, names)](t)
			l.compare(t)
		}
	}
	within(l.worlds)
	l.endFrom(l.floor)
	l.model, l.floor = before, floor
	l.depth--
}

// replace goes on with a clone of each world, or with a load of its save.
func (l *lockstep) replace(t *rapid.T) {
	how := small(t)
	if how > 3 {
		return // it ends the history, so it should be rare
	}
	l.sweepIfPending(t)
	for i, w := range l.worlds {
		sum := w.Checksum()
		if how%2 == 0 {
			l.worlds[i] = w.Clone()
			w.Reset()
		} else {
			var file bytes.Buffer
			if err := save.Write(&file, w); err != nil {
				t.Fatal(err)
			}
			biota.Create(w, Node{})
			if _, err := save.Read(&file, w); err != nil {
				t.Fatal(err)
			}
			l.model.now, l.model.events = nil, nil
		}
		same(t, "checksum", l.worlds[i].Checksum(), sum)
	}
	l.endFrom(0)
}

func (l *lockstep) checksum(t *rapid.T) {
	l.sweepIfPending(t)
	fresh := l.worlds[0].Clone()
	for _, w := range l.worlds {
		same(t, "Diff", biota.Diff(w, fresh), nil)
		same(t, "checksum", w.Checksum(), fresh.Checksum())
	}
}

// draw blends from some moment, and must leave no trace.
func (l *lockstep) draw(t *rapid.T) {
	l.sweepIfPending(t)
	m := l.past[l.pickMoment(t)]
	var sums []uint64
	for i, w := range l.worlds {
		w.Interpolate(m.snapshots[i], 0.5, func() { sums = append(sums, w.Checksum()) })
	}
	same(t, "kinds of blended world", len(slices.Compact(sums)), 1)
	l.checksum(t)
}

func (l *lockstep) lookBack(t *rapid.T) {
	m := l.past[l.pickMoment(t)]
	if m.ended {
		return
	}
	var want []biota.Change
	for _, id := range m.model.ids(alive, moteType, nodeType) {
		if then, now := m.model.find(id), l.model.find(id); now == nil {
			want = append(want, biota.Change{ID: id, Kind: biota.Destroyed})
		} else if then.mote != now.mote || !reflect.DeepEqual(then.node, now.node) {
			want = append(want, biota.Change{ID: id, Kind: biota.Modified})
		}
	}
	for _, id := range l.model.ids(alive, moteType, nodeType) {
		if m.model.find(id) == nil {
			want = append(want, biota.Change{ID: id, Kind: biota.Created})
		}
	}
	if !reflect.DeepEqual(m.model.ledger, l.model.ledger) {
		want = append(want, biota.Change{ID: biota.ID(plan.MakeID(ledgerType, 0, 1)), Kind: biota.Modified})
	}
	slices.SortFunc(want, func(a, b biota.Change) int { return cmp.Compare(a.ID, b.ID) })
	for i, w := range l.worlds {
		s := m.snapshots[i]
		same(t, "Changes", slices.Collect(w.Changes(s)), want)
		m.model.compareHandles(t, l.model, func(r biota.Ref[Node]) *Node { return r.At(s) }, func(r biota.Ref[Mote]) *Mote { return r.At(s) })
	}
}

// compareHandles checks what each handle that known has made leads to.
func (m *naive) compareHandles(t *rapid.T, known *naive, node func(biota.Ref[Node]) *Node, mote func(biota.Ref[Mote]) *Mote) {
	for _, r := range known.nodes {
		var want *Node
		if s := m.find(r.ID()); s != nil {
			want = &s.node
		}
		same(t, "node", inModelForm(node(r)), want)
	}
	for _, r := range known.motes {
		if s, got := m.find(r.ID()), mote(r); (s == nil) != (got == nil) || s != nil && s.mote != *got {
			t.Fatalf("%v: got %+v, want %+v", r, got, s)
		}
	}
}

func (l *lockstep) compare(t *rapid.T) {
	m := l.model
	ids, counts := m.ids(alive, moteType, nodeType), m.counts()
	counted := []biota.ID{pick(t, ids), pick(t, ids), pick(t, m.nodes).ID()}
	for i, w := range l.worlds {
		same(t, "the store's invariants", bridge.Store(w).Validate(), nil)
		order := make([]biota.ID, 0, len(ids))
		for r := range biota.AllAs[Weighed](w).Read() {
			order = append(order, r.ID())
		}
		if !slices.Equal(order, ids) {
			t.Fatalf("world %d loops over %v, want %v", i, order, ids)
		}
		same(t, "Len", w.Len(), len(ids))
		same(t, "Tick", w.Tick(), m.tick)
		same(t, "events", slices.Collect(biota.Events[int](w)), m.events)
		same(t, "ledger", *biota.Singleton[Ledger](w).Read(w), m.ledger)
		m.compareHandles(t, m, func(r biota.Ref[Node]) *Node { return r.Read(w) }, func(r biota.Ref[Mote]) *Mote { return r.Read(w) })
		for _, id := range counted {
			same(t, "RefCount", w.RefCount(id), counts[id])
		}
		same(t, "Owners", len(w.Owners(counted[0])), counts[counted[0]])
		for _, moment := range l.past {
			same(t, "Valid", moment.snapshots[i].Valid(), !moment.ended)
		}
	}
}
