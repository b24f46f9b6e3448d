package save_test

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/biota/biota"
	"github.com/biota/biota/save"
	"github.com/biota/biota/sim"
)

// Diary is the state of a game that can be checked from its tick alone.
type Diary struct {
	Day  uint64
	Page string
}

func diarySchema() *biota.Schema {
	s := biota.NewSchema()
	biota.RegisterSingleton[Diary](s, "Diary")
	biota.Register[Bullet](s, "Bullet")
	return s
}

var diaries = diarySchema()

func pageOf(day uint64, size int) string { return strings.Repeat(string(rune('a'+day%26)), size) }

// writePage plays a tick whose changes take about size bytes.
func writePage(w *biota.World, size int) {
	day := w.Tick() + 1
	*biota.Singleton[Diary](w).Write(w) = Diary{day, pageOf(day, size)}
	w.EndTick()
}

// wantDiary checks that w is at the end of a tick, from first to last.
func wantDiary(t testing.TB, w *biota.World, first, last uint64) {
	t.Helper()
	d := biota.Singleton[Diary](w).Read(w)
	if d.Day != w.Tick() || d.Page != pageOf(d.Day, len(d.Page)) || d.Day < first || d.Day > last {
		t.Fatalf("the world has day %d at tick %d, and should be from %d to %d", d.Day, w.Tick(), first, last)
	}
}

