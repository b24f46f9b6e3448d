package bench

import (
	"io"
	"slices"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/replay"
	"github.com/biota/biota/save"
	"github.com/biota/biota/sim"
)

// BenchmarkGrowth runs each operation of the world at a size and at ten times it, in the
// patterns that could make it slow. It reports how many times as long the second took, beside
// what the job needs: 1 for a cost that should not depend on the size, 10 for a linear one.
// The caches add up to a few times to either.

// link is an object that can own another, and whose OnDestroy calls the world's service.
type link struct {
	N    int32 `biota:"lerp"`
	Next biota.Own[link]
}

func (l *link) OnDestroy(w *biota.World, _ biota.ID) {
	if hook := biota.Service[func(*link)](w); hook != nil {
		hook(l)
	}
}

type (
	linked interface{ OnDestroy(*biota.World, biota.ID) }
	level  struct {
		All    []biota.Own[link]
		Deaths int32
	}
)

var (
	linkN    = biota.FieldOf(func(l *link) *int32 { return &l.N })
	linksByN = biota.IndexOf(func(l *link, add func(int32)) { add(l.N % 2) })
)

// scene is a world of n links, which the world owns.
type scene struct {
	*biota.World
	b      *testing.B
	schema *biota.Schema
	n      int
	refs   []biota.Ref[link]
}

func newScene(b *testing.B, n int) *scene {
	s := &scene{b: b, n: n, schema: schemaFor[link]()}
	biota.RegisterSingleton[level](s.schema, "Level")
	s.World = worldFor(b, s.schema)
	s.refs = fill(s.World, n, func(i int) link { return link{N: int32(i)} })
	return s
}

func (s *scene) check(err error) {
	if err != nil {
		s.b.Fatal(err)
	}
}

// each returns a run that calls f for every link.
func (s *scene) each(f func(biota.Ref[link])) func() {
	return func() {
		for _, r := range s.refs {
			f(r)
		}
	}
}

// often returns a run that calls f a fixed number of times, with one of the first links.
func (s *scene) often(f func(biota.Ref[link])) func() {
	f(s.refs[0])
	s.EndTick()
	f(s.refs[0]) // by now caches and buffers are made
	return func() {
		for _, r := range s.refs[:100] {
			f(r)
		}
	}
}

// chain makes each link own the next, and returns a run that destroys them all with a hook.
func (s *scene) chain(hook func(*link)) func() {
	for i, r := range s.refs[1:] {
		s.refs[i].Write(s.World).Next = r.Own()
		r.Disown(s.World)
	}
	s.Sweep()
	biota.SetService(s.World, hook)
	return func() {
		s.refs[0].Destroy(s.World)
		s.Sweep()
	}
}

// wave gives each link a child, and returns a run that destroys them all at once with a hook.
func (s *scene) wave(hook func(*link)) func() {
	s.each(func(r biota.Ref[link]) { r.Write(s.World).Next = biota.CreateOwned(s.World, link{}) })()
	s.Sweep()
	biota.SetService(s.World, hook)
	return func() {
		s.each(func(r biota.Ref[link]) { r.Destroy(s.World) })()
		s.Sweep()
	}
}

// history takes a snapshot for every 20 links, and writes those after it.
func (s *scene) history() (snapshots []biota.Snapshot) {
	for some := range slices.Chunk(s.refs, 20) {
		snapshots = append(snapshots, s.Snapshot())
		for _, r := range some {
			r.Write(s.World).N++
		}
	}
	return snapshots
}

func (s *scene) release(arrange func([]biota.Snapshot)) func() {
	snapshots := s.history()
	arrange(snapshots)
	return func() {
		for _, snapshot := range snapshots {
			snapshot.Release()
		}
	}
}

// shrink leaves 100 links.
func (s *scene) shrink() *scene {
	for _, r := range s.refs[100:] {
		r.Destroy(s.World)
	}
	s.Sweep()
	return s
}

// underSnapshot returns a run that calls f with a snapshot since which one link was written.
func (s *scene) underSnapshot(f func(biota.Snapshot)) func() {
	return s.often(func(r biota.Ref[link]) {
		since := s.Snapshot()
		r.Write(s.World).N++
		f(since)
		since.Release()
	})
}

type growthCase struct {
	name  string
	needs float64
	setUp func(s *scene, w *biota.World) (run func())
}

