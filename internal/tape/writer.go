package tape

import (
	"bytes"
	"fmt"
	"io"
)

// Writer turns ticks into ops, and hands them and the keyframes to a goroutine
// that compresses and writes them. It serves one goroutine.
type Writer struct {
	header   Header
	sink     *sink
	position int
	cells    []byte // the inputs that a reader of the ops so far would hold
	ops      []byte // not yet handed over
	ticks    int    // in ops and run
	run      int    // ticks not yet in ops
}

// NewWriter starts a replay. h must have passed [Header.Check], and the first
// call must be [Writer.Keyframe], with a jump.
func NewWriter(dst io.Writer, h Header) *Writer {
	return &Writer{header: h, sink: newSink(dst, h), cells: make([]byte, h.Players*h.CellSize())}
}

// Position counts the ticks so far.
func (w *Writer) Position() int { return w.position }

// Held counts the ticks that have not been handed over.
func (w *Writer) Held() int { return w.ticks }

// Err returns the first error of the destination.
func (w *Writer) Err() error { return w.sink.err() }

// Tick adds one tick, given each player's cell in turn.
func (w *Writer) Tick(cells []byte) error {
	if w.position == MaxTicks {
		return fmt.Errorf("a replay holds at most %d ticks: close it and start another", MaxTicks)
	}
	w.makeRoom()
	size := w.header.CellSize()
	for player := range w.header.Players {
		was, now := w.cells[player*size:][:size], cells[player*size:][:size]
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
	w.makeRoom()
	w.endRun()
	w.ops = le.AppendUint64(appendOp(w.ops, opChecksum, 0), sum)
}

// Keyframe adds a state, and takes over save, which nobody may change.
func (w *Writer) Keyframe(k Keyframe, save []byte) {
	w.Send()
	clear(w.cells)
	k.Position, k.Size = w.position, len(save)
	w.sink.put(job{kind: kindKeyframe, head: k.append(nil), data: save})
}

// Send hands over what is held, and does not wait for it to be written.
func (w *Writer) Send() {
	w.endRun()
	if len(w.ops) > 0 {
		head := appendCounts(nil, w.position-w.ticks, w.ticks, len(w.ops))
		w.sink.put(job{kind: kindTicks, head: head, data: bytes.Clone(w.ops)})
		w.ops, w.ticks = w.ops[:0], 0
	}
}

// Flush returns once the destination has all that was added.
func (w *Writer) Flush() error {
	w.Send()
	return w.sink.wait()
}

// Close ends the goroutine. Unless whole is set, the replay will read as cut.
func (w *Writer) Close(whole bool) error {
	w.Send()
	if whole {
		w.sink.put(job{kind: kindEnd, head: appendCounts(nil, w.position)})
	}
	return w.sink.close()
}

func (w *Writer) makeRoom() {
	if w.ticks == maxChunkTicks || len(w.ops) >= windowSize {
		w.Send()
	}
}

func (w *Writer) endRun() {
	if w.run > 0 {
		w.ops, w.run = appendOp(w.ops, opPlay, w.run), 0
	}
}
