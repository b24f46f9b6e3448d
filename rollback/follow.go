package rollback

import (
	"fmt"
	"time"

	"github.com/biota/biota/rollback/internal/transfer"
	"github.com/biota/biota/rollback/internal/wire"
)

// A node without a seat must keep up with the match and never delay it. It picks
// one member as its upstream, and asks it for one of two things: a save, if it has
// no valid world or is far behind, and otherwise the final rows after its own. It
// runs only those, so it never has to guess. A player that has caught up asks for a seat.

const (
	// downloadLag is the lag past which loading a save is quicker than running the ticks.
	downloadLag = 4 * time.Second

	// caughtUpLag is the lag under which a player asks for a seat.
	caughtUpLag = 500 * time.Millisecond

	// stillCaughtUpLag is the lag up to which it goes on asking. A vote holds rows back and
	// then releases them at once. If that ended the request, the next vote, which was opened
	// for it, would seat nobody and do the same again.
	stillCaughtUpLag = 1500 * time.Millisecond

	// maxRestarts is how often in a row a follower may load a save and then find that the
	// rows after it have expired. Once can be bad luck.
	maxRestarts = 2
)

// follower is the state of a node in that role. In other roles it has no upstream.
// A download belongs to one upstream, and is dropped when that changes.
type follower struct {
	cfg       *config
	net       *network
	matchCopy *matchCopy
	members   *membership

	upstream   uint64             // the id of the member that we follow, or 0
	progressAt time.Duration      // when it last sent a new row or chunk
	download   *transfer.Receiver // the save that it is sending, or nil
	justLoaded bool               // our lag is the time that the download took, so another would not help
	caughtUp   bool               // see caughtUpLag and stillCaughtUpLag
	loadedAt   uint64             // the tick of the latest save
	restarts   int                // since we last caught up; see maxRestarts
	saveError  string             // what an upstream gave as its reason for sending no save, until a chunk comes

	// These are worked out anew in each frame.
	upstreamHasQuorum bool
	wantsSeat         bool
}

func (f *follower) beginFrame() { f.wantsSeat, f.upstreamHasQuorum = false, false }

// stop is called when the node becomes a member.
func (f *follower) stop() { f.upstream, f.download, f.caughtUp = 0, nil, false }

// reset is called when the node goes back to waiting.
func (f *follower) reset() {
	*f = follower{cfg: f.cfg, net: f.net, matchCopy: f.matchCopy, members: f.members}
}

func (f *follower) worldLoaded() { f.justLoaded, f.loadedAt = true, f.matchCopy.log.Final() }

func (f *follower) noteProgress() { f.progressAt = f.net.now }

func (f *follower) isUpstream(l *peer) bool { return l.ID == f.upstream }

func (f *follower) downloading() bool { return f.download != nil }

// takesRowsFrom reports whether we can use a peer's rows. During a download we
// cannot: late rows could carry the world past the save that is on its way.
func (f *follower) takesRowsFrom(l *peer) bool {
	return f.isUpstream(l) && f.matchCopy.valid && !f.downloading()
}

// request returns the save that we ask of a peer, if any.
func (f *follower) request(l *peer) wire.SaveRequest {
	if !f.downloading() || !f.isUpstream(l) {
		return wire.SaveRequest{}
	}
	return f.download.Request()
}

// receiveChunk reports whether a chunk advanced the download.
func (f *follower) receiveChunk(l *peer, chunk *wire.Chunk) bool {
	if !f.downloading() || !f.isUpstream(l) || !f.download.Add(chunk) {
		return false
	}
	f.noteProgress()
	f.saveError = ""
	return true
}

// chooseUpstream returns the member to follow, or nil if none is in reach. It
// keeps to the same one for as long as that has a quorum and delivers.
func (f *follower) chooseUpstream() *peer {
	current := f.net.mesh.ByID(f.upstream)
	if !f.members.canBeUpstream(current) {
		current = nil
	}
	best := current
	if current == nil || f.net.since(f.progressAt) >= suspectAfter || !current.Peer.status.Quorum {
		for _, l := range f.net.peers() {
			if f.members.canBeUpstream(l) && f.net.responsive(l) &&
				(!f.net.responsive(best) || betterUpstream(&l.Peer.status, &best.Peer.status)) {
				best = l
			}
		}
	}
	if best == nil {
		f.stop()
	} else if best != current {
		f.upstream, f.progressAt, f.download = best.ID, f.net.now, nil
	}
	f.upstreamHasQuorum = best != nil && best.Peer.status.Quorum
	return best
}

