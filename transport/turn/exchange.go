package turn

// An ordinary TURN server opens a socket for each allocation, and sends from it to any address
// that is not on a list of forbidden ones. No list is complete: an operator's machines can have
// public addresses, and a NAT64 prefix can be anything. Here both peers are members of the
// relay, so both can have an allocation. An allocation is therefore only a queue in memory,
// under a made-up address, and can be reached only from another.

import (
	"bytes"
	"context"
	"errors"
	"math/rand/v2"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	pion "github.com/pion/turn/v5"
)

const (
	firstPort, portCount = 2000, 60_000

	maxDatagram = 1600
	queueLength = 128 // datagrams that may wait for one allocation
	maxChannels = 64  // that one allocation may ever bind, since each takes memory
)

// The addresses of all allocations. They are reserved for documentation, so a peer's direct
// probe of one reaches nobody.
var (
	madeUp4 = netip.MustParseAddr("192.0.2.1")
	madeUp6 = netip.MustParseAddr("2001:db8::1")
)

var (
	errQuota   = errors.New("no allocation is free for this member")
	errOnlyUDP = errors.New("only UDP is relayed")
)

// permits decides whether a client may name a peer at this address.
func permits(_ net.Addr, peer net.IP) bool {
	ip, _ := netip.AddrFromSlice(peer)
	return ip.Unmap() == madeUp4 || ip == madeUp6
}

// exchange holds the allocations, within the quotas, and passes datagrams between them.
type exchange struct {
	config   Config
	accounts *accounts

	mu         sync.RWMutex
	byPort     map[int]*allocation
	perMember  map[uint64]int
	perAddress map[netip.Prefix]int
}

func newExchange(config Config, accounts *accounts) *exchange {
	return &exchange{
		config: config, accounts: accounts,
		byPort: map[int]*allocation{}, perMember: map[uint64]int{}, perAddress: map[netip.Prefix]int{},
	}
}

// The next four methods make an exchange a [pion.RelayAddressGenerator].

func (e *exchange) Validate() error { return nil }

func (e *exchange) AllocateConn(pion.AllocateConnConfig) (net.Conn, error) { return nil, errOnlyUDP }

func (e *exchange) AllocateListener(pion.AllocateListenerConfig) (net.Listener, net.Addr, error) {
	return nil, nil, errOnlyUDP
}

func (e *exchange) AllocatePacketConn(request pion.AllocateListenerConfig) (net.PacketConn, net.Addr, error) {
	owner := e.accounts.find(request.UserID)
	e.mu.Lock()
	defer e.mu.Unlock()
	if owner == nil || len(e.byPort) >= e.config.Allocations || e.perMember[owner.ID] >= e.config.PerMember ||
		owner.From.IsValid() && e.perAddress[owner.From] >= e.config.PerAddress {
		return nil, nil, errQuota
	}
	ip, port := madeUp4, rand.N(portCount)
	if request.Network == "udp6" {
		ip = madeUp6
	}
	for e.byPort[firstPort+port] != nil {
		port = (port + 1) % portCount
	}
	a := &allocation{
		exchange: e, owner: owner,
		addr:  &net.UDPAddr{IP: ip.AsSlice(), Port: firstPort + port},
		inbox: make(chan datagram, queueLength),
	}
	a.open, a.end = context.WithCancel(owner.open)
	e.byPort[a.addr.Port] = a
	e.perMember[owner.ID]++
	e.perAddress[owner.From]++
	return a, a.addr, nil
}

func (e *exchange) release(a *allocation) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.byPort[a.addr.Port] == a {
		delete(e.byPort, a.addr.Port)
		decrement(e.perMember, a.owner.ID)
		decrement(e.perAddress, a.owner.From)
	}
}

func decrement[K comparable](counts map[K]int, key K) {
	if counts[key]--; counts[key] == 0 {
		delete(counts, key)
	}
}

// at returns the allocation with an address, or nil.
func (e *exchange) at(addr net.Addr) *allocation {
	udp, ok := addr.(*net.UDPAddr)
	if !ok {
		return nil
	}
	e.mu.RLock()
	defer e.mu.RUnlock()
	if a := e.byPort[udp.Port]; a != nil && a.addr.IP.Equal(udp.IP) {
		return a
	}
	return nil
}

// countChannel ends an allocation that binds too many channels.
func (e *exchange) countChannel(_, _ net.Addr, _, _, _ string, relayed, _ net.Addr, _ uint16) {
	if a := e.at(relayed); a != nil && a.channels.Add(1) > maxChannels {
		a.end()
	}
}

// allocation stands in for a socket. Once a read fails, pion forgets and closes it.
type allocation struct {
	exchange *exchange
	owner    *account
	addr     *net.UDPAddr
	inbox    chan datagram
	channels atomic.Int32
	open     context.Context
	end      context.CancelFunc
}

type datagram struct {
	from *net.UDPAddr
	data []byte
}

// WriteTo drops, as UDP would, what has nowhere to go or is over the member's rate.
func (a *allocation) WriteTo(p []byte, addr net.Addr) (int, error) {
	const leastCost = 100 // or tiny datagrams would be nearly free
	if to := a.exchange.at(addr); to != nil && to.owner.Room == a.owner.Room && a.owner.bytes.AllowN(time.Now(), max(len(p), leastCost)) {
		select {
		case to.inbox <- datagram{a.addr, bytes.Clone(p)}:
		default:
		}
	}
	return len(p), nil
}

func (a *allocation) ReadFrom(p []byte) (int, net.Addr, error) {
	select {
	case d := <-a.inbox:
		return copy(p, d.data), d.from, nil
	case <-a.open.Done():
		return 0, nil, net.ErrClosed
	}
}

func (a *allocation) Close() error {
	a.end()
	a.exchange.release(a)
	return nil
}

func (a *allocation) LocalAddr() net.Addr              { return a.addr }
func (a *allocation) SetDeadline(time.Time) error      { return errors.ErrUnsupported }
func (a *allocation) SetReadDeadline(time.Time) error  { return errors.ErrUnsupported }
func (a *allocation) SetWriteDeadline(time.Time) error { return errors.ErrUnsupported }
