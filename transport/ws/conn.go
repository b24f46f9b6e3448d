// Package ws carries a session's packets over WebSocket, through a room of a
// relay (package transport/relay). It works natively and in a browser.
package ws

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/internal/frame"
	"github.com/biota/biota/transport/internal/queue"
)

const (
	queueBytes   = 512 << 10
	flushTimeout = time.Second

	// silenceTimeout is how long the relay may be silent. It sends a heartbeat every second.
	silenceTimeout = 5 * time.Second
)

// Conn is a [transport.Transport] whose addresses are the names in one room.
// It connects in the background, and again whenever the connection is lost.
// All methods but Receive are safe for concurrent use.
type Conn struct {
	config        Config
	inbox, outbox *queue.Queue

	closing context.Context
	close   context.CancelFunc
	done    chan struct{}

	mu      sync.Mutex
	err     error         // nil while in the room
	changed chan struct{} // closed and replaced whenever err is set
	stats   Stats
}

// Stats counts packets and connections.
type Stats struct {
	Sent      uint64 // packets written to the relay
	Received  uint64 // packets queued for Receive
	Dropped   uint64 // packets that met a full queue, or were sent while out of the room
	Throttled uint64 // packets that the relay dropped as over its rate, up to its last heartbeat
	Joins     uint64 // times that the relay let this member in: more than 1 after a reconnection
}

// Dial starts to join a room and returns at once. Its only errors are those of
// a malformed config: see [Conn.Wait] and [Conn.Err] for the rest.
//
// If the name is in use, Dial takes it over, since its holder may be a dead
// process that the relay has not yet timed out.
func Dial(config Config) (*Conn, error) {
	if err := config.check(); err != nil {
		return nil, err
	}
	c := &Conn{
		config:  config,
		inbox:   queue.New(queueBytes),
		outbox:  queue.New(queueBytes),
		done:    make(chan struct{}),
		changed: make(chan struct{}),
	}
	c.closing, c.close = context.WithCancel(context.Background())
	c.setErr(ErrConnecting)
	go c.run()
	return c, nil
}

// Addr returns this member's name.
func (c *Conn) Addr() transport.Addr { return c.config.Name }

// Send queues a packet for a member of the room. It is no error if nobody has
// that name. While out of the room, Send drops the packet and returns [Conn.Err].
func (c *Conn) Send(to transport.Addr, packet []byte) error {
	if len(packet) > transport.MaxPacket {
		return fmt.Errorf("ws: %d bytes: %w", len(packet), transport.ErrTooLarge)
	}
	if !frame.ValidName(string(to)) {
		return badName("member", string(to))
	}
	err := c.Err()
	if err == nil && !queue.Push(c.outbox, to, packet) {
		err = errors.New("ws: the packet was dropped: packets are sent faster than the relay takes them")
	}
	if err != nil {
		c.count(&c.stats.Dropped, 1)
	}
	return err
}

// Receive returns the next packet that has arrived, and its sender's name.
func (c *Conn) Receive() (from transport.Addr, packet []byte, ok bool) { return c.inbox.Pop() }

// Err returns nil while the member is in the room, and otherwise the reason
// why it is not. The Conn keeps trying unless that is [ErrReplaced],
// [ErrProtocol] or [transport.ErrClosed].
func (c *Conn) Err() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.err
}

// Wait blocks until the member is in the room. It returns [Conn.Err] sooner if
// the relay refuses it, the Conn stops or ctx ends; a relay that cannot be
// reached is tried until then. In a browser, do not call it from a callback.
func (c *Conn) Wait(ctx context.Context) error {
	for {
		c.mu.Lock()
		err, changed := c.err, c.changed
		c.mu.Unlock()
		if err == nil || isPermanent(err) || errors.Is(err, ErrFull) || errors.Is(err, transport.ErrClosed) {
			return err
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return fmt.Errorf("%w (%w)", err, ctx.Err())
		}
	}
}

// Stats returns the counts so far.
func (c *Conn) Stats() Stats {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.stats
}

// Close sends what is queued, waiting at most a second, and leaves the room.
// In a browser, do not call it from a callback. The error is always nil.
func (c *Conn) Close() error {
	c.setErr(transport.ErrClosed)
	c.close()
	<-c.done
	return nil
}

// setErr sets what Err returns. Once that is ErrClosed, it stays so.
func (c *Conn) setErr(err error) {
	if err != nil {
		err = fmt.Errorf("ws: room %q at %s: %w", c.config.Room, c.config.URL, err)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if !errors.Is(c.err, transport.ErrClosed) {
		c.err = err
		close(c.changed)
		c.changed = make(chan struct{})
	}
}

func (c *Conn) count(n *uint64, more uint64) {
	c.mu.Lock()
	*n += more
	c.mu.Unlock()
}
