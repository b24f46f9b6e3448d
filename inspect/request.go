package inspect

import (
	"context"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/biota/biota"
)

const maxBody = 1 << 20

// request is one question from the page. It may take several visits to the world,
// with ticks between them, and all see the same state while the history keeps it.
type request struct {
	*Inspector
	ctx   context.Context
	reply http.ResponseWriter
	form  url.Values

	// These are the inspector's own, unless the page asks for a seat's view.
	seat     *int
	world    *biota.World
	timeline timeline
	readOnly string

	key     uint64 // of the state in the timeline
	asked   bool   // the page gave its number; otherwise it is the newest at the first visit
	oldest  bool   // or else the oldest, which a running game drops before the page could name it
	visited bool
	drifted bool // the history dropped it, and later visits saw a newer one

	later  postponed
	reader *reader // for postponed work, if there has been any
}

func newRequest(in *Inspector, w http.ResponseWriter, r *http.Request) (*request, error) {
	r.Body = http.MaxBytesReader(w, r.Body, maxBody)
	if err := r.ParseForm(); err != nil {
		return nil, errorWithStatus(http.StatusBadRequest, "the request cannot be read: %w", err)
	}
	req := &request{Inspector: in, ctx: r.Context(), reply: w, form: r.Form, world: in.world, timeline: in.timeline, readOnly: in.readOnly}
	if at := r.Form.Get("at"); at == "oldest" {
		req.oldest = true
	} else if at != "" {
		key, err := strconv.ParseUint(at, 10, 64)
		if err != nil {
			return nil, errorWithStatus(http.StatusBadRequest, "at is %q: give a whole number from 0 up, or oldest", at)
		}
		req.key, req.asked = key, true
	}
	return req, req.askForSeat(r.Form.Get("seat"))
}

// offset returns how many rows the page asks to skip.
func (r *request) offset() (int, error) {
	text := r.form.Get("offset")
	n, err := strconv.ParseUint(text, 10, 30)
	if err != nil && text != "" {
		return 0, errorWithStatus(http.StatusBadRequest, "offset is %q: give a whole number from 0 to a billion", text)
	}
	return int(n), nil
}

// chooseKey picks the state for a request that gave no number, and picks again if the
// history has dropped it. It runs on the game's goroutine.
func (r *request) chooseKey() {
	first, last := r.timeline.span()
	if lost := r.key < first || r.key > last; !r.asked && (lost || !r.visited) {
		if r.key, r.drifted = last, r.visited; r.oldest {
			r.key = first
		}
	}
	r.visited = true
}

// visitWorld calls f with the request's states, on the game's goroutine. It then
// does the work that f has postponed.
func (r *request) visitWorld(f func(m statePair, deadline time.Time) error) error {
	err := r.queue.do(r.ctx, func(deadline time.Time) (err error) {
		defer recoverAsError(&err)
		if err := r.enterSeat(); err != nil {
			return err
		}
		r.chooseKey()
		m, err := r.timeline.at(r.key)
		if err != nil {
			return err
		}
		return f(m, deadline)
	})
	if err != nil {
		return err
	}
	return r.runPostponed()
}

// visitOnce is visitWorld for work that is short whatever the world's size.
func (r *request) visitOnce(f func(m statePair) error) error {
	return r.visitWorld(func(m statePair, _ time.Time) error { return f(m) })
}

// visitEach calls f for the numbers below n, over as many visits as that takes.
func (r *request) visitEach(n int, f func(m statePair, i int)) (err error) {
	for i := 0; i < n && err == nil; {
		err = r.visitWorld(func(m statePair, deadline time.Time) error {
			for more := true; more && i < n; more = time.Now().Before(deadline) {
				f(m, i)
				i++
			}
			return nil
		})
	}
	return err
}
