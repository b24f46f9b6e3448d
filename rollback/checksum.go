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

// checker compares checksums with the peers. It stops at the first mismatch.
type checker struct {
	cfg      *config
	net      *network
	replica  *replica
	members  *membership
	shutdown *shutdown
	follower *follower

	desync *desyncExchange // nil until a mismatch is found, and never nil again
}

// foundDesync reports whether a mismatch was found. No tick runs after that.
func (c *checker) foundDesync() bool { return c.desync != nil }

// exchanging reports whether worlds are still being exchanged after a mismatch.
func (c *checker) exchanging() bool { return c.foundDesync() && c.shutdown.err == nil }

func (c *checker) worldLoaded() {
	for _, l := range c.net.peers() {
		l.Peer.compared = 0
	}
}

// bothMembers reports whether we and a peer are members, or were until leaving.
func (c *checker) bothMembers(l *peer) bool {
	s := &l.Peer.status
	return (c.members.isMember() || c.shutdown.wasMember) && (s.Member || s.Leaving && l.Players != 0)
}

// sendsTo reports whether a peer compares our checksums with its own.
func (c *checker) sendsTo(l *peer) bool {
	s := &l.Peer.status
	return c.replica.valid && c.members.sameBranch(s) && (c.bothMembers(l) || s.WantsRows)
}

// comparesWith reports whether we compare a peer's checksums with our own.
func (c *checker) comparesWith(l *peer) bool {
	return c.replica.valid && c.members.sameBranch(&l.Peer.status) && (c.bothMembers(l) || c.follower.isUpstream(l))
}

// checksumsFor returns the checksums for a status to a peer, in buf's memory.
func (c *checker) checksumsFor(l *peer, buf []uint64) wire.Checksums {
	timeline, theirs := c.replica.timeline, &l.Peer.status
	sums := wire.Checksums{Next: timeline.NextCheckpoint(l.Peer.compared), Values: buf[:0]}
	if !c.sendsTo(l) {
		return sums
	}
	sums.First = timeline.NextCheckpoint(theirs.Checksums.Next)
	last := theirs.Position.Tick + c.cfg.ticks(time.Second) // it cannot compare what it has not run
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
func (c *checker) oldestCheckpoint() uint64 {
	oldest := uint64(math.MaxInt64)
	for _, l := range c.net.peers() {
		if c.sendsTo(l) {
			oldest = min(oldest, l.Peer.status.Checksums.Next)
		}
		if c.comparesWith(l) {
			oldest = min(oldest, l.Peer.compared)
		}
	}
	return oldest
}

// check compares the checksums that have arrived. It returns a *Desync once the
// exchange of worlds that follows a mismatch is over.
func (c *checker) check() error {
	switch {
	case c.shutdown.err != nil:
	case c.foundDesync():
		if c.desync.over() {
			return c.desync.finish()
		}
	case !c.shutdown.ended():
		c.compare()
	}
	return nil
}

func (c *checker) compare() {
	timeline := c.replica.timeline
	for _, l := range c.net.peers() {
		sums := &l.Peer.status.Checksums
		if len(sums.Values) == 0 || !c.comparesWith(l) {
			continue
		}
		for i, theirs := range sums.Values {
			tick := sums.First + uint64(i)*timeline.ChecksumEvery
			ours, ok := timeline.Checksum(tick)
			if !ok || tick < l.Peer.compared {
				continue
			}
			if ours != theirs {
				c.desync = newDesyncExchange(c.net, c.replica, l, &Desync{Tick: tick, Ours: ours, Theirs: theirs})
				return
			}
			l.Peer.compared = tick + 1
		}
	}
}
