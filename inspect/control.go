package inspect

import (
	"net/http"
	"time"
)

var errNoControls = errorWithStatus(http.StatusConflict, "this game cannot be paused from here: give its inspector inspect.Controls")

// modify runs f on the game's goroutine, unless the inspector is read-only.
func (r *request) modify(f func(*worldTimeline) error) error {
	if r.readOnly != "" {
		return errorWithStatus(http.StatusForbidden, "the inspector is read-only: %s", r.readOnly)
	}
	return r.queue.do(r.ctx, func(time.Time) error { return f(r.timeline.(*worldTimeline)) })
}

func (r *request) setPaused(paused bool) error {
	if r.paused == nil {
		return errNoControls
	}
	*r.paused = paused
	return nil
}

func (r *request) pause() error {
	return r.modify(func(*worldTimeline) error { return r.setPaused(true) })
}

func (r *request) resume() error {
	return r.modify(func(*worldTimeline) error { return r.setPaused(false) })
}

func (r *request) stepOnce() error {
	return r.modify(func(*worldTimeline) error {
		if err := r.setPaused(true); err != nil {
			return err
		}
		return r.step()
	})
}

// rewind takes the game back to the request's tick, and leaves it paused.
func (r *request) rewind() error {
	return r.modify(func(t *worldTimeline) error {
		n, err := t.distance(r.key)
		switch {
		case !r.asked || err == nil && n == 0:
			return errorWithStatus(http.StatusBadRequest, "there is nothing to rewind: give an earlier tick as at")
		case err != nil:
			return err
		case r.paused == nil:
			return errNoControls
		}
		r.history.Rewind(n)
		return r.setPaused(true)
	})
}
