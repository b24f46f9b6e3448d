package lobby

// A lobby and its match share one transport. The lobby's packets start with a byte that
// starts none of a session's, so a session's travel as they are, at their full size.
// Whichever of the two receives first takes its own packets and queues the other's.

import (
	"github.com/biota/biota/internal/link"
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
	queue  []queued
	next   int    // the first in queue that has not been received
	data   []byte // of all in queue
	out    []byte // scratch memory

	waiting bool // a match's session is on it, and has not got in
}

var _ link.WaitObserver = (*share)(nil)

type queued struct {
	from       transport.Addr
	start, end int // in share.data
}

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
	if s.next < len(s.queue) {
		q := s.queue[s.next]
		s.next++
		return q.from, s.data[q.start:q.end:q.end], true
	}
	s.queue, s.data, s.next = s.queue[:0], s.data[:0], 0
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
		if owner != nil && len(owner.queue) < maxQueued && len(packet) <= transport.MaxPacket {
			owner.queue = append(owner.queue, queued{from, len(owner.data), len(owner.data) + len(packet)})
			owner.data = append(owner.data, packet...)
		}
	}
	return "", nil, false
}
