package bench

import (
	"testing"

	"github.com/biota/biota"
)

// A unit's first stat is its key, and its second says whether it burns.

func newKeyedUnit(i int) unit {
	u := newUnit(i)
	if u.Stats[0] = int32(i); i*7919%objects < objects/100 {
		u.Stats[1] = 1
	}
	return u
}

var (
	byKey   = biota.IndexOf(func(u *unit, add func(int32)) { add(u.Stats[0]) })
	burning = biota.IndexOf(func(u *unit, add func(bool)) {
		if u.Stats[1] != 0 {
			add(true)
		}
	})
)

// benchIn times what brings a lookup by key up to date after a tick that wrote n objects,
// other ones in each tick.
func benchIn(b *testing.B, size, n int, change func(*unit)) {
	run := func(b *testing.B, update func(*biota.World)) {
		w := worldFor(b, schemaFor[unit]())
		refs, next := picked(fill(w, size, newKeyedUnit), seeded().Perm(size)), 0
		update(w)
		repeatAfter(b, func() {
			for _, r := range refs[next : next+n] {
				change(r.Write(w))
			}
			next = (next + n) % size
			w.EndTick()
		}, func() { update(w) })
	}
	b.Run("baseline", func(b *testing.B) {
		found := make(map[int32]biota.Ref[unit], size)
		run(b, func(w *biota.World) {
			clear(found)
			for r, u := range biota.All[unit](w).Read() {
				found[u.Stats[0]] = r
			}
		})
	})
	b.Run("biota", func(b *testing.B) { run(b, func(w *biota.World) { byKey.In(w) }) })
}

func BenchmarkIndexIn(b *testing.B) {
	move, rekey := func(u *unit) { u.move() }, func(u *unit) { u.Stats[0] += objects }
	b.Run("1", func(b *testing.B) { benchIn(b, objects, objects/100, move) })
	b.Run("100", func(b *testing.B) { benchIn(b, objects, objects, move) })
	b.Run("1-rekeyed", func(b *testing.B) { benchIn(b, objects, objects/100, rekey) })
	b.Run("100-rekeyed", func(b *testing.B) { benchIn(b, objects, objects, rekey) })
	b.Run("1-large", func(b *testing.B) { benchIn(b, 10*objects, objects/10, move) })
}

//go:noinline
func sumBurningByScan(w *biota.World) (sum float64) {
	for _, u := range biota.All[unit](w).Read() {
		if u.Stats[1] != 0 {
			sum += u.Pos.X
		}
	}
	return sum
}

//go:noinline
func sumBurningByIndex(w *biota.World) (sum float64) {
	for r := range burning.In(w).All(true) {
		sum += r.Read(w).Pos.X
	}
	return sum
}

func BenchmarkIndexVisit(b *testing.B) {
	w, _ := populated(b, false, newKeyedUnit)
	if scan, indexed := sumBurningByScan(w), sumBurningByIndex(w); scan != indexed {
		b.Fatalf("the scan gives %v, and the index %v", scan, indexed)
	}
	w.EndTick()
	b.Run("baseline", func(b *testing.B) { repeat(b, func() { sumSink = sumBurningByScan(w) }) })
	b.Run("biota", func(b *testing.B) { repeat(b, func() { sumSink = sumBurningByIndex(w) }) })
}

// think is about 100 ns of work.
func think(u *unit) {
	x := uint64(u.Stats[2])
	for range 64 {
		x = (x ^ x>>29) * 0x9e3779b97f4a7c15
	}
	u.Stats[2] = int32(x)
}

//go:noinline
func thinkInTurn(units *biota.Table[unit]) {
	for _, u := range units.Write() {
		think(u)
	}
}

func BenchmarkWriteParallel(b *testing.B) {
	w, _ := populated(b, false, newUnit)
	units := biota.All[unit](w)
	b.Run("baseline", func(b *testing.B) { repeat(b, func() { thinkInTurn(units) }) })
	b.Run("biota", func(b *testing.B) {
		repeat(b, func() { units.WriteParallel(func(_ biota.Ref[unit], u *unit) { think(u) }) })
	})
}
