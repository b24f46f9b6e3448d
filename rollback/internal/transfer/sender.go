// Package transfer carries a saved world in pieces, over packets that may be
// lost. The receiver says what it has, and the sender repeats the rest.
package transfer

import (
	"time"

	"github.com/biota/biota/rollback/internal/wire"
)

const (
	// window is how many pieces may be under way, from the first one missing.
	window = 8 * wire.MaxHeld

	// spacing holds a transfer to 250 KB/s, so that it does not crowd out play.
	spacing = 4 * time.Millisecond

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
	sent [window]attempt // by index, modulo window
	free time.Duration   // when the next piece may leave
}

type attempt struct {
	index int // plus 1
	at    time.Duration
}

// Next returns a piece that is due, if any. One that was sent is due again
// after patience.
func (s *Sender) Next(now, patience time.Duration, want *wire.Want) (wire.Piece, bool) {
	if s.free = max(s.free, now-burst*spacing); s.free > now {
		return wire.Piece{}, false
	}
	if want.Tick != s.Tick {
		want = &wire.Want{}
	}
	count := wire.Pieces(len(s.Data))
	first := int(min(want.Next, uint64(count)))
	for i := range min(window, count-first) {
		index := first + i
		last := &s.sent[index%window]
		if want.Held[i/8]>>(i%8)&1 != 0 || last.index == index+1 && now-last.at < patience {
			continue
		}
		*last = attempt{index + 1, now}
		s.free += spacing
		data := s.Data[index*wire.PieceSize:]
		return wire.Piece{Tick: s.Tick, Size: len(s.Data), Index: index, Data: data[:min(len(data), wire.PieceSize)]}, true
	}
	return wire.Piece{}, false
}
