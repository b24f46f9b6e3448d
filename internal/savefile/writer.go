package savefile

import (
	"io"
	"slices"

	"github.com/biota/biota/internal/browser"
)

// Writer writes a binary save. For each object that has any bytes, in order,
// the caller calls [Writer.StartObject] and then appends the object to Buf.
type Writer struct {
	Buf []byte

	dst      io.Writer
	start    int // of the open chunk in Buf; space for a block header lies before it
	sum      runningSum
	compress bool
	jobs     []*compressJob // in file order, so the bytes do not depend on which ends first
	pacer    browser.Pacer
	pooled   *[]byte
	err      error
}

// NewWriter starts a save, which [Writer.Close] completes. A Writer that is
// abandoned needs no cleanup.
func NewWriter(dst io.Writer, h *Head) *Writer {
	w := &Writer{dst: dst, pooled: buffers.Get().(*[]byte)}
	w.Buf = le.AppendUint16(append((*w.pooled)[:0], Magic...), Format)
	w.Buf = le.AppendUint32(w.Buf, w.sum.add(w.Buf))
	w.startBlock()
	w.Buf = appendMeta(w.Buf, h.Meta)
	w.endChunk(0)
	w.compress = h.Compressed
	w.startBlock()
	w.Buf = h.append(w.Buf)
	return w
}

// StartObject ends the chunk if it is full, and returns how many more bytes would
// fill it. An object may be longer than that.
func (w *Writer) StartObject() int {
	if len(w.Buf)-w.start >= chunkTarget {
		w.endChunk(0)
		w.flush()
		w.startBlock()
	}
	return chunkTarget - (len(w.Buf) - w.start)
}

// Err returns the first error of the destination.
func (w *Writer) Err() error { return w.err }

// Close ends the save, and returns [Writer.Err].
func (w *Writer) Close() error {
	w.endChunk(flagLast)
	w.flush()
	recycle(w.pooled, w.Buf)
	w.Buf = nil
	return w.err
}

func (w *Writer) startBlock() {
	w.Buf = append(w.Buf, make([]byte, blockHeaderSize)...)
	w.start = len(w.Buf)
}

func (w *Writer) flush() {
	if w.err == nil && len(w.Buf) > 0 {
		var n int
		if n, w.err = w.dst.Write(w.Buf); w.err == nil && n < len(w.Buf) {
			w.err = io.ErrShortWrite
		}
	}
	w.Buf = w.Buf[:0]
}

// endChunk turns the open chunk into blocks. It copies nothing if that is one
// uncompressed block.
func (w *Writer) endChunk(flags byte) {
	if size := len(w.Buf) - w.start; !w.compress && size <= maxBlock {
		w.endBlock(flags, size)
		return
	}
	pooled := buffers.Get().(*[]byte)
	chunk := append((*pooled)[:0], w.Buf[w.start:]...)
	defer recycle(pooled, chunk)
	w.Buf = w.Buf[:w.start-blockHeaderSize]
	for ; len(chunk) > maxBlock; chunk = chunk[maxBlock:] {
		w.submitBlock(flagContinued, chunk[:maxBlock])
		w.flush()
	}
	w.submitBlock(flags, chunk)
}

// submitBlock appends a block now, or once it is compressed.
func (w *Writer) submitBlock(flags byte, data []byte) {
	if !w.compress {
		w.appendBlock(flags, data, len(data))
		return
	}
	w.jobs = append(w.jobs, startCompressing(flags, data))
	for len(w.jobs) > maxCompressJobs && !browser.InPage || flags&flagLast != 0 && len(w.jobs) > 0 {
		w.jobs[0].writeTo(w)
		w.jobs = slices.Delete(w.jobs, 0, 1)
	}
}

// appendBlock adds a block that holds size bytes once it is decompressed.
func (w *Writer) appendBlock(flags byte, stored []byte, size int) {
	w.startBlock()
	w.Buf = append(w.Buf, stored...)
	w.endBlock(flags, size)
}

func (w *Writer) endBlock(flags byte, size int) {
	header, stored := w.Buf[w.start-blockHeaderSize:w.start], w.Buf[w.start:]
	header[0] = flags
	le.PutUint32(header[1:], uint32(len(stored)))
	le.PutUint32(header[5:], uint32(size))
	le.PutUint32(header[9:], w.sum.add(header[:9]))
	w.Buf = le.AppendUint32(w.Buf, w.sum.add(stored))
}
