package bench

import (
	"testing"

	"github.com/biota/biota"
)

type holder struct{ Item biota.Own[body] }

// BenchmarkSweep moves 100 Own handles round among holders picked at random, in
// worlds of 10,000 and 1,000,000 objects, and times the sweep after that.
func BenchmarkSweep(b *testing.B) {
	for _, c := range []struct {
		name string
		n    int
	}{{"baseline", 10_000}, {"biota", 1_000_000}} {
		s := schemaFor[holder]()
		biota.Register[body](s, "Body")
		w := worldFor(b, s)
		holders := fill(w, c.n/2, func(i int) holder { return holder{biota.CreateOwned(w, newBody(i))} })
		holders = picked(holders, seeded().Perm(len(holders)))
		next := 0
		b.Run(c.name, func(b *testing.B) {
			repeatAfter(b, func() {
				group := holders[next : next+100]
				next = (next + 100) % len(holders)
				carried := group[99].Read(w).Item
				for _, r := range group {
					h := r.Write(w)
					h.Item, carried = carried, h.Item
				}
			}, w.Sweep)
		})
		if w.Len() != c.n {
			b.Fatalf("%d of %d objects are left", w.Len(), c.n)
		}
	}
}

// A 256-byte object whose loop uses only its body, and three ways to split it in two.
type (
	cold  [224]byte
	whole struct {
		body
		Cold cold
	}
	hotWithOwn struct {
		body
		Cold biota.Own[cold]
	}
	hotWithRef struct {
		body
		Cold biota.Ref[cold]
	}
	coldWithOwn struct {
		Cold cold
		Body biota.Own[body]
	}
)

//go:noinline
func moveWhole(w *biota.World) {
	for _, o := range biota.All[whole](w).Write() {
		o.move()
	}
}

//go:noinline
func moveWithOwn(w *biota.World) {
	for _, o := range biota.All[hotWithOwn](w).Write() {
		o.move()
	}
}

//go:noinline
func moveWithRef(w *biota.World) {
	for _, o := range biota.All[hotWithRef](w).Write() {
		o.move()
	}
}

// benchTick times a loop and the end of the tick, in a world of Ts and the Parts that value creates.
func benchTick[T, Part any](loop func(*biota.World), value func(w *biota.World, i int) T) func(*testing.B) {
	return func(b *testing.B) {
		s := schemaFor[T]()
		biota.Register[Part](s, "Part")
		w := worldFor(b, s)
		fill(w, objects, func(i int) T { return value(w, i) })
		before := w.Len()
		repeat(b, func() {
			loop(w)
			w.EndTick()
		})
		if w.Len() != before {
			b.Fatalf("%d of %d objects are left", w.Len(), before)
		}
	}
}

// BenchmarkSplit moves every body, wherever it is kept. The baseline has nothing but the
// bodies, as a column of an ECS does.
func BenchmarkSplit(b *testing.B) {
	b.Run("baseline", func(b *testing.B) {
		bodies := sliceOf(objects, newBody)
		repeat(b, func() { moveSlice(bodies) })
	})
	b.Run("whole", benchTick[whole, cold](moveWhole, func(_ *biota.World, i int) whole { return whole{body: newBody(i)} }))
	b.Run("hotWithRef", benchTick[hotWithRef, cold](moveWithRef, func(w *biota.World, i int) hotWithRef {
		return hotWithRef{newBody(i), biota.Create(w, cold{})}
	}))
	b.Run("hotWithOwn", benchTick[hotWithOwn, cold](moveWithOwn, func(w *biota.World, i int) hotWithOwn {
		return hotWithOwn{newBody(i), biota.CreateOwned(w, cold{})}
	}))
	b.Run("coldWithOwn", benchTick[coldWithOwn, body](moveEach, func(w *biota.World, i int) coldWithOwn {
		return coldWithOwn{Body: biota.CreateOwned(w, newBody(i))}
	}))
}
