package savefile

// Compression is the slowest part of a save, so each block is compressed on a
// goroutine while the Writer fills the next. A job shares no memory with the Writer
// and waits for nothing, so an abandoned Writer leaks no goroutine. The Writer
// collects the jobs in file order.
//
// A page has no second core, and must be given turns. Its callbacks may change the
// world, so there the Writer keeps every block until it has the last, and only then
// compresses them.

import (
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/biota/biota/internal/browser"
)

// maxCompressJobs is how many blocks a Writer leaves compressing while it fills the
// next: enough to keep two cores busy.
const maxCompressJobs = 2

// The options are constant, so these cannot fail.
var (
	encoders = sync.Pool{New: func() any {
		e, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderCRC(false),
			zstd.WithWindowSize(maxBlock), zstd.WithLowerEncoderMem(true), zstd.WithAllLitEntropyCompression(true))
		return e
	}}
	decoders = sync.Pool{New: func() any {
		d, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(8*maxBlock), zstd.WithDecodeAllCapLimit(true))
		return d
	}}
	compressJobs = sync.Pool{New: func() any { return new(compressJob) }}
)

// compressJob is the compression of one block.
type compressJob struct {
	flags        byte
	plain, frame []byte
	done         sync.WaitGroup
}

// startCompressing compresses a copy of data. It does the last block on this
// goroutine, so that a small save starts none.
func startCompressing(flags byte, data []byte) *compressJob {
	p := compressJobs.Get().(*compressJob)
	p.flags, p.plain = flags, append(p.plain[:0], data...)
	switch {
	case browser.InPage: // writeTo runs it
	case flags&flagLast != 0:
		p.run()
	default:
		p.done.Go(p.run)
	}
	return p
}

func (p *compressJob) run() {
	encoder := encoders.Get().(*zstd.Encoder)
	p.frame = encoder.EncodeAll(p.plain, p.frame[:0])
	encoders.Put(encoder)
}

// writeTo waits for the job and adds its block to w, uncompressed unless compression
// made it shorter.
func (p *compressJob) writeTo(w *Writer) {
	if browser.InPage {
		w.pacer.Yield()
		p.run()
	}
	p.done.Wait()
	if len(p.frame) < len(p.plain) {
		w.appendBlock(p.flags|flagCompressed, p.frame, len(p.plain))
	} else {
		w.appendBlock(p.flags, p.plain, len(p.plain))
	}
	compressJobs.Put(p)
}
