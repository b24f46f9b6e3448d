// Package reliable carries messages between two ends, each once and in order, in the
// spare room of packets that may be lost, repeated or reordered. It has no socket or
// clock. Its owner seals the packets, and does this with each:
//
//	body = stream.Append(body, room, now, roundTrip) // when sending; Due says whether to send for its sake
//	err := stream.Receive(part)                      // when receiving, and then call Next until it has no more
package reliable

// Each direction is a stream of bytes, in which a message is a varint length and its
// contents. So a message may span packets, and a packet can take whatever fits.
//
// What one packet carries is a part. It acknowledges the bytes that have arrived, and
// has some segments, each a run of the stream's bytes:
//
//	number  all bytes before this offset have arrived
//	number  how many later runs have arrived, and for each, the gap before it and its length
//	then, to the end: a segment's offset, its length and its bytes
//
// A segment that stays unacknowledged for a little over a round trip is sent again. No
// byte is sent, or kept by the receiver, more than a window past the first one missing.

import (
	"errors"
	"time"

	"github.com/biota/biota/internal/packet"
)

// window is how many bytes may be on their way, and so the most that a round trip carries.
const window = 32 << 10

// MinRoom is the room in which Append is sure to make progress.
const MinRoom = 32

// The errors of Send.
var (
	ErrTooLong = errors.New("the message is too long")
	ErrFull    = errors.New("too many messages are not yet acknowledged")
)

// Limits bound a stream's memory. It holds at most MaxPending messages to send, and
// one message and 32 KiB that it has received.
type Limits struct {
	MaxMessage int // in bytes; the same at both ends
	MaxPending int // messages that are not yet acknowledged
}

// Stream is one end. It allocates nothing until there are messages.
type Stream struct {
	limits Limits
	out    outbox
	in     inbox
}

// New returns an end that has sent and received nothing.
func New(limits Limits) *Stream { return &Stream{limits: limits} }

// RetryAfter returns how long a packet may go unacknowledged before it counts as lost.
func RetryAfter(roundTrip time.Duration) time.Duration { return roundTrip*5/4 + 60*time.Millisecond }

// Send queues a copy of a message, which may be empty.
func (s *Stream) Send(message []byte) error {
	switch {
	case len(message) > s.limits.MaxMessage:
		return ErrTooLong
	case s.Pending() >= s.limits.MaxPending:
		return ErrFull
	}
	s.out.add(message)
	return nil
}

// Pending returns the number of messages that the other end has not acknowledged.
func (s *Stream) Pending() int { return len(s.out.ends) }

// Due reports whether there are bytes or an acknowledgement that should go out now.
// An owner that sends packets all the time need not ask.
func (s *Stream) Due(now, roundTrip time.Duration) bool {
	return s.in.acksOwed == ackCopies || s.out.due(now-RetryAfter(roundTrip))
}

// Append appends a part of at most room bytes, or nothing if there is nothing to say.
// now is on any clock that does not go back. The part does not hold its own length, so
// the owner puts it last in the packet, or sends the length.
func (s *Stream) Append(dst []byte, room int, now, roundTrip time.Duration) []byte {
	lostAt := now - RetryAfter(roundTrip)
	if s.in.acksOwed == 0 && !s.out.due(lostAt) {
		return dst
	}
	limit := len(dst) + room
	dst, ok := s.in.appendAck(dst, room)
	if !ok {
		return dst
	}
	return s.out.appendSegments(dst, limit, now, lostAt)
}

// Receive takes a part that the other end's Append made, which may be empty. If it is
// malformed, none of it is taken. A message that is over MaxMessage is an error too,
// and nothing after it is ever delivered.
func (s *Stream) Receive(part []byte) error {
	if len(part) == 0 {
		return nil
	}
	r := packet.NewReader(part)
	var buf [1 + maxRuns]span
	acked := readAck(&r, buf[:0])
	r.Require(acked[len(acked)-1].end <= s.out.next)
	segments := r
	for r.Len() > 0 {
		readSegment(&r)
	}
	if err := r.End(); err != nil {
		return err
	}
	s.out.acknowledge(acked)
	for segments.Len() > 0 {
		offset, data := readSegment(&segments)
		s.in.add(offset, data, s.limits.MaxMessage)
	}
	return s.in.findMessages(s.limits.MaxMessage)
}

// Next returns the next message, if all of it has arrived. The slice is good until the
// next Receive. Messages that are not taken fill the window and hold up the sender.
func (s *Stream) Next() (message []byte, ok bool) { return s.in.next() }

// Restart begins again with another end that is new. What was received and not taken is
// dropped. Pending messages are kept, though the old end may have had some of them.
// The owner must see to it that no part from before reaches either end.
func (s *Stream) Restart() {
	s.in = inbox{}
	s.out.restart()
}

// span is the bytes of a stream from start up to end.
type span struct{ start, end uint64 }

// readAck appends the spans that have arrived, in order. The first starts at 0.
func readAck(r *packet.Reader, acked []span) []span {
	end := r.Number()
	acked = append(acked, span{0, end})
	for range r.UpTo(maxRuns) {
		start := end + r.UpTo(1<<32)
		end = start + r.UpTo(1<<32)
		acked = append(acked, span{start, end})
	}
	return acked
}

func readSegment(r *packet.Reader) (offset uint64, data []byte) {
	offset, data = r.Number(), r.Sized(window)
	r.Require(len(data) > 0)
	return offset, data
}
