package rollback

import "time"

type parting struct {
	leaving, ended bool
	leftAt         time.Duration
	leftSeated     bool // it was a member when it began to leave
}

// Leave says goodbye, so that the others go on without waiting for the time-out.
// The world stops where it is.
//
// A program may exit at once, at the risk that the goodbye is lost. To be sure,
// call Update until the State is Ended: by then the others have heard, and hold
// all that this peer confirmed. That takes a round trip, and at most Timeout.
func (s *Session[I]) Leave() { s.leave() }

func (n *node) leave() {
	if n.leaving {
		return
	}
	n.leaving, n.leftAt, n.leftSeated, n.ready = true, n.now, n.seated, false
	n.goodbye()
	if (n.local == 0 || n.view.Epoch == 0) && !n.probing() {
		n.end()
	}
}

// goodbye sends several copies, since nothing may follow them.
func (n *node) goodbye() {
	for range 3 {
		for _, l := range n.mesh.Links {
			n.sendStatus(l, n.hears())
		}
	}
}

// linger ends the session once nobody needs it.
func (n *node) linger() {
	if !n.leaving || n.ended || n.probing() {
		return
	}
	for _, l := range n.mesh.Links {
		p := &l.Peer
		if !n.up(l) || p.Leaving || p.Line != n.view.Line || n.now-n.leftAt > n.timeout {
			continue
		}
		unaware := p.Member && n.level(&p.Status) && p.Hears&n.view.Held(n.id()) != 0
		if unaware || p.Wants || n.seated && p.Final < n.log.Final() {
			return
		}
	}
	n.goodbye()
	n.end()
}

// end frees the world of its history, for a game that goes on using it.
func (n *node) end() {
	n.ended = true
	n.line.Release()
}
