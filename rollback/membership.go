package rollback

import (
	"time"

	"github.com/biota/biota/rollback/internal/member"
	"github.com/biota/biota/rollback/internal/wire"
)

// Every peer must agree on which players are present at each tick, although peers
// crash, leave and join. The members of each view therefore vote on the next one.
// Package member has the vote itself. This file feeds it from the peers' statuses,
// and keeps the input log in step with the view.
//
// A tick becomes final when every member of the view has acknowledged it, and no
// view starts before a final tick. So nothing final is ever taken back.

// joinLead is how far in the future a joiner's first tick is set. It leaves time
// for the vote and for the joiner to catch up, so that nobody has to wait.
const joinLead = 1250 * time.Millisecond

// membership is a node's view of the match and its part in choosing the next view.
//
// The node is waiting exactly when the view's epoch is 0. A member's seats in the
// view are its local players, and only a member votes or has a quorum.
type membership struct {
	cfg       *config
	net       *network
	matchCopy *matchCopy

	role   role // changed only in role.go
	view   member.View
	viewAt time.Duration // when we adopted the view, or took our seats in it
	vote   member.Vote

	tookPart bool // our players have been present in the match, or we have watched it

	side       member.Set    // the players that we would go on with
	quorum     bool          // side is large enough to go on
	departed   member.Set    // left without voting; members pass it on, so that all count a quorum alike
	graceUntil time.Duration // we propose to drop nobody before this
	settledAt  time.Duration // when the members last agreed on which links are up

	others []member.OtherMember // scratch memory for stepVote
}

func (m *membership) isMember() bool { return m.role == roleMember }

// ownSeats returns the players that the view gives to this node.
func (m *membership) ownSeats() member.Set { return m.view.PlayersOf(m.net.id()) }

// seatsOf returns the players that the view gives to a peer.
func (m *membership) seatsOf(l *peer) member.Set { return m.view.PlayersOf(l.ID) }

// seat returns one of a peer's seats, which are all alike, or the zero Seat.
func (m *membership) seat(id uint64) member.Seat {
	if players := m.view.PlayersOf(id); players != 0 {
		return m.view.Seats[players.Lowest()]
	}
	return member.Seat{}
}

// peerOf returns the link to the peer that has a player's seat, or nil.
func (m *membership) peerOf(player int) *peer { return m.net.mesh.ByID(m.view.Seats[player].Peer) }

func (m *membership) sameBranch(s *wire.Status) bool { return s.Branch == m.view.Branch }

func (m *membership) sameView(s *wire.Status) bool { return m.sameBranch(s) && s.Epoch == m.view.Epoch }

// fromFellowMember reports whether we and the sender of a status are both
// members, and the status is about the seats that both have now. One from before
// either of us rejoined is not.
func (m *membership) fromFellowMember(l *peer, s *wire.Status) bool {
	if !m.isMember() || !s.Member || !m.sameBranch(s) || s.Epoch > m.view.Epoch {
		return false
	}
	seat := m.seat(l.ID)
	return seat.Peer != 0 && s.Epoch >= max(seat.SinceEpoch, m.seat(m.net.id()).SinceEpoch)
}

// canBeUpstream reports whether a peer is up and a member on our branch.
func (m *membership) canBeUpstream(l *peer) bool {
	return m.net.up(l) && l.Peer.players != 0 && l.Peer.status.Member && m.sameBranch(&l.Peer.status)
}

// replaced reports whether the view's match is over for want of members: none is heard
// from, and each of its players is now at a session that has no seat in it.
func (m *membership) replaced() bool {
	elsewhere := m.cfg.local
	for _, l := range m.net.peers() {
		switch s := &l.Peer.status; {
		case s.Member && m.sameBranch(s) && !m.net.silent(l):
			return false
		case !s.Leaving && m.net.responsive(l) && (!m.sameBranch(s) || m.seatsOf(l) == 0):
			elsewhere |= l.Peer.players
		}
	}
	return elsewhere.Contains(m.view.Taken())
}

