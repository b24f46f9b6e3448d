package inputs

import (
	"slices"

	"github.com/biota/biota/internal/packet"
	"github.com/biota/biota/replica/internal/wire"
)

// Log is a client's inputs whose results the server has not yet sent. They are those
// after Confirmed, up to Newest.
type Log struct {
	Confirmed, Newest uint64

	size     int
	received uint64 // the server has had this one
	records  []byte
	packed   []byte
}

// NewLog returns a log for inputs of a size in bytes.
func NewLog(size int) Log { return Log{size: size} }

// Len counts the inputs.
func (l *Log) Len() int { return int(l.Newest - l.Confirmed) }

// Add appends an input, and drops the oldest if there are then more than limit.
func (l *Log) Add(input []byte, limit uint64) {
	l.records = append(l.records, input...)
	l.Newest++
	if l.Newest > limit {
		l.Confirm(l.Newest - limit)
	}
}

// At returns an input that the log holds.
func (l *Log) At(number uint64) []byte {
	return l.records[int(number-l.Confirmed-1)*l.size:][:l.size]
}

// Confirm drops the inputs up to a number.
func (l *Log) Confirm(number uint64) {
	number = min(number, l.Newest)
	if number > l.Confirmed {
		l.records, l.Confirmed = slices.Delete(l.records, 0, int(number-l.Confirmed)*l.size), number
	}
}

// Acknowledge notes that the inputs up to a number need not be sent again.
func (l *Log) Acknowledge(number uint64) { l.received = max(l.received, min(number, l.Newest)) }

// Pack returns the newest inputs that the server lacks, as many as fit a packet. They are
// good until the next call.
func (l *Log) Pack() wire.Inputs {
	count := int(min(l.Newest-max(l.received, l.Confirmed), wire.MaxInputs))
	for {
		l.packed = packet.Pack(l.packed[:0], l.records[len(l.records)-count*l.size:], l.size)
		if len(l.packed) <= wire.MaxInputBytes {
			return wire.Inputs{First: l.Newest + 1 - uint64(count), Count: count, Packed: l.packed}
		}
		count = max(1, count*wire.MaxInputBytes/len(l.packed))
	}
}
