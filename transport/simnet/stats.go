package simnet

import (
	"fmt"

	"github.com/biota/biota/transport"
)

// Stats counts packets. Sent plus Duplicated equals the sum of Delivered,
// Lost, Blocked, Overflowed and those still queued.
type Stats struct {
	Sent       uint64 // accepted by Send
	Bytes      uint64 // the size of those
	Delivered  uint64 // returned by Receive, or passed on by a Wrapper
	Lost       uint64 // dropped by Link.Loss
	Duplicated uint64 // copies made by Link.Duplicate
	Reordered  uint64 // held back by Link.Reorder
	Blocked    uint64 // sent across a cut, or to an endpoint that was absent or replaced
	Overflowed uint64 // dropped because 4,096 packets were already queued
	Oversized  uint64 // refused by Send as larger than transport.MaxPacket
}

// accept counts a packet that is handed to Send.
func (s *Stats) accept(packet []byte) error {
	if len(packet) > transport.MaxPacket {
		s.Oversized++
		return fmt.Errorf("simnet: %d bytes: %w", len(packet), transport.ErrTooLarge)
	}
	s.Sent++
	s.Bytes += uint64(len(packet))
	return nil
}
