// Package rtc gives the members of a relay's room direct paths to each other, over WebRTC
// data channels that neither resend nor order packets. It works natively and in a browser.
//
// It wraps a [ws.Conn], and keeps its addresses. Packets go through the relay until a direct
// path is up, and again whenever that fails, so a game needs to know nothing of it.
package rtc

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/internal/channel"
	"github.com/biota/biota/transport/internal/frame"
	"github.com/biota/biota/transport/internal/queue"
	"github.com/biota/biota/transport/internal/signal"
	"github.com/biota/biota/transport/internal/wsaccess"
	"github.com/biota/biota/transport/ws"
)

const (
	defaultMaxPeers = 32
	sweepInterval   = 500 * time.Millisecond
	idleSweeps      = 60 // with no Send to a peer, before it is forgotten
)

// Config holds the settings of a [Conn]. The zero value suits a match.
type Config struct {
	// Key is the match's key. It seals the messages that set up a path, so that the relay
	// can neither read them nor put itself in the middle. Empty means the Key of the ws.Config.
	Key string

	// MaxPeers is how many members may have or seek a direct path at once, 32 if zero.
	// The others are reached through the relay.
	MaxPeers int
}

// Conn is a [transport.Transport] whose addresses are the names in one room. It seeks a direct
// path to each member that it sends to, and gets one if that member does the same. Nobody else
// is told its IP addresses. All methods but Receive are safe for concurrent use.
type Conn struct {
	relay      *ws.Conn
	signaller  *signaller
	newChannel channel.Maker
	maxPeers   int

	inbox      *queue.Queue // what came over direct paths
	relayFirst bool         // which source Receive tries first; they take turns
	counts     struct{ sent, received, dropped, opened, rejected atomic.Uint64 }

	running    context.Context
	stop       context.CancelFunc // called under mu, so that no peer starts afterwards
	goroutines sync.WaitGroup

	mu    sync.RWMutex
	peers map[transport.Addr]*peer
}

// Stats counts what went over WebRTC. The wrapped [ws.Conn] counts what went through the relay.
type Stats struct {
	Sent     uint64 // packets
	Received uint64 // packets queued for Receive
	Dropped  uint64 // packets that met a full queue, in either direction, or were malformed
	Opened   uint64 // connections that came up
	Rejected uint64 // signalling messages that were malformed or sealed under another key
}

// Wrap takes over a connection to a relay, and returns at once. From then on, send, receive and
// close through the result. Its only errors are those of a malformed config, and leave relay open.
//
// The relay names the STUN and TURN servers. If it has none, only members that can reach each
// other's own addresses get a direct path, as on a LAN.
func Wrap(relay *ws.Conn, config Config) (*Conn, error) { return wrap(relay, config, channel.New) }

func wrap(relay *ws.Conn, config Config, newChannel channel.Maker) (*Conn, error) {
	if relay == nil {
		return nil, errors.New("rtc: the connection to wrap is nil: give the result of ws.Dial")
	}
	parts := wsaccess.Of(relay)
	if parts.Key = cmp.Or(config.Key, parts.Key); parts.Key == "" {
		return nil, errors.New("rtc: there is no key to seal the signalling with: set Key in ws.Config or rtc.Config to the match's key")
	}
	if config.MaxPeers < 0 {
		return nil, fmt.Errorf("rtc: MaxPeers is %d: give a positive number, or 0 for %d", config.MaxPeers, defaultMaxPeers)
	}
	c := &Conn{
		relay:      relay,
		signaller:  newSignaller(relay, parts),
		newChannel: newChannel,
		maxPeers:   cmp.Or(config.MaxPeers, defaultMaxPeers),
		peers:      map[transport.Addr]*peer{},
	}
	c.inbox = queue.New(min(c.maxPeers, 1<<10) * maxUnread)
	c.running, c.stop = context.WithCancel(context.Background())
	c.goroutines.Go(c.sweep)
	return c, nil
}

