package rollback

import (
	"slices"
	"time"

	"github.com/biota/biota/transport"
)

// Stats are a session's figures. Counts run from its start.
type Stats struct {
	Rollbacks   uint64
	Resimulated uint64  // the ticks that those undid
	Depth       int     // of the latest rollback, in ticks
	MaxDepth    int     // of the deepest
	Stalls      uint64  // updates in which a tick was due and had to wait for inputs
	Speed       float64 // of game time: under 1 while this peer lets another catch up

	BytesSent, BytesReceived uint64 // without the transport's own headers
	SendErrors               uint64
	Dropped                  Dropped
	Peers                    []PeerStats // in the order of connecting
}

// Dropped counts the packets that were thrown away. A few are normal: networks
// repeat packets, and data can overtake the handshake.
type Dropped struct {
	Malformed uint64 // cut short, or authentic but senseless
	Oversized uint64 // longer than transport.MaxPacket
	Replayed  uint64 // seen before, or the answer to another handshake
	Foreign   uint64 // of another protocol, or from an address with no handshake
	WrongKey  uint64 // sealed under another key or for another session, or altered
}

// PeerStats are the figures of one link.
type PeerStats struct {
	Addr      transport.Addr
	Players   []int // none for a spectator
	Up        bool  // packets made the round trip within Timeout
	RoundTrip time.Duration
	Loss      float64 // the share of its recent packets that never came
	Lead      float64 // how many ticks this peer is ahead of it, if both are playing

	BytesSent, BytesReceived uint64
}

// Stats returns the session's figures.
func (s *Session[I]) Stats() Stats {
	n := &s.node
	st, c := n.runner.stats, &n.net.mesh.Counts
	st.Speed, st.BytesSent, st.BytesReceived, st.SendErrors = n.runner.speed, c.Sent, c.Received, c.SendErrors
	st.Dropped = Dropped{c.Malformed, c.Oversized, c.Replayed, c.Foreign, c.WrongKey}
	for _, l := range n.net.peers() {
		p := PeerStats{
			Addr: l.Addr, Players: slices.Collect(l.Peer.players.All()), Up: n.net.up(l),
			RoundTrip: l.RoundTrip, Loss: l.Loss(), BytesSent: l.Sent, BytesReceived: l.Received,
		}
		if lead, ok := n.runner.lead(l, 0); ok && n.members.isMember() {
			p.Lead = lead * float64(n.cfg.tickRate)
		}
		st.Peers = append(st.Peers, p)
	}
	return st
}

func (s *Stats) countRollback(depth int) {
	if depth > 0 {
		s.Rollbacks++
		s.Resimulated += uint64(depth)
		s.Depth, s.MaxDepth = depth, max(s.MaxDepth, depth)
	}
}
