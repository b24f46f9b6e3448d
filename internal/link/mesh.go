// Package link turns a transport into sealed links to peers that have proved
// that they hold the key now, and are not replaying recorded packets.
package link

import (
	"encoding/binary"
	"errors"
	"slices"
	"time"

	"github.com/biota/biota/internal/seal"
	"github.com/biota/biota/transport"
)

// MaxBody is the most that one packet carries.
const MaxBody = transport.MaxPacket - seal.Overhead

// Link is a channel to one peer. Peer holds whatever the mesh's user keeps about it.
type Link[T any] struct {
	ID   uint64
	Addr transport.Addr

	// Generation is higher than that of any earlier link of this mesh to the same peer.
	// One end may drop a link and make it again while the other keeps its own, and can
	// send this to tell the other that it has forgotten what Peer held.
	Generation uint64

	Meter
	Peer T

	channel *seal.Channel
	serial  uint64 // of its latest hello
}

// Counts are a mesh's totals.
type Counts struct {
	Sent, Received                                    uint64 // bytes
	Malformed, Oversized, Replayed, Foreign, WrongKey uint64 // packets dropped
	SendErrors                                        uint64
	SendError                                         error // the latest, until a send to the same address succeeds

	// WrongKeyHellos is the part of WrongKey that shows another key: data also fails to
	// open if it was meant for an earlier session at this address.
	WrongKeyHellos uint64
	WrongKeyFrom   transport.Addr // the sender of the latest
}

// Mesh holds one end's links. At most one has any id or address.
type Mesh[T any] struct {
	ID     uint64     // random, and never 0
	Links  []*Link[T] // oldest first
	Counts Counts

	transport   transport.Transport
	greeter     Greeter[T]
	protocol    uint64
	serial      uint64 // of the latest hello
	key         seal.Key
	helloCipher seal.HelloCipher
	secret      seal.Key // for cookies
	generation  uint64   // rises when a link goes, which invalidates all cookies
	sealed      uint64   // packets, on all links: no link has used a higher number
	failedTo    transport.Addr
	in, out     []byte
}

// NewMesh returns a mesh with no links and a random id. It links only to peers that
// have the same key and the same version of the protocol.
func NewMesh[T any](t transport.Transport, key seal.Key, protocol uint64, greeter Greeter[T]) *Mesh[T] {
	id := seal.RandomKey()
	return &Mesh[T]{
		ID: max(1, binary.LittleEndian.Uint64(id[:])), transport: t, greeter: greeter, protocol: protocol,
		key: key, helloCipher: seal.NewHelloCipher(&key), secret: seal.RandomKey(),
		in: make([]byte, transport.MaxPacket), out: make([]byte, transport.MaxPacket),
	}
}

// ByAddr returns the link to an address, or nil.
func (m *Mesh[T]) ByAddr(addr transport.Addr) *Link[T] {
	for _, l := range m.Links {
		if l.Addr == addr {
			return l
		}
	}
	return nil
}

// ByID returns the link to a peer, or nil.
func (m *Mesh[T]) ByID(id uint64) *Link[T] {
	for _, l := range m.Links {
		if l.ID == id {
			return l
		}
	}
	return nil
}

// Drop forgets the links for which gone is true.
func (m *Mesh[T]) Drop(gone func(*Link[T]) bool) {
	before := len(m.Links)
	if m.Links = slices.DeleteFunc(m.Links, gone); len(m.Links) < before {
		m.generation++
	}
}

// Send seals and sends a body of at most MaxBody bytes.
func (m *Mesh[T]) Send(l *Link[T], body []byte) {
	packet := l.channel.Seal(m.out, body)
	m.sealed++
	l.Sent += uint64(len(packet))
	m.transmit(l.Addr, packet)
}

func (m *Mesh[T]) transmit(to transport.Addr, packet []byte) {
	m.Counts.Sent += uint64(len(packet))
	if err := m.transport.Send(to, packet); err != nil {
		m.Counts.SendErrors++
		m.Counts.SendError, m.failedTo = err, to
	} else if to == m.failedTo {
		m.Counts.SendError = nil
	}
}

// Receive answers hellos and hands each authentic data packet to deliver, which
// returns an error if the body is malformed. The body is good during the call.
func (m *Mesh[T]) Receive(now time.Duration, deliver func(l *Link[T], number uint64, body []byte) error) {
	const most = 8192 // so that a flood cannot hold up the frame for ever
	for range most {
		from, packet, ok := m.transport.Receive()
		if !ok {
			return
		}
		m.Counts.Received += uint64(len(packet))
		switch {
		case len(packet) > transport.MaxPacket:
			m.Counts.Oversized++
		case len(packet) == 0:
			m.Counts.Malformed++
		case packet[0] == seal.KindHello:
			m.count(m.receiveHello(now, from, packet))
		case packet[0] == seal.KindData:
			m.count(m.receiveData(now, from, packet, deliver))
		default:
			m.Counts.Foreign++
		}
	}
}

var errForeign = errors.New("packet is from no known peer")

func (m *Mesh[T]) receiveData(now time.Duration, from transport.Addr, packet []byte, deliver func(*Link[T], uint64, []byte) error) error {
	l := m.ByAddr(from)
	if l == nil {
		return errForeign
	}
	body, number, err := l.channel.Open(m.in, packet)
	if err != nil {
		return err
	}
	l.Count(now, number, len(packet))
	return deliver(l, number, body)
}

func (m *Mesh[T]) count(err error) {
	switch {
	case err == nil:
	case errors.Is(err, seal.ErrKey):
		m.Counts.WrongKey++
	case errors.Is(err, seal.ErrReplayed):
		m.Counts.Replayed++
	case errors.Is(err, errForeign):
		m.Counts.Foreign++
	default:
		m.Counts.Malformed++
	}
}
