package link

import (
	"crypto/subtle"
	"errors"
	"time"

	"github.com/biota/biota/internal/seal"
	"github.com/biota/biota/transport"
)

// Hellos are sealed under the shared key, but anybody can record one and replay it.
// So a link is made only by a challenge and response in three steps: each side sends
// a cookie, and trusts only a hello that echoes its own. A cookie is a MAC of the
// address, so nothing is stored for a peer until it has been verified.

// Greeter is the part of a handshake that belongs to the protocol on top: what each
// end says of itself, and whom it lets in.
type Greeter[T any] interface {
	// Introduce appends what a hello says of this end, at most MaxIntroduction bytes.
	Introduce(dst []byte) []byte

	// Judge is called for each step of a handshake, also with a peer that is linked
	// already. If a new link is made, state becomes its Peer. An error means that
	// the introduction is malformed.
	Judge(g Greeting) (state T, verdict Verdict, err error)
}

// Greeting is what a peer's hello says.
type Greeting struct {
	Addr         transport.Addr
	Peer         uint64 // its id
	Protocol     uint64 // if it is not ours, no link is made and there is no Introduction
	Introduction []byte // good during the call
	Verified     bool   // it echoes our cookie, so it is not a replay
	Full         bool   // it has no room for us, so no link is made
}

// Verdict is a Greeter's answer to a Greeting. The handshake is answered in each
// case, so that the peer can work out why it has no link.
type Verdict uint8

// The verdicts.
const (
	Refuse Verdict = iota
	NoRoom         // the peer sees this as Greeting.Full
	Accept         // a link is made, if the greeting is Verified
)

// Dial starts a handshake. The caller repeats it until the link is up.
func (m *Mesh[T]) Dial(addr transport.Addr) { m.sendHello(addr, stepInit, &hello{}, false) }

// cookie is a challenge for an address. It needs no memory, so a recorded hello
// costs an answer of its own size and nothing more.
func (m *Mesh[T]) cookie(addr transport.Addr) cookie {
	mac := m.secret.Derive(m.generation, 0, string(addr))
	return cookie(mac[:len(cookie{})])
}

func (m *Mesh[T]) sendHello(to transport.Addr, step byte, request *hello, full bool) {
	m.serial++
	h := hello{
		step: step, peer: m.ID, serial: m.serial, cookie: m.cookie(to), echo: request.cookie,
		protocol: m.protocol, firstPacket: m.sealed, full: full,
	}
	if l := m.ByID(request.peer); l != nil {
		h.firstPacket = l.channel.Next()
	}
	m.transmit(to, m.helloCipher.Seal(m.out, m.greeter.Introduce(h.append(m.in[:0]))))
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
	var h hello
	if err := h.decode(body, m.protocol); err != nil {
		return err
	}
	if h.peer == m.ID {
		return errForeign
	}
	if l := m.ByID(h.peer); l != nil {
		if h.serial <= l.serial {
			return seal.ErrReplayed
		}
		l.serial = h.serial
	}
	cookie := m.cookie(from)
	verified := subtle.ConstantTimeCompare(cookie[:], h.echo[:]) == 1
	if h.step != stepInit && !verified {
		if h.step == stepResponse { // it may be a peer that was dialled by another of its addresses
			m.sendHello(from, stepResponse, &h, false)
		}
		return seal.ErrReplayed
	}
	state, verdict, err := m.greeter.Judge(Greeting{from, h.peer, h.protocol, h.introduction, verified, h.full})
	if err != nil {
		return err
	}
	if verdict == Accept && verified && !h.full && h.protocol == m.protocol {
		m.establish(now, from, &h, state)
	}
	if h.step < stepFinish {
		copies := 1
		if verdict == Refuse && verified {
			copies = 3 // this end may be about to stop, and the peer should learn why
		}
		for range copies {
			m.sendHello(from, h.step+1, &h, verdict == NoRoom)
		}
	}
	return nil
}

// establish makes or moves the link to a peer that has echoed our cookie from addr.
func (m *Mesh[T]) establish(now time.Duration, addr transport.Addr, h *hello, state T) {
	l := m.ByID(h.peer)
	// A peer with two addresses keeps the one that works.
	if l != nil && (l.Addr == addr || now-l.LastReceived < time.Second) {
		return
	}
	m.Drop(func(old *Link[T]) bool { return old.Addr == addr })
	if l == nil {
		l = &Link[T]{ID: h.peer, Generation: m.generation, Peer: state, serial: h.serial}
		l.channel = seal.NewChannel(&m.key, m.ID, h.peer, m.sealed, h.firstPacket)
		m.Links = append(m.Links, l)
	}
	l.Addr, l.LastReceived = addr, now
}
