// Package relay passes packets between the members of a room over WebSocket,
// for browsers and for players behind NAT. Package transport/ws is its client,
// and "biota relay" runs it.
//
// A relay never has a match's key, so it can neither read nor forge packets.
package relay

import (
	"context"
	"encoding/json"
	"net/http"
	"net/netip"
	"path"
	"sync"
	"sync/atomic"

	"github.com/coder/websocket"

	"github.com/biota/biota/transport/internal/frame"
)

// Relay is an [http.Handler]. A path that ends in /healthz gives its [Stats]
// as JSON, and every other path takes members. It is safe for concurrent use.
type Relay struct {
	config Config
	divert *diversion // nil unless package hub uses the relay

	mu          sync.Mutex // taken before any room's
	rooms       map[string]*room
	memberCount int
	connections map[*member]bool
	perAddress  map[netip.Prefix]int
	closing     bool
	drained     chan struct{} // closed once the relay is closing and has no connection

	forwarded, unrouted, throttled, overflowed, refused atomic.Uint64
}

// Stats describes a relay's load, and counts what it has done since it started.
type Stats struct {
	Rooms       int    `json:"rooms"`
	Members     int    `json:"members"`
	Connections int    `json:"connections"`
	Forwarded   uint64 `json:"forwarded"`  // packets queued for their receiver
	Unrouted    uint64 `json:"unrouted"`   // packets to a name that is not in the room
	Throttled   uint64 `json:"throttled"`  // packets over their sender's rate
	Overflowed  uint64 `json:"overflowed"` // packets for a member that reads too slowly
	Refused     uint64 `json:"refused"`    // connections that the relay turned away or ended
}

// New returns a relay with no rooms, or an error that names a limit out of range.
func New(config Config) (*Relay, error) {
	if err := config.applyDefaults(); err != nil {
		return nil, err
	}
	return &Relay{
		config:      config,
		rooms:       map[string]*room{},
		connections: map[*member]bool{},
		perAddress:  map[netip.Prefix]int{},
		drained:     make(chan struct{}),
	}, nil
}

// Stats returns the current figures.
func (r *Relay) Stats() Stats {
	r.mu.Lock()
	defer r.mu.Unlock()
	return Stats{
		Rooms:       len(r.rooms),
		Members:     r.memberCount,
		Connections: len(r.connections),
		Forwarded:   r.forwarded.Load(),
		Unrouted:    r.unrouted.Load(),
		Throttled:   r.throttled.Load(),
		Overflowed:  r.overflowed.Load(),
		Refused:     r.refused.Load(),
	}
}

// ServeHTTP answers a health check, or takes over the connection of a member.
func (r *Relay) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	switch {
	case path.Base(req.URL.Path) == "healthz":
		r.health(w)
	case req.Header.Get("Upgrade") == "":
		w.Header().Set("Upgrade", "websocket")
		http.Error(w, "This is a biota relay. Games connect to it over WebSocket; its health is at /healthz.", http.StatusUpgradeRequired)
	default:
		r.accept(w, req)
	}
}

func (r *Relay) health(w http.ResponseWriter) {
	r.mu.Lock()
	closing := r.closing
	r.mu.Unlock()
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	if closing {
		w.WriteHeader(http.StatusServiceUnavailable)
	}
	_ = json.NewEncoder(w).Encode(r.Stats()) // fails only if the client has gone
}

func (r *Relay) accept(w http.ResponseWriter, req *http.Request) {
	s := newSocket(&r.config)
	conn, err := websocket.Accept(hijacker{w, s}, req, &websocket.AcceptOptions{
		InsecureSkipVerify: len(r.config.Origins) == 0,
		OriginPatterns:     originPatterns(r.config.Origins),
	})
	if err != nil {
		r.refused.Add(1) // Accept has answered with the reason
		return
	}
	// Limits are checked after the upgrade, since a browser hides HTTP errors from the page.
	m := newMember(r, conn, s, req.RemoteAddr)
	if why := r.admit(m); why != nil {
		m.end(why)
		m.write()
		return
	}
	// Returning frees the request and the HTTP server's buffers.
	go m.serve()
}

// addressGroup returns the prefix that Config.PerAddress counts remote under, or
// the zero Prefix if remote is exempt.
func addressGroup(remote string) netip.Prefix {
	addr, err := netip.ParseAddrPort(remote)
	ip := addr.Addr().Unmap()
	if err != nil || ip.IsLoopback() {
		return netip.Prefix{}
	}
	prefix, _ := ip.Prefix(min(ip.BitLen(), 64)) // the length is in range
	return prefix
}

// admit counts a new connection, or returns the refusal to send it.
func (r *Relay) admit(m *member) *frame.Frame {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.closing:
		return shuttingDown
	case len(r.connections) >= r.config.Connections:
		return refusal(frame.Full, "the relay is at its limit of %d connections", r.config.Connections)
	case m.from.IsValid() && r.perAddress[m.from] >= r.config.PerAddress:
		return refusal(frame.Full, "the relay is at its limit of %d connections from your address", r.config.PerAddress)
	}
	r.connections[m] = true
	r.perAddress[m.from]++
	return nil
}

// release undoes admit.
func (r *Relay) release(m *member) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.connections, m)
	if r.perAddress[m.from]--; r.perAddress[m.from] == 0 {
		delete(r.perAddress, m.from)
	}
	if r.closing && len(r.connections) == 0 {
		close(r.drained)
	}
}

var shuttingDown = refusal(frame.Retry, "the relay is shutting down")

// Shutdown tells every member that the relay is going, refuses new ones, and
// waits until all are gone or ctx ends. One that does not answer is cut off
// after a second. [http.Server.Shutdown] leaves WebSockets open, so call both.
func (r *Relay) Shutdown(ctx context.Context) error {
	r.mu.Lock()
	if !r.closing && len(r.connections) == 0 {
		close(r.drained)
	}
	r.closing = true
	for m := range r.connections {
		m.end(shuttingDown)
	}
	r.mu.Unlock()
	select {
	case <-r.drained:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
