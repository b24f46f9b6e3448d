package ws

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/internal/frame"
	"github.com/biota/biota/transport/internal/queue"
)

// A Conn has one goroutine, run, that connects, serves the connection until it ends,
// waits with exponential backoff and connects again. Each connection (a link) adds a
// reader and a writer goroutine. Both have exited before the next connection starts, so
// the outbox never has two consumers.

const (
	minBackoff = 100 * time.Millisecond
	maxBackoff = 2 * time.Second
)

// run keeps the member in its room until it is closed or refused for good.
func (c *Conn) run() {
	defer close(c.done)
	hello := frame.Frame{Kind: frame.Hello, Room: []byte(c.config.room()), Name: []byte(c.config.Name)}
	rand.Read(hello.Client[:])
	for backoff := minBackoff; ; backoff = min(2*backoff, maxBackoff) {
		began := time.Now()
		hello.Resume = c.Stats().Joins > 0
		err := c.connect(&hello)
		c.setErr(err)
		if isPermanent(err) {
			return
		}
		if time.Since(began) > maxBackoff {
			backoff = minBackoff
		}
		// The jitter keeps a restarted relay's members from returning all at once.
		select {
		case <-time.After(backoff/2 + mathrand.N(backoff/2)):
		case <-c.closing.Done():
			return
		}
	}
}

// link is one connection to the relay.
type link struct {
	*Conn
	socket       *socket
	received     atomic.Bool   // a frame has arrived since the watchdog last looked
	heartbeatDue chan struct{} // signalled when a heartbeat needs an answer
}

// connect serves one connection, and returns why it ended.
func (c *Conn) connect(hello *frame.Frame) error {
	opening, cancel := context.WithTimeout(c.closing, 2*silenceTimeout)
	socket, err := open(opening, &c.config)
	cancel()
	if err != nil {
		return fmt.Errorf("cannot reach the relay: %w", err)
	}
	// What the last connection left unsent is stale.
	for _, _, ok := c.outbox.Pop(); ok; _, _, ok = c.outbox.Pop() {
		c.count(&c.stats.Dropped, 1)
	}

	l := &link{Conn: c, socket: socket, heartbeatDue: make(chan struct{}, 1)}
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error, 1)
	var goroutines sync.WaitGroup
	goroutines.Go(func() { ended <- l.read() })
	goroutines.Go(func() { l.write(ctx, hello) })
	err = l.watchdog(ended)
	cancel()
	socket.close()
	goroutines.Wait()
	return err
}

// watchdog waits until the connection ends, the relay goes silent or the Conn is
// closed. It counts ticks rather than elapsed time, so that a process that was
// suspended reads what has arrived before it declares the relay silent.
func (l *link) watchdog(ended <-chan error) error {
	const ticks = 5
	tick := time.NewTicker(silenceTimeout / ticks)
	defer tick.Stop()
	for silent := 0; silent < ticks; {
		select {
		case err := <-ended:
			return err
		case <-tick.C:
			if silent++; l.received.Swap(false) {
				silent = 0
			}
		case <-l.closing.Done():
			// The relay hangs up once it has read everything up to the Bye.
			select {
			case <-ended:
			case <-time.After(flushTimeout):
			}
			return transport.ErrClosed
		}
	}
	return fmt.Errorf("the relay has been silent for %v", silenceTimeout)
}

func (l *link) read() error {
	var throttled uint64
	for {
		f, err := l.socket.read()
		l.received.Store(true)
		switch {
		case errors.Is(err, frame.ErrMalformed):
			return refusal{frame.Invalid, "the server is not a biota relay: check the URL: " + err.Error()}
		case err != nil:
			return fmt.Errorf("the connection was lost: %w", err)
		case f.Kind == frame.Packet && queue.Push(l.inbox, f.Name, f.Data):
			l.count(&l.stats.Received, 1)
		case f.Kind == frame.Packet:
			l.count(&l.stats.Dropped, 1)
		case f.Kind == frame.Welcome:
			l.count(&l.stats.Joins, 1)
			l.setErr(nil)
		case f.Kind == frame.Heartbeat:
			l.count(&l.stats.Throttled, f.Dropped-throttled)
			throttled = f.Dropped
			select {
			case l.heartbeatDue <- struct{}{}:
			default:
			}
		case f.Kind == frame.Refusal:
			return refusal{f.Code, string(f.Data)}
		default:
			return refusal{frame.Invalid, "the server is not a biota relay: check the URL: it sent a frame that only members send"}
		}
	}
}

// write sends the Hello, then packets and heartbeats. It ignores errors: read
// notices a broken connection too, and may first receive the relay's refusal.
func (l *link) write(ctx context.Context, hello *frame.Frame) {
	send := func(b []byte) bool { return l.socket.write(b) == nil }
	buf := hello.Append(nil)
	send(buf)
	for open := true; open; {
		select {
		case <-ctx.Done():
			return
		case <-l.closing.Done():
			open = false
		case <-l.outbox.Ready():
		case <-l.heartbeatDue:
			// Answering needs no timer, which a background tab would slow down.
			send((&frame.Frame{Kind: frame.Heartbeat}).Append(buf[:0]))
		}
		for to, packet, ok := l.outbox.Pop(); ok; to, packet, ok = l.outbox.Pop() {
			if buf = frame.AppendPacket(buf[:0], to, packet); send(buf) {
				l.count(&l.stats.Sent, 1)
			} else {
				l.count(&l.stats.Dropped, 1)
			}
		}
	}
	send(bye)
}

var bye = (&frame.Frame{Kind: frame.Bye}).Append(nil)
