package lobby

import (
	"encoding/hex"
	"errors"
	"net/netip"
	"slices"

	"github.com/biota/biota/rollback"
	"github.com/biota/biota/transport"
)

// Match is what the host started. Settings, Seed and Seats are the same for every member,
// a latecomer too, so build the first world from those and from nothing else in the lobby.
type Match[S, C comparable] struct {
	// Match is for [rollback.New]. Its ID and Key are new in each match. Its Transport
	// is the match's share of the lobby's, and receives until the next match starts.
	rollback.Match

	Settings S
	Seed     uint64
	Seats    []Seat[C] // one for each player, as they were at the start
}

// Seat is who started a match as one of its players. It is zero if nobody did.
type Seat[C comparable] struct {
	Taken  bool
	Name   string
	Choice C
}

// Match returns the running match, or false if there is none. Another ID means another
// match. The first call for each takes as long as [rollback.NewKey].
//
// The match outlasts a lobby that has ended, unless that was with [ErrKicked] or [ErrReplaced].
func (l *Lobby[S, C]) Match() (Match[S, C], bool) {
	start := &l.room.match
	if !start.running() || errors.Is(l.err, ErrKicked) || errors.Is(l.err, ErrReplaced) {
		return Match[S, C]{}, false
	}
	if l.match.ID != start.id {
		l.match = Match[S, C]{Match: l.rollbackMatch(), Settings: l.settings.value(start.settings), Seed: start.seed}
		for _, s := range start.seats[:l.room.players] {
			l.match.Seats = append(l.match.Seats, Seat[C]{s.taken, s.name, l.choice.value(s.choice)})
		}
	}
	m := l.match
	m.Local, m.Vacant, m.Peers, m.Seats = slices.Clone(m.Local), slices.Clone(m.Vacant), slices.Clone(m.Peers), slices.Clone(m.Seats)
	return m, true
}

func (n *node) rollbackMatch() rollback.Match {
	start := &n.room.match
	match := rollback.Match{
		ID: start.id, Players: n.room.players,
		Key: rollback.NewKey(hex.EncodeToString(start.key[:])), Transport: n.net.shared.openMatch(),
	}
	rejoining := false
	for i, m := range n.room.members {
		switch {
		case m.seat == noSeat:
		case m.id == n.self:
			match.Local, rejoining = []int{m.seat}, m.late && start.seats[m.seat].taken
		case i == 0:
			match.Peers = append(match.Peers, n.hostAddr)
		default:
			match.Peers = append(match.Peers, seenFromHere(m.addr, n.hostAddr))
		}
	}
	// With vacant seats, a player who rejoins could start a second match alone.
	for seat := range n.room.players {
		if !start.seats[seat].taken && !rejoining {
			match.Vacant = append(match.Vacant, seat)
		}
	}
	return match
}

// seenFromHere returns where we reach a guest that the host sees at addr. A guest on the
// host's machine may have a loopback address there, which means another machine to us.
func seenFromHere(addr, hostAddr transport.Addr) transport.Addr {
	guest, _ := netip.ParseAddrPort(string(addr))
	host, err := netip.ParseAddrPort(string(hostAddr))
	if err != nil || !guest.Addr().IsLoopback() || host.Addr().IsLoopback() {
		return addr
	}
	return transport.Addr(netip.AddrPortFrom(host.Addr(), guest.Port()).String())
}
