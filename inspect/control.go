package inspect

import (
	"cmp"
	"net/http"
	"strconv"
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

const maxSteps = 1000

// play plays one tick, or as many as the page asks for. Each is a job of its own, so
// that a slow step does not hold up the frame many times over.
func (r *request) play() error {
	text := cmp.Or(r.form.Get("ticks"), "1")
	ticks, err := strconv.Atoi(text)
	if err != nil || ticks < 1 || ticks > maxSteps {
		return errorWithStatus(http.StatusBadRequest, "ticks is %q: give a whole number from 1 to %d", text, maxSteps)
	}
	for ; ticks > 0 && err == nil; ticks-- {
		err = r.modify(func(*worldTimeline) error {
			if err := r.setPaused(true); err != nil {
				return err
			}
			return r.step()
		})
	}
	return err
}

// rewind takes the game back to the request's tick, and leaves it paused. The later
// ticks are kept for [request.redo].
func (r *request) rewind() error {
	return r.modify(func(t *worldTimeline) error {
		r.chooseKey()
		n, err := t.distance(r.key)
		switch {
		case err == nil && n == 0:
			return errorWithStatus(http.StatusBadRequest, "there is nothing to rewind: give an earlier tick as at")
		case err != nil:
			return err
		case r.paused == nil:
			return errNoControls
		}
		r.ahead.stateChanged()
		r.ahead.kept.Rewind(n)
		return r.setPaused(true)
	})
}
