package savefile

import (
	"sync"

	"github.com/klauspost/compress/zstd"
)

// maxPacking is how many blocks a Writer leaves compressing while it fills the
// next: enough to keep two cores busy.
const maxPacking = 2

// The options are constant, so these cannot fail.
var (
	packers = sync.Pool{New: func() any {
		e, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderCRC(false),
			zstd.WithWindowSize(maxBlock), zstd.WithLowerEncoderMem(true), zstd.WithAllLitEntropyCompression(true))
		return e
	}}
	unpackers = sync.Pool{New: func() any {
		d, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(8*maxBlock), zstd.WithDecodeAllCapLimit(true))
		return d
	}}
	packings = sync.Pool{New: func() any { return new(packing) }}
)

// packing is one block's compression. It shares no memory with the Writer and
// waits for nothing, so a Writer that is dropped leaves no goroutine behind.
type packing struct {
	flags         byte
	plain, packed []byte
	done          sync.WaitGroup
}

// pack starts to compress a copy of data. The last block is done on the spot, so
// that a small save starts no goroutine.
func pack(flags byte, data []byte) *packing {
	p := packings.Get().(*packing)
	p.flags, p.plain = flags, append(p.plain[:0], data...)
	if flags&last != 0 {
		p.run()
	} else {
		p.done.Go(p.run)
	}
	return p
}

func (p *packing) run() {
	packer := packers.Get().(*zstd.Encoder)
	p.packed = packer.EncodeAll(p.plain, p.packed[:0])
	packers.Put(packer)
}

// writeTo waits for the block and adds it to w, plain if that is no longer.
func (p *packing) writeTo(w *Writer) {
	p.done.Wait()
	if len(p.packed) < len(p.plain) {
		w.store(p.flags|compressed, p.packed, len(p.plain))
	} else {
		w.store(p.flags, p.plain, len(p.plain))
	}
	packings.Put(p)
}
