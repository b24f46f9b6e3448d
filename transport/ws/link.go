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

	"github.com/coder/websocket"

	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/internal/frame"
	"github.com/biota/biota/transport/internal/queue"
)

const (
	minPause = 100 * time.Millisecond
	maxPause = 2 * time.Second
)

// run keeps the member in its room until it is closed or refused for good.
func (c *Conn) run() {
	defer close(c.done)
	hello := frame.Frame{Kind: frame.Hello, Room: []byte(c.config.room()), Name: []byte(c.config.Name)}
	rand.Read(hello.Client[:])
	for pause := minPause; ; pause = min(2*pause, maxPause) {
		began := time.Now()
		hello.Resume = c.Stats().Joins > 0
		err := c.connect(&hello)
		c.report(err)
		if final(err) {
			return
		}
		if time.Since(began) > maxPause {
			pause = minPause
		}
		// The spread keeps a restarted relay's members from returning all at once.
		select {
		case <-time.After(pause/2 + mathrand.N(pause/2)):
		case <-c.closing.Done():
			return
		}
	}
}

// link is one connection to the relay.
type link struct {
	*Conn
	socket *websocket.Conn
	heard  atomic.Bool
	beaten chan struct{} // holds a value while a beat awaits its answer
}

// connect serves one connection, and returns why it ended.
func (c *Conn) connect(hello *frame.Frame) error {
	opening, cancel := context.WithTimeout(c.closing, 2*c.patience)
	socket, err := open(opening, &c.config)
	cancel()
	if err != nil {
		return fmt.Errorf("cannot reach the relay: %w", err)
	}
	// What the last connection left unsent is stale.
	for _, _, ok := c.outbox.Pop(); ok; _, _, ok = c.outbox.Pop() {
		c.count(&c.stats.Dropped, 1)
	}

	l := &link{Conn: c, socket: socket, beaten: make(chan struct{}, 1)}
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error, 1)
	var pumps sync.WaitGroup
	pumps.Go(func() { ended <- l.read(readContext(ctx)) })
	pumps.Go(func() { l.write(ctx, hello) })
	err = l.watch(ended)
	cancel()
	abandon(socket)
	pumps.Wait()
	return err
}

// watch counts its own ticks rather than the time, so that a process which
// wakes from a stall reads what has arrived before it blames the relay.
func (l *link) watch(ended <-chan error) error {
	const ticks = 5
	tick := time.NewTicker(l.patience / ticks)
	defer tick.Stop()
	for silent := 0; silent < ticks; {
		select {
		case err := <-ended:
			return err
		case <-tick.C:
			if silent++; l.heard.Swap(false) {
				silent = 0
			}
		case <-l.closing.Done():
			// The relay hangs up once it has read everything up to the Bye.
			select {
			case <-ended:
			case <-time.After(flushLimit):
			}
			return transport.ErrClosed
		}
	}
	return fmt.Errorf("the relay has been silent for %v", l.patience)
}

func (l *link) read(ctx context.Context) error {
	in := &frame.Reader{Conn: l.socket}
	var throttled uint64
	for {
		f, err := in.Read(ctx)
		l.heard.Store(true)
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
			l.report(nil)
		case f.Kind == frame.Beat:
			l.count(&l.stats.Throttled, f.Dropped-throttled)
			throttled = f.Dropped
			select {
			case l.beaten <- struct{}{}:
			default:
			}
		case f.Kind == frame.Refusal:
			return refusal{f.Code, string(f.Data)}
		default:
			return refusal{frame.Invalid, "the server is not a biota relay: check the URL: it sent a frame that only members send"}
		}
	}
}

// write leaves errors to read, which may still find the relay's reason.
func (l *link) write(ctx context.Context, hello *frame.Frame) {
	send := func(b []byte) bool { return l.socket.Write(context.Background(), websocket.MessageBinary, b) == nil }
	buf := hello.Append(nil)
	send(buf)
	for open := true; open; {
		select {
		case <-ctx.Done():
			return
		case <-l.closing.Done():
			open = false
		case <-l.outbox.Ready():
		case <-l.beaten:
			// Answering needs no timer, which a background tab would slow down.
			send((&frame.Frame{Kind: frame.Beat}).Append(buf[:0]))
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
