package inspect

import (
	"context"
	"net/http"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// How long one Poll may take.
	pollBudget   = 2 * time.Millisecond
	pausedBudget = 8 * time.Millisecond
	// watchTime is how long after its last request a page counts as open.
	watchTime = 5 * time.Second
	maxQueued = 64
)

var (
	errClosed = refuse(http.StatusServiceUnavailable, "the inspector has been closed")
	errNoPoll = refuse(http.StatusServiceUnavailable, "the game is not answering: unless it is just busy, its loop must call Inspector.Poll once a frame, also while paused, and outside Predict and Interpolate")
)

// gate carries work from requests to the game's goroutine. A job runs whole or not
// at all, so a request that has given up changes nothing later.
type gate struct {
	wanted   atomic.Bool // Poll has something to do
	jobs     chan *job
	closed   chan struct{}
	patience time.Duration // for the game to take a job
	lastJob  time.Time

	// direct is set for files, which have no game: requests take turns instead.
	direct *sync.Mutex
}

type job struct {
	run   func(deadline time.Time) error
	taken atomic.Bool // by the game, or back by the request
	done  chan error
}

func (g *gate) init() {
	g.jobs, g.closed, g.patience = make(chan *job, maxQueued), make(chan struct{}), 10*time.Second
}

func (g *gate) isClosed() bool {
	select {
	case <-g.closed:
		return true
	default:
		return false
	}
}

func (g *gate) close() {
	if !g.isClosed() {
		close(g.closed)
	}
}

// do has the game's goroutine call run, which should return by the deadline and
// must hand out nothing that shares the world's memory.
func (g *gate) do(ctx context.Context, run func(deadline time.Time) error) error {
	switch {
	case g.isClosed():
		return errClosed
	case ctx.Err() != nil:
		return ctx.Err()
	case g.direct != nil:
		g.direct.Lock()
		defer g.direct.Unlock()
		return run(time.Now().Add(pollBudget))
	}
	j := &job{run: run, done: make(chan error, 1)}
	timeout := time.NewTimer(g.patience)
	defer timeout.Stop()
	var err error
	for queue := g.jobs; err == nil; {
		select {
		case queue <- j:
			queue = nil
			g.wanted.Store(true)
		case err := <-j.done:
			return err
		case <-timeout.C:
			err = errNoPoll
		case <-ctx.Done():
			err = ctx.Err()
		case <-g.closed:
			err = errClosed
		}
	}
	if j.taken.Swap(true) {
		return <-j.done
	}
	return err
}

// serve runs jobs until there are none or the budget is spent.
func (g *gate) serve(budget time.Duration) {
	now := time.Now()
	for deadline := now.Add(budget); now.Before(deadline); now = time.Now() {
		select {
		case j := <-g.jobs:
			g.lastJob = now
			if !j.taken.Swap(true) {
				j.finish(deadline)
			}
		default:
			if now.Sub(g.lastJob) > watchTime {
				// A job that is queued meanwhile either shows here or sets the flag again.
				if g.wanted.Store(false); len(g.jobs) > 0 {
					g.wanted.Store(true)
				}
			}
			return
		}
	}
}

// finish frees the request even if the game's own step panics.
func (j *job) finish(deadline time.Time) {
	err := refuse(http.StatusInternalServerError, "the game panicked")
	defer func() { j.done <- err }()
	err = j.run(deadline)
}
