package hub

// A client's goroutine waits until the game hears from the server, makes an offer, keeps the
// channel for as long as it works, pauses and starts again. The offer names no address: the client
// probes the server's port, and so opens its own NAT, with no STUN or TURN server.

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/internal/channel"
	"github.com/biota/biota/transport/internal/queue"
	"github.com/biota/biota/transport/internal/signal"
	"github.com/biota/biota/transport/ws"
)

// resendInterval is how often an offer is repeated, until it is answered.
const resendInterval = 500 * time.Millisecond

// webConn is a client's WebSocket, and the WebRTC channel beside it.
type webConn struct {
	socket *ws.Conn
	host   string // in the URL

	link    atomic.Pointer[channel.Link] // nil between attempts
	inbox   *queue.Queue                 // what came over it
	heard   chan struct{}                // signalled by a packet over the WebSocket
	answers chan answer

	stop      context.CancelFunc
	goroutine sync.WaitGroup
}

func dialWeb(config DialConfig) (*webConn, error) {
	socket, err := ws.Dial(ws.Config{URL: config.URL, Room: roomName, Name: "client", Client: config.Client})
	if err != nil {
		return nil, reword(err)
	}
	parsed, _ := url.Parse(config.URL) // ws.Dial has checked it
	ctx, stop := context.WithCancel(context.Background())
	c := &webConn{
		socket: socket, host: parsed.Hostname(), inbox: queue.New(512 << 10),
		heard: make(chan struct{}, 1), answers: make(chan answer, 4), stop: stop,
	}
	if c.host == "localhost" {
		c.host = "127.0.0.1"
	}
	if !config.NoWebRTC {
		c.goroutine.Go(func() { c.run(ctx) })
	}
	return c, nil
}

func (c *webConn) send(packet []byte) error {
	switch link := c.link.Load(); {
	case len(packet) > transport.MaxPacket:
		return fmt.Errorf("hub: %d bytes: %w", len(packet), transport.ErrTooLarge)
	case !link.Up() || link.Congested(): // a browser takes loss for congestion, and a page cannot turn that off
		return reword(c.socket.Send(Server, packet))
	case !link.Send(packet):
		return errBacklog
	}
	return nil
}

func (c *webConn) receive() ([]byte, bool) {
	for {
		switch name, packet, ok := c.socket.Receive(); {
		case !ok:
			_, packet, ok = c.inbox.Pop()
			return packet, ok
		case name == Server:
			trySend(c.heard, struct{}{})
			return packet, true
		case name == signalName:
			if a, ok := decodeAnswer(packet); ok {
				trySend(c.answers, a)
			}
		}
	}
}

func (c *webConn) close() error {
	c.stop()
	c.goroutine.Wait()
	return c.socket.Close()
}

func (c *webConn) run(ctx context.Context) {
	for pause := channel.MinPause; ; pause = min(2*pause, channel.MaxPause) {
		select {
		case <-c.heard:
		case <-ctx.Done():
			return
		}
		if cameUp := c.connect(ctx); cameUp {
			pause = channel.MinPause
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return
		}
	}
}

// connect makes one attempt, and returns when that has ended.
func (c *webConn) connect(ctx context.Context) (cameUp bool) {
	ip, _ := netip.ParseAddr(c.host) // zero for a name
	a, err := newAttempt(
		func(on channel.Events) (channel.Channel, error) {
			return channel.New(channel.Config{Loopback: ip.IsLoopback()}, on)
		},
		func(packet []byte) {
			if len(packet) <= transport.MaxPacket {
				queue.Push(c.inbox, "", packet)
			}
		})
	if err != nil {
		return false // as in a browser with WebRTC turned off
	}
	defer a.end(&c.link)
	offer := signal.Message{Token: rand.Uint64() | 1}
	sdp, err := a.link.Channel.Offer(ctx)
	if err == nil {
		offer.Description, err = signal.ParseSDP(sdp)
	}
	c.link.Store(&a.link)

	var offeredAt time.Time
	// The server ends a channel with the WebSocket that it was offered on.
	for answered, joins := false, c.socket.Stats().Joins; err == nil && c.socket.Stats().Joins == joins; {
		if !answered && time.Since(offeredAt) >= resendInterval {
			_ = c.socket.Send(signalName, offer.Append(nil)) // it is sent again
			offeredAt = time.Now()
		}
		select {
		case <-ctx.Done():
			return a.cameUp
		case <-a.due():
			if !a.check(ctx) {
				return a.cameUp
			}
		case reply := <-c.answers:
			switch {
			case answered || reply.message.Echo != offer.Token:
			case reply.port == 0:
				return false
			default:
				answered, err = true, c.accept(ctx, a.link.Channel, &reply)
			}
		}
	}
	return a.cameUp
}

// accept tells a channel who and where the server is.
func (c *webConn) accept(ctx context.Context, to channel.Channel, reply *answer) error {
	hosts := []string{reply.ip.String()}
	if !reply.ip.IsValid() {
		hosts = lookUp(ctx, c.host)
	}
	if err := to.Accept(ctx, reply.message.Description.LiteSDP()); err != nil {
		return err
	}
	for i, host := range hosts {
		const hostPriority = 126 << 24
		candidate := signal.Candidate{Kind: signal.Host, Priority: hostPriority, Address: host, Port: reply.port}
		_ = to.AddCandidate(ctx, candidate.SDP(i)) // one that this machine cannot use leaves the others
	}
	return nil
}
