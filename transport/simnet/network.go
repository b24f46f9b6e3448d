// Package simnet is a simulated network for testing netplay: it delays,
// drops, repeats and reorders packets, and can be cut in one direction.
//
// It has no goroutine or clock: time passes in [Network.Advance], and the same
// seed and calls give the same deliveries everywhere. [Wrap] adds the same
// faults to a real transport.
package simnet

import (
	"fmt"
	"hash/fnv"
	"sync"
	"time"

	"github.com/biota/biota/transport"
)

// Network connects endpoints. A change to it applies to packets sent
// afterwards, not to those in flight. It is safe for concurrent use.
type Network struct {
	mu    sync.Mutex
	seed  uint64
	now   time.Duration
	link  Link
	hosts map[transport.Addr]*host
	stats Stats
}

// host is the state of one address. It stays when an endpoint closes or is replaced.
type host struct {
	endpoint *Endpoint // nil while nobody is there
	inbox    queue
	routes   map[transport.Addr]*route
}

// route is one direction between two hosts. It has its own random numbers, so that
// traffic elsewhere does not change which of its packets are lost or delayed.
type route struct {
	to   *host
	link *Link
	cut  bool
	rng  rng
}

// New returns a network at time 0 whose links are perfect.
func New(seed uint64) *Network {
	return &Network{seed: seed, hosts: map[transport.Addr]*host{}}
}

// Join returns an endpoint at addr. An older one there is closed, as when a
// program restarts: what it left unread is lost, and what is still in flight
// reaches the new one. Cuts and links stay.
func (n *Network) Join(addr transport.Addr) *Endpoint {
	n.mu.Lock()
	defer n.mu.Unlock()
	h := n.host(addr)
	for _, ok := h.inbox.pop(n.now); ok; _, ok = h.inbox.pop(n.now) {
		n.stats.Blocked++
	}
	h.endpoint = &Endpoint{network: n, host: h, addr: addr}
	return h.endpoint
}

// Advance moves the network's clock on. It panics if d is negative.
func (n *Network) Advance(d time.Duration) {
	if d < 0 {
		panic(fmt.Sprintf("simnet: Advance(%v): time only moves forward", d))
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	n.now += d
}

// Now returns the sum of all advances.
func (n *Network) Now() time.Duration {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.now
}

// SetLink sets the link of every direction that has none of its own. It
// panics if a field of l is out of range.
func (n *Network) SetLink(l Link) {
	l.mustCheck()
	n.mu.Lock()
	defer n.mu.Unlock()
	n.link = l
}

// SetRoute gives one direction a link of its own. It panics if a field of l
// is out of range.
func (n *Network) SetRoute(from, to transport.Addr, l Link) {
	l.mustCheck()
	n.change(from, to, func(r *route) { r.link = &l })
}

// ResetRoute returns one direction to the link of SetLink.
func (n *Network) ResetRoute(from, to transport.Addr) {
	n.change(from, to, func(r *route) { r.link = &n.link })
}

// Cut drops all packets in one direction. The other is untouched.
func (n *Network) Cut(from, to transport.Addr) {
	n.change(from, to, func(r *route) { r.cut = true })
}

// Heal undoes Cut.
func (n *Network) Heal(from, to transport.Addr) {
	n.change(from, to, func(r *route) { r.cut = false })
}

// HealAll undoes every Cut. Links stay as they are.
func (n *Network) HealAll() {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, h := range n.hosts {
		for _, r := range h.routes {
			r.cut = false
		}
	}
}

// Stats returns the counts for the whole network.
func (n *Network) Stats() Stats {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.stats
}

func (n *Network) change(from, to transport.Addr, f func(*route)) {
	n.mu.Lock()
	defer n.mu.Unlock()
	f(n.route(from, to))
}

func (n *Network) host(addr transport.Addr) *host {
	h := n.hosts[addr]
	if h == nil {
		h = &host{routes: map[transport.Addr]*route{}}
		n.hosts[addr] = h
	}
	return h
}

func (n *Network) route(from, to transport.Addr) *route {
	h := n.host(from)
	r := h.routes[to]
	if r == nil {
		r = &route{to: n.host(to), link: &n.link}
		name := fnv.New64a()
		_, _ = name.Write([]byte(from + "\x00" + to)) // a hash never fails
		r.rng.Seed(n.seed, name.Sum64())
		h.routes[to] = r
	}
	return r
}
