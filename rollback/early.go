package rollback

import (
	"github.com/biota/biota/internal/packet"
	"github.com/biota/biota/rollback/internal/member"
)

// maxUnacked is how many ticks of records may be under way to a peer, from the first
// that it lacks. It covers several round trips at the highest tick rate.
const maxUnacked = 1024

// stream says what a peer's records are. Those of two streams never mix.
type stream struct {
	branch member.Branch
	epoch  uint64
	rows   bool
}

// earlyRecords holds the records that arrived from a peer after a gap, until the gap
// is filled. Each status lists them anew, so it is always safe to forget them.
type earlyRecords struct {
	stream stream
	end    uint64        // one past the latest tick
	slots  []earlyRecord // by tick, modulo maxUnacked; nil until there is a gap
}

type earlyRecord struct {
	tick uint64 // plus 1
	data []byte
}

// switchTo forgets the records of any other stream.
func (e *earlyRecords) switchTo(s stream) {
	if e.stream != s {
		*e = earlyRecords{stream: s}
	}
}

func (e *earlyRecords) put(tick uint64, record []byte) {
	if e.slots == nil {
		e.slots = make([]earlyRecord, maxUnacked)
	}
	slot := &e.slots[tick%maxUnacked]
	slot.tick, slot.data, e.end = tick+1, append(slot.data[:0], record...), max(e.end, tick+1)
}

func (e *earlyRecords) get(tick uint64) (record []byte, ok bool) {
	if tick >= e.end {
		return nil, false
	}
	slot := &e.slots[tick%maxUnacked]
	return slot.data, slot.tick == tick+1
}

// list sets a bit for each record after next, which is the first tick missing.
func (e *earlyRecords) list(b *packet.Bitmap, next uint64) {
	for tick := next + 1; tick < min(e.end, next+maxUnacked); tick++ {
		if _, ok := e.get(tick); ok {
			b.Set(int(tick - next))
		}
	}
}
