package space

import (
	"bytes"
	"cmp"
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
	"github.com/biota/biota/internal/race"
	"github.com/biota/biota/save"
)

type body struct {
	Shape Shape
	Ghost bool
}

type crate struct{ body }

type solid interface{ base() *body }

func (b *body) base() *body          { return b }
func (b *body) shape() (Shape, bool) { return b.Shape, !b.Ghost }

var (
	bodies = IndexOf((*body).shape)
	solids = IndexAs(func(s solid) (Shape, bool) { return s.base().shape() })
)

func newWorld(t testing.TB, opts ...biota.Option) *biota.World {
	s := biota.NewSchema()
	biota.Register[body](s, "Body")
	biota.Register[crate](s, "Crate")
	w, err := biota.NewWorld(s, opts...)
	must(t, err)
	return w
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type handle interface {
	comparable
	ID() biota.ID
}

// scanned is an object as a scan finds it.
type scanned[H any] struct {
	handle H
	shape  Shape
}

func scan[H handle, V solid](objects iter.Seq2[H, V]) (all []scanned[H]) {
	for h, v := range objects {
		if s, ok := v.base().shape(); ok {
			all = append(all, scanned[H]{h, s})
		}
	}
	slices.SortFunc(all, func(a, b scanned[H]) int { return cmp.Compare(a.handle.ID(), b.handle.ID()) })
	return all
}

// scattered returns a shape of any size, in one of a few crowds or far from all.
func scattered(r *rand.Rand) Shape {
	m := maker{r, one >> r.IntN(3), r.IntN(2) == 0}
	switch r.IntN(30) {
	case 0:
		return Shape{}
	case 1:
		return anyBits(r)
	case 2, 3:
		return newMaker(r).shape()
	case 4, 5, 6, 7, 8:
		return Circle(at(3, 3), 0)
	}
	crowd := []vec{{}, {}, {}, at(-900_000, 900_000)}[r.IntN(4)]
	return m.shape().Moved(crowd.Add(m.vec().Scale(16 * one)))
}

// compareWithScan checks each kind of search but Pairs.
func compareWithScan[H handle](t *testing.T, r *rand.Rand, l Lookup[H], all []scanned[H]) {
	t.Helper()
	s, m := scattered(r), maker{r, one << r.IntN(21), r.IntN(2) == 0}
	p, _ := s.Bounds()
	move, within := m.vec(), []fixed.Num{-1, 0, one, m.size, fixed.Max}[r.IntN(5)]
	refused := biota.ID(r.IntN(4))
	accept := func(h H) bool { return h.ID()>>24%3 != refused }

	var overlapping []H
	var nearest, first, none H
	var firstHit Hit
	least := fixed.Max
	for _, o := range all {
		if _, ok := Overlap(s, o.shape); ok {
			overlapping = append(overlapping, o.handle)
		}
		if !accept(o.handle) {
			continue
		}
		if d := o.shape.Dist(p); d <= within && d < least {
			nearest, least = o.handle, d
		}
		if hit, ok := Cast(s, move, o.shape); ok && (first == none || hit.Time < firstHit.Time) {
			first, firstHit = o.handle, hit
		}
	}
	wantMoved, wantBumps := Slide(s, move, func(_, _ vec, add func(H, Shape)) {
		for _, o := range all {
			if accept(o.handle) {
				add(o.handle, o.shape)
			}
		}
	})
	if refused == 3 {
		accept = nil
	}
	if got := slices.Collect(l.Overlapping(s)); !slices.Equal(got, overlapping) {
		t.Fatalf("Overlapping(%v) is %v, want %v", s, got, overlapping)
	}
	if got, ok := l.Nearest(p, within, accept); got != nearest || ok != (nearest != none) {
		t.Fatalf("Nearest(%v, %v) is %v, want %v", p, within, got, nearest)
	}
	if got, hit, ok := l.Cast(s, move, accept); got != first || hit != firstHit || ok != (first != none) {
		t.Fatalf("Cast(%v, %v) is %v %v, want %v %v", s, move, got, hit, first, firstHit)
	}
	if moved, bumps := l.Slide(s, move, accept); moved != wantMoved || !slices.Equal(bumps, wantBumps) {
		t.Fatalf("Slide(%v, %v) is %v %v, want %v %v", s, move, moved, bumps, wantMoved, wantBumps)
	}
}

func pairsOf[H any](l Lookup[H]) (pairs [][2]H) {
	for a, b := range l.Pairs() {
		pairs = append(pairs, [2]H{a, b})
	}
	return pairs
}

func comparePairsWithScan[H handle](t *testing.T, l Lookup[H], all []scanned[H]) {
	t.Helper()
	var want [][2]H
	for i, a := range all {
		for _, b := range all[i+1:] {
			if _, ok := Overlap(a.shape, b.shape); ok {
				want = append(want, [2]H{a.handle, b.handle})
			}
		}
	}
	if got := pairsOf(l); !slices.Equal(got, want) {
		t.Fatalf("Pairs is %v, want %v", got, want)
	}
}

// validate checks the counts, reaches and places in and below c.
func (tr *tree) validate(t *testing.T, c *cell) {
	count := len(c.items)
	for i := range c.items {
		it := &c.items[i]
		if at := tr.placeOf(it.id); at.cell != c || at.index != i || !c.keeps(it) {
			t.Fatalf("%v is in the wrong cell or place", it.id)
		}
	}
	if c.children != nil {
		for i := range c.children {
			tr.validate(t, &c.children[i])
			count += int(c.children[i].count)
		}
	}
	if count != int(c.count) || c.parent != nil && c.reach > c.parent.reach || c == tr.top && c.count != tr.root.count {
		t.Fatalf("a cell with %d objects has the count %d and the reach %v", count, c.count, c.reach)
	}
}

func TestTheIndexEqualsAScanWhateverItsHistory(t *testing.T) {
	for _, mode := range []biota.Mode{biota.Adaptive, biota.Journal, biota.Bulk} {
		t.Run(mode.String(), func(t *testing.T) {
			r, w := seeded(11+uint64(mode)), newWorld(t, biota.Tracking(mode))
			var snapshots []biota.Snapshot
			var saved bytes.Buffer
			must(t, save.Write(&saved, w))
			for step := range 250 * *rounds {
				switch r.IntN(16) {
				case 0, 1:
					w.EndTick()
					snapshots = append(snapshots, w.Snapshot())
				case 2:
					if snapshots = slices.DeleteFunc(snapshots, func(s biota.Snapshot) bool { return !s.Valid() }); len(snapshots) > 0 {
						must(t, w.Restore(snapshots[r.IntN(len(snapshots))]))
					}
				case 3:
					w.Sweep()
					saved.Reset()
					must(t, save.Write(&saved, w))
				case 4:
					if r.IntN(4) == 0 {
						w.Reset()
					} else {
						_, err := save.Read(bytes.NewReader(saved.Bytes()), w)
						must(t, err)
					}
				default:
					change(r, w)
				}
				if r.IntN(3) == 0 {
					continue
				}
				some, every := bodies.In(w), solids.In(w)
				// A Lookup loses what is destroyed after its In.
				if r.IntN(4) == 0 {
					share := r.IntN(11)
					for h := range biota.AllAs[solid](w).Read() {
						if r.IntN(10) < share {
							h.Destroy(w)
						}
					}
				}
				every.tree.validate(t, &every.tree.root)
				allBodies, allSolids := scan(biota.All[body](w).Read()), scan(biota.AllAs[solid](w).Read())
				for range 3 {
					compareWithScan(t, r, some, allBodies)
					compareWithScan(t, r, every, allSolids)
				}
				if step%10 == 0 {
					comparePairsWithScan(t, every, allSolids)
				}
			}
		})
	}
}

// change creates, moves, reshapes, hides, recycles and destroys some objects.
func change(r *rand.Rand, w *biota.World) {
	for range r.IntN(max(120-w.Len()/3, 1)) {
		if b := (body{Shape: scattered(r)}); r.IntN(3) == 0 {
			biota.Create(w, crate{b})
		} else {
			biota.Create(w, b)
		}
	}
	m := maker{r, one, false}
	for h := range biota.AllAs[solid](w).Read() {
		switch r.IntN(24) {
		case 0, 1, 2, 3, 4, 5:
			b := h.Write(w).base()
			b.Shape = b.Shape.Moved(m.vec())
		case 6:
			*h.Write(w).base() = body{scattered(r), r.IntN(3) == 0}
		case 7:
			h.Destroy(w)
		case 8:
			if ref, ok := biota.Cast[body](w, h.ID()); ok {
				ref.Recycle(w)
			}
		}
	}
}

func TestAPeerThatRolledBackGetsTheSameAnswers(t *testing.T) {
	steady, rolled := newWorld(t), newWorld(t)
	for tick := range uint64(20) {
		before := rolled.Snapshot()
		for range 3 {
			change(seeded(100+tick), rolled)
			bodies.In(rolled)
			rolled.EndTick()
		}
		must(t, rolled.Restore(before))
		var answers []string
		for _, w := range []*biota.World{steady, rolled} {
			change(seeded(tick), w)
			w.EndTick()
			l := bodies.In(w)
			moved, bumps := l.Slide(boxAt(-30, -1, -29, 1), at(60, 5), nil)
			answers = append(answers, fmt.Sprint(pairsOf(l), moved, bumps))
		}
		if answers[0] != answers[1] {
			t.Fatalf("at tick %d one peer has\n%s\nand the other\n%s", tick, answers[0], answers[1])
		}
	}
}

// row fills a world with circles along X, each overlapping the next.
func row(w *biota.World, n int) (refs []biota.Ref[body]) {
	for i := range n {
		refs = append(refs, biota.Create(w, body{Shape: Circle(at(float64(i), 0), 3*one/4)}))
	}
	w.EndTick()
	return refs
}

func TestAWriteThroughAnEarlierPointerIsFound(t *testing.T) {
	w := newWorld(t)
	ref := row(w, 1)[0]
	bodies.In(w)
	w.EndTick()
	b := ref.Write(w)
	bodies.In(w)
	b.Shape = Circle(at(50, 50), one)
	w.EndTick()
	if got, _ := bodies.In(w).Nearest(at(50, 50), 0, nil); got != ref {
		t.Errorf("found %v, want %v", got, ref)
	}
}

func TestALoopYieldsWhatMatchedWhenItBeganLessTheDestroyed(t *testing.T) {
	w := newWorld(t)
	refs := row(w, 100)
	var got []biota.Ref[body]
	for ref := range bodies.In(w).Overlapping(boxAt(0, 0, 99, 1)) {
		if got = append(got, ref); ref == refs[0] {
			refs[1].Destroy(w)
			refs[2].Recycle(w)
			refs[3].Write(w).Ghost = true
			biota.Create(w, body{Shape: boxAt(0, 0, 1, 1)})
			bodies.In(w)
		}
	}
	if want := append(refs[:1:1], refs[3:]...); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}

	w = newWorld(t)
	refs = row(w, 5)
	var pairs [][2]biota.Ref[body]
	for a, b := range bodies.In(w).Pairs() {
		pairs = append(pairs, [2]biota.Ref[body]{a, b})
		refs[2].Destroy(w)
		pairsOf(bodies.In(w))
	}
	if want := [][2]biota.Ref[body]{{refs[0], refs[1]}, {refs[3], refs[4]}}; !slices.Equal(pairs, want) {
		t.Errorf("got %v, want %v", pairs, want)
	}
}