func succeed(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func logPath(t testing.TB) string { return filepath.Join(t.TempDir(), "world.log") }

func openLog(t testing.TB, path string, w *biota.World, opts ...save.Option) (*save.Log, save.Report) {
	t.Helper()
	l, report, err := save.OpenLog(path, w, opts...)
	succeed(t, err)
	t.Cleanup(func() { l.Close() })
	return l, report
}

func openLogOn(t testing.TB, disk *memoryDisk, w *biota.World, opts ...save.Option) *save.Log {
	t.Helper()
	l, _, err := save.OpenLogOn(disk, w, opts...)
	succeed(t, err)
	t.Cleanup(func() { l.Close() })
	return l
}

func contentsOf(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	succeed(t, err)
	return data
}

// wantLogged syncs, and checks that the disk holds w.
func wantLogged(t testing.TB, l *save.Log, disk *memoryDisk, s *biota.Schema, w *biota.World) {
	t.Helper()
	succeed(t, l.Sync())
	got, _ := load(t, s, disk.contents())
	wantSame(t, got, w)
}

func TestLogOpensAtItsLastCommitAndLeavesOneFile(t *testing.T) {
	path, w := logPath(t), zoo(t)
	l, _ := openLog(t, path, w)
	biota.Create(w, Critter{Name: "kept"})
	succeed(t, l.Commit())
	want := w.Clone()
	biota.Create(w, Critter{Name: "never committed"})
	succeed(t, l.Close(), l.Close())
	wantError(t, l.Commit(), fs.ErrClosed)
	wantError(t, l.Sync(), fs.ErrClosed)
	if files, _ := os.ReadDir(filepath.Dir(path)); len(files) != 1 {
		t.Errorf("the folder holds %v", files)
	}

	again := newWorld(t, zooSchema(), biota.Checked())
	l, report := openLog(t, path, again)
	wantReport(t, report)
	wantSame(t, again, want)
	if _, ann := critter(t, again, "Ann"); ann.loaded != "Bob" {
		t.Error("OnLoad has not run")
	}
	succeed(t, l.Commit())
}

// Stamp breaks the rule that OnLoad changes no state.
type Stamp struct{ Loads biota.List[int] }

func (s *Stamp) OnLoad(*biota.World, biota.ID) { s.Loads.Push(0) }

func TestWhatOnLoadChangesIsCommitted(t *testing.T) {
	s, disk := biota.NewSchema(), diskWith(nil)
	biota.RegisterSingleton[Stamp](s, "Stamp")
	for run := range 3 {
		w := newWorld(t, s)
		l := openLogOn(t, disk, w)
		if n := biota.Singleton[Stamp](w).Read(w).Loads.Len(); n != run {
			t.Fatalf("run %d has %d loads", run, n)
		}
		succeed(t, l.Commit(), l.Close())
	}
}

func TestCommitOfNothingWritesNothing(t *testing.T) {
	disk, w := diskWith(nil), newWorld(t, diaries)
	l := openLogOn(t, disk, w)
	before := disk.contents()
	biota.Singleton[Diary](w).Write(w)
	if succeed(t, l.Commit(), l.Sync()); !bytes.Equal(disk.contents(), before) {
		t.Error("the file has changed")
	}
	w.Rand().Uint64()
	succeed(t, l.Commit())
	wantLogged(t, l, disk, diaries, w)
}

func TestCommitFollowsRewindsLoadsAndResetsAndLeavesAHistoryAlone(t *testing.T) {
	disk, w := diskWith(nil), newWorld(t, diaries)
	l, history := openLogOn(t, disk, w), sim.NewHistory(w, 4)
	history.EnableRedo()
	play := func(ticks int) {
		for range ticks {
			history.Record()
			biota.Create(w, Bullet{Live: true})
			writePage(w, 10)
			succeed(t, l.Commit())
		}
	}
	play(9)
	saved := write(t, w)
	for i, jump := range []func() bool{
		func() bool { return history.Rewind(9) == 4 && history.Forward(1) == 1 && w.Tick() == 6 },
		func() bool { history.Record(); writePage(w, 3); return history.Rewind(1) == 1 },
		func() bool { _, err := save.Read(bytes.NewReader(saved), w); return err == nil },
		func() bool { w.Reset(); return true },
	} {
		if !jump() {
			t.Fatalf("jump %d has failed", i)
		}
		succeed(t, l.Commit())
		wantLogged(t, l, disk, diaries, w)
		play(2)
		wantLogged(t, l, disk, diaries, w)
	}
}

func TestLogHoldsNoMoreMemoryAsItGoesOn(t *testing.T) {
	w := newWorld(t, diaries)
	l, _ := openLog(t, logPath(t), w)
	history := sim.NewHistory(w, 4)
	heapAfter := func(ticks int, commits bool) int64 {
		for range ticks {
			history.Record()
			if writePage(w, 2000); commits {
				succeed(t, l.Commit())
			}
		}
		succeed(t, l.Sync())
		var m runtime.MemStats
		runtime.GC()
		runtime.GC() // for the pools
		runtime.ReadMemStats(&m)
		return int64(m.HeapAlloc)
	}
	before := heapAfter(100, true)
	for _, commits := range []bool{true, false} {
		if grown := heapAfter(3000, commits) - before; grown > 2<<20 {
			t.Errorf("6 MB of changes have kept %d bytes; commits: %t", grown, commits)
		}
	}
}

func TestCommitThatIsRefusedLosesNothing(t *testing.T) {
	disk, w := diskWith(nil), zoo(t)
	l := openLogOn(t, disk, w)
	since := w.Snapshot()
	biota.Create(w, Critter{}).Destroy(w)
	wantError(t, l.Commit(), nil, "Sweep")
	w.Sweep()
	w.Predict(func() { wantError(t, l.Commit(), nil, "inside Predict") })
	w.Interpolate(since, 0.5, func() { wantError(t, l.Commit(), nil, "Interpolate") })
	w.Predict(func() {
		_, _, err := save.OpenLogOn(diskWith(nil), w)
		wantError(t, err, nil, "Predict")
	})
	odd := biota.Create(w, Odds{})
	odd.Write(w).Any = Vec{}
	wantError(t, l.Commit(), nil, "Odds.Any")
	odd.Write(w).Any = nil
	succeed(t, l.Commit())
	wantLogged(t, l, disk, zooSchema(), w)
}

func TestCommitWaitsForTheDiskOnlyWhenTheQueueIsFull(t *testing.T) {
	synctest.Test(t, commitToAStuckDisk)
}

func commitToAStuckDisk(t *testing.T) {
	var stuck atomic.Bool
	disk, w := diskWith(nil), newWorld(t, diaries)
	reached, free := make(chan struct{}), make(chan struct{})
	disk.gate = func(string) {
		if stuck.Swap(false) {
			close(reached)
			<-free
		}
	}
	l := openLogOn(t, disk, w)
	stuck.Store(true)
	writePage(w, 1)
	succeed(t, l.Commit())
	<-reached
	for range 15 { // which would never end if one waited
		writePage(w, 1<<20)
		succeed(t, l.Commit())
	}
	writePage(w, 1<<20)
	done := make(chan error, 1)
	go func() { done <- l.Commit() }()
	if synctest.Wait(); len(done) > 0 {
		t.Error("the queue has taken more than its limit")
	}
	close(free)
	succeed(t, <-done)
	wantLogged(t, l, disk, diaries, w)
}

func TestCommitsAndSyncsGoOnDuringARewrite(t *testing.T) {
	var hold atomic.Bool
	disk, w := diskWith(nil), newWorld(t, diaries)
	reached, free := make(chan struct{}), make(chan struct{})
	disk.gate = func(call string) {
		if call == "create" && hold.Swap(false) {
			close(reached)
			<-free
		}
	}
	l := openLogOn(t, disk, w)
	hold.Store(true)
	for range 10 {
		writePage(w, 5000)
		succeed(t, l.Commit(), l.Sync())
	}
	<-reached
	l.SetMeta(save.Meta{Title: "meanwhile"})
	for range 5 {
		writePage(w, 100)
		succeed(t, l.Commit())
		wantLogged(t, l, disk, diaries, w)
	}
	close(free)
	succeed(t, l.Close())
	got, _ := load(t, diaries, disk.contents())
	wantSame(t, got, w)
	if meta, _ := save.ReadMeta(bytes.NewReader(disk.contents())); meta.Title != "meanwhile" || len(disk.contents()) > 7000 {
		t.Errorf("the log has %d bytes and the title %q", len(disk.contents()), meta.Title)
	}
}

func TestLogStaysNearTheSizeOfASave(t *testing.T) {
	disk, w := diskWith(nil), newWorld(t, diaries)
	var bullets []biota.Ref[Bullet]
	for range 100_000 {
		bullets = append(bullets, biota.Create(w, Bullet{}))
	}
	l, size := openLogOn(t, disk, w), len(write(t, w))
	for tick := range 40 {
		for _, b := range bullets[tick*1000:][:2000] {
			b.Write(w).Pos.X++
		}
		if succeed(t, l.Commit(), l.Sync()); len(disk.contents()) > size+size/15 {
			t.Fatalf("the log has %d bytes, and a save %d", len(disk.contents()), size)
		}
	}
	wantLogged(t, l, disk, diaries, w)
}

func TestLogShrinksWithItsWorld(t *testing.T) {
	disk, w := diskWith(nil), newWorld(t, zooSchema())
	huge := biota.Create(w, Critter{Name: pageOf(0, 1<<20)})
	l := openLogOn(t, disk, w)
	huge.Destroy(w)
	w.Sweep()
	if succeed(t, l.Commit(), l.Close()); len(disk.contents()) > 5000 {
		t.Errorf("the log of an empty world has %d bytes", len(disk.contents()))
	}
}

func TestMetaOfALogIsItsLatest(t *testing.T) {
	path, w := logPath(t), newWorld(t, diaries)
	wantTitle := func(want string) {
		t.Helper()
		if meta, err := save.ReadFileMeta(path); err != nil || meta.Title != want {
			t.Fatalf("the title is %q, want %q: %v", meta.Title, want, err)
		}
	}
	l, _ := openLog(t, path, w, save.WithMeta(save.Meta{Title: "first"}), save.Compress())
	wantTitle("first")
	l.SetMeta(save.Meta{Title: "second"})
	l.SetMeta(save.Meta{Extra: map[string]string{"title": "taken"}})
	wantError(t, l.Commit(), nil, "Meta.Extra")
	succeed(t, l.Close())
	wantTitle("second")

	l, _ = openLog(t, path, w)
	w.Reset()
	succeed(t, l.Commit(), l.Close())
	wantTitle("second")
	l, _ = openLog(t, path, w, save.WithMeta(save.Meta{Title: "third"}))
	succeed(t, l.Sync())
	wantTitle("third")
}

func TestSecondWriterIsLockedOutAndReadersAreNot(t *testing.T) {
	path, w := logPath(t), newWorld(t, diaries)
	l, _ := openLog(t, path, w)
	paths := []string{path}
	if link := filepath.Join(t.TempDir(), "link"); os.Symlink(path, link) == nil {
		paths = append(paths, link)
	}
	var synced atomic.Uint64
	done := make(chan error, 1)
	go func() {
		var err error
		for w.Tick() < 100 && err == nil { // through several rewrites
			writePage(w, 6000)
			if err = errors.Join(l.Commit(), l.Sync()); err == nil {
				synced.Store(w.Tick())
			}
		}
		done <- err
	}()
	for other, last := newWorld(t, diaries), false; !last; runtime.Gosched() {
		last = len(done) > 0
		for _, path := range paths {
			_, _, err := save.OpenLog(path, other)
			wantError(t, err, save.ErrLocked)
			first := synced.Load()
			_, err = save.ReadFile(path, other)
			succeed(t, err)
			wantDiary(t, other, first, 100)
		}
	}
	succeed(t, <-done, l.Close())
	openLog(t, path, w)
}

func TestLogThatIsRemovedOrOverwrittenWhileOpenIsReportedAndWrittenAfresh(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows removes no open file")
	}
	another, _ := diaryLog(t, 9)
	for name, spoil := range map[string]func(path string, earlier []byte) error{
		"removed":                func(path string, _ []byte) error { return os.Remove(path) },
		"emptied":                func(path string, _ []byte) error { return os.Truncate(path, 0) },
		"another copied over it": func(path string, _ []byte) error { return os.WriteFile(path, another, 0o666) },
		"an earlier copy":        func(path string, earlier []byte) error { return os.WriteFile(path, earlier, 0o666) },
	} {
		t.Run(name, func(t *testing.T) {
			path, w := logPath(t), newWorld(t, diaries)
			l, _ := openLog(t, path, w)
			earlier := contentsOf(t, path)
			writePage(w, 5)
			succeed(t, l.Commit(), l.Sync(), spoil(path, earlier))
			writePage(w, 5)
			wantError(t, errors.Join(l.Commit(), l.Sync()), nil, "removed, replaced")
			_ = l.Commit() // which may still report that
			succeed(t, l.Sync())
			got, _ := load(t, diaries, contentsOf(t, path))
			wantSame(t, got, w)
		})
	}
}

