package ebitengine

import (
	"sync"
	"time"
)

// backgroundPeriod is how often a page with no frames looks after its lobby.
const backgroundPeriod = 250 * time.Millisecond

// background is what the frames share with keepLobbyAlive. Each holds the lock while it runs.
type background struct {
	sync.Mutex
	err error // for the next frame to return
}

// keepLobbyAlive updates a waiting session while a browser draws no frames. It draws none in a
// hidden tab, which is just where a host's game is while they paste the invite somewhere else.
func (w *Window[I]) keepLobbyAlive() {
	for running := true; running; {
		time.Sleep(backgroundPeriod)
		w.background.Lock()
		running = !w.closed && w.background.err == nil
		if now := time.Now(); running && now.Sub(w.now) > backgroundPeriod && w.session.Status().Waiting != "" {
			w.background.err = w.session.Update(now, func(int) (idle I) { return idle }, nil)
		}
		w.background.Unlock()
	}
}
