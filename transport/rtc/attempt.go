package rtc

import (
	"context"
	"time"

	"github.com/biota/biota/transport/rtc/internal/signal"
)

const (
	tickInterval   = 100 * time.Millisecond
	resendInterval = 500 * time.Millisecond // of signalling, until the link is up

	connectTimeout = 15 * time.Second // for the link to come up
	signalTimeout  = 5 * time.Second  // of silence through the relay, until then
	recoverTimeout = 3 * time.Second  // for a link that went down to come back
	flushTimeout   = 300 * time.Millisecond
)

// attempt is the life of one WebRTC connection. The member with the lower name makes
// the offer, so both never do.
type attempt struct {
	peer   *peer
	link   *link
	offers bool

	ours       signal.Message // all that we have to say so far
	described  bool           // the peer's description has been applied
	candidates int            // how many of the peer's have been

	began, signalled, heard time.Time
	lastUp                  time.Time // zero until the link comes up
}

// runAttempt connects to the sender of reply, and returns when the connection has ended.
func runAttempt(ctx context.Context, p *peer, reply signal.Message) (cameUp bool) {
	now := time.Now()
	a := &attempt{
		peer: p, link: &link{deliver: p.deliver}, offers: p.conn.Addr() < p.name,
		ours:  signal.Message{Token: reply.Echo, Echo: reply.Token},
		began: now, heard: now,
	}
	found, failed := make(chan string, 4*signal.MaxCandidates), make(chan struct{}, 1)
	channel, err := p.conn.newChannel(p.conn.signaller.iceServer(), channelEvents{
		message:   a.link.receive,
		candidate: func(line string) { offer(found, line) },
		failed:    func() { offer(failed, struct{}{}) },
	})
	if err != nil {
		return false // as in a browser with WebRTC turned off
	}
	a.link.channel = channel
	p.link.Store(a.link)
	a.run(ctx, reply, found, failed)
	p.link.Store(nil)
	if ctx.Err() != nil {
		a.link.flush()
	}
	channel.close()
	return !a.lastUp.IsZero()
}

func (a *attempt) run(ctx context.Context, reply signal.Message, found <-chan string, failed <-chan struct{}) {
	if a.offers && !a.describe(a.link.channel.offer(ctx)) {
		return
	}
	a.signal()
	ticker := time.NewTicker(tickInterval)
	defer ticker.Stop()
	for alive := a.apply(ctx, reply); alive; {
		select {
		case <-ctx.Done():
			return
		case <-failed:
			return
		case <-ticker.C:
			alive = a.tick(ctx)
		case packet := <-a.peer.signals:
			if m, ok := a.peer.open(packet); ok && m.Token == a.ours.Echo && m.Echo == a.ours.Token {
				alive = a.apply(ctx, m)
			}
		case line := <-found:
			if c, ok := signal.ParseCandidate(line); ok {
				a.ours.Add(c)
				a.signalled = time.Time{} // the next tick sends it, with any that follow
			}
		}
	}
}

// describe keeps this end's offer or answer, and reports whether there was one.
func (a *attempt) describe(sdp string, err error) bool {
	if err == nil {
		a.ours.Description, err = signal.ParseSDP(sdp)
	}
	return err == nil
}

func (a *attempt) signal() {
	a.peer.signal(&a.ours)
	a.signalled = time.Now()
}

// apply acts on what is new in the peer's message, and reports whether the attempt can go on.
func (a *attempt) apply(ctx context.Context, m signal.Message) bool {
	a.heard = time.Now()
	channel := a.link.channel
	switch {
	case a.described || m.Description == (signal.Description{}):
	case a.offers:
		if a.described = true; channel.accept(ctx, m.Description.SDP()) != nil {
			return false
		}
	default:
		if a.described = true; !a.describe(channel.answer(ctx, m.Description.SDP())) {
			return false
		}
		a.signal()
	}
	for ; a.candidates < len(m.Candidates); a.candidates++ {
		// One that this machine cannot use leaves the others.
		_ = channel.addCandidate(ctx, m.Candidates[a.candidates].SDP(a.candidates))
	}
	return true
}

// tick reports whether the attempt can go on.
func (a *attempt) tick(ctx context.Context) bool {
	a.link.check(ctx)
	now := time.Now()
	switch {
	case a.link.path() != Relay:
		if a.lastUp.IsZero() {
			a.peer.conn.counts.opened.Add(1)
		}
		a.lastUp = now
		return true
	case !a.lastUp.IsZero():
		return now.Sub(a.lastUp) < recoverTimeout
	case now.Sub(a.signalled) >= resendInterval:
		a.signal()
	}
	return now.Sub(a.began) < connectTimeout && now.Sub(a.heard) < signalTimeout
}
