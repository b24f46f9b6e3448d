package queue

import (
	"sync/atomic"

	"github.com/biota/biota/transport"
)

// Share counts one sender's bytes in a queue that has many, so that a sender who floods loses
// only its own packets. It is safe for concurrent use.
type Share struct{ unread atomic.Int64 }

// Push queues a copy of a packet and returns true, unless the packet is too large, the queue is
// full, or the sender would have more than limit bytes in it.
func (s *Share) Push(q *Queue, limit int64, from transport.Addr, packet []byte) bool {
	if s.unread.Add(cost(from, packet)) <= limit && len(packet) <= transport.MaxPacket && Push(q, from, packet) {
		return true
	}
	s.Release(from, packet)
	return false
}

// Release gives back the bytes of a packet that has been popped.
func (s *Share) Release(from transport.Addr, packet []byte) { s.unread.Add(-cost(from, packet)) }

// cost is at least what a packet takes up in a queue.
func cost(from transport.Addr, packet []byte) int64 { return int64(8 + len(from) + len(packet)) }
