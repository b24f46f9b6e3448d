package save

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"sync/atomic"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/bridge"
	"github.com/biota/biota/internal/logfile"
	"github.com/biota/biota/internal/store"
)

// ErrLocked means that another writer has the log, in this program or another.
var ErrLocked = logfile.ErrLocked

var errLogClosed = fmt.Errorf("the log is closed: open it again with OpenLog (%w)", fs.ErrClosed)

// Log keeps a world in a file at the cost of what changes. After a crash, the file opens at
// a commit that is no older than the last [Log.Sync].
//
// Call its methods on the goroutine that runs the world. Only Sync may be called on any.
type Log struct {
	path   string
	world  *store.World
	writer *logfile.Writer
	meta   Meta
	closed atomic.Bool

	last      store.Snapshot // of the last commit; it ends if the world goes back past that
	lastClock clock
	peak      int // the most objects at a commit since the world last shrank
	buf       []byte
}

// clock is the part of a state that is not in objects.
type clock struct{ tick, randHigh, randLow uint64 }

func clockOf(w *store.World) clock {
	high, low := w.RandState()
	return clock{w.Tick(), high, low}
}

// OpenLog loads the log at path into w as [ReadFile] does, or starts one from w if there is no
// file. If it returns an error, w and the file are as they were. It is a boundary.
//
// A save at path is loaded and replaced with a log. So is a log that another version of the
// game wrote. [Backup] keeps the old file in both cases. [Compress] compresses the log's
// state, and [WithMeta] is a first [Log.SetMeta].
func OpenLog(path string, w *biota.World, opts ...Option) (*Log, Report, error) {
	l, report, err := openLog(path, bridge.Store(w), applyOptions(opts), logfile.Lock)
	return l, report, wrapError(path, err)
}

func openLog(path string, w *store.World, o *options, lock func(string) (logfile.Disk, error)) (l *Log, report Report, err error) {
	if err := w.CanLoad("OpenLog"); err != nil {
		return nil, Report{}, err
	}
	meta, err := o.meta.pairs()
	if err != nil {
		return nil, Report{}, err
	}
	disk, err := lock(path)
	if err != nil {
		return nil, Report{}, err
	}
	defer func() {
		if l == nil { // also if an OnLoad panics
			disk.Unlock()
		}
	}()
	config := logfile.Config{Disk: disk, Fingerprint: w.Schema().Fingerprint, Compress: o.compress}
	loaded, err := loadForLog(disk, w, o)
	if err != nil {
		return nil, Report{}, err
	}
	state, backup, file := w, "", logfile.Summary{}
	if loaded != nil {
		state, backup, file, report = loaded.blank, o.backup, loaded.log, loaded.report()
		if len(meta) == 0 {
			meta = loaded.meta
		}
	}
	isNew := loaded == nil || !loaded.sameGame
	if isNew {
		save, err := saveOf(state, metaOf(meta))
		if err != nil {
			return nil, Report{}, err
		}
		if file, err = logfile.Create(config, save, backup); err != nil {
			return nil, Report{}, err
		}
	}
	opened := &Log{path: path, world: w, meta: metaOf(meta), lastClock: clockOf(state), peak: state.Len()}
	if loaded == nil {
		opened.last = w.Snapshot("OpenLog")
	} else {
		opened.last = w.LoadAndSnapshot(loaded.blank)
	}
	opened.writer = logfile.NewWriter(config, file)
	if !isNew && !maps.Equal(meta, file.Meta) {
		opened.writer.SetMeta(meta)
	}
	if isNew || file.Torn > 0 {
		opened.writer.Wait() // the file has changed by now, so a failure is for Commit to report
	}
	return opened, report, nil
}

// loadForLog fills and checks a blank world. It returns nil if there is no file.
func loadForLog(disk logfile.Disk, w *store.World, o *options) (*loader, error) {
	src, err := disk.Read()
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer src.Close()
	l, err := fillBlank(src, w, o, true)
	if err != nil {
		return nil, err
	}
	if err := l.blank.CheckHandles(); err != nil {
		return nil, l.classify(err)
	}
	return l, nil
}

// saveOf returns an uncompressed binary save.
func saveOf(w *store.World, meta Meta) ([]byte, error) {
	size := 0
	for t := range w.Tables {
		size += t.Len() * t.Decl().Type.MinSize
	}
	buf := bytes.NewBuffer(make([]byte, 0, size+size/64+4096))
	err := write(buf, w, &options{meta: meta})
	return buf.Bytes(), err
}

// Commit queues all that has changed since the last commit. It is a boundary. It waits for
// the disk only while 16 MiB are queued. After a load, a Reset or a rewind past the last
// commit, it costs a whole save.
//
// It returns an error, and queues nothing, while a destroyed object awaits the sweep, inside
// Predict and Interpolate, and for changes that [Write] would refuse. It also reports an
// earlier failure to write, such as a full disk. No error loses anything: the game can play
// on, and the first Commit that returns nil includes all that went before.
func (l *Log) Commit() error { return wrapError(l.path, l.commit()) }

func (l *Log) commit() error {
	w := l.world
	if l.closed.Load() {
		return errLogClosed
	}
	if w.CanLoad("Commit") != nil {
		return errors.New("a Commit inside Predict or Interpolate would keep what is about to be undone: call it after that has returned")
	}
	queued, err := l.queue()
	if err != nil {
		return err
	}
	if queued {
		l.last.Release()
		l.last, l.lastClock = w.Snapshot("Commit"), clockOf(w)
		if l.peak = max(l.peak, w.Len()); 2*w.Len() < l.peak {
			l.peak = w.Len()
			l.writer.Shrunk()
		}
	}
	if err = l.writer.Err(); err == nil && !queued {
		return l.commit() // the disk has just recovered
	}
	return err
}

// queue gives the writer the changes or the whole state, and reports whether it took them.
func (l *Log) queue() (queued bool, err error) {
	w := l.world
	switch need := l.writer.Needs(); {
	case need == logfile.Nothing:
		return false, w.BeginRead("Commit")
	case need == logfile.State || !l.last.Valid():
		save, err := saveOf(w, l.meta)
		if err == nil {
			l.writer.AddState(save)
			l.peak = 0
		}
		return err == nil, err
	}
	changes, err := w.AppendChanges("Commit", l.buf[:0], l.last)
	if err != nil {
		return false, err
	}
	if cap(changes) <= 1<<20 {
		l.buf = changes
	}
	// After the tick and the random state, changes to no object are one zero.
	if _, tickSize := binary.Uvarint(changes); len(changes) == tickSize+16+1 && clockOf(w) == l.lastClock {
		changes = nil
	}
	return l.writer.AddChanges(changes), nil
}

// Sync waits until every commit is on the disk, or returns why one is not. It does not
// use the world, so another goroutine can do the waiting.
func (l *Log) Sync() error {
	if l.closed.Load() {
		return wrapError(l.path, errLogClosed)
	}
	return wrapError(l.path, l.writer.Sync())
}

// SetMeta queues m, to replace what [ReadMeta] returns. If m cannot be stored, the next Commit,
// Sync or Close says why.
func (l *Log) SetMeta(m Meta) {
	pairs, err := m.pairs()
	if err != nil {
		l.writer.Report(err)
		return
	}
	l.meta = metaOf(pairs) // which shares no memory with m
	l.writer.SetMeta(pairs)
}

// Close syncs and lets another writer have the file, even if it returns an error. It does not
// commit. A second call does nothing.
func (l *Log) Close() error {
	if l.closed.Swap(true) {
		return nil
	}
	defer l.last.Release()
	return wrapError(l.path, l.writer.Close())
}
