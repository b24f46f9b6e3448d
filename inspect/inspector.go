package inspect

import (
	"crypto/rand"
	"errors"
	"io"
	"sync"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/bridge"
	"github.com/biota/biota/sim"
)

// Inspector is an [net/http.Handler] that shows one world, or files. The game's
// goroutine calls [Inspector.Poll]; any goroutine may call the rest.
type Inspector struct {
	title  string
	access accessControl
	queue  jobQueue

	// Requests use these only through the queue.
	timeline timeline
	world    *biota.World // nil for files
	history  *sim.History
	ahead    *ticksAhead // nil without a history
	paused   *bool
	step     func() error
	readOnly string // why, if it is
	plots    []*plot
	seats    *seatViews // nil unless the world is a server's

	mu      sync.Mutex
	closers []io.Closer
}

// New returns an inspector of w. It starts no goroutine and opens no port: call
// [Inspector.Listen], or mount it on a server.
func New(w *biota.World, opts ...Option) *Inspector {
	if w == nil {
		panic("inspect: New was given a nil world: make one with biota.NewWorld first")
	}
	in := newInspector("World", opts)
	if in.history != nil && in.history.World() != w {
		panic("inspect: the History is of another world: give New the world that sim.NewHistory was given")
	}
	in.world, in.timeline = w, newWorldTimeline(w, in.history)
	in.ahead = newTicksAhead(in.history)
	in.plots = append(in.plots, &plot{name: "Objects", sample: func() float64 { return float64(w.Len()) }})
	return in
}

func newInspector(title string, opts []Option) *Inspector {
	in := &Inspector{title: title}
	in.access.token = rand.Text()
	in.queue.init()
	for _, o := range opts {
		o.apply(in)
	}
	return in
}

// Poll answers the browser, for about 2 ms at most, or 8 while paused; longer work
// goes on in later calls. With no page open it reads one flag. It never waits for
// the network.
//
// Call it once a frame, paused or not, between ticks. Nothing else of the inspector
// touches the world. Treat it as a boundary: keep no *T across it.
func (in *Inspector) Poll() {
	if in.queue.wanted.Load() {
		in.serveRequests()
	}
}

func (in *Inspector) serveRequests() {
	// Inside Predict or Interpolate the state is not the game's, and an edit would be lost.
	if bridge.Store(in.world).CanLoad("Inspector.Poll") != nil {
		return
	}
	for _, p := range in.plots {
		p.record(in.world.Tick())
	}
	if in.paused != nil && *in.paused {
		in.queue.serve(pausedBudget)
	} else {
		in.queue.serve(pollBudget)
	}
}

// Path returns the page's path, which holds the token. For an inspector that is
// mounted on a server, put it after the URL of the place where it is mounted.
func (in *Inspector) Path() string { return "/" + in.access.token + "/" }

// Close stops listening, ends the requests that are waiting, and closes the files
// of [Open]. Poll may still be called.
func (in *Inspector) Close() (err error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.queue.close()
	for _, c := range in.closers {
		err = errors.Join(err, c.Close())
	}
	in.closers = nil
	return err
}