// plausible reports whether a view from the network could be one of this match.
func (m *membership) plausible(v *member.View) bool {
	ours := v.PlayersOf(m.net.id())
	return m.cfg.allPlayers().Contains(v.Taken()) && (ours == 0 || ours == m.cfg.local)
}

// reachable returns the players with whom packets make the round trip, and our own.
func (m *membership) reachable() member.Set {
	set := m.cfg.local
	if m.role != roleWaiting {
		set = m.ownSeats()
	}
	for _, l := range m.net.peers() {
		switch {
		case l.Peer.status.Leaving:
		case m.role == roleWaiting && m.net.up(l):
			set |= l.Peer.players
		case m.role == roleMember && m.countsAsUp(l), m.role == roleFollower && m.net.responsive(l):
			set |= m.seatsOf(l)
		}
	}
	return set
}

// countsAsUp reports whether a peer in our view should stay in it. One that the
// view has just admitted gets one time-out in which to take its seats.
func (m *membership) countsAsUp(l *peer) bool {
	if l == nil || l.Peer.status.Leaving || m.departed&l.Peer.players != 0 {
		return false
	}
	if m.fromFellowMember(l, &l.Peer.status) {
		return m.net.up(l)
	}
	return m.net.since(m.viewAt) < m.cfg.timeout && m.net.since(l.LastReceived) < m.cfg.timeout
}

// staysMemberIn reports whether we can go on as a member into view v. A view keeps
// only members that voted for it, so those have every input before it.
func (m *membership) staysMemberIn(v *member.View) bool {
	return m.isMember() && v.Branch == m.view.Branch && v.Epoch == m.view.Epoch+1 &&
		v.PlayersOf(m.net.id()) != 0 && v.FirstTick <= m.matchCopy.log.Complete()
}

// carryLogInto finalizes the ticks before view v, and gives the log v's players.
func (m *membership) carryLogInto(v *member.View) {
	log := m.matchCopy.log
	log.Finalize(v.FirstTick)
	log.KeepOnly(v.Taken())
	for p := range v.Taken().All() {
		if v.Seats[p] != m.view.Seats[p] {
			log.AddPlayer(p, v.Seats[p].FromTick)
		}
	}
}

// startContributing prepares a new member's log to take the inputs of the view's players.
func (m *membership) startContributing() {
	for p := range m.view.Taken().All() {
		m.matchCopy.log.AddPlayer(p, m.view.Seats[p].FromTick)
	}
	m.quorum, m.side, m.viewAt, m.settledAt = true, m.view.Taken(), m.net.now, m.net.now
}

// stopContributing discards the inputs that are not final, so that the log takes rows.
func (m *membership) stopContributing() {
	m.matchCopy.log.KeepOnly(0)
	m.quorum = false
}

// setView starts the epoch of view v.
func (m *membership) setView(v member.View) {
	for p := range m.departed.All() {
		if v.Seats[p] != m.view.Seats[p] {
			m.departed &^= member.One(p)
		}
	}
	m.view, m.viewAt, m.vote = v, m.net.now, member.Vote{}
}

// fork finalizes every complete tick, and returns the first view of a new branch
// that starts there and keeps only our own seats.
func (m *membership) fork() member.View {
	log := m.matchCopy.log
	log.Finalize(log.Complete())
	v := m.view.Next(m.ownSeats(), log.Final())
	v.Branch.Fork = max(1, uint32(m.net.id())+uint32(v.Epoch))
	return v
}

// continueAlone moves a member into the view that fork returned.
func (m *membership) continueAlone(v member.View) {
	m.matchCopy.log.KeepOnly(m.cfg.local)
	m.view, m.vote, m.quorum, m.side, m.departed = v, member.Vote{}, true, m.cfg.local, 0
}

