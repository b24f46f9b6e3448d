package savefile

import (
	"io"
	"slices"
)

// Writer writes a binary save. For each object that has any bytes, in order,
// the caller calls [Writer.Room] and then appends the object to Buf.
type Writer struct {
	Buf []byte

	dst      io.Writer
	start    int // of the open chunk in Buf; room for a block's head lies before it
	sum      runningSum
	compress bool
	packing  []*packing // in the file's order, so who finishes first changes nothing
	home     *[]byte
	err      error
}

// NewWriter starts a save. It must be ended by [Writer.Close], or be dropped.
func NewWriter(dst io.Writer, h *Head) *Writer {
	w := &Writer{dst: dst, home: buffers.Get().(*[]byte)}
	w.Buf = le.AppendUint16(append((*w.home)[:0], Magic...), Format)
	w.Buf = le.AppendUint32(w.Buf, w.sum.add(w.Buf))
	w.open()
	w.Buf = appendMeta(w.Buf, h.Meta)
	w.seal(0)
	w.compress = h.Compressed
	w.open()
	w.Buf = h.append(w.Buf)
	return w
}

// Room ends the chunk if it is full, and returns how many bytes would fill it.
// The last object may run over.
func (w *Writer) Room() int {
	if len(w.Buf)-w.start >= chunkGoal {
		w.seal(0)
		w.flush()
		w.open()
	}
	return chunkGoal - (len(w.Buf) - w.start)
}

// Err returns the first error of the destination.
func (w *Writer) Err() error { return w.err }

// Close ends the save, and returns [Writer.Err].
func (w *Writer) Close() error {
	w.seal(last)
	w.flush()
	recycle(w.home, w.Buf)
	w.Buf = nil
	return w.err
}

func (w *Writer) open() {
	w.Buf = append(w.Buf, make([]byte, blockHeadSize)...)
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

// seal turns the open chunk into blocks: in place, if it is one plain block.
func (w *Writer) seal(flags byte) {
	if size := len(w.Buf) - w.start; !w.compress && size <= maxBlock {
		w.endBlock(flags, size)
		return
	}
	home := buffers.Get().(*[]byte)
	chunk := append((*home)[:0], w.Buf[w.start:]...)
	defer recycle(home, chunk)
	w.Buf = w.Buf[:w.start-blockHeadSize]
	for ; len(chunk) > maxBlock; chunk = chunk[maxBlock:] {
		w.block(continued, chunk[:maxBlock])
		w.flush()
	}
	w.block(flags, chunk)
}

func (w *Writer) block(flags byte, data []byte) {
	if !w.compress {
		w.store(flags, data, len(data))
		return
	}
	w.packing = append(w.packing, pack(flags, data))
	for len(w.packing) > maxPacking || flags&last != 0 && len(w.packing) > 0 {
		w.packing[0].writeTo(w)
		w.packing = slices.Delete(w.packing, 0, 1)
	}
}

// store adds a block that holds size bytes once it is decompressed.
func (w *Writer) store(flags byte, stored []byte, size int) {
	w.open()
	w.Buf = append(w.Buf, stored...)
	w.endBlock(flags, size)
}

func (w *Writer) endBlock(flags byte, size int) {
	head, stored := w.Buf[w.start-blockHeadSize:w.start], w.Buf[w.start:]
	head[0] = flags
	le.PutUint32(head[1:], uint32(len(stored)))
	le.PutUint32(head[5:], uint32(size))
	le.PutUint32(head[9:], w.sum.add(head[:9]))
	w.Buf = le.AppendUint32(w.Buf, w.sum.add(stored))
}
