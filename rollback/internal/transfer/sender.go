// Package transfer carries a saved world in chunks, over packets that may be
// lost. The receiver says what it has, and the sender repeats the rest:
// selective repeat over a sliding window, at a fixed rate.
package transfer

import (
	"time"

	"github.com/biota/biota/rollback/internal/wire"
)

const (
	// maxInFlight is how many chunks may be under way, from the first one missing.
	maxInFlight = 8 * wire.BitmapSize

	// spacing holds a transfer to 250 KB/s, so that it does not crowd out play.
	spacing = 4 * time.Millisecond

	// burst is how many chunks may leave at once, to make up for a long frame.
	burst = 16
)

// Save is a world at a confirmed tick. Its bytes never change, so senders share it.
type Save struct {
	Tick uint64
	Data []byte
}

// Sender sends one save to one peer.
type Sender struct {
	Save
	sent       [maxInFlight]attempt // by index, modulo maxInFlight
	nextSendAt time.Duration        // when the next chunk may leave
}

type attempt struct {
	index int // plus 1
	at    time.Duration
}

// Next returns a chunk that is due, if any. One that was sent is due again
// after retryAfter.
func (s *Sender) Next(now, retryAfter time.Duration, request *wire.SaveRequest) (wire.Chunk, bool) {
	if s.nextSendAt = max(s.nextSendAt, now-burst*spacing); s.nextSendAt > now {
		return wire.Chunk{}, false
	}
	if request.Tick != s.Tick {
		request = &wire.SaveRequest{}
	}
	count := wire.Chunks(len(s.Data))
	first := int(min(request.Next, uint64(count)))
	for i := range min(maxInFlight, count-first) {
		index := first + i
		last := &s.sent[index%maxInFlight]
		if request.Received[i/8]>>(i%8)&1 != 0 || last.index == index+1 && now-last.at < retryAfter {
			continue
		}
		*last = attempt{index + 1, now}
		s.nextSendAt += spacing
		data := s.Data[index*wire.ChunkSize:]
		return wire.Chunk{Tick: s.Tick, Size: len(s.Data), Index: index, Data: data[:min(len(data), wire.ChunkSize)]}, true
	}
	return wire.Chunk{}, false
}
