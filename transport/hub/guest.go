//go:build !js

package hub

// A guest is one WebSocket at the server, with a goroutine that answers its offers. Anybody can
// open one, and the game alone knows who is welcome: it answers only those. So a guest gets a
// WebRTC channel, which is costly, only once the game has sent to it, and loses its WebSocket
// when the game has not done so for a while.

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/internal/channel"
	"github.com/biota/biota/transport/internal/hubaccess"
	"github.com/biota/biota/transport/internal/queue"
	"github.com/biota/biota/transport/internal/signal"
)

const (
	idleTimeout   = 30 * time.Second // a guest that is sent nothing ends after one to two of these
	offerInterval = time.Second      // at least, from one of a guest's channels to the next
)

type guest struct {
	listener *Listener
	member   hubaccess.Member
	addr     transport.Addr
	offers   chan signal.Message
	stop     context.CancelFunc

	link    atomic.Pointer[channel.Link] // nil between channels
	unread  queue.Share                  // of the inbox
	welcome atomic.Bool                  // the game has sent to it
	used    atomic.Bool                  // and has since the last look for idleness
}

func (l *Listener) join(m hubaccess.Member) hubaccess.Guest {
	ctx, stop := context.WithCancel(context.Background())
	g := &guest{
		listener: l, member: m, addr: transport.Addr(fmt.Sprintf("%s%.64s#%d", webPrefix, m.Remote, m.ID)),
		offers: make(chan signal.Message, 1), stop: stop,
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.guests[g.addr] = g
	l.goroutines.Go(func() { g.run(ctx) })
	return g
}

func (g *guest) Leave() {
	g.listener.mu.Lock()
	defer g.listener.mu.Unlock()
	delete(g.listener.guests, g.addr)
	g.stop()
}

func (g *guest) Take(name, packet []byte) {
	if string(name) == string(Server) {
		g.deliver(packet)
	} else if offer, ok := decodeOffer(packet); ok && string(name) == signalName && g.welcome.Load() {
		trySend(g.offers, offer)
	} else {
		g.listener.counts.dropped.Add(1)
	}
}

func (g *guest) deliver(packet []byte) {
	if l := g.listener; g.unread.Push(l.inbox, maxUnread, g.addr, packet) {
		l.counts.received.Add(1)
	} else {
		l.counts.dropped.Add(1)
	}
}

// send reports whether the packet was queued.
func (g *guest) send(packet []byte) bool {
	g.welcome.Store(true)
	g.used.Store(true)
	if link := g.link.Load(); link.Up() {
		return link.Send(packet)
	}
	return g.member.Send(string(Server), packet)
}

func (g *guest) run(ctx context.Context) {
	idle := time.NewTicker(idleTimeout)
	defer idle.Stop()
	var current *attempt // nil between channels
	var reply answer     // to the last offer
	var repliedAt time.Time
	defer func() { current.end(&g.link) }()
	for {
		select {
		case <-ctx.Done():
			return
		case <-idle.C:
			if !g.used.Swap(false) {
				g.member.End("the server has had nothing to say to this client for a while")
			}
		case <-current.due():
			if !current.check(ctx) {
				current.end(&g.link)
				current = nil
			}
		case offer := <-g.offers:
			if offer.Token != reply.message.Echo && time.Since(repliedAt) >= offerInterval {
				current.end(&g.link)
				current, reply = g.answer(ctx, &offer)
				repliedAt = time.Now()
			}
			if offer.Token == reply.message.Echo {
				g.member.Send(signalName, reply.encode())
			}
		}
	}
}

// answer opens a channel for an offer. If it cannot, it returns nil and an answer that says so.
func (g *guest) answer(ctx context.Context, offer *signal.Message) (*attempt, answer) {
	none := answer{message: signal.Message{Token: 1, Echo: offer.Token}}
	if g.listener.port == nil {
		return nil, none
	}
	a, err := newAttempt(g.listener.port.New, g.deliver)
	if err != nil {
		return nil, none
	}
	reply := g.listener.public
	reply.message = none.message
	sdp, err := a.link.Channel.Answer(ctx, offer.Description.SDP())
	if err == nil {
		reply.message.Description, err = signal.ParseSDP(sdp)
	}
	if err != nil {
		a.end(&g.link)
		return nil, none
	}
	g.link.Store(&a.link)
	return a, reply
}