func betterUpstream(a, b *wire.Status) bool {
	if a.Quorum != b.Quorum {
		return a.Quorum
	}
	return a.Final > b.Final
}

// step decides whether to download a save or ask for a seat. When a download is
// done, it returns the save for the node to load.
func (f *follower) step(upstream *peer) (save transfer.Save, done bool) {
	if f.downloading() {
		if reason := upstream.Peer.status.SaveError; reason != "" {
			f.saveError = fmt.Sprintf("%s says %q", upstream.Addr, reason)
		}
		if save, done = f.download.Done(); done {
			f.download = nil
		}
		return save, done
	}
	theirs, final := &upstream.Peer.status, f.matchCopy.log.Final()
	lag := func(tick uint64) uint64 { return max(theirs.Final, tick) - tick }
	rowsAreGone := theirs.OldestRow > final
	farBehind := lag(final) > f.cfg.ticks(downloadLag) && !f.justLoaded && theirs.Final <= f.cfg.stopAt
	allowedLag := caughtUpLag
	if f.caughtUp {
		allowedLag = stillCaughtUpLag
	}
	f.caughtUp = false
	switch {
	case !f.matchCopy.valid:
		f.download = transfer.AtLeast(0)
	case final >= f.cfg.stopAt:
	case rowsAreGone || farBehind:
		// A slow spectator still sees some of the match between downloads.
		if f.justLoaded && lag(final) > f.matchCopy.log.MaxBehind() && (final == f.loadedAt || !f.cfg.spectator()) {
			f.restarts++
		}
		f.download = transfer.AtLeast(final + 1)
	case lag(f.matchCopy.timeline.Confirmed()) <= f.cfg.ticks(allowedLag)+1:
		f.caughtUp = true
		f.justLoaded, f.restarts, f.wantsSeat = false, 0, !f.cfg.spectator()
	}
	return transfer.Save{}, false
}

// checkRestarts returns an error if downloading again would be of no use.
func (f *follower) checkRestarts() error {
	if f.restarts < maxRestarts {
		return nil
	}
	cause := "the state takes longer than that to arrive: use a faster connection, or make the state smaller"
	if f.matchCopy.log.Final() > f.loadedAt {
		cause = "this machine fell further behind than that: it must run or receive ticks faster than the match plays them"
	}
	kept := time.Duration(f.matchCopy.log.MaxBehind()) * f.cfg.period
	return fmt.Errorf("%w: the match's state was loaded %d times, and each time the inputs that follow it were gone: "+
		"they are kept for %v, and %s", ErrTimeout, f.restarts, kept.Round(time.Second), cause)
}

// obstacle says what keeps us from catching up with an upstream that answers, or returns "".
func (f *follower) obstacle() string {
	upstream := f.net.mesh.ByID(f.upstream)
	if !f.net.responsive(upstream) {
		return ""
	}
	theirs, ours := upstream.Peer.status.Final, f.matchCopy.timeline.Confirmed()
	switch {
	case f.downloading() && f.saveError != "":
		return "the match's state did not arrive: " + f.saveError
	case f.downloading():
		return fmt.Sprintf("the match's state did not arrive from %s: the network may drop large packets", upstream.Addr)
	case f.justLoaded && theirs > ours:
		return fmt.Sprintf("this session is %d ticks behind the match, and does not catch up: "+
			"it must run and receive ticks faster than the match plays them", theirs-ours)
	}
	return ""
}

// watchedToTheEnd reports whether a spectator has seen all of a match that every
// member has left.
func (f *follower) watchedToTheEnd() bool {
	if !f.cfg.spectator() {
		return false
	}
	final := f.matchCopy.log.Final()
	for p := range f.members.view.Taken().All() {
		l := f.members.peerOf(p)
		if l == nil || !l.Peer.status.Leaving || f.net.responsive(l) && l.Peer.status.Final > final {
			return false
		}
	}
	return !f.matchCopy.valid || f.matchCopy.timeline.Confirmed() >= min(f.cfg.stopAt, final)
}
