package inspect

// A world is not safe for concurrent use, and HTTP requests arrive on goroutines of
// their own. So a request queues a job and waits, and the game runs the jobs inside
// Poll until a time budget is spent. One such job is a visit to the world. Work that
// is longer than the budget is split into several visits by the request.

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
	errClosed = errorWithStatus(http.StatusServiceUnavailable, "the inspector has been closed")
	errNoPoll = errorWithStatus(http.StatusServiceUnavailable, "the game is not answering: unless it is just busy, its loop must call Inspector.Poll once a frame, also while paused, and outside Predict and Interpolate")
)

// jobQueue carries work from requests to the game's goroutine. A job runs whole or not
// at all, so a request that has given up changes nothing later.
type jobQueue struct {
	wanted  atomic.Bool // Poll has something to do
	jobs    chan *job
	closed  chan struct{}
	timeout time.Duration // for the game to take a job
	lastJob time.Time

	// direct is set for files, which have no game: requests take turns instead.
	direct *sync.Mutex
}

type job struct {
	run   func(deadline time.Time) error
	taken atomic.Bool // by the game, or back by the request
	done  chan error
}

func (q *jobQueue) init() {
	q.jobs, q.closed, q.timeout = make(chan *job, maxQueued), make(chan struct{}), 10*time.Second
}

func (q *jobQueue) isClosed() bool {
	select {
	case <-q.closed:
		return true
	default:
		return false
	}
}

func (q *jobQueue) close() {
	if !q.isClosed() {
		close(q.closed)
	}
}

// do has the game's goroutine call run, which should return by the deadline and
// must hand out nothing that shares the world's memory.
func (q *jobQueue) do(ctx context.Context, run func(deadline time.Time) error) error {
	switch {
	case q.isClosed():
		return errClosed
	case ctx.Err() != nil:
		return ctx.Err()
	case q.direct != nil:
		q.direct.Lock()
		defer q.direct.Unlock()
		return run(time.Now().Add(pollBudget))
	}
	j := &job{run: run, done: make(chan error, 1)}
	timeout := time.NewTimer(q.timeout)
	defer timeout.Stop()
	var err error
	for jobs := q.jobs; err == nil; {
		select {
		case jobs <- j:
			jobs = nil // so that it is sent once
			q.wanted.Store(true)
		case err := <-j.done:
			return err
		case <-timeout.C:
			err = errNoPoll
		case <-ctx.Done():
			err = ctx.Err()
		case <-q.closed:
			err = errClosed
		}
	}
	if j.taken.Swap(true) {
		return <-j.done
	}
	return err
}

// serve runs jobs until there are none or the budget is spent.
func (q *jobQueue) serve(budget time.Duration) {
	now := time.Now()
	for deadline := now.Add(budget); now.Before(deadline); now = time.Now() {
		select {
		case j := <-q.jobs:
			q.lastJob = now
			if !j.taken.Swap(true) {
				j.finish(deadline)
			}
		default:
			if now.Sub(q.lastJob) > watchTime {
				// A job that is queued meanwhile either shows here or sets the flag again.
				if q.wanted.Store(false); len(q.jobs) > 0 {
					q.wanted.Store(true)
				}
			}
			return
		}
	}
}

// finish frees the request even if the game's own step panics.
func (j *job) finish(deadline time.Time) {
	err := errorWithStatus(http.StatusInternalServerError, "the game panicked")
	defer func() { j.done <- err }()
	err = j.run(deadline)
}
