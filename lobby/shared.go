package lobby

// A lobby and its match share one transport. The lobby's packets start with a byte that
// starts none of a session's, so a session's travel as they are, at their full size.
// Whichever of the two receives first takes its own packets and queues the other's.

import (
	"github.com/biota/biota/internal/link"
	"github.com/biota/biota/internal/packet"
	"github.com/biota/biota/transport"
)

const (
	lobbyMark = 0xbb

	// maxQueued is more packets than a session gets in a slow frame while it downloads a state.
	maxQueued = 2048
)

// sharedTransport splits a transport in two.
type sharedTransport struct {
	inner transport.Transport
	lobby *share
	match *share // nil until a match is opened
}

// share is the transport of the lobby, or of one match.
type share struct {
	shared *sharedTransport
	queue  packet.Queue // what the other share has read for this one
	out    []byte       // scratch memory

	waiting bool // a match's session is on it, and has not got in
}

var _ link.WaitObserver = (*share)(nil)

func newSharedTransport(inner transport.Transport) *sharedTransport {
	t := &sharedTransport{inner: inner}
	t.lobby = &share{shared: t}
	return t
}

// openMatch returns the share of a new match. The last one's gets no more packets, so
// that a session that is still leaving does not take them from its successor.
func (t *sharedTransport) openMatch() transport.Transport {
	t.match = &share{shared: t}
	return t.match
}

// ObserveWaiting implements [link.WaitObserver].
func (s *share) ObserveWaiting(waiting bool) { s.waiting = waiting }

func (s *share) Send(to transport.Addr, packet []byte) error {
	if s == s.shared.lobby {
		s.out = append(append(s.out[:0], lobbyMark), packet...)
		packet = s.out
	}
	return s.shared.inner.Send(to, packet)
}

func (s *share) Receive() (from transport.Addr, packet []byte, ok bool) {
	if from, packet, ok = s.queue.Take(); ok {
		return from, packet, true
	}
	s.queue.Reset()
	for range maxQueued { // so that a flood cannot hold up the frame for ever
		if from, packet, ok = s.shared.inner.Receive(); !ok {
			break
		}
		owner := s.shared.match
		if len(packet) > 0 && packet[0] == lobbyMark {
			owner, packet = s.shared.lobby, packet[1:]
		}
		if owner == s {
			return from, packet, true
		}
		if owner != nil && owner.queue.Added() < maxQueued && len(packet) <= transport.MaxPacket {
			owner.queue.Add(from, packet)
		}
	}
	return "", nil, false
}
