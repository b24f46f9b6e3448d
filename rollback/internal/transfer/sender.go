// Package transfer carries a saved world in chunks, over packets that may be
// lost. The receiver says what it has, and the sender repeats the rest:
// selective repeat over a sliding window, at a rate that follows the path's.
package transfer

import (
	"iter"
	"time"

	"github.com/biota/biota/internal/packet"
	"github.com/biota/biota/rollback/internal/wire"
)

// maxInFlight is how many chunks may be under way, from the first one missing.
const maxInFlight = packet.BitmapBits

// Save is a world at a confirmed tick. Its bytes never change, so senders share it.
type Save struct {
	Tick uint64
	Data []byte
}

// Path is what the link's other traffic has shown of the way to the receiver.
type Path struct {
	RoundTrip  time.Duration // smoothed
	RetryAfter time.Duration // when a packet that is not acknowledged counts as lost
	Loss       float64       // the share that is lost with no transfer to blame
}

// Sender sends one save to one peer.
type Sender struct {
	Save
	sent  [maxInFlight]attempt // by index, modulo maxInFlight
	acked int                  // how many chunks the receiver has reported
	pacer pacer
}

type attempt struct {
	index int // plus 1
	at    time.Duration
}

// Due yields the chunks to send now, which are the first that are unsent or lost.
func (s *Sender) Due(now time.Duration, path Path, request *wire.SaveRequest) iter.Seq[wire.Chunk] {
	return func(yield func(wire.Chunk) bool) {
		if request.Tick != s.Tick {
			request = &wire.SaveRequest{}
		}
		count := wire.Chunks(len(s.Data))
		first := int(min(request.Next, uint64(count)))
		acked := first + request.Received.Count()
		s.pacer.update(now, path, max(0, acked-s.acked))
		s.acked = acked
		underWay := func(i int) bool {
			last := s.sent[(first+i)%maxInFlight]
			return last.index == first+i+1 && now-last.at < path.RetryAfter
		}
		window, room := min(maxInFlight, count-first), s.pacer.maxUnderWay(path)
		for i := range window {
			if !request.Received.Has(i) && underWay(i) {
				room--
			}
		}
		for i := 0; i < window && room > 0 && s.pacer.ready(); i++ {
			if request.Received.Has(i) || underWay(i) {
				continue
			}
			index := first + i
			last := &s.sent[index%maxInFlight]
			s.pacer.spend(last.index == index+1)
			*last = attempt{index + 1, now}
			room--
			data := s.Data[index*wire.ChunkSize:]
			if !yield(wire.Chunk{Tick: s.Tick, Size: len(s.Data), Index: index, Data: data[:min(len(data), wire.ChunkSize)]}) {
				return
			}
		}
	}
}
