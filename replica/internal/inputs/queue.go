// Package inputs carries a client's inputs to the server's ticks, as bytes.
//
// The client numbers its inputs, and repeats those not yet acknowledged in each packet
// ([Log]). The server queues them and uses one a tick ([Queue]). When none is there it does
// without, and the later ones are used a tick later, so none is lost to a short delay. It
// reports how many are waiting, and the client runs a little faster or slower to keep that
// small but above zero ([Pacer]).
package inputs

import (
	"slices"

	"github.com/biota/biota/internal/packet"
	"github.com/biota/biota/replica/internal/wire"
)

// Queue is one client's inputs on the server.
type Queue struct {
	Received uint64 // the number of the newest input
	Used     uint64 // and of the last that a tick has used

	size, tickRate int
	waiting        []uint64 // their numbers
	records        []byte   // and their bytes
	last           []byte   // the input numbered Used
	missed         int      // how many ticks in a row have had none
}

// Counts are of inputs that went wrong.
type Counts struct {
	Missed  uint64 // ticks for which a client's input was late
	Skipped uint64 // inputs that no tick used
}

// NewQueue returns a queue for inputs of a size in bytes.
func NewQueue(size, tickRate int) Queue {
	return Queue{size: size, tickRate: tickRate, last: make([]byte, size)}
}

// Unpack returns the bytes of the inputs that are new to the queue, in buf's memory.
func (q *Queue) Unpack(buf []byte, in *wire.Inputs) (all, fresh []byte, err error) {
	if all, err = packet.Unpack(buf, in.Packed, in.Count, q.size); err != nil {
		return all, nil, err
	}
	return all, all[len(all)-q.countNew(in)*q.size:], nil
}

func (q *Queue) countNew(in *wire.Inputs) int {
	end := in.First + uint64(in.Count)
	return int(end - min(max(in.First, q.Received+1), end))
}

// Add takes what Unpack returned as fresh.
func (q *Queue) Add(in *wire.Inputs, fresh []byte, counts *Counts) {
	n := q.countNew(in)
	if n == 0 {
		return
	}
	q.Received = in.First + uint64(in.Count) - 1
	for i := range uint64(n) {
		q.waiting = append(q.waiting, q.Received+1-uint64(n)+i)
	}
	q.records = append(q.records, fresh...)
	// A backlog is lag. A short one is left for the client to slow down for.
	if len(q.waiting) > q.tickRate/2+4 {
		skipped := len(q.waiting) - targetSpare(q.tickRate) - 1
		counts.Skipped += uint64(skipped)
		q.drop(skipped)
	}
}

func (q *Queue) drop(n int) {
	q.waiting, q.records = slices.Delete(q.waiting, 0, n), slices.Delete(q.records, 0, n*q.size)
}

// Next returns the input for a tick, or false for the zero value. Its bytes are good
// until the next call.
func (q *Queue) Next(counts *Counts) ([]byte, bool) {
	if len(q.waiting) > 0 {
		q.Used, q.missed = q.waiting[0], 0
		copy(q.last, q.records)
		q.drop(1)
		return q.last, true
	}
	if q.Used == 0 {
		return nil, false
	}
	q.missed++
	counts.Missed++
	return q.last, q.missed <= q.tickRate/4
}

// Spare returns how many inputs are waiting.
func (q *Queue) Spare() int { return len(q.waiting) }
