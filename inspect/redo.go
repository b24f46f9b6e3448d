package inspect

// A rewind from the page keeps a patch of each tick that it takes back, so that the game
// can go forward again. The patches fit only the state that the rewind left, and it takes a
// checksum to know that the game is still in it. So the status reuses the last answer for a
// while, and a redo always asks afresh.

import (
	"net/http"
	"sort"
	"strconv"
	"time"

	"github.com/biota/biota/internal/bridge"
	"github.com/biota/biota/sim"
)

// recheckTime is how long the status may miss a write that a paused game makes itself.
const recheckTime = time.Second

var errNothingAhead = errorWithStatus(http.StatusConflict, "there are no ticks to redo: those that a rewind takes back are dropped once the game plays on or its state changes")

// ticksAhead is the ticks that have been rewound. Only the game's goroutine uses it.
type ticksAhead struct {
	history *sim.History
	kept    bridge.Redo
	maxAge  time.Duration // of checked
	checked aheadCheck
}

// aheadCheck is an answer of [sim.History.Ahead], and when it was given.
type aheadCheck struct {
	count int
	at    time.Time
	tick  uint64
	kept  int
}

// newTicksAhead returns nil for no history. Nothing is ever ahead of that.
func newTicksAhead(h *sim.History) *ticksAhead {
	if h == nil {
		return nil
	}
	return &ticksAhead{history: h, kept: bridge.RedoOf(h), maxAge: recheckTime}
}

// stateChanged makes the next count take a checksum.
func (a *ticksAhead) stateChanged() {
	if a != nil {
		a.checked = aheadCheck{}
	}
}

// count returns how many of the history's records can be redone.
func (a *ticksAhead) count() int {
	if a == nil || a.kept.Len() == 0 {
		return 0
	}
	tick, kept := a.history.World().Tick(), a.kept.Len()
	if c := a.checked; c.tick != tick || c.kept != kept || time.Since(c.at) >= a.maxAge {
		a.checked = aheadCheck{a.history.Ahead(), time.Now(), tick, kept}
	}
	return a.checked.count
}

// redo takes the game forward to the tick in the parameter to, or else by one record, and
// leaves it paused. A history that skips ticks stops at the last one that it has up to
// there, and goes one record at least.
func (r *request) redo() error {
	text := r.form.Get("to")
	to, err := strconv.ParseUint(text, 10, 64)
	if err != nil && text != "" {
		return errorWithStatus(http.StatusBadRequest, "to is %q: give the number of a tick that lies ahead", text)
	}
	return r.modify(func(t *worldTimeline) error {
		if r.paused == nil {
			return errNoControls
		}
		r.ahead.stateChanged()
		count, now := r.ahead.count(), t.world.Tick()
		if count == 0 {
			return errNothingAhead
		}
		kept := r.ahead.kept
		if last := kept.Tick(count); text != "" && (to <= now || to > last) {
			return errorWithStatus(http.StatusConflict, "tick %d does not lie ahead: the game is at tick %d, and can be redone up to tick %d", to, now, last)
		}
		n := max(1, sort.Search(count, func(i int) bool { return kept.Tick(i+1) > to }))
		*r.paused = true
		if r.history.Forward(n) < n {
			return errorWithStatus(http.StatusConflict, "the redo stopped at tick %d, and the later ticks are dropped: an OnLoad has changed the state, and should set only fields tagged -", t.world.Tick())
		}
		return nil
	})
}
