package rollback

import (
	"fmt"
	"time"
)

// A node that just vanished would stall the match for a time-out, and might take
// with it the only copy of some final ticks. So it leaves in two steps. First it
// stops its world and says that it is leaving, but goes on answering. It ends once
// no peer needs it, or after the time-out.

// stage is how far a node has shut down. It only rises, and only in this file.
type stage uint8

const (
	stageRunning stage = iota
	stageLeaving       // after node.leave: runs no ticks and casts no votes
	stageEnded         // after node.end: sends and receives nothing
)

// shutdown records whether a node is leaving, and decides when it may end.
type shutdown struct {
	net       *network
	matchCopy *matchCopy
	members   *membership

	stage     stage
	beganAt   time.Duration
	wasMember bool  // when it began to leave
	err       error // the first cause of failure; once set, the node is not running
}

func (s *shutdown) running() bool { return s.stage == stageRunning }

func (s *shutdown) ended() bool { return s.stage == stageEnded }

func (s *shutdown) begin() {
	s.stage, s.beganAt, s.wasMember = stageLeaving, s.net.now, s.members.isMember()
}

// stillNeeded reports whether some peer has not noticed that we are leaving, is
// downloading a save from us, or lacks our messages or ticks that are final here.
func (s *shutdown) stillNeeded() bool {
	if s.net.since(s.beganAt) > s.net.timeout {
		return false
	}
	m := s.members
	for _, l := range s.net.peers() {
		theirs := &l.Peer.status
		if !s.net.up(l) || theirs.Leaving || !m.sameBranch(theirs) {
			continue
		}
		unaware := theirs.Member && m.sameView(theirs) && theirs.Reachable&m.ownSeats() != 0
		if unaware || l.Peer.mail.pending() > 0 || theirs.Request.Active || m.isMember() && theirs.Final < s.matchCopy.log.Final() {
			return true
		}
	}
	return false
}

// failOn makes the node leave if err is not nil. Update reports the first such error.
func (n *node) failOn(err error) {
	if err == nil {
		return
	}
	if n.shutdown.err == nil {
		n.shutdown.err = err
	}
	n.leave()
}

// failOnPanic is deferred by update. A panic in the game's code leaves a frame's work half
// done, so the node fails, and tells its peers nothing more of its world. The panic goes on.
func (n *node) failOnPanic() {
	value := recover()
	if value == nil {
		return
	}
	defer panic(value)
	cause, ok := value.(error)
	if !ok {
		cause = fmt.Errorf("%v", value)
	}
	n.matchCopy.valid = false
	n.matchCopy.timeline.UndoPartialTick()
	n.failOn(fmt.Errorf("rollback: the session ended at tick %d, since a call from Update panicked: %w", n.matchCopy.world.Tick(), cause))
}

// leave starts the shutdown. Nobody depends on a spectator or a waiting node, so
// those end at once.
func (n *node) leave() {
	if !n.shutdown.running() {
		return
	}
	n.shutdown.begin()
	n.sender.sendGoodbye()
	if (n.cfg.spectator() || n.members.role == roleWaiting) && !n.desyncDetector.exchanging() {
		n.end()
	}
}

// finishLeaving ends a leaving node once nobody needs it.
func (n *node) finishLeaving() {
	if n.shutdown.stage == stageLeaving && !n.desyncDetector.exchanging() && !n.shutdown.stillNeeded() {
		n.sender.sendGoodbye()
		n.end()
	}
}

// end releases the world's snapshots, since the game may go on using the world.
func (n *node) end() {
	n.shutdown.stage = stageEnded
	n.matchCopy.timeline.Release()
}