// Send queues a packet for a member of the room, on the path that [Conn.Path] names. For a
// packet that goes through the relay, its errors are those of [ws.Conn.Send].
func (c *Conn) Send(to transport.Addr, packet []byte) error {
	switch {
	case len(packet) > transport.MaxPacket:
		return fmt.Errorf("rtc: %d bytes: %w", len(packet), transport.ErrTooLarge)
	case signal.Is(packet):
		return errors.New("rtc: the packet starts with the eight bytes that mark signalling: start it with others")
	}
	l := c.use(to)
	if !l.Up() {
		return c.relay.Send(to, packet)
	}
	if !l.Send(packet) {
		c.counts.dropped.Add(1)
		return errors.New("rtc: the packet was dropped: packets are sent faster than the path takes them")
	}
	c.counts.sent.Add(1)
	return nil
}

// Receive returns the next packet that has arrived by any path, and its sender's name.
// It also takes in the signalling, so paths come up only while it is being called.
func (c *Conn) Receive() (from transport.Addr, packet []byte, ok bool) {
	for range 2 {
		if c.relayFirst = !c.relayFirst; c.relayFirst {
			from, packet, ok = c.receiveRelayed()
		} else {
			from, packet, ok = c.receiveDirect()
		}
		if ok {
			break
		}
	}
	return from, packet, ok
}

func (c *Conn) receiveDirect() (from transport.Addr, packet []byte, ok bool) {
	if from, packet, ok = c.inbox.Pop(); ok {
		if p := c.peer(from); p != nil {
			p.unread.Release(from, packet)
		}
	}
	return from, packet, ok
}

func (c *Conn) receiveRelayed() (from transport.Addr, packet []byte, ok bool) {
	for {
		switch from, packet, ok = c.relay.Receive(); {
		case from == frame.RelayName:
			c.signaller.setServer(packet)
		case !signal.Is(packet):
			return from, packet, ok
		default:
			if p := c.peer(from); p != nil {
				offer(p.signals, bytes.Clone(packet))
			}
		}
	}
}

// Path returns the way that the next packet to a member would go.
func (c *Conn) Path(to transport.Addr) Path {
	if p := c.peer(to); p != nil {
		return pathOf(p.link.Load())
	}
	return Relay
}

// Addr returns this member's name.
func (c *Conn) Addr() transport.Addr { return c.relay.Addr() }

// Err is [ws.Conn.Err]. Direct paths go on working while the relay is out of reach.
func (c *Conn) Err() error { return c.relay.Err() }

// Wait is [ws.Conn.Wait]. It does not wait for a direct path.
func (c *Conn) Wait(ctx context.Context) error { return c.relay.Wait(ctx) }

// Stats returns the counts so far.
func (c *Conn) Stats() Stats {
	n := &c.counts
	return Stats{Sent: n.sent.Load(), Received: n.received.Load(), Dropped: n.dropped.Load(), Opened: n.opened.Load(), Rejected: n.rejected.Load()}
}

// Close sends what is queued, ends the direct paths and closes the wrapped connection.
// In a browser, do not call it from a callback. The error is always nil.
func (c *Conn) Close() error {
	c.stopPeers()
	c.goroutines.Wait()
	return c.relay.Close()
}

func (c *Conn) stopPeers() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stop()
	clear(c.peers)
}

func (c *Conn) peer(name transport.Addr) *peer {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.peers[name]
}

// use notes that the game sends to a member, and returns the link to it, or nil.
func (c *Conn) use(name transport.Addr) *channel.Link {
	if p := c.peer(name); p != nil {
		p.idle.Store(0)
		return p.link.Load()
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.peers[name] == nil && len(c.peers) < c.maxPeers && c.running.Err() == nil && name != c.Addr() && frame.ValidName(string(name)) {
		c.peers[name] = startPeer(c, name)
	}
	return nil
}

// sweep forgets idle peers. It also ends all paths once the member has left its room for
// good: if a new client has taken the name, the others must not go on sending to this one.
func (c *Conn) sweep() {
	for sleep(c.running, sweepInterval) {
		if err := c.relay.Err(); errors.Is(err, ws.ErrReplaced) || errors.Is(err, transport.ErrClosed) {
			c.stopPeers()
		}
		c.mu.Lock()
		for name, p := range c.peers {
			if p.idle.Add(1) > idleSweeps {
				p.stop()
				delete(c.peers, name)
			}
		}
		c.mu.Unlock()
	}
}

// sleep reports whether d passed before ctx ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

// offer sends v unless the channel is full.
func offer[T any](to chan<- T, v T) {
	select {
	case to <- v:
	default:
	}
}
