package tape

import (
	"bytes"
	"fmt"
	"io"
)

// Writer turns ticks into ops, and hands them and the keyframes to a goroutine
// that compresses and writes them. It is not safe for concurrent use.
type Writer struct {
	header     Header
	compressor *compressor
	position   int
	entries    []byte // the last tick's, since only changes are written
	ops        []byte // not yet sent to the compressor
	ticks      int    // in ops and run
	run        int    // ticks not yet in ops
}

// NewWriter starts a replay. h must have passed [Header.Check], and the first
// call must be [Writer.Keyframe], with a jump.
func NewWriter(dst io.Writer, h Header) *Writer {
	return &Writer{header: h, compressor: newCompressor(dst, h), entries: make([]byte, h.Players*h.EntrySize())}
}

// Position counts the ticks so far.
func (w *Writer) Position() int { return w.position }

// Buffered counts the ticks that have not been sent to the compressor.
func (w *Writer) Buffered() int { return w.ticks }

// Err returns the first error of the destination.
func (w *Writer) Err() error { return w.compressor.err() }

// Tick adds one tick, given each player's entry in turn.
func (w *Writer) Tick(entries []byte) error {
	if w.position == MaxTicks {
		return fmt.Errorf("a replay holds at most %d ticks: close it and start another", MaxTicks)
	}
	w.sendIfFull()
	size := w.header.EntrySize()
	for player := range w.header.Players {
		was, now := w.entries[player*size:][:size], entries[player*size:][:size]
		if bytes.Equal(was, now) {
			continue
		}
		copy(was, now)
		op := opAbsent
		if now[0] == 1 {
			op = opPresent
		}
		w.endRun()
		w.ops = append(appendOp(w.ops, op, player), now[1:]...)
	}
	w.run++
	w.ticks++
	w.position++
	return nil
}

// Checksum adds the checksum of the state that the ticks so far lead to.
func (w *Writer) Checksum(sum uint64) {
	w.sendIfFull()
	w.endRun()
	w.ops = le.AppendUint64(appendOp(w.ops, opChecksum, 0), sum)
}

// Keyframe adds a keyframe. It keeps save, so the caller must not change it.
func (w *Writer) Keyframe(k Keyframe, save []byte) {
	w.Send()
	clear(w.entries)
	k.Position, k.Size = w.position, len(save)
	w.compressor.put(job{kind: kindKeyframe, head: k.append(nil), data: save})
}

// Send queues the buffered ops as a chunk, and does not wait for it to be written.
func (w *Writer) Send() {
	w.endRun()
	if len(w.ops) > 0 {
		head := appendUvarints(nil, w.position-w.ticks, w.ticks, len(w.ops))
		w.compressor.put(job{kind: kindTicks, head: head, data: bytes.Clone(w.ops)})
		w.ops, w.ticks = w.ops[:0], 0
	}
}

// Flush returns once the destination has all that was added.
func (w *Writer) Flush() error {
	w.Send()
	return w.compressor.wait()
}

// Close ends the goroutine. Unless complete is set it writes no end chunk, so the
// replay will read as cut.
func (w *Writer) Close(complete bool) error {
	w.Send()
	if complete {
		w.compressor.put(job{kind: kindEnd, head: appendUvarints(nil, w.position)})
	}
	return w.compressor.close()
}

func (w *Writer) sendIfFull() {
	if w.ticks == maxChunkTicks || len(w.ops) >= windowSize {
		w.Send()
	}
}

func (w *Writer) endRun() {
	if w.run > 0 {
		w.ops, w.run = appendOp(w.ops, opPlay, w.run), 0
	}
}
