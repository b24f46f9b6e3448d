package rtc

import (
	"context"
	"time"

	"github.com/biota/biota/transport/internal/channel"
	"github.com/biota/biota/transport/internal/signal"
)

const (
	resendInterval = 500 * time.Millisecond // of signalling, until the link is up
	signalTimeout  = 5 * time.Second        // of silence through the relay, until then
)

// attempt is the life of one WebRTC connection. The member with the lower name makes
// the offer, so both never do.
type attempt struct {
	peer   *peer
	link   *channel.Link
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
		peer: p, link: &channel.Link{Deliver: p.deliver}, offers: p.conn.Addr() < p.name,
		ours:  signal.Message{Token: reply.Echo, Echo: reply.Token},
		began: now, heard: now,
	}
	found, failed := make(chan string, 4*signal.MaxCandidates), make(chan struct{}, 1)
	opened, err := p.conn.newChannel(p.conn.signaller.iceServer(), channel.Events{
		Message:   a.link.Receive,
		Candidate: func(line string) { offer(found, line) },
		Failed:    func() { offer(failed, struct{}{}) },
	})
	if err != nil {
		return false // as in a browser with WebRTC turned off
	}
	a.link.Channel = opened
	p.link.Store(a.link)
	a.run(ctx, reply, found, failed)
	p.link.Store(nil)
	if ctx.Err() != nil {
		a.link.Flush()
	}
	opened.Close()
	return !a.lastUp.IsZero()
}

func (a *attempt) run(ctx context.Context, reply signal.Message, found <-chan string, failed <-chan struct{}) {
	if a.offers && !a.describe(a.link.Channel.Offer(ctx)) {
		return
	}
	a.signal()
	ticker := time.NewTicker(channel.CheckInterval)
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
	switch {
	case a.described || m.Description == (signal.Description{}):
	case a.offers:
		if a.described = true; a.link.Channel.Accept(ctx, m.Description.SDP()) != nil {
			return false
		}
	default:
		if a.described = true; !a.describe(a.link.Channel.Answer(ctx, m.Description.SDP())) {
			return false
		}
		a.signal()
	}
	for ; a.candidates < len(m.Candidates); a.candidates++ {
		// One that this machine cannot use leaves the others.
		_ = a.link.Channel.AddCandidate(ctx, m.Candidates[a.candidates].SDP(a.candidates))
	}
	return true
}

// tick reports whether the attempt can go on.
func (a *attempt) tick(ctx context.Context) bool {
	a.link.Check(ctx)
	now := time.Now()
	switch {
	case a.link.Up():
		if a.lastUp.IsZero() {
			a.peer.conn.counts.opened.Add(1)
		}
		a.lastUp = now
		return true
	case !a.lastUp.IsZero():
		return now.Sub(a.lastUp) < channel.RecoverTimeout
	case now.Sub(a.signalled) >= resendInterval:
		a.signal()
	}
	return now.Sub(a.began) < channel.ConnectTimeout && now.Sub(a.heard) < signalTimeout
}
