package logfile

// The game adds to a queue, and one goroutine takes all that is there and writes it as a
// batch. So the slower the disk, the more commits share one sync.
//
// What fails to be written is kept, and tried again at the game's next call. Meanwhile the
// queue fills, and then refuses commits rather than make the game wait. A state makes all
// that was queued before it needless.

import (
	"cmp"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/biota/biota/internal/savefile"
)

const (
	maxQueue   = 16 << 20 // bytes of commits, unless one alone is larger
	keptBuffer = 1 << 20  // a larger one is left to the collector
)

// Writer appends to a log in the background. Any goroutine may call its methods.
type Writer struct {
	mu      sync.Mutex
	changed sync.Cond // of anything below

	queue           work
	queued, written uint64 // count the additions to the queue
	attempts        attempts
	notice          error // to be reported once
	needsState      bool  // commits cannot follow what is in the file
	refused         bool  // the last commit was not queued
	closing         bool
	stopped         chan struct{}

	file file // belongs to the goroutine
}

// work is what is to be written, in this order.
type work struct {
	state   []byte // an uncompressed save, or nil
	records []byte
	meta    []byte // a record, or nil
	shrunk  bool
}

// attempts tracks the goroutine's tries to write.
type attempts struct {
	begun, ended uint64
	err          error     // of the last to end
	again        bool      // try again despite err
	notBefore    time.Time // when a commit may ask for that
}

// Create replaces whatever is at the log's path with a log of an uncompressed save, or
// changes nothing. Unless backup is empty, the old file is kept there.
func Create(c Config, save []byte, backup string) (Summary, error) {
	f := file{Config: c}
	err := f.restart(save, backup)
	return Summary{header: f.header, end: f.end}, err
}

// NewWriter continues a log that has been read or created. It starts by cutting off a torn
// end and syncing the rest.
func NewWriter(c Config, s Summary) *Writer {
	w := &Writer{queued: 1, stopped: make(chan struct{}), file: file{Config: c, header: s.header, end: s.end, torn: s.Torn > 0}}
	w.changed.L = &w.mu
	w.file.rewrites.onDone = func() { w.update(func() {}) }
	go w.run()
	return w
}

func (w *Writer) update(change func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	change()
	w.changed.Broadcast()
}

// Need is what a Writer can take next.
type Need int

// The needs.
const (
	Changes Need = iota
	State        // only a whole state
	Nothing      // the disk is failing, and has made it refuse a commit
)

// Needs says what the next commit should be.
func (w *Writer) Needs() Need {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch {
	case w.needsState:
		return State
	case w.refused && w.attempts.err != nil:
		return Nothing
	}
	return Changes
}

// AddChanges queues a copy of a commit's encoded changes, and waits for room if need be.
// It reports false if there is none and the disk is failing.
func (w *Writer) AddChanges(changes []byte) (queued bool) {
	w.update(func() {
		full := func() bool { return len(w.queue.records) > 0 && len(w.queue.records)+len(changes) > maxQueue }
		for full() && w.attempts.err == nil {
			w.changed.Wait()
		}
		if queued = !full(); queued && len(changes) > 0 {
			w.queue.records = appendRecord(w.queue.records, commitRecord, changes)
			w.queued++
		}
		w.refused = !queued
	})
	return queued
}

// AddState queues an uncompressed save, which it takes over, in place of all that is queued.
func (w *Writer) AddState(save []byte) {
	w.update(func() {
		w.queue, w.needsState, w.refused = work{state: save}, false, false
		w.queued++
	})
}

// SetMeta queues new metadata.
func (w *Writer) SetMeta(meta map[string]string) {
	record := appendRecord(nil, metaRecord, savefile.AppendMeta(nil, meta))
	w.update(func() {
		w.queue.meta = record
		w.queued++
	})
}

// Shrunk says that the state is likely to be far smaller now than the one in the file.
func (w *Writer) Shrunk() {
	w.update(func() {
		w.queue.shrunk = true
		w.queued++
	})
}

// Report makes the next Err, Sync or Close return err.
func (w *Writer) Report(err error) { w.update(func() { w.notice = errors.Join(w.notice, err) }) }

