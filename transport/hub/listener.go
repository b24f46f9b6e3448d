//go:build !js

package hub

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/internal/channel"
	"github.com/biota/biota/transport/internal/hubaccess"
	"github.com/biota/biota/transport/internal/queue"
	"github.com/biota/biota/transport/relay"
	"github.com/biota/biota/transport/udp"
)

const (
	webPrefix = "web/"

	// udpQueueBytes holds a full packet for each of some thousands of clients.
	udpQueueBytes = 4 << 20

	// webQueueBytes is reached only if hundreds of clients flood at once, or nobody calls Receive.
	webQueueBytes = 32 << 20
)

// Listener is the server's [transport.Transport], and the [http.Handler] that takes its WebSockets.
// A client's address is its "ip:port" over UDP. Over WebSocket and WebRTC it is "web/", that of the
// WebSocket and a number, and is new each time that the client reconnects.
// All methods but Receive are safe for concurrent use.
type Listener struct {
	udp    *udp.Conn
	relay  *relay.Relay  // keeps the WebSockets alive and within their limits
	port   *channel.Port // nil without WebRTC
	public answer        // where WebRTC finds the port

	inbox    *queue.Queue // what came from guests
	udpFirst bool         // which source Receive tries first; they take turns
	counts   struct{ sent, received, dropped atomic.Uint64 }

	goroutines sync.WaitGroup // one for each guest
	mu         sync.RWMutex
	guests     map[transport.Addr]*guest
}

// Stats describes a listener's load, and counts packets since it started.
type Stats struct {
	WebSockets int // clients that have one now
	WebRTC     int // those of them whose packets go over WebRTC

	Sent, Received uint64
	Dropped        uint64 // too large, over a client's rate, or at a full queue, in either direction
	Refused        uint64 // WebSockets that were turned away or ended
}

// Listen opens the UDP socket. It opens no TCP port: serve the result with package net/http.
func Listen(config ListenConfig) (*Listener, error) {
	packetRate := min(cmp.Or(config.PacketRate, 1000), math.MaxInt/transport.MaxPacket) // or its bytes would overflow
	r, err := relay.New(relay.Config{
		Connections: config.Connections, PerAddress: config.PerAddress, Origins: config.Origins,
		PacketRate: packetRate, ByteRate: packetRate * transport.MaxPacket,
	})
	if err != nil {
		return nil, reword(err)
	}
	l := &Listener{relay: r, inbox: queue.New(webQueueBytes), guests: map[transport.Addr]*guest{}}
	if l.public.ip, l.public.port, err = config.public(); err != nil {
		return nil, err
	}
	conn, err := hubaccess.ListenUDP(cmp.Or(config.Addr, DefaultAddr), udpQueueBytes, func(socket *net.UDPConn) hubaccess.Filter {
		if config.NoWebRTC {
			return nil
		}
		l.port = channel.NewPort(socket.WriteToUDPAddrPort, 2*packetRate)
		return l.port.Take
	})
	if err != nil {
		return nil, fmt.Errorf("hub: %w", err)
	}
	l.udp = conn.(*udp.Conn)
	l.public.port = cmp.Or(l.public.port, netip.MustParseAddrPort(l.Addr()).Port())
	hubaccess.Divert(r, roomName, l.join)
	return l, nil
}

// Addr returns the address that the UDP socket is bound to, with the port that it got.
func (l *Listener) Addr() string { return string(l.udp.Addr()) }

// ServeHTTP takes over a client's WebSocket, at any path.
func (l *Listener) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	if req.Header.Get("Upgrade") == "" {
		w.Header().Set("Upgrade", "websocket")
		http.Error(w, "This is a game's server. Its clients connect here over WebSocket.", http.StatusUpgradeRequired)
		return
	}
	l.relay.ServeHTTP(w, req)
}

// Send queues a packet for an address that came from Receive.
func (l *Listener) Send(to transport.Addr, packet []byte) error {
	if !strings.HasPrefix(string(to), webPrefix) {
		return l.udp.Send(to, packet)
	}
	var err error
	switch g := l.guest(to); {
	case len(packet) > transport.MaxPacket:
		err = fmt.Errorf("hub: %d bytes: %w", len(packet), transport.ErrTooLarge)
	case g == nil:
		err = errGone
	case !g.send(packet):
		err = errBacklog
	default:
		l.counts.sent.Add(1)
		return nil
	}
	l.counts.dropped.Add(1)
	return err
}

var errGone = fmt.Errorf("hub: the client's WebSocket has ended: %w", transport.ErrClosed)

// Receive returns the next packet that has arrived by any path.
func (l *Listener) Receive() (from transport.Addr, packet []byte, ok bool) {
	for range 2 {
		l.udpFirst = !l.udpFirst
		if l.udpFirst {
			from, packet, ok = l.udp.Receive()
		} else if from, packet, ok = l.inbox.Pop(); ok {
			if g := l.guest(from); g != nil {
				g.unread.Release(from, packet)
			}
		}
		if ok {
			break
		}
	}
	return from, packet, ok
}

// Path returns the way that the next packet to an address would go.
func (l *Listener) Path(to transport.Addr) Path {
	if !strings.HasPrefix(string(to), webPrefix) {
		return UDP
	}
	if g := l.guest(to); g != nil && g.link.Load().Up() {
		return WebRTC
	}
	return WebSocket
}

// Stats returns the current figures.
func (l *Listener) Stats() Stats {
	u, r := l.udp.Stats(), l.relay.Stats()
	stats := Stats{
		Sent: u.Sent + l.counts.sent.Load(), Received: u.Received + l.counts.received.Load(),
		Dropped: u.Oversized + u.Overflowed + r.Throttled + l.counts.dropped.Load(), Refused: r.Refused,
	}
	l.mu.RLock()
	defer l.mu.RUnlock()
	stats.WebSockets = len(l.guests)
	for _, g := range l.guests {
		if g.link.Load().Up() {
			stats.WebRTC++
		}
	}
	return stats
}

// Close sends what is queued, ends every connection and frees the port, within about two seconds.
// [http.Server.Shutdown] leaves WebSockets open, so call both.
func (l *Listener) Close() error {
	_ = l.relay.Shutdown(context.Background()) // fails only with its context
	l.goroutines.Wait()
	return l.udp.Close()
}

func (l *Listener) guest(addr transport.Addr) *guest {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return l.guests[addr]
}