// acknowledged returns the tick before which we tell the others that we have every
// input. It stands still during a vote, so that the next view can start there.
func (m *membership) acknowledged() uint64 {
	if m.vote.Cast() {
		return m.vote.Complete
	}
	return m.matchCopy.log.Complete()
}

// finalize makes final the ticks that every member has acknowledged, or that any
// member says are final.
func (m *membership) finalize() {
	if !m.isMember() {
		return
	}
	acknowledged, reported, final := m.acknowledged(), m.cfg.local, uint64(0)
	for _, l := range m.net.peers() {
		if s := &l.Peer.status; s.Member && m.sameView(s) && m.seatsOf(l) != 0 {
			acknowledged = min(acknowledged, s.Complete)
			reported |= m.seatsOf(l)
			final = max(final, s.Final)
		}
	}
	if reported == m.view.Taken() {
		final = max(final, acknowledged)
	}
	m.matchCopy.log.Finalize(final)
}

// stepVote updates a member's side and quorum and advances its vote. It reports
// whether vote.Value has been chosen as the next view.
func (m *membership) stepVote() (chosen bool) {
	m.noteDepartures()
	m.listOthers()
	hadQuorum := m.quorum
	if m.side, m.quorum = member.Side(m.cfg.local, m.others); m.quorum && !hadQuorum {
		// A network recovers link by link, and the last member to return should not be dropped.
		m.graceUntil = m.net.now + m.cfg.timeout/2
	}
	unsettled := member.Unsettled(m.cfg.local, m.others)
	if !unsettled {
		m.settledAt = m.net.now
	}
	grace := m.net.now < m.graceUntil || unsettled && m.net.since(m.settledAt) < m.cfg.timeout
	complete := m.matchCopy.log.Complete()
	seen := member.Observation{
		View: &m.view, Self: m.cfg.local, Others: m.others, GracePeriod: grace,
		Complete:     complete,
		EarliestJoin: max(complete, m.matchCopy.world.Tick()+uint64(m.cfg.delay)) + m.cfg.ticks(joinLead),
	}
	if l := m.findJoiner(); l != nil {
		seen.Joiner, seen.JoinerPlayers = l.ID, l.Peer.players
	}
	return m.vote.Step(&seen)
}

// findJoiner returns a follower that asks for vacant seats and can reach every member, or nil.
func (m *membership) findJoiner() *peer {
	taken := m.view.Taken()
	for _, l := range m.net.peers() {
		s := &l.Peer.status
		if s.WantsSeat && !s.Leaving && m.sameView(s) && m.net.responsive(l) && s.Reachable.Contains(taken) &&
			l.Peer.players != 0 && l.Peer.players&taken == 0 && m.seatsOf(l) == 0 {
			return l
		}
	}
	return nil
}

// noteDepartures adds the members that we or others know to have left without
// voting in this epoch.
func (m *membership) noteDepartures() {
	for _, l := range m.net.peers() {
		s := &l.Peer.status
		if s.Member && m.sameView(s) {
			m.departed |= s.Departed &^ m.cfg.local
		}
		if s.Leaving && m.sameBranch(s) && (s.Epoch < m.view.Epoch || m.sameView(s) && !s.Vote.Cast()) {
			m.departed |= m.seatsOf(l)
		}
	}
}

// listOthers fills others with what we know of each other member.
func (m *membership) listOthers() {
	m.others = m.others[:0]
	for rest := m.view.Taken() &^ m.cfg.local; rest != 0; {
		id := m.view.Seats[rest.Lowest()].Peer
		l := m.net.mesh.ByID(id)
		o := member.OtherMember{Players: m.view.PlayersOf(id), Up: m.countsAsUp(l), Reachable: ^member.Set(0)}
		if l != nil && l.Peer.status.Member && m.sameView(&l.Peer.status) {
			o.Reachable, o.Vote = l.Peer.status.Reachable, &l.Peer.status.Vote
		}
		o.Departed = m.departed.Contains(o.Players)
		m.others = append(m.others, o)
		rest &^= o.Players
	}
}
