package wire

import "github.com/biota/biota/internal/packet"

// MaxBatch is the most ticks in a batch.
const MaxBatch = 256

// Batch holds the inputs of consecutive ticks, one record of fixed width each.
type Batch struct {
	Rows   bool // records are final rows, not the sender's own inputs
	First  uint64
	Count  int
	Packed []byte
}

// Unpack returns the batch's records, in buf's memory.
func (batch *Batch) Unpack(buf []byte, width int) ([]byte, error) {
	return packet.Unpack(buf, batch.Packed, batch.Count, width)
}
