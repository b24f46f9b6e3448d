package publish

// A bundle or an entry that does not fit a packet is sent as a transfer: its bytes as of one
// frame, in chunks, each repeated until it is acknowledged. Its entries send nothing else
// meanwhile. Then they are acknowledged as of that frame, and go on from there.

import (
	"slices"

	"github.com/biota/biota/replica/internal/wire"
)

// transfers are those that a stream has running. Few run at once, which bounds what the client
// must keep of them.
type transfers struct {
	lanes  [wire.Lanes]*transfer
	serial uint64
}

type transfer struct {
	lane          int
	serial, frame uint64
	head, body    []byte // the body may be shared with other streams
	items         []sent // nil once it has ended
	chunks        []chunkState
	first         int // the first chunk that has not arrived
}

type chunkState byte

const (
	chunkDue chunkState = iota
	chunkOnItsWay
	chunkArrived
)

// freeLane returns a lane for an entry, or false.
func (ts *transfers) freeLane() (int, bool) {
	i := slices.Index(ts.lanes[wire.BundleLane+1:], nil)
	return wire.BundleLane + 1 + i, i >= 0
}

// startTransfer takes a head that is shorter than a chunk.
func (s *Stream) startTransfer(lane int, head, body []byte, items []sent) {
	s.transfers.serial++
	chunks := (len(head) + len(body) + wire.ChunkSize - 1) / wire.ChunkSize
	t := &transfer{
		lane: lane, serial: s.transfers.serial, frame: s.source.frame,
		head: head, body: body, items: items, chunks: make([]chunkState, chunks),
	}
	s.transfers.lanes[lane] = t
	for _, item := range items {
		item.entry.transfer = t
	}
}

// nextDue returns the first chunk that is to be sent, or false.
func (t *transfer) nextDue() (int, bool) {
	i := slices.Index(t.chunks[t.first:min(t.first+wire.ChunkWindow, len(t.chunks))], chunkDue)
	return t.first + i, i >= 0
}

// chunk returns the i-th chunk, which may be in buf's memory.
func (t *transfer) chunk(i int, buf *[wire.ChunkSize]byte) wire.Chunk {
	start := i*wire.ChunkSize - len(t.head)
	data := t.body[max(start, 0):min(start+wire.ChunkSize, len(t.body))]
	if i == 0 {
		data = append(append(buf[:0], t.head...), data...)
	}
	return wire.Chunk{Lane: t.lane, Serial: t.serial, Size: len(t.head) + len(t.body), Index: i, Data: data}
}

func (t *transfer) chunkLost(i int) {
	if t.items != nil && t.chunks[i] == chunkOnItsWay {
		t.chunks[i] = chunkDue
	}
}

func (s *Stream) chunkArrived(t *transfer, i int) {
	if t.items == nil {
		return
	}
	t.chunks[i] = chunkArrived
	for t.first < len(t.chunks) && t.chunks[t.first] == chunkArrived {
		t.first++
	}
	if t.first == len(t.chunks) {
		for _, item := range s.endTransfer(t) {
			s.arrived(item, t.frame)
		}
	}
}

// cancelTransfer stops sending an object that the client no longer needs as it was. The bundle's
// transfer always runs to its end, since its other entries wait for it.
func (s *Stream) cancelTransfer(e *entry) {
	if t := e.transfer; t != nil && t.lane != wire.BundleLane {
		s.source.versions.release(s.endTransfer(t)[0].version)
	}
}

func (s *Stream) endTransfer(t *transfer) []sent {
	items := t.items
	for _, item := range items {
		item.entry.transfer, item.entry.size = nil, unknownSize
	}
	s.transfers.lanes[t.lane] = nil
	t.items, t.body, t.chunks = nil, nil, nil
	return items
}
