package replica

import (
	"errors"
	"time"

	"github.com/biota/biota/internal/packet"
	"github.com/biota/biota/internal/seal"
	"github.com/biota/biota/replica/internal/mirror"
)

// Dropped counts, by cause, the packets that were ignored.
type Dropped struct {
	Malformed uint64 // too short or too long, or with contents that make no sense
	WrongKey  uint64 // not sealed under the right key, or with a false token
	Replayed  uint64 // seen before, or too late to be of use; networks do this too
	Foreign   uint64 // for no room or connection here
	Excess    uint64 // over a client's share, or over what a room of a Port can hold
}

// Traffic counts whole packets, dropped ones included.
type Traffic struct {
	PacketsSent, PacketsReceived uint64
	BytesSent, BytesReceived     uint64
	SendErrors                   uint64 // packets that the transport did not take
	Dropped                      Dropped
}

// ServerStats is what a server has done since it was made.
type ServerStats struct {
	Traffic
	Ticks            uint64
	Joined, TimedOut uint64 // clients; one that takes over a seat has joined too
	Refused          uint64 // requests for a seat, which a client repeats until it hears the answer
	MissedInputs     uint64 // how often a tick had to do without a client's input
	SkippedInputs    uint64 // inputs that were dropped because too many were waiting
	Clients          []SeatStats
}

// SeatStats describes a seat that is taken.
type SeatStats struct {
	Seat      int
	User      string
	RoundTrip time.Duration // 0 until it is known
	BytesSent uint64
	Objects   int // in its view
	Waiting   int // objects whose changes did not fit its budget in the last tick, or are large and on their way
}

// ClientStats is what a client has done since it was made.
type ClientStats struct {
	Traffic
	TickRate    int           // the server's; 0 until it has answered
	RoundTrip   time.Duration // 0 until it is known
	Predicted   int           // how many ticks the world is ahead of the last state received
	Corrections uint64        // how often the lerp or angle fields of a controlled object were predicted wrongly
}

// Some causes of a drop.
var (
	errMalformed = packet.ErrMalformed
	errForeign   = errors.New("the packet is for no room or connection here")
	errExcess    = errors.New("the packet is one too many")
)

// count files an error under its cause, unless it is nil.
func (d *Dropped) count(err error) {
	switch {
	case err == nil:
	case errors.Is(err, seal.ErrKey):
		d.WrongKey++
	case errors.Is(err, seal.ErrReplayed), errors.Is(err, mirror.ErrLate):
		d.Replayed++
	case errors.Is(err, errForeign):
		d.Foreign++
	case errors.Is(err, errExcess):
		d.Excess++
	default:
		d.Malformed++
	}
}
