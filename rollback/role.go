package rollback

import (
	"fmt"

	"github.com/biota/biota/rollback/internal/member"
)

// role is a node's relation to the match. This file has every change of role:
//
//	from      to        by                      when
//	waiting   follower  enterMatch              it makes or receives its first view
//	follower  member    takeSeats               the view seats it, and it has the rows before the view
//	member    member    adoptView               the very next view keeps it
//	member    follower  adoptView               a view drops it, or it has missed a view
//	follower  follower  adoptView               any later view arrives
//	either    waiting   waitAgainIfStranded     the match ends before it has taken part
//	either    member    playOn                  it is cut off, and the game starts a branch
//
// The peers that start a match pass through follower within one call.
//
// Leaving is not a role, since a node that leaves goes on sending what its role
// owes the others. It is a second state machine, which is in shutdown.go.
type role uint8

const (
	roleWaiting  role = iota // knows no view
	roleFollower             // runs final rows from its upstream: a spectator, or a player who is joining
	roleMember               // has seats: sends inputs, guesses the others' and votes
)

// enterMatch adopts a waiting node's first view. Its own world is the match's
// only if it is among those who start the match.
func (n *node) enterMatch(v member.View) {
	n.matchCopy.valid = v.Epoch == 1 && v.PlayersOf(n.net.id()) != 0 && v.FirstTick == n.matchCopy.world.Tick()
	if n.matchCopy.valid {
		n.notifier.matchStarted(v.Taken())
		n.game.recordJump()
	}
	n.adoptView(v)
}

// adoptView moves to a later view.
func (n *node) adoptView(v member.View) {
	m := &n.members
	if m.staysMemberIn(&v) {
		m.carryLogInto(&v)
	} else {
		m.role = roleFollower
		m.stopContributing()
	}
	m.setView(v)
	n.takeSeats()
}

// takeSeats makes a follower a member, if the view has seats for it and it has
// every row from before the view.
func (n *node) takeSeats() {
	m := &n.members
	if m.role != roleFollower || !n.matchCopy.valid || !n.shutdown.running() ||
		m.ownSeats() == 0 || n.matchCopy.log.Final() < m.view.FirstTick {
		return
	}
	m.role = roleMember
	m.startContributing()
	n.follower.stop()
}

// waitAgainIfStranded returns a node to where New left it, if the match ends before
// the node has taken part. A session that is opened for a rematch may find the last
// match still running on a slower peer, and set out to join it.
func (n *node) waitAgainIfStranded() {
	m := &n.members
	if n.cfg.spectator() && n.notifier.entered || m.isMember() && n.matchCopy.timeline.Confirmed() >= m.seat(n.net.id()).FromTick {
		m.tookPart, n.matchCopy.start = true, nil
	}
	if m.tookPart || m.role == roleWaiting || m.quorum || !m.replaced() {
		return
	}
	m.role, m.departed = roleWaiting, 0
	m.stopContributing()
	m.setView(member.View{})
	n.follower.reset()
	n.notifier.matchAbandoned()
	n.connector.noteProgress()
	if restored, err := n.matchCopy.returnToStart(); err != nil {
		n.failOn(fmt.Errorf("rollback: the match ended while this session was joining it, "+
			"and its own world cannot be put back for the next (%w): call New again", err))
	} else if restored {
		n.worldReplaced()
	}
}

// playOn starts a branch of the match whose only member is this node.
func (n *node) playOn() {
	if n.state() != CutOff || n.cfg.spectator() || !n.matchCopy.valid {
		return
	}
	v := n.members.fork()
	if n.members.isMember() {
		n.members.continueAlone(v)
		return
	}
	v.Admit(n.net.id(), n.cfg.local, v.FirstTick)
	n.adoptView(v)
}

// state returns what the game is told of the role and the shutdown stage.
func (n *node) state() State {
	switch {
	case n.shutdown.ended():
		return Ended
	case !n.shutdown.running():
		return Leaving
	}
	switch n.members.role {
	case roleMember:
		if n.members.quorum {
			return Playing
		}
		return CutOff
	case roleFollower:
		if n.notifier.entered && !n.follower.upstreamHasQuorum {
			return CutOff
		}
		if n.cfg.spectator() && n.matchCopy.valid && !n.follower.downloading() {
			return Watching
		}
		return Joining
	default:
		return Connecting
	}
}
