// Package wire encodes what is inside the sealed packets between a server and a client, as
// docs/replica-protocol.md specifies. Its decoders accept any bytes, and the slices that they
// return point into those.
//
// A frame is a tick as the protocol counts it. Unlike a world's tick, it never goes back.
package wire

import (
	"github.com/biota/biota/internal/packet"
	"github.com/biota/biota/internal/plan"
)

// The sizes of what a State carries.
const (
	MaxPayload = 1100 // for its bundle, messages, chunk and objects together
	ChunkSize  = 1024 // a longer bundle or object is sent in chunks of this size
)

// The limits on what is sent in chunks.
const (
	Lanes       = 17      // how many transfers run at once, each in a lane
	BundleLane  = 0       // the others carry one entry each
	ChunkWindow = 256     // no chunk is sent further than this past the first that is missing
	MaxTransfer = 1 << 30 // in bytes
)

// PredictedAbove is the greatest generation that a server hands out. A client predicts under those above.
const PredictedAbove = plan.MaxGen - 1<<17

// SlotOf returns an ID without its generation, which is how both ends name a slot.
func SlotOf(id plan.ID) plan.ID { return id &^ plan.MaxGen }

// Window returns for how many frames a packet may still be taken and acknowledged.
func Window(tickRate int) uint64 { return uint64(max(4*tickRate, 16)) }

// State is a packet from the server.
type State struct {
	Frame    uint64
	Report   Report
	Bundle   []byte // see [Bundle]; nil if there is none
	Messages []byte // a part of the reliable stream
	Chunk    Chunk
	Probe    uint64 // if not 0, to be echoed, which proves a new address
	Goodbye  Goodbye
	Objects  []byte // entries
}

// Report tells a client how its inputs are arriving. Each frame's first packet has one.
type Report struct {
	Present   bool
	Received  uint64 // the number of the newest input
	Spare     uint64 // how many are waiting for later ticks
	RoundTrip uint64 // in milliseconds
}

// Chunk is a piece of a transfer, which is a frame and then a bundle or one entry.
type Chunk struct {
	Lane   int
	Serial uint64 // rises with each transfer, from 1; 0 if there is no chunk
	Size   int    // of the whole transfer
	Index  int
	Data   []byte
}

// Append encodes s.
func (s *State) Append(dst []byte) []byte {
	r, c := &s.Report, &s.Chunk
	dst = append(packet.AppendNumbers(dst, s.Frame),
		packet.Flags(r.Present, s.Bundle != nil, len(s.Messages) > 0, c.Serial != 0, s.Probe != 0, s.Goodbye.Ending != 0))
	if r.Present {
		dst = packet.AppendNumbers(dst, r.Received, r.Spare, r.RoundTrip)
	}
	if s.Bundle != nil {
		dst = packet.AppendSized(dst, s.Bundle)
	}
	if len(s.Messages) > 0 {
		dst = packet.AppendSized(dst, s.Messages)
	}
	if c.Serial != 0 {
		dst = append(packet.AppendNumbers(dst, uint64(c.Lane), c.Serial, uint64(c.Size), uint64(c.Index)), c.Data...)
	}
	if s.Probe != 0 {
		dst = little.AppendUint64(dst, s.Probe)
	}
	if s.Goodbye.Ending != 0 {
		dst = s.Goodbye.append(dst)
	}
	return append(dst, s.Objects...)
}

// Decode replaces s.
func (s *State) Decode(src []byte) error {
	r := packet.NewReader(src)
	*s = State{Frame: r.Number()}
	var bundle, messages, chunk, probe, goodbye bool
	r.Flags(&s.Report.Present, &bundle, &messages, &chunk, &probe, &goodbye)
	if s.Report.Present {
		s.Report.Received, s.Report.Spare, s.Report.RoundTrip = r.Number(), r.UpTo(1<<20), r.UpTo(1<<30)
	}
	if bundle {
		s.Bundle = r.Sized(MaxPayload)
	}
	if messages {
		s.Messages = r.Sized(MaxPayload)
	}
	if c := &s.Chunk; chunk {
		c.Lane, c.Serial, c.Size, c.Index = int(r.UpTo(Lanes-1)), r.Number(), int(r.UpTo(MaxTransfer)), int(r.UpTo(MaxTransfer/ChunkSize))
		left := c.Size - c.Index*ChunkSize
		r.Require(c.Serial != 0 && left > 0)
		c.Data = r.Bytes(min(max(left, 0), ChunkSize))
	}
	if probe {
		s.Probe = r.Fixed(8)
	}
	if goodbye {
		s.Goodbye = readGoodbye(&r)
	}
	s.Objects = r.Rest()
	return r.End()
}

// Bundle is what takes effect at once: the objects that a client controls, and its last
// input that they show.
type Bundle struct {
	Frame   uint64 // not encoded: it is that of the packet or transfer
	Used    uint64 // the input's number
	Tick    uint64 // the world's
	Entries []byte
}

// Append encodes b.
func (b *Bundle) Append(dst []byte) []byte {
	return append(packet.AppendRelative(packet.AppendNumbers(dst, b.Used), b.Frame, b.Tick), b.Entries...)
}

// Decode replaces b.
func (b *Bundle) Decode(frame uint64, src []byte) error {
	r := packet.NewReader(src)
	*b = Bundle{frame, r.Number(), r.Relative(frame), r.Rest()}
	return r.End()
}
