package bench

import (
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/biota/biota"
)

const rollbackTicks = 8

// writesFor picks for each tick the objects to write: n different ones, at random.
func writesFor(n int) (ticks [rollbackTicks][]int) {
	random := seeded()
	for i := range ticks {
		ticks[i] = random.Perm(objects)[:n]
	}
	return ticks
}

// handlesFor turns each tick's indexes into handles.
func handlesFor[T any](all []biota.Ref[T], writes [rollbackTicks][]int) (refs [rollbackTicks][]biota.Ref[T]) {
	for tick, indexes := range writes {
		refs[tick] = picked(all, indexes)
	}
	return refs
}

// rollBack takes a snapshot before each of 8 ticks, and goes back to the first.
func rollBack(b *testing.B, w *biota.World, write func(tick int)) {
	before := w.Clone().Checksum()
	repeat(b, func() {
		first := w.Snapshot()
		write(0)
		for tick := 1; tick < rollbackTicks; tick++ {
			w.Snapshot()
			write(tick)
		}
		if err := w.Restore(first); err != nil {
			b.Fatal(err)
		}
		first.Release()
	})
	b.StopTimer()
	if w.Checksum() != before {
		b.Fatal("the rollback changed the world")
	}
}

// copyBack is rollBack for a slice, with buffers that are made once.
func copyBack[T any](b *testing.B, state []T, copyAll func(dst, src []T), write func(tick int)) {
	var saved [rollbackTicks][]T
	for i := range saved {
		saved[i] = make([]T, len(state))
	}
	repeat(b, func() {
		for tick := range saved {
			copyAll(saved[tick], state)
			write(tick)
		}
		copyAll(state, saved[0])
	})
}

func copyUnits(dst, src []unit) { copy(dst, src) }

func copyBackSome(b *testing.B, n int) {
	units, writes := sliceOf(objects, newUnit), writesFor(n)
	copyBack(b, units, copyUnits, func(tick int) {
		for _, i := range writes[tick] {
			units[i].move()
		}
	})
}

//go:noinline
func writeByHandle(w *biota.World, refs []biota.Ref[unit]) {
	for _, r := range refs {
		r.Write(w).move()
	}
}

var unitBody = biota.FieldOf(func(u *unit) *body { return &u.body })

//go:noinline
func writeByField(w *biota.World, refs []biota.Ref[unit]) {
	for _, r := range refs {
		v := unitBody.Get(w, r)
		v.move()
		unitBody.Set(w, r, v)
	}
}

func rollBackSome(b *testing.B, n int, holes bool, mode biota.Mode, write func(*biota.World, []biota.Ref[unit])) {
	w, all := populated(b, holes, newUnit, biota.Tracking(mode))
	refs := handlesFor(all, writesFor(n))
	rollBack(b, w, func(tick int) { write(w, refs[tick]) })
}

// BenchmarkRollback writes a share of the objects by handle, in random order. It
// also has the other ways to track those writes.
func BenchmarkRollback(b *testing.B) {
	for _, share := range []struct {
		name string
		n    int
	}{{"0.1", 100}, {"0.3", 300}, {"1", 1000}, {"3", 3000}, {"10", 10_000}, {"30", 30_000}, {"100", objects}} {
		b.Run(share.name, func(b *testing.B) {
			b.Run("baseline", func(b *testing.B) { copyBackSome(b, share.n) })
			b.Run("biota", func(b *testing.B) { rollBackSome(b, share.n, false, biota.Adaptive, writeByHandle) })
			b.Run("journal", func(b *testing.B) { rollBackSome(b, share.n, false, biota.Journal, writeByHandle) })
			b.Run("bulk", func(b *testing.B) { rollBackSome(b, share.n, false, biota.Bulk, writeByHandle) })
			if share.n == 1000 || share.n == 10_000 {
				b.Run("field", func(b *testing.B) { rollBackSome(b, share.n, false, biota.Adaptive, writeByField) })
			}
			if share.name[0] != '3' && share.name != "0.3" {
				enttRow(b, "rollback-"+share.name)
			}
		})
	}
}

