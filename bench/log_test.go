package bench

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/save"
)

const loggedObjects = 1_000_000

// loggedUnits returns a world, and a step that writes 0.1% of it, other objects each time.
func loggedUnits(b *testing.B) (w *biota.World, step func()) {
	w = worldFor(b, schemaFor[unit]())
	refs, next := picked(fill(w, loggedObjects, newUnit), seeded().Perm(loggedObjects)), 0
	return w, func() {
		writeByHandle(w, refs[next:next+loggedObjects/1000])
		next = (next + loggedObjects/1000) % loggedObjects
		w.EndTick()
	}
}

func startLog(b *testing.B, w *biota.World) (l *save.Log, path string) {
	path = filepath.Join(b.TempDir(), "world.log")
	l, _, err := save.OpenLog(path, w)
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { l.Close() })
	return l, path
}

// The disk is given time between commits, as a frame would give it. Rewrites run meanwhile.
func BenchmarkLogCommit(b *testing.B) {
	w, step := loggedUnits(b)
	b.Run("baseline", func(b *testing.B) { repeatAfter(b, step, func() { w.Clone() }) })
	b.Run("biota", func(b *testing.B) {
		l, _ := startLog(b, w)
		repeatAfter(b, func() {
			if err := l.Sync(); err != nil {
				b.Fatal(err)
			}
			step()
		}, func() {
			if err := l.Commit(); err != nil {
				b.Fatal(err)
			}
		})
	})
}

// longestLog commits steps until the log is rewritten, and returns the file as it was just before.
// Commits outrun the rewrite, so that is at the log's limit, which the metric "saves" shows.
func longestLog(b *testing.B, w *biota.World, step func()) string {
	l, path := startLog(b, w)
	longest := path + ".longest"
	if err := os.Link(path, longest); err != nil { // which keeps the file that the rewrite replaces
		b.Fatal(err)
	}
	for {
		step()
		err := errors.Join(l.Commit(), l.Sync())
		now, nowErr := os.Stat(path)
		first, firstErr := os.Stat(longest)
		if err := errors.Join(err, nowErr, firstErr); err != nil {
			b.Fatal(err)
		}
		if !os.SameFile(now, first) {
			return longest
		}
	}
}

func benchLogOpen(b *testing.B, w *biota.World, step func()) {
	logPath := longestLog(b, w, step)
	savePath := logPath + ".save"
	if _, err := save.ReadFile(logPath, w); err != nil {
		b.Fatal(err)
	}
	if err := save.WriteFile(savePath, w); err != nil {
		b.Fatal(err)
	}
	b.Run("baseline", func(b *testing.B) {
		repeatAfter(b, runtime.GC, func() {
			if _, err := save.ReadFile(savePath, w); err != nil {
				b.Fatal(err)
			}
		})
	})
	b.Run("biota", func(b *testing.B) {
		// A log that is this long is rewritten once it is open, so each run gets a new link to it.
		path := filepath.Join(b.TempDir(), "world.log")
		var l *save.Log
		repeatAfter(b, func() {
			var err error
			if l != nil {
				err = errors.Join(l.Close(), os.Remove(path))
			}
			if err := errors.Join(err, os.Link(logPath, path)); err != nil {
				b.Fatal(err)
			}
			runtime.GC()
		}, func() {
			var err error
			if l, _, err = save.OpenLog(path, w); err != nil {
				b.Fatal(err)
			}
		})
		log, logErr := os.Stat(logPath)
		plain, plainErr := os.Stat(savePath)
		if err := errors.Join(l.Close(), logErr, plainErr); err != nil {
			b.Fatal(err)
		}
		b.ReportMetric(float64(log.Size())/float64(plain.Size()), "saves")
	})
}

func BenchmarkLogOpen(b *testing.B) {
	w, step := loggedUnits(b)
	benchLogOpen(b, w, step)
}

func BenchmarkLogOpenGrid(b *testing.B) {
	const side = 2048
	type terrain struct{ Tiles biota.Grid[uint8] }
	w, r, tiles := worldFor(b, schemaFor[terrain]()), seeded(), biota.NewGrid[uint8](side, side)
	for i := range side * side {
		tiles.Set(i%side, i/side, uint8(i))
	}
	land := biota.Create(w, terrain{tiles})
	benchLogOpen(b, w, func() {
		for range 1000 {
			land.Write(w).Tiles.Set(r.IntN(side), r.IntN(side), uint8(r.Uint32()))
		}
	})
}
