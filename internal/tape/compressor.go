package tape

import (
	"bytes"
	"io"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/klauspost/compress/flate"

	"github.com/biota/biota/internal/browser"
)

// A slow destination blocks the game once this many chunks are queued, which
// bounds the memory.
const (
	maxWaiting          = 64
	maxWaitingKeyframes = 3
)

// job is a chunk whose data is still to be compressed.
type job struct {
	kind       byte
	head, data []byte
}

// compressor compresses and writes chunks on a goroutine of its own, each with one
// Write. After an error it drops them, so the file stays a valid prefix.
type compressor struct {
	jobs      chan job
	keyframes chan struct{} // a semaphore that limits the queued keyframes
	pending   sync.WaitGroup
	failure   atomic.Pointer[error]

	// Only the goroutine uses these.
	dst        io.Writer
	out        []byte
	payload    bytes.Buffer
	ops, saves *flate.Writer
}

func newCompressor(dst io.Writer, h Header) *compressor {
	s := &compressor{dst: dst, jobs: make(chan job, maxWaiting), keyframes: make(chan struct{}, maxWaitingKeyframes)}
	s.out = appendCRC(le.AppendUint32([]byte(Magic), h.Format()), 0)
	s.out = appendChunk(s.out, kindHeader, h.append(nil))
	go s.run()
	return s
}

func (s *compressor) put(j job) {
	if j.kind == kindKeyframe {
		s.keyframes <- struct{}{}
	}
	s.pending.Add(1)
	s.jobs <- j
}

func (s *compressor) err() error {
	if err := s.failure.Load(); err != nil {
		return *err
	}
	return nil
}

func (s *compressor) wait() error {
	s.pending.Wait()
	return s.err()
}

func (s *compressor) close() error {
	close(s.jobs)
	return s.wait()
}

func (s *compressor) run() {
	// Only a level out of range is an error.
	s.ops, _ = flate.NewWriter(&s.payload, 7)
	s.saves, _ = flate.NewWriter(&s.payload, flate.BestSpeed)
	for j := range s.jobs {
		if s.err() == nil {
			if err := s.write(j); err != nil {
				s.failure.Store(&err)
			}
		}
		if j.kind == kindKeyframe {
			<-s.keyframes
		}
		s.pending.Done()
	}
}

func (s *compressor) write(j job) (err error) {
	s.payload.Reset()
	s.payload.Write(j.head)
	switch j.kind {
	case kindKeyframe:
		s.ops.Reset(&s.payload) // a seek starts here, without the earlier ops
		s.saves.Reset(&s.payload)
		if err = writePaced(s.saves, j.data); err == nil {
			err = s.saves.Close()
		}
	case kindTicks:
		if _, err = s.ops.Write(j.data); err == nil {
			err = s.ops.Flush()
		}
	}
	if err != nil {
		return err
	}
	chunk := appendChunk(s.out, j.kind, s.payload.Bytes())
	s.out = chunk[:0]
	n, err := s.dst.Write(chunk)
	if err == nil && n < len(chunk) {
		return io.ErrShortWrite
	}
	return err
}

// writePaced writes data in pieces, between which a browser's page can run.
func writePaced(dst io.Writer, data []byte) error {
	var pacer browser.Pacer
	for piece := range slices.Chunk(data, 64<<10) {
		pacer.Yield()
		if _, err := dst.Write(piece); err != nil {
			return err
		}
	}
	return nil
}
