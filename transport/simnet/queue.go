package simnet

import (
	"time"

	"github.com/biota/biota/transport"
)

// maxQueued is the number of packets that a queue holds: more than 8 peers
// send in 8 seconds at 60 Hz.
const maxQueued = 4096

// datagram is a packet with the address of its other end.
type datagram struct {
	peer transport.Addr
	data []byte
}

// heapEntry stands for the packet in slots[slot]. It holds no pointer, so the heap
// moves it without write barriers.
type heapEntry struct {
	due   time.Duration
	order uint64
	slot  int
}

func (t heapEntry) before(u heapEntry) bool {
	return t.due < u.due || t.due == u.due && t.order < u.order
}

// queue holds packets in flight. heap is a binary min-heap by time, then by
// order of sending. Each slot is in exactly one of heap, free and returned.
type queue struct {
	heap     []heapEntry
	slots    []datagram
	free     []int
	returned int // one more than the slot that pop last returned, or 0
	pushed   uint64
}

// push copies p into the queue, unless that is full.
func (q *queue) push(due time.Duration, p datagram) bool {
	if len(q.heap) == maxQueued {
		return false
	}
	t := heapEntry{due, q.pushed, len(q.slots)}
	q.pushed++
	if n := len(q.free); n > 0 {
		t.slot, q.free = q.free[n-1], q.free[:n-1]
	} else {
		q.slots = append(q.slots, datagram{})
	}
	s := &q.slots[t.slot]
	s.peer, s.data = p.peer, append(s.data[:0], p.data...)

	i := len(q.heap)
	q.heap = append(q.heap, t)
	for i > 0 && t.before(q.heap[(i-1)/2]) {
		q.heap[i] = q.heap[(i-1)/2]
		i = (i - 1) / 2
	}
	q.heap[i] = t
	return true
}

// pop returns the first packet that is due. Its bytes are valid until the next pop.
func (q *queue) pop(now time.Duration) (datagram, bool) {
	if len(q.heap) == 0 || q.heap[0].due > now {
		return datagram{}, false
	}
	if q.returned != 0 {
		q.free = append(q.free, q.returned-1)
	}
	slot := q.heap[0].slot
	q.returned = slot + 1

	n := len(q.heap) - 1
	last, i := q.heap[n], 0
	for child := 1; child < n; child = 2*i + 1 {
		if child+1 < n && q.heap[child+1].before(q.heap[child]) {
			child++
		}
		if !q.heap[child].before(last) {
			break
		}
		q.heap[i], i = q.heap[child], child
	}
	q.heap[i] = last
	q.heap = q.heap[:n]
	return q.slots[slot], true
}
