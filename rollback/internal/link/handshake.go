package link

import (
	"crypto/subtle"
	"errors"
	"fmt"
	"time"

	"github.com/biota/biota/rollback/internal/member"
	"github.com/biota/biota/rollback/internal/seal"
	"github.com/biota/biota/rollback/internal/wire"
	"github.com/biota/biota/transport"
)

// Hellos are sealed under the match's key, but anybody can record one and replay it.
// So a link is made only by a challenge and response in three steps: each side sends
// a cookie, and trusts only a hello that echoes its own. A cookie is a MAC of the
// address, so nothing is stored for a peer until it has been verified.

// maxPlayerLinks leaves room for a restarted peer's new link beside its old one.
const maxPlayerLinks = 2 * member.MaxPlayers

// Refusal is a handshake that made no link.
type Refusal struct {
	Addr     transport.Addr
	Peer     uint64
	Reason   string
	Definite bool // the hello was verified, so it is not a replay, and trying again cannot help

	Players int // in the peer's match, if nothing but that differs
}

// Dial starts a handshake. The caller repeats it until the link is up.
func (m *Mesh[T]) Dial(addr transport.Addr) { m.sendHello(addr, wire.StepInit, &wire.Hello{}, false) }

// cookie is a challenge for an address. It needs no memory, so a recorded hello
// costs an answer of its own size and nothing more.
func (m *Mesh[T]) cookie(addr transport.Addr) wire.Cookie {
	mac := m.secret.Derive(m.generation, 0, string(addr))
	return wire.Cookie(mac[:len(wire.Cookie{})])
}

func (m *Mesh[T]) sendHello(to transport.Addr, step byte, request *wire.Hello, full bool) {
	m.Self.Serial++
	h := m.Self
	h.Step, h.Cookie, h.Echo, h.FirstPacket, h.Full = step, m.cookie(to), request.Cookie, m.sealed, full
	if l := m.ByID(request.Peer); l != nil {
		h.FirstPacket = l.channel.Next()
	}
	m.transmit(to, m.helloCipher.Seal(m.out, h.Append(m.in[:0])))
}

func (m *Mesh[T]) receiveHello(now time.Duration, from transport.Addr, packet []byte) error {
	body, err := m.helloCipher.Open(m.in, packet)
	if errors.Is(err, seal.ErrKey) {
		m.Counts.WrongKeyHellos++
		m.Counts.WrongKeyFrom = from
	}
	if err != nil {
		return err
	}
	var h wire.Hello
	if err := h.Decode(body); err != nil {
		return err
	}
	if h.Peer == m.Self.Peer {
		return errForeign
	}
	l := m.ByID(h.Peer)
	if l != nil {
		if h.Serial <= l.serial {
			return seal.ErrReplayed
		}
		l.serial = h.Serial
	}
	cookie := m.cookie(from)
	verified := subtle.ConstantTimeCompare(cookie[:], h.Echo[:]) == 1
	if h.Step != wire.StepInit && !verified {
		if h.Step == wire.StepResponse { // it may be a peer that was dialled by another of its addresses
			m.sendHello(from, wire.StepResponse, &h, false)
		}
		return seal.ErrReplayed
	}
	full, reason := l == nil && !m.hasRoom(from, h.Players), m.refusalReason(&h)
	switch {
	case reason != "":
		m.OnRefusal(Refusal{from, h.Peer, reason, verified, m.otherPlayerCount(h.Params)})
	case h.Full:
		m.OnRefusal(Refusal{from, h.Peer, "it has no room for more peers: raise its limit on spectators", false, 0})
	case verified && !full:
		m.establish(now, l, from, &h)
	}
	if h.Step < wire.StepFinish {
		copies := 1
		if reason != "" && verified {
			copies = 3 // this session may be about to end, and the peer should learn why
		}
		for range copies {
			m.sendHello(from, h.Step+1, &h, full)
		}
	}
	return nil
}

func (m *Mesh[T]) refusalReason(h *wire.Hello) string {
	if reason := m.Self.Params.Mismatch(h.Params); reason != "" {
		return reason
	}
	if both := h.Players & m.Self.Players; both != 0 && h.Waiting && m.Self.Waiting {
		return fmt.Sprintf("it claims player %d, and so do we: give each player to one peer", both.Lowest())
	}
	return ""
}

func (m *Mesh[T]) otherPlayerCount(params wire.Params) int {
	theirs, ours := params.Players, m.Self.Params.Players
	if params.Players = ours; m.Self.Params.Mismatch(params) != "" || theirs == ours || theirs > member.MaxPlayers {
		return 0
	}
	return int(theirs)
}

func (m *Mesh[T]) hasRoom(addr transport.Addr, players member.Set) bool {
	left := maxPlayerLinks
	if players == 0 {
		left = m.MaxSpectators
	}
	for _, l := range m.Links {
		if (l.Players == 0) == (players == 0) && l.Addr != addr {
			left--
		}
	}
	return left > 0
}

// establish makes or moves the link to a peer that has echoed our cookie from addr.
func (m *Mesh[T]) establish(now time.Duration, l *Link[T], addr transport.Addr, h *wire.Hello) {
	// A peer with two addresses keeps the one that works.
	if l != nil && (l.Addr == addr || now-l.LastReceived < time.Second) {
		return
	}
	m.Drop(func(old *Link[T]) bool { return old.Addr == addr })
	if l == nil {
		l = &Link[T]{ID: h.Peer, Players: h.Players, StartChecksum: h.StartChecksum, serial: h.Serial}
		l.channel = seal.NewChannel(&m.key, m.Self.Peer, h.Peer, m.sealed, h.FirstPacket)
		m.Links = append(m.Links, l)
	}
	l.Addr, l.LastReceived = addr, now
}
