//go:build !js

package channel

// A server's channels share one UDP socket, which the game's own packets use too. Their clients
// are strangers, so the server is never told where one is: it is ICE lite, which only answers.
// Each channel has a slot with fresh ICE credentials. The first probe that bears them pins the
// slot to its sender, and from then on the slot hears from that address and sends to that address
// alone, whatever pion asks. DTLS then sends a cookie before anything large, which shows that the
// address was not forged. A client that moves needs a new channel.
//
// pion's own multiplexer would not do: it keeps any number of addresses and datagrams for a
// channel, and stops at the first failed read.

import (
	"bytes"
	"crypto/rand"
	"net"
	"net/netip"
	"strings"
	"sync"
	"time"

	"github.com/pion/stun/v4"
	"github.com/pion/webrtc/v4"
	"golang.org/x/time/rate"
)

const (
	maxDatagram = 1500
	maxWaiting  = 128 // datagrams in a slot

	// linger is how long after a channel's end its client's last records are kept from the game.
	linger = 30 * time.Second
)

// Port makes the server's ends of channels. It is safe for concurrent use.
type Port struct {
	write func(datagram []byte, to netip.AddrPort) (int, error)
	rate  int

	mu     sync.RWMutex
	byUser map[string]*slot         // those that are not pinned yet
	byAddr map[netip.AddrPort]*slot // nil for one that lingers
}

// NewPort returns a port that sends with write, and takes rate datagrams a second for each channel.
func NewPort(write func(datagram []byte, to netip.AddrPort) (int, error), rate int) *Port {
	return &Port{write: write, rate: rate, byUser: map[string]*slot{}, byAddr: map[netip.AddrPort]*slot{}}
}

// New returns a channel that has yet to answer. Its candidates mean nothing, and it needs none of the client's.
func (p *Port) New(on Events) (Channel, error) {
	s := p.newSlot()
	settings := pionSettings()
	settings.SetLite(true)
	settings.SetICEUDPMux(s)
	settings.SetICECredentials(s.user, s.password)
	settings.SetDTLSInsecureSkipHelloVerify(false)
	_ = settings.SetAnsweringDTLSRole(webrtc.DTLSRoleServer) // fails only for another role
	c, err := newPion(settings, webrtc.Configuration{}, on)
	if err != nil {
		_ = s.Close()
		return nil, err
	}
	return portChannel{c, s}, nil
}

type portChannel struct {
	Channel
	slot *slot
}

func (c portChannel) Close() {
	c.Channel.Close()
	_ = c.slot.Close()
}

// Take reports whether a datagram is WebRTC's, and passes it to its channel if it has one.
func (p *Port) Take(from netip.AddrPort, datagram []byte) bool {
	isProbe := stun.IsMessage(datagram)
	if !isProbe && !isDTLS(datagram) {
		return false
	}
	p.mu.RLock()
	s, known := p.byAddr[from]
	p.mu.RUnlock()
	if s == nil && isProbe {
		s = p.pin(from, datagram)
	}
	if s != nil && len(datagram) <= maxDatagram && s.limit.Allow() {
		select {
		case s.waiting <- bytes.Clone(datagram):
		default:
		}
	}
	return known || isProbe
}

// isDTLS looks at a record's type and the first byte of its version.
func isDTLS(d []byte) bool { return len(d) > 1 && d[0] >= 20 && d[0] <= 25 && d[1] == 0xfe }

// pin gives from to the slot whose credentials the probe bears, and returns that or nil.
func (p *Port) pin(from netip.AddrPort, probe []byte) *slot {
	var m stun.Message
	var username stun.Username
	if len(probe) > maxDatagram || stun.Decode(probe, &m) != nil || m.Type != stun.BindingRequest || username.GetFrom(&m) != nil {
		return nil
	}
	user, _, _ := strings.Cut(string(username), ":")
	p.mu.Lock()
	defer p.mu.Unlock()
	s := p.byUser[user]
	if s == nil || stun.NewShortTermIntegrity(s.password).Check(&m) != nil {
		return nil
	}
	delete(p.byUser, user)
	p.byAddr[from], s.client = s, from
	close(s.pinned)
	return s
}

// slot is one channel's part of a port. To pion it is an ice.UDPMux.
type slot struct {
	port           *Port
	user, password string
	limit          *rate.Limiter
	waiting        chan []byte
	client         netip.AddrPort // set before pinned is closed
	pinned         chan struct{}
}

func (p *Port) newSlot() *slot {
	s := &slot{
		port: p, user: rand.Text(), password: rand.Text(), limit: rate.NewLimiter(rate.Limit(p.rate), p.rate),
		waiting: make(chan []byte, maxWaiting), pinned: make(chan struct{}),
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.byUser[s.user] = s
	return s
}

// GetListenAddresses gives one address of each family, from the ranges kept for documentation.
// Nothing is sent to them, and no client hears of them.
func (s *slot) GetListenAddresses() []net.Addr {
	return []net.Addr{&net.UDPAddr{IP: net.IPv4(192, 0, 2, 1), Port: 9}, &net.UDPAddr{IP: net.ParseIP("2001:db8::1"), Port: 9}}
}

func (s *slot) GetConn(_ string, local net.Addr) (net.PacketConn, error) {
	c := &slotConn{slot: s, local: local.(*net.UDPAddr), closed: make(chan struct{})}
	c.close = sync.OnceFunc(func() { close(c.closed) })
	return c, nil
}

func (s *slot) RemoveConnByUfrag(string) {}

func (s *slot) Close() error {
	p := s.port
	p.mu.Lock()
	defer p.mu.Unlock()
	if delete(p.byUser, s.user); p.byAddr[s.client] == s {
		p.byAddr[s.client] = nil
		client := s.client // so that the timer does not keep the slot
		time.AfterFunc(linger, func() { p.forget(client) })
	}
	return nil
}

func (p *Port) forget(client netip.AddrPort) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.byAddr[client] == nil {
		delete(p.byAddr, client)
	}
}

// slotConn is a slot as a socket of one family. The one of the client's family gets its datagrams.
type slotConn struct {
	slot   *slot
	local  *net.UDPAddr
	closed chan struct{}
	close  func()
}

func (c *slotConn) ReadFrom(buf []byte) (int, net.Addr, error) {
	var waiting <-chan []byte
	select {
	case <-c.slot.pinned:
		if c.slot.client.Addr().Is4() == (c.local.IP.To4() != nil) {
			waiting = c.slot.waiting
		}
	case <-c.closed:
	}
	select {
	case datagram := <-waiting:
		return copy(buf, datagram), net.UDPAddrFromAddrPort(c.slot.client), nil
	case <-c.closed:
		return 0, nil, net.ErrClosed
	}
}

func (c *slotConn) WriteTo(datagram []byte, _ net.Addr) (int, error) {
	select {
	case <-c.slot.pinned:
		return c.slot.port.write(datagram, c.slot.client)
	default:
		return len(datagram), nil
	}
}

func (c *slotConn) Close() error        { c.close(); return nil }
func (c *slotConn) LocalAddr() net.Addr { return c.local }

// pion sets a deadline only to end a read, and then calls Close, which does that too.
func (*slotConn) SetDeadline(time.Time) error      { return nil }
func (*slotConn) SetReadDeadline(time.Time) error  { return nil }
func (*slotConn) SetWriteDeadline(time.Time) error { return nil }
