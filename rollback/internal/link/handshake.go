package link

import (
	"crypto/subtle"
	"fmt"
	"time"

	"github.com/biota/biota/rollback/internal/member"
	"github.com/biota/biota/rollback/internal/seal"
	"github.com/biota/biota/rollback/internal/wire"
	"github.com/biota/biota/transport"
)

// maxPlayerLinks leaves room for a successor beside each player's link.
const maxPlayerLinks = 2 * member.MaxPlayers

// Refusal is a handshake that made no link.
type Refusal struct {
	Addr   transport.Addr
	Peer   uint64
	Reason string
	Final  bool // it is certainly no recording, and trying again cannot help

	Players int // in the peer's match, if nothing but that differs
}

// Dial starts a handshake. The caller repeats it until the link is up.
func (m *Mesh[T]) Dial(addr transport.Addr) { m.hello(addr, wire.Ask, &wire.Hello{}, false) }

// cookie is a challenge for an address. It needs no memory, so a recorded hello
// costs an answer of its own size and nothing more.
func (m *Mesh[T]) cookie(addr transport.Addr) wire.Cookie {
	mac := m.secret.Derive(m.generation, 0, string(addr))
	return wire.Cookie(mac[:len(wire.Cookie{})])
}

func (m *Mesh[T]) hello(to transport.Addr, step byte, asker *wire.Hello, full bool) {
	m.Self.Serial++
	h := m.Self
	h.Step, h.Cookie, h.Echo, h.Floor, h.Full = step, m.cookie(to), asker.Cookie, m.sealed, full
	if l := m.To(asker.Peer); l != nil {
		h.Floor = l.channel.Next()
	}
	m.transmit(to, m.greeter.Seal(m.out, h.Append(m.in[:0])))
}

func (m *Mesh[T]) greet(now time.Duration, from transport.Addr, packet []byte) error {
	body, err := m.greeter.Open(m.in, packet)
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
	l := m.To(h.Peer)
	if l != nil {
		if h.Serial <= l.serial {
			return seal.ErrReplayed
		}
		l.serial = h.Serial
	}
	cookie := m.cookie(from)
	proven := subtle.ConstantTimeCompare(cookie[:], h.Echo[:]) == 1
	if h.Step != wire.Ask && !proven {
		if h.Step == wire.Answer { // it may be a peer that was dialled by another of its addresses
			m.hello(from, wire.Answer, &h, false)
		}
		return seal.ErrReplayed
	}
	full, reason := l == nil && !m.room(from, h.Players), m.objection(&h)
	switch {
	case reason != "":
		m.Refused(Refusal{from, h.Peer, reason, proven, m.otherCount(h.Terms)})
	case h.Full:
		m.Refused(Refusal{from, h.Peer, "it has no room for more peers: raise its limit on spectators", false, 0})
	case proven && !full:
		m.join(now, l, from, &h)
	}
	if h.Step < wire.Settle {
		copies := 1
		if reason != "" && proven {
			copies = 3 // this session may be about to end, and the peer should learn why
		}
		for range copies {
			m.hello(from, h.Step+1, &h, full)
		}
	}
	return nil
}

func (m *Mesh[T]) objection(h *wire.Hello) string {
	if reason := m.Self.Terms.Differ(h.Terms); reason != "" {
		return reason
	}
	if both := h.Players & m.Self.Players; both != 0 && h.Waiting && m.Self.Waiting {
		return fmt.Sprintf("it claims player %d, and so do we: give each player to one peer", both.Lowest())
	}
	return ""
}

func (m *Mesh[T]) otherCount(terms wire.Terms) int {
	theirs, ours := terms.Players, m.Self.Terms.Players
	if terms.Players = ours; terms != m.Self.Terms || theirs == ours || theirs > member.MaxPlayers {
		return 0
	}
	return int(theirs)
}

func (m *Mesh[T]) room(addr transport.Addr, players member.Set) bool {
	left := maxPlayerLinks
	if players == 0 {
		left = m.Spectators
	}
	for _, l := range m.Links {
		if (l.Players == 0) == (players == 0) && l.Addr != addr {
			left--
		}
	}
	return left > 0
}

// join makes or moves the link to a peer that has proved itself at addr.
func (m *Mesh[T]) join(now time.Duration, l *Link[T], addr transport.Addr, h *wire.Hello) {
	// A peer with two addresses keeps the one that works.
	if l != nil && (l.Addr == addr || now-l.Heard < time.Second) {
		return
	}
	m.Drop(func(old *Link[T]) bool { return old.Addr == addr })
	if l == nil {
		l = &Link[T]{ID: h.Peer, Players: h.Players, Start: h.Start, serial: h.Serial}
		l.channel = seal.NewChannel(&m.key, m.Self.Peer, h.Peer, m.sealed, h.Floor)
		m.Links = append(m.Links, l)
	}
	l.Addr, l.Heard = addr, now
}
