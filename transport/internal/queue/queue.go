// Package queue hands packets from goroutines that wait on sockets to callers
// that must not wait, and back.
package queue

import (
	"encoding/binary"
	"sync"
	"sync/atomic"

	"github.com/biota/biota/transport"
)

const (
	headerSize   = 3        // one byte for the address's length, two for the packet's
	maxIdleBytes = 16 << 10 // a buffer that a burst grew past this is freed once it is drained
	maxNames     = 256      // so that forged senders cannot grow the cache of addresses
)

// Queue is a first-in, first-out queue of packets, with any number of
// producers and one consumer. Producers append records to back; the consumer
// reads front and swaps the two when it runs out. Neither holds more than limit
// bytes, and steady traffic allocates nothing.
type Queue struct {
	mu       sync.Mutex
	back     []byte
	limit    int
	ready    chan struct{}
	nonEmpty atomic.Bool // back is not empty, so that polling an empty queue takes no lock

	front []byte
	next  int
	names map[transport.Addr]transport.Addr
}

// New returns a queue that buffers up to limit bytes between two reads by its consumer.
func New(limit int) *Queue {
	return &Queue{limit: limit, ready: make(chan struct{}, 1)}
}

// Push copies in a packet of up to 65,535 bytes with an address of up to 255,
// and reports whether there was room.
func Push[A ~string | ~[]byte](q *Queue, addr A, packet []byte) bool {
	q.mu.Lock()
	fits := len(addr) <= 0xff && len(packet) <= 0xffff && len(q.back)+headerSize+len(addr)+len(packet) <= q.limit
	if fits {
		b := binary.LittleEndian.AppendUint16(append(q.back, byte(len(addr))), uint16(len(packet)))
		q.back = append(append(b, addr...), packet...)
		q.nonEmpty.Store(true)
	}
	q.mu.Unlock()
	select {
	case q.ready <- struct{}{}:
	default:
	}
	return fits
}

// Ready returns a channel that is signalled after a Push. Signals are merged, so a
// consumer that receives one must Pop until the queue is empty.
func (q *Queue) Ready() <-chan struct{} { return q.ready }

// Pop returns the oldest packet, which is valid until the next Pop.
func (q *Queue) Pop() (addr transport.Addr, packet []byte, ok bool) {
	if q.next == len(q.front) {
		if cap(q.front) > maxIdleBytes {
			q.front, q.next = nil, 0
		}
		if !q.nonEmpty.Load() {
			return "", nil, false
		}
		q.mu.Lock()
		q.front, q.back, q.next = q.back, q.front[:0], 0
		q.nonEmpty.Store(false)
		q.mu.Unlock()
	}
	record := q.front[q.next:]
	start := headerSize + int(record[0])
	end := start + int(binary.LittleEndian.Uint16(record[1:]))
	q.next += end
	return q.intern(record[headerSize:start]), record[start:end:end], true
}

// intern returns name as an Addr, with no allocation if it was seen recently.
func (q *Queue) intern(name []byte) transport.Addr {
	if addr, ok := q.names[transport.Addr(name)]; ok {
		return addr
	}
	if q.names == nil || len(q.names) == maxNames {
		q.names = map[transport.Addr]transport.Addr{}
	}
	addr := transport.Addr(name)
	q.names[addr] = addr
	return addr
}
