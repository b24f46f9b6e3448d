package rollback

import (
	"bytes"
	"fmt"
	"time"

	"github.com/biota/biota/rollback/internal/transfer"
	"github.com/biota/biota/save"
)

const (
	// farBehind is the lag past which fetching the state beats running the ticks.
	farBehind = 4 * time.Second

	// caughtUp is the lag under which a player asks to be seated.
	caughtUp = 500 * time.Millisecond
)

type following struct {
	loaded   bool               // the world is from the view's line
	feed     uint64             // the id of the member that we follow, or 0
	fedAt    time.Duration      // when it last gave us something new
	download *transfer.Receiver // from the feed
	chasing  bool               // the state is fresh, and the lag is that of fetching it
	ready    bool
	fed      bool // the feed is on the side that goes on
}

func (n *node) follow() {
	n.ready, n.fed = false, false
	if n.sit(); n.view.Epoch == 0 || n.seated || n.leaving {
		return
	}
	feed := n.chooseFeed()
	n.fed = feed != nil && feed.Peer.Quorum
	if n.over() {
		n.leave()
	}
	if feed == nil || n.probe != nil {
		return
	}
	if n.download != nil {
		if state, done := n.download.Done(); done {
			n.load(feed, state)
		}
		return
	}
	behind := func(tick uint64) uint64 { return max(feed.Peer.Final, tick) - tick }
	gap := behind(n.log.Final())
	switch {
	case !n.loaded:
		n.download = transfer.AtLeast(0)
	case n.log.Final() >= n.stop:
	case feed.Peer.Oldest > n.log.Final() || gap > n.ticks(farBehind) && !n.chasing && feed.Peer.Final <= n.stop:
		n.download = transfer.AtLeast(n.log.Final() + 1)
	case behind(n.line.Confirmed()) <= n.ticks(caughtUp)+1:
		n.chasing, n.ready = false, n.local != 0
	}
}

// source reports whether a peer can feed us.
func (n *node) source(l *peer) bool {
	return n.up(l) && l.Players != 0 && l.Peer.Member && l.Peer.Line == n.view.Line
}

// chooseFeed keeps to one member for as long as it delivers.
func (n *node) chooseFeed() *peer {
	feed := n.mesh.To(n.feed)
	if !n.source(feed) {
		feed = nil
	} else if n.now-n.fedAt < quiet && feed.Peer.Quorum {
		return feed
	}
	best := feed
	for _, l := range n.mesh.Links {
		if n.source(l) && n.lively(l) && (!n.lively(best) || richer(l, best)) {
			best = l
		}
	}
	if best == nil {
		n.feed, n.download = 0, nil
	} else if best != feed {
		n.feed, n.fedAt, n.download = best.ID, n.now, nil
	}
	return best
}

func richer(a, b *peer) bool {
	if a.Peer.Quorum != b.Peer.Quorum {
		return a.Peer.Quorum
	}
	return a.Peer.Final > b.Peer.Final
}

// over reports whether a spectator has seen all of a match that everybody left.
func (n *node) over() bool {
	if n.local != 0 {
		return false
	}
	for p := range n.view.Taken().All() {
		l := n.mesh.To(n.view.Seats[p].Peer)
		if l == nil || !l.Peer.Leaving || n.lively(l) && l.Peer.Final > n.log.Final() {
			return false
		}
	}
	return !n.loaded || n.line.Confirmed() >= min(n.stop, n.log.Final())
}

func (n *node) load(from *peer, state transfer.Save) {
	n.download = nil
	if _, err := save.Read(bytes.NewReader(state.Data), n.world); err != nil {
		n.fail(fmt.Errorf("rollback: cannot load the state that %s sent: %w", from.Addr, err))
		return
	}
	n.line.Restart()
	n.typed.recordJump()
	n.loaded, n.chasing, n.owed, n.saved = true, true, 0, transfer.Save{}
	for _, l := range n.mesh.Links {
		l.Peer.compared, l.Peer.sender = 0, nil
	}
	n.notices = append(n.notices, Notice{Kind: StateLoaded, Tick: n.world.Tick()})
}
