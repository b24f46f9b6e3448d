package rollback

import (
	"math"
	"time"

	"github.com/biota/biota/rollback/internal/wire"
)

// Worlds that ran the same inputs must be equal. To find out if they are not, each
// peer takes its checksum at every checkpoint, and once that tick is confirmed sends
// it until the other side has compared it. Members check each other. A follower
// checks itself against its upstream but is not checked, so it cannot stop a match.
//
// A checkpoint's snapshot is kept until both sides have compared it, within the
// timeline's limit. After a mismatch the two worlds can then be exchanged.

// desyncDetector compares checksums with the peers. It stops at the first mismatch.
type desyncDetector struct {
	cfg       *config
	net       *network
	matchCopy *matchCopy
	members   *membership
	shutdown  *shutdown
	follower  *follower

	desync *desyncExchange // nil until a mismatch is found, and never nil again
}

// foundDesync reports whether a mismatch was found. No tick runs after that.
func (d *desyncDetector) foundDesync() bool { return d.desync != nil }

// exchanging reports whether worlds are still being exchanged after a mismatch.
func (d *desyncDetector) exchanging() bool { return d.foundDesync() && d.shutdown.err == nil }

func (d *desyncDetector) worldLoaded() {
	for _, l := range d.net.peers() {
		l.Peer.compared = 0
	}
}

// bothMembers reports whether we and a peer are members, or were until leaving.
func (d *desyncDetector) bothMembers(l *peer) bool {
	s := &l.Peer.status
	return (d.members.isMember() || d.shutdown.wasMember) && (s.Member || s.Leaving && l.Peer.players != 0)
}

// sendsTo reports whether a peer compares our checksums with its own.
func (d *desyncDetector) sendsTo(l *peer) bool {
	s := &l.Peer.status
	return d.matchCopy.valid && d.members.sameBranch(s) && (d.bothMembers(l) || s.WantsRows)
}

// comparesWith reports whether we compare a peer's checksums with our own.
func (d *desyncDetector) comparesWith(l *peer) bool {
	return d.matchCopy.valid && d.members.sameBranch(&l.Peer.status) && (d.bothMembers(l) || d.follower.isUpstream(l))
}

// checksumsFor returns the checksums for a status to a peer, in buf's memory.
func (d *desyncDetector) checksumsFor(l *peer, buf []uint64) wire.Checksums {
	timeline, theirs := d.matchCopy.timeline, &l.Peer.status
	sums := wire.Checksums{Next: timeline.NextCheckpoint(l.Peer.compared), Values: buf[:0]}
	if !d.sendsTo(l) {
		return sums
	}
	sums.First = timeline.NextCheckpoint(theirs.Checksums.Next)
	last := theirs.Position.Tick + d.cfg.ticks(time.Second) // it cannot compare what it has not run
	for tick := sums.First; tick <= last && len(sums.Values) < wire.MaxChecksums; tick += timeline.ChecksumEvery {
		sum, ok := timeline.Checksum(tick)
		if !ok {
			break
		}
		sums.Values = append(sums.Values, sum)
	}
	return sums
}

// oldestCheckpoint returns the first tick that we or a peer may yet find to differ.
func (d *desyncDetector) oldestCheckpoint() uint64 {
	oldest := uint64(math.MaxInt64)
	for _, l := range d.net.peers() {
		if d.sendsTo(l) {
			oldest = min(oldest, l.Peer.status.Checksums.Next)
		}
		if d.comparesWith(l) {
			oldest = min(oldest, l.Peer.compared)
		}
	}
	return oldest
}

// check compares the checksums that have arrived. It returns a *Desync once the
// exchange of worlds that follows a mismatch is over.
func (d *desyncDetector) check() error {
	switch {
	case d.shutdown.err != nil:
	case d.foundDesync():
		if d.desync.over() {
			return d.desync.finish()
		}
	case !d.shutdown.ended():
		d.compare()
	}
	return nil
}

func (d *desyncDetector) compare() {
	timeline := d.matchCopy.timeline
	for _, l := range d.net.peers() {
		sums := &l.Peer.status.Checksums
		if len(sums.Values) == 0 || !d.comparesWith(l) {
			continue
		}
		for i, theirs := range sums.Values {
			tick := sums.First + uint64(i)*timeline.ChecksumEvery
			ours, ok := timeline.Checksum(tick)
			if !ok || tick < l.Peer.compared {
				continue
			}
			if ours != theirs {
				d.desync = newDesyncExchange(d.net, d.matchCopy, l, &Desync{Tick: tick, Ours: ours, Theirs: theirs})
				return
			}
			l.Peer.compared = tick + 1
		}
	}
}