// Err returns the failure of the last attempt to write, and asks for another.
func (w *Writer) Err() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if a := &w.attempts; a.err != nil && !time.Now().Before(a.notBefore) {
		a.again = true
		w.changed.Broadcast()
	}
	return w.withNotice(w.attempts.err)
}

func (w *Writer) withNotice(err error) error {
	notice := w.notice
	if w.notice = nil; err == nil || notice == nil {
		return cmp.Or(err, notice)
	}
	return errors.Join(err, notice)
}

// Wait waits until all that is queued is on the disk, or a new attempt has failed. It leaves
// the failure to be reported.
func (w *Writer) Wait() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.wait()
}

func (w *Writer) wait() (written bool) {
	a := &w.attempts
	target, begun := w.queued, a.begun
	if w.written < target {
		a.again = true
		w.changed.Broadcast()
	}
	for w.written < target && (a.ended <= begun || a.err == nil) && !w.closing {
		w.changed.Wait()
	}
	return w.written >= target
}

// Sync is Wait, and returns an error unless every commit is on the disk.
func (w *Writer) Sync() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	var err error
	switch refused := w.refused; {
	case !w.wait():
		err = cmp.Or(w.attempts.err, errors.New("the log was closed meanwhile"))
	case w.needsState && w.notice == nil:
		err = errLost
	case refused:
		err = errors.New("the last Commit found the queue full and the disk failing: the disk works again, so Commit again")
	}
	return w.withNotice(err)
}

// Close syncs, finishes a rewrite that is under way, and unlocks the log. Call it once.
func (w *Writer) Close() error {
	err := w.Sync()
	w.update(func() { w.closing = true })
	<-w.stopped
	w.update(func() { err = w.withNotice(err) })
	return err
}

func (w *Writer) run() {
	defer close(w.stopped)
	var job work // what has been taken from the queue, and is not yet written
	var jobEnd uint64
	f, a := &w.file, &w.attempts
	w.mu.Lock()
	defer w.mu.Unlock()
	for !w.closing {
		switch {
		case f.rewriteIsDone():
			w.unlocked(f.finishRewrite)
		case w.written < w.queued && (a.err == nil || a.again):
			// A job that has failed is finished first, since its batch may be half written.
			if w.written >= jobEnd || w.queue.state != nil {
				job, w.queue, jobEnd = w.queue, work{}, w.queued
				job.records = append(job.records, job.meta...)
			}
			w.attempt(&job, jobEnd)
		default:
			w.changed.Wait()
		}
	}
	failed := a.err != nil
	w.unlocked(func() {
		f.finishRewrite()
		if failed {
			f.dropFailedBatch()
		}
		f.close()
		f.Disk.Unlock()
	})
}

// attempt tries to write a job that holds the additions to the queue up to the end-th.
func (w *Writer) attempt(job *work, end uint64) {
	f, a := &w.file, &w.attempts
	a.begun, a.again = a.begun+1, false
	w.changed.Broadcast() // the queue has room
	var err error
	start := time.Now()
	w.unlocked(func() {
		if job.state != nil {
			if err = f.restart(job.state, ""); err != nil {
				return
			}
			job.state = nil
		}
		f.rewrites.wanted = f.rewrites.wanted || job.shrunk
		job.records, err = f.write(job.records)
	})
	if a.ended, a.err = a.begun, nil; err == nil {
		w.written = end
	} else {
		// The pause keeps a large state from filling a full disk over and over.
		a.err, a.notBefore = fmt.Errorf("writing the log: %w", err), time.Now().Add(min(4*time.Since(start), 5*time.Second))
		w.noteLoss(err)
	}
}

// unlocked works on the file without the lock, and then passes on what became of rewrites.
func (w *Writer) unlocked(do func()) {
	w.mu.Unlock()
	do()
	w.mu.Lock()
	if r := &w.file.rewrites; r.failure != nil {
		w.noteLoss(r.failure)
		w.notice, r.failure = errors.Join(w.notice, r.failure), nil
	}
	w.changed.Broadcast()
}

func (w *Writer) noteLoss(err error) {
	if errors.Is(err, errLost) && w.queue.state == nil {
		w.needsState = true
	}
}