func TestMisusesPanicWithTheRemedy(t *testing.T) {
	w := newWorld(t)
	row(w, 3)
	all, stale := boxAt(-9, -9, 9, 9), bodies.In(w)
	w.EndTick()
	const boundary = "call the index's In again"
	for i, c := range []struct {
		want string
		call func()
	}{
		{boundary, func() { _ = slices.Collect(stale.Overlapping(all)) }},
		{boundary, func() { pairsOf(stale) }},
		{boundary, func() { stale.Nearest(vec{}, one, nil) }},
		{boundary, func() { stale.Cast(all, at(1, 0), nil) }},
		{boundary, func() { stale.Slide(all, at(1, 0), nil) }},
		{boundary, func() {
			for range bodies.In(w).Overlapping(all) {
				w.EndTick()
			}
		}},
		{"Lookup is zero", func() { Lookup[biota.Ref[body]]{}.Nearest(vec{}, one, nil) }},
		{"Index is zero", func() { Index[biota.Ref[body]]{}.In(w) }},
		{"no function", func() { IndexOf[body](nil) }},
		{"use IndexOf", func() { IndexAs((*body).shape) }},
		{"Register", func() { IndexOf(func(*int) (Shape, bool) { return all, true }).In(w) }},
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, c.want) {
					t.Errorf("case %d: got %q, want %q", i, got, c.want)
				}
			}()
			c.call()
		}()
	}
}