// inTurns returns a function that gives the next n of all, round and round.
func inTurns[T any](all []T, n int) func() []T {
	end := 0
	return func() []T {
		end = end%len(all) + n
		return all[end-n : end]
	}
}

// BenchmarkRollbackFresh writes 1% as BenchmarkRollback does, but other objects in each run,
// so that they are not left in the cache.
func BenchmarkRollbackFresh(b *testing.B) {
	order := seeded().Perm(objects)
	b.Run("baseline", func(b *testing.B) {
		units, next := sliceOf(objects, newUnit), inTurns(order, 1000)
		copyBack(b, units, copyUnits, func(int) {
			for _, i := range next() {
				units[i].move()
			}
		})
	})
	b.Run("biota", func(b *testing.B) {
		w, all := populated(b, false, newUnit)
		next := inTurns(picked(all, order), 1000)
		rollBack(b, w, func(int) { writeByHandle(w, next()) })
	})
}

// BenchmarkRollbackMillion is BenchmarkRollbackFresh for ten times the objects. Its baseline
// is the least that an undo log can do: it trusts each index, and logs every write.
func BenchmarkRollbackMillion(b *testing.B) {
	const n = 10 * objects
	order := seeded().Perm(n)
	b.Run("baseline", func(b *testing.B) {
		type change struct {
			index int
			old   unit
		}
		var log []change
		units, next := sliceOf(n, newUnit), inTurns(order, n/100)
		repeat(b, func() {
			log = log[:0]
			for range rollbackTicks {
				for _, i := range next() {
					log = append(log, change{i, units[i]})
					units[i].move()
				}
			}
			for i := len(log) - 1; i >= 0; i-- {
				units[log[i].index] = log[i].old
			}
		})
	})
	b.Run("biota", func(b *testing.B) {
		w := worldFor(b, schemaFor[unit]())
		next := inTurns(picked(fill(w, n, newUnit), order), n/100)
		rollBack(b, w, func(int) { writeByHandle(w, next()) })
	})
}

// BenchmarkRollbackBusy has the rollbacks that use a second core, while a goroutine keeps that busy.
func BenchmarkRollbackBusy(b *testing.B) {
	var stop atomic.Bool
	var spinner sync.WaitGroup
	spinner.Go(func() {
		for !stop.Load() {
		}
	})
	defer spinner.Wait()
	defer stop.Store(true)
	b.Run("10/baseline", func(b *testing.B) { copyBackSome(b, objects/10) })
	b.Run("10/biota", func(b *testing.B) { rollBackSome(b, objects/10, false, biota.Adaptive, writeByHandle) })
	b.Run("loop/baseline", copyBackLoop)
	b.Run("loop/biota", rollBackLoop)
}

func BenchmarkRollbackHoles(b *testing.B) {
	b.Run("baseline", func(b *testing.B) { copyBackSome(b, 1000) })
	b.Run("biota", func(b *testing.B) { rollBackSome(b, 1000, true, biota.Adaptive, writeByHandle) })
}

func copyBackLoop(b *testing.B) {
	units := sliceOf(objects, newUnit)
	copyBack(b, units, copyUnits, func(int) {
		for i := range units {
			units[i].move()
		}
	})
}

func rollBackLoop(b *testing.B) {
	w, _ := populated(b, false, newUnit)
	rollBack(b, w, func(int) {
		for _, u := range biota.All[unit](w).Write() {
			u.move()
		}
	})
}

// BenchmarkRollbackLoop writes every object in a loop, as a game would.
func BenchmarkRollbackLoop(b *testing.B) {
	b.Run("baseline", copyBackLoop)
	b.Run("biota", rollBackLoop)
	enttRow(b, "rollback-loop")
}

type (
	force interface{ clone() force }
	drag  struct{ Factor float64 }
	// actor is 72 bytes, and points at 24 more.
	actor struct {
		body
		Items []int32
		Force force
	}
)

func (d *drag) clone() force { return new(*d) }

func newActor(i int) actor { return actor{newBody(i), []int32{1, 2, 3, 4}, &drag{0.5}} }

func (a *actor) act() {
	a.move()
	a.Items[0]++
}

