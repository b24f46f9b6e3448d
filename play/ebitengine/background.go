package ebitengine

import (
	"sync"
	"time"
)

// backgroundPeriod is how often a page with no frames looks after its lobby or its server.
const backgroundPeriod = 250 * time.Millisecond

// background is what the frames share with keepAlive. Each holds the lock while it runs.
type background struct {
	sync.Mutex
	err error // for the next frame to return
}

// hasOwnDriver reports whether the game has brought the driver, as for a server.
func (w *Window[I]) hasOwnDriver() bool {
	s := w.session
	return s.Local() == nil && s.Playback() == nil && s.Match() == nil && s.Lobby() == nil
}

// keepAlive updates a waiting lobby, or a server's client, while a browser draws no frames. It draws none
// in a hidden tab, which is just where a host's game is while they paste the invite somewhere else.
func (w *Window[I]) keepAlive() {
	for running := true; running; {
		time.Sleep(backgroundPeriod)
		w.background.Lock()
		running = !w.closed && w.background.err == nil
		if now := time.Now(); running && now.Sub(w.now) > backgroundPeriod && (w.session.Status().Waiting != "" || w.hasOwnDriver()) {
			w.background.err = w.session.Update(now, func(int) (idle I) { return idle }, nil)
		}
		w.background.Unlock()
	}
}
