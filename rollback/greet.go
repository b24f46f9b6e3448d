package rollback

import (
	"fmt"

	"github.com/biota/biota/internal/link"
	"github.com/biota/biota/rollback/internal/member"
	"github.com/biota/biota/rollback/internal/wire"
	"github.com/biota/biota/transport"
)

// maxPlayerLinks leaves room for a restarted peer's new link beside its old one.
const maxPlayerLinks = 2 * member.MaxPlayers

// greeter is a node's part in a handshake: what it says of itself, and whom it lets in.
type greeter struct {
	cfg     *config
	net     *network
	members *membership

	self      wire.Hello
	onRefusal func(refusal)
}

// refusal is a handshake that made no link.
type refusal struct {
	addr     transport.Addr
	peer     uint64
	reason   string
	definite bool // the hello was verified, so it is not a replay, and trying again cannot help
	players  int  // in the peer's match, if nothing but that differs
}

// Introduce implements link.Greeter.
func (g *greeter) Introduce(dst []byte) []byte {
	g.self.Waiting = g.members.role == roleWaiting
	return g.self.Append(dst)
}

// Judge implements link.Greeter.
func (g *greeter) Judge(from link.Greeting) (peerState, link.Verdict, error) {
	h := wire.Hello{Params: wire.Params{Protocol: from.Protocol}}
	if from.Protocol == wire.Protocol {
		if err := h.Decode(from.Introduction); err != nil {
			return peerState{}, link.Refuse, err
		}
	}
	if reason := g.refusalReason(&h); reason != "" {
		g.onRefusal(refusal{from.Addr, from.Peer, reason, from.Verified, g.otherPlayerCount(h.Params)})
		return peerState{}, link.Refuse, nil
	}
	if from.Full {
		g.onRefusal(refusal{addr: from.Addr, peer: from.Peer, reason: "it has no room for more peers: raise its limit on spectators"})
	}
	if g.net.mesh.ByID(from.Peer) == nil && !g.hasRoom(from.Addr, h.Players) {
		return peerState{}, link.NoRoom, nil
	}
	return peerState{players: h.Players, vacant: h.Vacant, startChecksum: h.StartChecksum}, link.Accept, nil
}

func (g *greeter) refusalReason(h *wire.Hello) string {
	if reason := g.self.Params.Mismatch(h.Params); reason != "" {
		return reason
	}
	if both := h.Players & g.cfg.local; both != 0 && h.Waiting && g.members.role == roleWaiting {
		return fmt.Sprintf("it claims player %d, and so do we: give each player to one peer", both.Lowest())
	}
	return ""
}

func (g *greeter) otherPlayerCount(params wire.Params) int {
	theirs, ours := params.Players, g.self.Params.Players
	if params.Players = ours; g.self.Params.Mismatch(params) != "" || theirs == ours || theirs > member.MaxPlayers {
		return 0
	}
	return int(theirs)
}

func (g *greeter) hasRoom(addr transport.Addr, players member.Set) bool {
	left := maxPlayerLinks
	if players == 0 {
		left = g.cfg.maxSpectators
	}
	for _, l := range g.net.peers() {
		if (l.Peer.players == 0) == (players == 0) && l.Addr != addr {
			left--
		}
	}
	return left > 0
}