type handle = biota.Ref[link]

var growthCases = []growthCase{
	{"Create", 10, func(s *scene, w *biota.World) func() { return s.each(func(handle) { biota.Create(w, link{}) }) }},
	{"Build", 10, func(s *scene, w *biota.World) func() { return s.each(func(handle) { biota.All[link](w).Build(nil) }) }},
	{"Spawn", 1, func(s *scene, w *biota.World) func() { return s.often(func(r handle) { biota.Spawn(w, w, r) }) }},
	{"Merge", 10, func(s *scene, w *biota.World) func() {
		src := w.Clone()
		return func() { _, err := w.Merge(src); s.check(err) }
	}},
	{"ReadWriteCastAs", 10, func(s *scene, w *biota.World) func() {
		return s.each(func(r handle) {
			r.Write(w).N += r.Read(w).N
			biota.Cast[link](w, r.ID())
			biota.As[linked](w, r.ID())
		})
	}},
	{"Field", 10, func(s *scene, w *biota.World) func() {
		return s.each(func(r handle) { linkN.Set(w, r, linkN.Get(w, r)+1) })
	}},
	{"Loops", 10, func(_ *scene, w *biota.World) func() {
		return func() {
			biota.All[link](w).Write()(func(handle, *link) bool { return true })
			biota.All[link](w).WriteSpans()(func([]link) bool { return true })
			biota.AllAs[linked](w).Read()(func(biota.Any[linked], linked) bool { return true })
			biota.All[link](w).WriteParallel(func(_ handle, l *link) { l.N++ })
			w.EndTick()
		}
	}},
	{"DisownAdoptRecycle", 10, func(s *scene, w *biota.World) func() {
		return s.each(func(r handle) { r.Disown(w); r.Adopt(w); r.Recycle(w) })
	}},
	{"DrainByFirst", 10, func(s *scene, w *biota.World) func() {
		return s.each(func(handle) { biota.All[link](w).Read()(func(r handle, _ *link) bool { r.Destroy(w); return false }) })
	}},
	{"DestroyAll", 10, func(_ *scene, w *biota.World) func() { return func() { w.DestroyAll(); w.Sweep() } }},
	{"EndTick", 1, func(s *scene, w *biota.World) func() {
		return s.often(func(r handle) { r.Write(w).Next = biota.CreateOwned(w, link{}); w.EndTick() })
	}},
	{"Events", 10, func(s *scene, w *biota.World) func() {
		return func() {
			s.each(func(r handle) { biota.Emit(w, r) })()
			w.EndTick()
			biota.Events[handle](w)(func(handle) bool { return true })
		}
	}},
	{"Chain", 10, func(s *scene, _ *biota.World) func() { return s.chain(nil) }},
	{"ChainWhoseHooksAsk", 10, func(s *scene, w *biota.World) func() {
		return s.chain(func(l *link) { w.RefCount(l.Next.ID()); w.Owners(l.Next.ID()) })
	}},
	{"WaveWhoseHooksAsk", 10, func(s *scene, w *biota.World) func() {
		return s.wave(func(l *link) { w.RefCount(l.Next.ID()); w.Owners(l.Next.ID()) })
	}},
	{"WaveWhoseHooksWriteALargeOwner", 10, func(s *scene, w *biota.World) func() { return s.wave(s.largeOwnerHook()) }},
	// After each wave, any of the owner's handles may be what keeps the next one alive.
	{"ChainWhoseHooksWriteALargeOwner", 100, func(s *scene, w *biota.World) func() { return s.chain(s.largeOwnerHook()) }},
	{"RefCount", 1, func(s *scene, w *biota.World) func() { return s.often(func(r handle) { w.RefCount(r.ID()) }) }},
	{"OwnersLeaksCollectStats", 10, func(s *scene, w *biota.World) func() {
		return func() { w.Owners(s.refs[0].ID()); w.Leaks(); w.Collect(); w.Stats() }
	}},
	{"SnapshotRestore", 1, func(s *scene, w *biota.World) func() {
		return s.underSnapshot(func(since biota.Snapshot) { s.check(w.Restore(since)) })
	}},
	{"AtChangesInterpolate", 1, func(s *scene, w *biota.World) func() {
		return s.underSnapshot(func(since biota.Snapshot) {
			s.refs[0].At(since)
			w.Changes(since)(func(biota.Change) bool { return true })
			w.Interpolate(since, 0.5, func() {})
		})
	}},
	{"PatchApply", 1, func(s *scene, w *biota.World) func() {
		return s.underSnapshot(func(since biota.Snapshot) {
			p, err := w.Patch(since)
			s.check(err)
			s.check(w.Restore(since))
			s.check(w.Apply(p))
		})
	}},
	{"PredictAfterEachCreateOwned", 10, func(s *scene, w *biota.World) func() {
		return s.each(func(handle) { biota.CreateOwned(w, link{}); w.Predict(func() {}) })
	}},
	{"OneHotObject", 1, func(s *scene, w *biota.World) func() {
		history := sim.NewHistory(w, 600)
		return s.often(func(r handle) {
			history.Record()
			for range 3000 {
				r.Write(w).N++
			}
		})
	}},
	{"RestoreTheOldest", 10, func(s *scene, w *biota.World) func() {
		oldest := s.history()[0]
		return func() { s.check(w.Restore(oldest)) }
	}},
	{"ReleaseOldestFirst", 10, func(s *scene, _ *biota.World) func() { return s.release(func([]biota.Snapshot) {}) }},
	{"ReleaseNewestFirst", 10, func(s *scene, _ *biota.World) func() { return s.release(slices.Reverse) }},
	{"ReleaseShuffled", 10, func(s *scene, _ *biota.World) func() {
		return s.release(func(all []biota.Snapshot) { copy(all, picked(all, seeded().Perm(len(all)))) })
	}},
	{"Checksum", 1, func(s *scene, w *biota.World) func() {
		return s.often(func(r handle) { r.Write(w).N++; w.Checksum() })
	}},
	{"CloneDiffCopyFromReset", 10, func(s *scene, w *biota.World) func() {
		return func() {
			other := w.Clone()
			biota.Diff(w, other)
			s.check(w.CopyFrom(other))
			w.Reset()
		}
	}},
	{"IndexIn", 1, func(s *scene, w *biota.World) func() {
		return s.often(func(r handle) { r.Write(w).N++; w.EndTick(); linksByN.In(w).First(0) })
	}},
	{"IndexDrain", 10, func(s *scene, w *biota.World) func() {
		lookup := linksByN.In(w)
		return s.each(func(handle) { lookup.First(0).Destroy(w) })
	}},
	{"ShrunkLoop", 1, func(s *scene, w *biota.World) func() {
		return s.shrink().often(func(handle) { biota.All[link](w).Read()(func(handle, *link) bool { return true }) })
	}},
	{"ShrunkRecordedTick", 1, func(s *scene, w *biota.World) func() {
		game := sim.Game[bool]{Name: "Idle", Schema: s.shrink().schema, Step: func(*biota.World, []sim.Input[bool]) {}}
		recorder, err := replay.NewRecorder(io.Discard, game, w, 1)
		s.check(err)
		return s.often(func(handle) { s.check(recorder.Advance(make([]sim.Input[bool], 1))) })
	}},
	// Each slot's generation is state, so these still read four bytes for each.
	{"ShrunkCloneSave", 10, func(s *scene, w *biota.World) func() {
		s.shrink()
		return func() { s.check(save.Write(io.Discard, w.Clone())) }
	}},
}

// largeOwnerHook makes the level own n new links, and returns a hook that writes it.
func (s *scene) largeOwnerHook() func(*link) {
	owner := biota.Singleton[level](s.World)
	owner.Write(s.World).All = sliceOf(s.n, func(int) biota.Own[link] { return biota.CreateOwned(s.World, link{}) })
	return func(*link) { owner.Write(s.World).Deaths++ }
}

// BenchmarkGrowth does its own repeating, so run it with -benchtime 1x.
func BenchmarkGrowth(b *testing.B) {
	for _, c := range growthCases {
		b.Run(c.name, func(b *testing.B) {
			best := func(n int) time.Duration {
				return slices.Min(sliceOf(5, func(int) time.Duration {
					s := newScene(b, n)
					run := c.setUp(s, s.World)
					start := time.Now()
					run()
					return time.Since(start)
				}))
			}
			small, large := best(4000), best(40_000)
			b.ReportMetric(float64(large), "ns/op")
			b.ReportMetric(float64(large)/float64(small), "times")
			b.ReportMetric(c.needs, "needed")
		})
	}
}
