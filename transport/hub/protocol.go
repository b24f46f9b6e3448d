package hub

// A client's WebSocket speaks the relay's protocol, with one fixed room. The name in a packet does
// not say who it is for, since there is only the server, but whether it is the game's or signalling.
// docs/transports.md specifies it.

import (
	"encoding/binary"
	"net/netip"

	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/internal/signal"
)

// Server is the server's address on a client's [Conn].
const Server transport.Addr = "server"

const (
	roomName   = "biota hub 1"
	signalName = "rtc"

	// maxUnread is how many bytes of one WebSocket's packets may wait at the server, so that a
	// client which floods loses only its own.
	maxUnread = 64 << 10
)

// decodeOffer parses a client's offer. It refuses one that names addresses, or that would have
// the server start the DTLS handshake.
func decodeOffer(b []byte) (signal.Message, bool) {
	m, ok := signal.Decode(b)
	return m, ok && m.Description.Setup == signal.EitherRole && len(m.Candidates) == 0
}

// answer is the server's reply to an offer.
type answer struct {
	port    uint16     // 0 if the server has no WebRTC
	ip      netip.Addr // zero for the host in the client's URL
	message signal.Message
}

func (a *answer) encode() []byte {
	ip := a.ip.AsSlice()
	b := append(binary.LittleEndian.AppendUint16(nil, a.port), byte(len(ip)))
	return a.message.Append(append(b, ip...))
}

func decodeAnswer(b []byte) (a answer, ok bool) {
	if len(b) < 3 || len(b) < 3+int(b[2]) {
		return answer{}, false
	}
	ip, rest := b[3:][:b[2]], b[3:][b[2]:]
	a.port = binary.LittleEndian.Uint16(b)
	a.ip, _ = netip.AddrFromSlice(ip)
	a.message, ok = signal.Decode(rest)
	// A server cannot aim a client at its own loopback or link-local services.
	return a, ok && (len(ip) == 0 || a.ip.IsGlobalUnicast())
}

// trySend sends v unless the channel is full.
func trySend[T any](to chan<- T, v T) {
	select {
	case to <- v:
	default:
	}
}
