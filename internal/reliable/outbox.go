package reliable

import (
	"slices"
	"time"

	"github.com/biota/biota/internal/packet"
)

// outbox is the sending half of a stream. Its positions are offsets in the stream, and
// base <= acked <= next <= end().
type outbox struct {
	data     []byte    // the pending messages
	ends     []uint64  // where each of them ends
	base     uint64    // where data starts
	acked    uint64    // all bytes before this have arrived
	next     uint64    // the first byte that was never sent
	inFlight []segment // sent and not acknowledged, in order
}

type segment struct {
	span
	sentAt time.Duration
}

func (o *outbox) end() uint64 { return o.base + uint64(len(o.data)) }

// sendable returns where the bytes end that the window lets out.
func (o *outbox) sendable() uint64 { return min(o.end(), o.acked+window) }

func (o *outbox) add(message []byte) {
	o.data = packet.AppendSized(o.data, message)
	o.ends = append(o.ends, o.end())
}

// due reports whether there are new bytes to send, or some that went out by lostAt.
func (o *outbox) due(lostAt time.Duration) bool {
	return o.next < o.sendable() || slices.ContainsFunc(o.inFlight, func(s segment) bool { return s.sentAt <= lostAt })
}

// appendSegments fills dst up to a length of limit, first with lost bytes and then with new ones.
func (o *outbox) appendSegments(dst []byte, limit int, now, lostAt time.Duration) []byte {
	for i := 0; i < len(o.inFlight); i++ {
		if o.inFlight[i].sentAt > lostAt {
			continue
		}
		// Lost neighbours go as one segment.
		lost, after := o.inFlight[i], i+1
		for ; after < len(o.inFlight) && o.inFlight[after].start == lost.end && o.inFlight[after].sentAt <= lostAt; after++ {
			lost.end = o.inFlight[after].end
		}
		var sent span
		if dst, sent = o.appendSegment(dst, limit, lost.span); sent.end == sent.start {
			return dst
		}
		o.inFlight = slices.Replace(o.inFlight, i, after, segment{sent, now})
		if lost.start = sent.end; lost.start < lost.end {
			o.inFlight = slices.Insert(o.inFlight, i+1, lost)
			return dst
		}
	}
	dst, sent := o.appendSegment(dst, limit, span{o.next, o.sendable()})
	if sent.end > sent.start {
		o.inFlight, o.next = append(o.inFlight, segment{sent, now}), sent.end
	}
	return dst
}

// appendSegment appends as much of s as fits, and returns that much of it.
func (o *outbox) appendSegment(dst []byte, limit int, s span) ([]byte, span) {
	room := max(0, limit-len(dst)-packet.NumberSize(s.start))
	room = max(0, room-packet.NumberSize(uint64(room)))
	if s.end = min(s.end, s.start+uint64(room)); s.end > s.start {
		dst = packet.AppendSized(packet.AppendNumbers(dst, s.start), o.data[s.start-o.base:s.end-o.base])
	}
	return dst, s
}

// acknowledge takes the spans that have arrived, the first of which starts at 0.
func (o *outbox) acknowledge(arrived []span) {
	kept := o.inFlight[:0]
	for _, s := range o.inFlight {
		for _, a := range arrived {
			if a.start <= s.start {
				s.start = max(s.start, a.end)
			}
		}
		if s.start < s.end {
			kept = append(kept, s)
		}
	}
	o.inFlight, o.acked = kept, o.next
	if len(kept) > 0 {
		o.acked = kept[0].start
	}
	for len(o.ends) > 0 && o.ends[0] <= o.acked {
		o.data, o.base, o.ends = o.data[o.ends[0]-o.base:], o.ends[0], o.ends[1:]
	}
	if len(o.data) == 0 {
		o.data, o.ends = nil, nil // a burst's memory is not kept
	}
}

// restart moves the pending messages to the start of the stream, as unsent.
func (o *outbox) restart() {
	for i := range o.ends {
		o.ends[i] -= o.base
	}
	*o = outbox{data: o.data, ends: o.ends}
}
