package reliable

import (
	"encoding/binary"
	"slices"

	"github.com/biota/biota/internal/packet"
)

const (
	// maxRuns is how many runs of bytes are kept after a gap. A segment that would
	// make another is treated as lost.
	maxRuns = 16

	// ackCopies is in how many parts an acknowledgement goes out. Only the first makes
	// the stream Due.
	ackCopies = 3
)

// inbox is the receiving half of a stream. Its positions are offsets in the stream, and
// base <= taken <= whole <= arrived.
type inbox struct {
	data     []byte // with zeros for the gaps
	base     uint64 // where data starts
	taken    uint64 // next has returned the messages before this
	whole    uint64 // where the last complete message ends
	arrived  uint64 // the first byte that is missing
	runs     []span // what has arrived after that, in order, with a gap before each
	acksOwed int
}

// add keeps a segment, if there is room for it.
func (in *inbox) add(offset uint64, data []byte, maxMessage int) {
	in.acksOwed = ackCopies // also for a repeat, which shows that an acknowledgement was lost
	limit := in.taken + uint64(binary.MaxVarintLen64+maxMessage+window)
	s := span{max(offset, in.arrived), min(offset+uint64(len(data)), limit)}
	if s.start >= s.end || !in.markArrived(s) {
		return
	}
	in.data, in.base = in.data[in.taken-in.base:], in.taken
	if missing := int(s.end-in.base) - len(in.data); missing > 0 {
		in.data = append(in.data, make([]byte, missing)...)
	}
	copy(in.data[s.start-in.base:], data[s.start-offset:s.end-offset])
}

// markArrived joins s with the runs that it touches, or returns false if it would be a run too many.
func (in *inbox) markArrived(s span) bool {
	first := 0
	for first < len(in.runs) && in.runs[first].end < s.start {
		first++
	}
	after := first
	for ; after < len(in.runs) && in.runs[after].start <= s.end; after++ {
		s = span{min(s.start, in.runs[after].start), max(s.end, in.runs[after].end)}
	}
	switch {
	case s.start == in.arrived:
		in.arrived, in.runs = s.end, slices.Delete(in.runs, 0, after)
	case after == first && len(in.runs) == maxRuns:
		return false
	default:
		in.runs = slices.Replace(in.runs, first, after, s)
	}
	return true
}

// findMessages moves whole past the messages that are complete.
func (in *inbox) findMessages(maxMessage int) error {
	for {
		length, n := binary.Uvarint(in.data[in.whole-in.base : in.arrived-in.base])
		if n < 0 || length > uint64(maxMessage) {
			return packet.ErrMalformed
		}
		end := in.whole + uint64(n) + length
		if n == 0 || end > in.arrived {
			return nil
		}
		in.whole = end
	}
}

func (in *inbox) next() ([]byte, bool) {
	if in.taken == in.whole {
		return nil, false
	}
	r := packet.NewReader(in.data[in.taken-in.base : in.whole-in.base])
	message := r.Sized(r.Len())
	in.taken = in.whole - uint64(r.Len())
	return message, true
}

// appendAck appends an acknowledgement, or returns false if there is no room. Its runs
// get at most half of the room, so that they never crowd out the segments.
func (in *inbox) appendAck(dst []byte, room int) ([]byte, bool) {
	if packet.NumberSize(in.arrived)+1 > room {
		return dst, false
	}
	limit := len(dst) + room/2
	dst = packet.AppendNumbers(dst, in.arrived, 0)
	countAt, end := len(dst)-1, in.arrived
	for _, run := range in.runs {
		gap, length := run.start-end, run.end-run.start
		if len(dst)+packet.NumberSize(gap)+packet.NumberSize(length) > limit {
			break
		}
		dst, end = packet.AppendNumbers(dst, gap, length), run.end
		dst[countAt]++
	}
	in.acksOwed = max(0, in.acksOwed-1)
	return dst, true
}
