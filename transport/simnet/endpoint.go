package simnet

import (
	"fmt"

	"github.com/biota/biota/transport"
)

// Endpoint is a [transport.Transport] at one address of a [Network].
type Endpoint struct {
	network *Network
	host    *host
	addr    transport.Addr
}

// Addr returns the address that the endpoint joined at.
func (e *Endpoint) Addr() transport.Addr { return e.addr }

// Send puts a packet on the network. As with UDP, it is no error if the
// packet is lost or nobody is there.
func (e *Endpoint) Send(to transport.Addr, packet []byte) error {
	n := e.network
	n.mu.Lock()
	defer n.mu.Unlock()
	if e.host.endpoint != e {
		return fmt.Errorf("simnet: endpoint %q: %w", e.addr, transport.ErrClosed)
	}
	if err := n.stats.accept(packet); err != nil {
		return err
	}
	r := e.host.routes[to]
	if r == nil && n.hosts[to] != nil {
		r = n.route(e.addr, to)
	}
	if r == nil || r.cut || r.to.endpoint == nil {
		n.stats.Blocked++
		return nil
	}
	r.link.transmit(&r.to.inbox, &r.rng, n.now, datagram{e.addr, packet}, &n.stats)
	return nil
}

// Receive returns the next packet that has arrived by the network's clock.
func (e *Endpoint) Receive() (from transport.Addr, packet []byte, ok bool) {
	n := e.network
	n.mu.Lock()
	defer n.mu.Unlock()
	if e.host.endpoint != e {
		return "", nil, false
	}
	p, ok := e.host.inbox.pop(n.now)
	if ok {
		n.stats.Delivered++
	}
	return p.peer, p.data, ok
}

// Close takes the endpoint off the network. What it has sent still arrives.
// The error is always nil.
func (e *Endpoint) Close() error {
	e.network.mu.Lock()
	defer e.network.mu.Unlock()
	if e.host.endpoint == e {
		e.host.endpoint = nil
	}
	return nil
}
