package hub

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/biota/biota/transport/internal/channel"
)

// attempt is the life of one WebRTC channel, at either end. One goroutine uses it.
type attempt struct {
	link     channel.Link
	ticker   *time.Ticker
	failed   atomic.Bool
	cameUp   bool
	deadline time.Time // for the link to come up, or back
}

func newAttempt(open func(channel.Events) (channel.Channel, error), deliver func(packet []byte)) (*attempt, error) {
	a := &attempt{link: channel.Link{Deliver: deliver}, deadline: time.Now().Add(channel.ConnectTimeout)}
	opened, err := open(channel.Events{Message: a.link.Receive, Candidate: func(string) {}, Failed: func() { a.failed.Store(true) }})
	if err != nil {
		return nil, err
	}
	a.link.Channel, a.ticker = opened, time.NewTicker(channel.CheckInterval)
	return a, nil
}

// due is ready when it is time for check. If a is nil, it never is.
func (a *attempt) due() <-chan time.Time {
	if a == nil {
		return nil
	}
	return a.ticker.C
}

// check reports whether the attempt can go on.
func (a *attempt) check(ctx context.Context) bool {
	a.link.Check(ctx)
	if a.link.Up() {
		a.cameUp, a.deadline = true, time.Now().Add(channel.RecoverTimeout)
	}
	return !a.failed.Load() && time.Now().Before(a.deadline)
}

// end takes the link out of use, lets what is queued leave, and closes the channel. a may be nil.
func (a *attempt) end(inUse *atomic.Pointer[channel.Link]) {
	inUse.Store(nil)
	if a != nil {
		a.ticker.Stop()
		a.link.Flush()
		a.link.Channel.Close()
	}
}