func TestOpenLogRefusesWhatItCouldNotWriteTo(t *testing.T) {
	aLog, _ := diaryLog(t, 1)
	w := newWorld(t, diaries)
	for _, file := range [][]byte{aLog, write(t, w)} {
		for _, readOnly := range []func(path string) string{filepath.Clean, filepath.Dir} {
			path := logPath(t)
			succeed(t, os.WriteFile(path, file, 0o666), os.Chmod(readOnly(path), 0o555))
			t.Cleanup(func() { _ = os.Chmod(readOnly(path), 0o777) })
			if os.WriteFile(path, file, 0o666) == nil && os.WriteFile(path+".other", nil, 0o666) == nil {
				t.Skip("modes do not bind this user")
			}
			_, _, err := save.OpenLog(path, w)
			if wantError(t, err, fs.ErrPermission); w.Tick() != 0 || !bytes.Equal(contentsOf(t, path), file) {
				t.Error("a failed OpenLog has changed something")
			}
		}
	}
}

func TestLogThatIsOpenedThroughALinkIsKeptAtItsTarget(t *testing.T) {
	path, link, w := logPath(t), logPath(t), newWorld(t, diaries)
	if err := os.Symlink(path, link); err != nil {
		t.Skip(err)
	}
	l, _ := openLog(t, link, w)
	writePage(w, 100_000) // which takes a rewrite
	succeed(t, l.Commit(), l.Close())
	got, _ := load(t, diaries, contentsOf(t, path))
	wantSame(t, got, w)
	if to, err := os.Readlink(link); to != path {
		t.Errorf("the link leads to %q: %v", to, err)
	}
}

func TestSaveBecomesALogAndIsKeptAsTheBackup(t *testing.T) {
	eachFormat(t, func(t *testing.T, format save.Option) {
		path, w := logPath(t), newWorld(t, zooSchema())
		succeed(t, save.WriteFile(path, zoo(t), format, save.WithMeta(save.Meta{Title: "old"})))
		old := contentsOf(t, path)
		_, _, err := save.OpenLog(path, w, save.Backup(path))
		if wantError(t, err, nil, "same path"); w.Len() != 0 || !bytes.Equal(contentsOf(t, path), old) {
			t.Fatal("a failed OpenLog has changed something")
		}
		l, _ := openLog(t, path, w, save.Backup(path+".bak"))
		wantSame(t, w, zoo(t))
		w.EndTick()
		succeed(t, l.Commit(), l.Close())
		openLog(t, path, w, save.Backup(path+".bak"))
		if meta, _ := save.ReadFileMeta(path); w.Tick() != 3 || meta.Title != "old" || !bytes.Equal(contentsOf(t, path+".bak"), old) {
			t.Errorf("the log is at tick %d with the title %q, or the backup is wrong", w.Tick(), meta.Title)
		}
	})
}