func TestSearchesAllocateNothing(t *testing.T) {
	w := newWorld(t)
	refs := row(w, 500)
	ball, found := Circle(at(250, -3), one), 0
	others := func(r biota.Ref[body]) bool { return r != refs[0] }
	if n := testing.AllocsPerRun(100, func() {
		l := bodies.In(w)
		for range l.Overlapping(boxAt(10, 0, 20, 1)) {
			for range l.Overlapping(Capsule(at(0, 0), at(3, 1), one)) {
				found++
			}
		}
		for range l.Pairs() {
			found++
		}
		l.Nearest(at(9, 9), fixed.Max, others)
		l.Cast(ball, at(9, 9), others)
		l.Slide(ball, at(9, 1), others)
		solids.In(w).Slide(ball, at(9, 1), nil) // with another type of handle
	}); n > 0 && !race.Enabled || found == 0 {
		t.Errorf("%v allocations, and %d objects found", n, found)
	}
}

func TestSearchesLookAtFewObjects(t *testing.T) {
	w, r := newWorld(t), seeded(14)
	m := maker{r, 1000 * one, false}
	for i := range 10_000 {
		size := one / 1000 << (i % 13)
		if i%2000 == 0 {
			size = 5000 * one
		}
		biota.Create(w, body{Shape: Circle(m.vec(), size)})
	}
	l, asked := bodies.In(w), 0
	small := func(ref biota.Ref[body]) bool { asked++; return ref.Read(w).Shape.radius < 9*one }
	for range 100 {
		l.Cast(Circle(m.vec(), 4*one), m.vec(), small)
		l.Nearest(m.vec(), fixed.Max, small)
	}
	if asked > 200*20 {
		t.Errorf("200 searches looked at %d objects", asked)
	}
}

// This test is for the race detector too.
func TestConcurrentReadersMayCallInAndSearch(t *testing.T) {
	w := newWorld(t)
	for range 3 {
		change(seeded(15), w)
	}
	answers := make([]string, 4)
	var readers sync.WaitGroup
	for i := range answers {
		readers.Go(func() {
			for range 10 {
				l := solids.In(w)
				moved, bumps := l.Slide(boxAt(-30, -1, -29, 1), at(60, 5), nil)
				answers[i] = fmt.Sprint(pairsOf(l), moved, bumps)
			}
		})
	}
	readers.Wait()
	if len(slices.Compact(answers)) != 1 {
		t.Errorf("the readers disagree: %q", answers)
	}
}
