package logfile

// A log that only grew would take ever longer to open. So its commits are folded into a new
// state, from the file's own bytes, and the game takes no part.
//
// A rewrite starts on a goroutine of its own when the batches reach three quarters of their
// limit. Batches go on being appended to the old file meanwhile, and are added to the new
// one before it is renamed. Records that would pass the limit wait for a rewrite instead,
// so the file keeps within it for as long as rewrites succeed.

import (
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/biota/biota/internal/savefile"
)

const (
	// bytesPerChangeByte is the fewest bytes of state for each byte of batches. A save loads
	// by block copy, and changes are applied field by field all over memory. With this many,
	// applying them takes at most about twice as long as loading the state.
	bytesPerChangeByte = 16

	// Below these, rewriting more often would save nothing that a player could notice.
	minLimitForCost = 64 << 10
	minLimitForSize = 256 << 10
)

// limit returns how many bytes of batches may follow the state.
func (h header) limit() int64 {
	forCost := max(h.plainSize/bytesPerChangeByte, minLimitForCost)
	forSize := max(2*h.stateSize, minLimitForSize) // the lower only for a state that compresses well
	return min(forCost, forSize)
}

// rewrites is a file's rewrite that is under way, and what the last one has left.
type rewrites struct {
	result  chan rewritten // nil unless one is under way
	records []byte         // those appended since it began
	onDone  func()         // called on its goroutine, once the result is there

	wanted      bool  // the world has shrunk, so the state is worth rewriting already
	failure     error // of the last one, until it is reported
	pausedUntil int64 // the file's length before which none is tried, after a failure
}

type rewritten struct {
	draft *draft
	err   error
}

// fold makes a draft of the log that has header h, as far as end, and then more records.
func (c Config) fold(h header, end int64, more []byte) rewritten {
	doc, err := c.readBack(h, end, more)
	if err != nil {
		return rewritten{nil, fmt.Errorf("%w (%w)", errLost, err)}
	}
	d, err := c.draftOfDocument(doc)
	return rewritten{d, err}
}

func (c Config) readBack(h header, end int64, more []byte) (*savefile.Document, error) {
	src, err := c.Disk.Read()
	if err != nil {
		return nil, err
	}
	defer src.Close()
	r, err := NewReader(io.LimitReader(src, end), savefile.NewBudget(math.MaxInt64))
	if err != nil {
		return nil, err
	}
	doc, err := r.documentWith(more)
	if err == nil && (r.header != h || r.end != end) {
		err = errors.New("it does not hold what was written")
	}
	return doc, err
}

// fits reports whether n more bytes keep the batches within so many quarters of their limit.
func (f *file) fits(n int, quarters int64) bool {
	end := f.end + int64(n)
	return end < f.rewrites.pausedUntil || end-f.header.stateEnd() <= f.header.limit()*quarters/4
}

// write puts records on the disk, by a rewrite if need be. It returns those that it has yet to
// write after an error, which the next call must bring.
func (f *file) write(records []byte) (left []byte, err error) {
	r, size := &f.rewrites, batchHeaderSize+len(records)+sumSize
	if !f.fits(size, 4) {
		f.finishRewrite()
	}
	if !f.fits(size, 4) && f.install(f.fold(f.header, f.end, records), nil, size) {
		records = nil
	}
	if err := f.append(records); err != nil {
		return records, err
	}
	if r.result != nil {
		r.records = append(r.records, records...)
	} else if !f.fits(0, 3) || r.wanted && f.header.plainSize > minLimitForSize && f.end >= r.pausedUntil {
		result, c, h, end := make(chan rewritten, 1), f.Config, f.header, f.end
		r.result, r.wanted = result, false
		go func() {
			result <- c.fold(h, end, nil)
			r.onDone()
		}()
	}
	return nil, nil
}

// rewriteIsDone reports whether finishRewrite has work, and would not wait.
func (f *file) rewriteIsDone() bool { return len(f.rewrites.result) > 0 }

// finishRewrite waits for the rewrite that is under way, if any, and makes its result the log.
func (f *file) finishRewrite() {
	if r := &f.rewrites; r.result != nil {
		f.install(<-r.result, r.records, 0)
		r.result, r.records = nil, nil
	}
}

// dropRewrite is finishRewrite for a result that is no longer wanted.
func (f *file) dropRewrite() {
	if r := &f.rewrites; r.result != nil {
		if done := <-r.result; done.err == nil {
			f.discard(done.draft)
		}
		r.result, r.records = nil, nil
	}
}

// install makes the result of a fold the log, with more records, and reports whether it could.
// If not, the next rewrite waits until the file has grown by coming bytes and then some.
func (f *file) install(done rewritten, records []byte, coming int) bool {
	err := done.err
	if err == nil {
		err = f.replace(done.draft, records, "")
	}
	if err != nil {
		f.rewrites.failure = fmt.Errorf("rewriting the log, to keep it short: %w", err)
		f.rewrites.pausedUntil = f.end + int64(coming) + f.header.limit()/2
	}
	return err == nil
}
