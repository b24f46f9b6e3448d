package remote

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/biota/biota/transport/simnet"
)

const (
	dialTimeout = 10 * time.Second
	// The pause after an attempt doubles from the first of these to the second.
	shortestPause = 250 * time.Millisecond
	longestPause  = 4 * time.Second
)

// dialer keeps at most one link open, and does all that may wait on other goroutines.
type dialer struct {
	dial   Dial
	faults simnet.Link
	seed   uint64

	link    *openLink
	attempt chan outcome // nil unless one runs
	cancel  context.CancelFunc
	closing sync.WaitGroup // links that were hung up

	now     time.Time // of the running Update
	retryAt time.Time
	pause   time.Duration
	stopped bool // no attempt is to follow
}

type outcome struct {
	link Link
	err  error
}

// openLink is a link with the faults that the options add.
type openLink struct {
	Link
	*simnet.Wrapper
}

// poll starts an attempt when one is due, and returns its outcome once, when it has one.
func (d *dialer) poll() (*openLink, error) {
	if d.attempt == nil && !d.stopped && !d.now.Before(d.retryAt) {
		ctx, cancel := context.WithTimeout(context.Background(), dialTimeout)
		attempt := make(chan outcome, 1)
		d.attempt, d.cancel = attempt, cancel
		go func() {
			defer cancel()
			link, err := d.dial(ctx)
			attempt <- outcome{link, err}
		}()
	}
	select {
	case o := <-d.attempt:
		d.attempt = nil
		if o.err == nil {
			o.err = d.open(o.link)
		}
		if o.err != nil {
			d.hangUp()
		}
		return d.link, o.err
	default:
		return nil, nil
	}
}

func (d *dialer) open(link Link) error {
	if link.Conn == nil {
		return errors.New("remote: Dial returned neither a Conn nor an error")
	}
	start := d.now
	wrapper, err := simnet.Wrap(link.Conn, d.faults, d.seed, func() time.Duration { return d.now.Sub(start) })
	if err != nil {
		return errors.Join(err, link.Conn.Close())
	}
	d.link = &openLink{link, wrapper}
	return nil
}

func (d *dialer) succeeded() { d.pause = 0 }

// hangUp drops the link, if there is one, and sets the time of the next attempt. That is partly
// random, so that a restarted server's players do not all come at once.
func (d *dialer) hangUp() {
	if link := d.link; link != nil {
		d.closing.Go(func() { _ = link.Conn.Close() }) // it has failed already
	}
	d.link, d.pause = nil, min(max(2*d.pause, shortestPause), longestPause)
	d.retryAt = d.now.Add(d.pause/2 + rand.N(d.pause/2))
}

func (d *dialer) close() (err error) {
	if d.attempt != nil {
		d.cancel()
		if o := <-d.attempt; o.err == nil && o.link.Conn != nil {
			err = o.link.Conn.Close()
		}
	}
	if d.link != nil {
		d.link.Flush()
		err = d.link.Conn.Close()
	}
	d.closing.Wait()
	d.link, d.attempt, d.stopped = nil, nil, true
	return err
}
