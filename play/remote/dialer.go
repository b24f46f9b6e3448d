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
	dial   DialFunc
	faults simnet.Link
	seed   uint64

	link    *link
	attempt chan outcome // nil unless one runs
	cancel  context.CancelFunc
	closing sync.WaitGroup // links that were hung up

	now     time.Time // of the running Update
	retryAt time.Time
	pause   time.Duration
	stopped bool // no attempt is to follow
}

type outcome struct {
	connection Connection
	err        error
}

// link is a connection with the faults that the options add.
type link struct {
	Connection
	*simnet.Wrapper
}

// poll starts an attempt when one is due, and returns its outcome once, when it has one.
func (d *dialer) poll() (*link, error) {
	if d.attempt == nil && !d.stopped && !d.now.Before(d.retryAt) {
		ctx, cancel := context.WithTimeout(context.Background(), dialTimeout)
		attempt := make(chan outcome, 1)
		d.attempt, d.cancel = attempt, cancel
		go func() {
			defer cancel()
			connection, err := d.dial(ctx)
			attempt <- outcome{connection, err}
		}()
	}
	select {
	case o := <-d.attempt:
		d.attempt = nil
		if o.err == nil {
			o.err = d.open(o.connection)
		}
		if o.err != nil {
			d.hangUp()
		}
		return d.link, o.err
	default:
		return nil, nil
	}
}

func (d *dialer) open(c Connection) error {
	if c.Conn == nil {
		return errors.New("remote: the DialFunc returned neither a Conn nor an error")
	}
	start := d.now
	wrapper, err := simnet.Wrap(c.Conn, d.faults, d.seed, func() time.Duration { return d.now.Sub(start) })
	if err != nil {
		return errors.Join(err, c.Conn.Close())
	}
	d.link = &link{c, wrapper}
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
		if o := <-d.attempt; o.err == nil && o.connection.Conn != nil {
			err = o.connection.Conn.Close()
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