func copyActors(dst, src []actor) {
	for i := range src {
		dst[i] = actor{src[i].body, slices.Clone(src[i].Items), src[i].Force.clone()}
	}
}

func BenchmarkRollbackDeep(b *testing.B) {
	schema := schemaFor[actor]()
	biota.RegisterValue[drag](schema, "Drag")
	writes := writesFor(1000)
	b.Run("1/baseline", func(b *testing.B) {
		actors := sliceOf(objects, newActor)
		copyBack(b, actors, copyActors, func(tick int) {
			for _, i := range writes[tick] {
				actors[i].act()
			}
		})
	})
	b.Run("1/biota", func(b *testing.B) {
		w := worldFor(b, schema)
		refs := handlesFor(fill(w, objects, newActor), writes)
		rollBack(b, w, func(tick int) {
			for _, r := range refs[tick] {
				r.Write(w).act()
			}
		})
	})
	b.Run("100/baseline", func(b *testing.B) {
		actors := sliceOf(objects, newActor)
		copyBack(b, actors, copyActors, func(int) {
			for i := range actors {
				actors[i].act()
			}
		})
	})
	b.Run("100/biota", func(b *testing.B) {
		w := worldFor(b, schema)
		fill(w, objects, newActor)
		rollBack(b, w, func(int) {
			for _, a := range biota.All[actor](w).Write() {
				a.act()
			}
		})
	})
}

func snapshotAndRestore(b *testing.B, w *biota.World) {
	repeat(b, func() {
		s := w.Snapshot()
		if err := w.Restore(s); err != nil {
			b.Fatal(err)
		}
		s.Release()
	})
}

// BenchmarkIdleSnapshot writes nothing, in worlds of 1,000 and 1,000,000 objects.
func BenchmarkIdleSnapshot(b *testing.B) {
	small, large := worldFor(b, schemaFor[unit]()), worldFor(b, schemaFor[unit]())
	fill(small, 1000, newUnit)
	fill(large, 1_000_000, newUnit)
	b.Run("baseline", func(b *testing.B) { snapshotAndRestore(b, small) })
	b.Run("biota", func(b *testing.B) { snapshotAndRestore(b, large) })
}

// BenchmarkAt looks up 1,000 objects as they were 1 and 600 snapshots ago. Each tick writes
// 1% of the world. The objects were never written, or were in every tick, or once, halfway.
func BenchmarkAt(b *testing.B) {
	const ticks = 600
	w, all := populated(b, false, newUnit)
	all = picked(all, seeded().Perm(objects))
	never, always, once, others := all[:1000], all[1000:2000], all[2000:3000], inTurns(all[3000:], 1000)
	snapshots := sliceOf(ticks, func(tick int) biota.Snapshot {
		s := w.Snapshot()
		writeByHandle(w, others())
		writeByHandle(w, always)
		if tick == ticks/2 {
			writeByHandle(w, once)
		}
		return s
	})
	lookUp := func(refs []biota.Ref[unit], s biota.Snapshot) func(*testing.B) {
		return func(b *testing.B) {
			repeat(b, func() {
				for _, r := range refs {
					sumSink += r.At(s).Pos.X
				}
			})
		}
	}
	for _, c := range []struct {
		name string
		refs []biota.Ref[unit]
	}{{"never", never}, {"always", always}, {"once", once}} {
		b.Run(c.name+"/baseline", lookUp(c.refs, snapshots[ticks-1]))
		b.Run(c.name+"/biota", lookUp(c.refs, snapshots[0]))
	}
}

// BenchmarkChecksum sets the first checksum of a world beside one after 1% has
// been written at random.
func BenchmarkChecksum(b *testing.B) {
	w, all := populated(b, false, newUnit)
	b.Run("baseline", func(b *testing.B) {
		var fresh *biota.World
		repeatAfter(b, func() { fresh = w.Clone() }, func() { fresh.Checksum() })
	})
	b.Run("biota", func(b *testing.B) {
		refs, next := picked(all, seeded().Perm(objects)), 0
		repeatAfter(b, func() {
			writeByHandle(w, refs[next:next+1000])
			next = (next + 1000) % objects
		}, func() { w.Checksum() })
	})
}
