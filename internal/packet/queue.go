package packet

import "github.com/biota/biota/transport"

// Queue holds copies of packets, end to end, for one who shares a transport and has read
// another's. Its owner bounds it. The zero Queue is empty.
type Queue struct {
	data    []byte
	packets []queued
	next    int // the first in packets that has not been taken
}

type queued struct {
	from       transport.Addr
	start, end int32 // in data
}

// Add appends a copy of a packet.
func (q *Queue) Add(from transport.Addr, packet []byte) {
	q.packets = append(q.packets, queued{from, int32(len(q.data)), int32(len(q.data) + len(packet))})
	q.data = append(q.data, packet...)
}

// Added returns how many packets were added since the last Reset, taken or not.
func (q *Queue) Added() int { return len(q.packets) }

// Take returns the oldest packet that has not been taken. The slice is good until Reset.
func (q *Queue) Take() (from transport.Addr, packet []byte, ok bool) {
	if q.next == len(q.packets) {
		return "", nil, false
	}
	p := q.packets[q.next]
	q.next++
	return p.from, q.data[p.start:p.end:p.end], true
}

// Reset empties the queue, and keeps its memory.
func (q *Queue) Reset() { *q = Queue{data: q.data[:0], packets: q.packets[:0]} }
