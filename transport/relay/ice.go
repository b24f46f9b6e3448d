package relay

import (
	"net/netip"

	"github.com/biota/biota/transport/internal/frame"
	"github.com/biota/biota/transport/internal/queue"
)

// ICEServer is a STUN server on UDP, which may be a TURN server too. Members that use
// transport/rtc need one to reach each other from behind NAT. The zero value is no server.
type ICEServer struct {
	Host string // a name or an IP address; empty for the host at which the member reached the relay
	Port uint16

	// Username and Password are for TURN, and empty if there is only STUN. They have
	// at most 255 bytes each, and must admit the member for the next two minutes.
	Username, Password string
}

// Member describes one connection to [Config.ICE].
type Member struct {
	ID   uint64          // no other connection in this process has it
	Room string          // as the relay knows it
	From netip.Prefix    // what [Config.PerAddress] counts it under; zero for loopback
	Left <-chan struct{} // closed when the connection ends
}

// answer handles a packet that m addressed to the relay itself.
func (m *member) answer(question []byte) {
	if len(question) != 1 || question[0] != frame.AskICE {
		return
	}
	var server ICEServer
	if ice := m.relay.config.ICE; ice != nil {
		server = ice(Member{ID: m.id, Room: m.room.name, From: m.from, Left: m.ended})
	}
	queue.Push(m.outbox, frame.RelayName, frame.ICE(server).Append(nil))
}
