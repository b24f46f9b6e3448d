package rollback

import (
	"time"

	"github.com/biota/biota/rollback/internal/member"
	"github.com/biota/biota/rollback/internal/wire"
)

// joinLead is how far ahead a joiner's first tick is set. It leaves time for the
// vote and for the joiner to draw level, so that nobody waits.
const joinLead = 1250 * time.Millisecond

type membership struct {
	view      member.View
	viewAt    time.Duration
	seated    bool
	vote      member.Vote
	side      member.Set // the players that we would go on with
	quorum    bool
	resigned  member.Set // shared among members, so that all come to count a quorum alike
	patientTo time.Duration
	others    []member.Other
}

func (n *node) seatOf(id uint64) member.Seat {
	if held := n.view.Held(id); held != 0 {
		return n.view.Seats[held.Lowest()]
	}
	return member.Seat{}
}

// mate reports whether a status is from a fellow member, and speaks of the seats
// that both hold now, not of ones that either held before a rejoin.
func (n *node) mate(l *peer, s *wire.Status) bool {
	if !n.seated || !s.Member || s.Line != n.view.Line || s.Epoch > n.view.Epoch {
		return false
	}
	seat := n.seatOf(l.ID)
	return seat.Peer != 0 && s.Epoch >= max(seat.Since, n.seatOf(n.id()).Since)
}

// level reports whether a status is from our own epoch.
func (n *node) level(s *wire.Status) bool { return s.Line == n.view.Line && s.Epoch == n.view.Epoch }

// fits reports whether a view from the network could be one of this match.
func (n *node) fits(v *member.View) bool {
	held := v.Held(n.id())
	return member.First(n.players).Covers(v.Taken()) && (held == 0 || held == n.local)
}

// hears returns the players with whom packets make the round trip.
func (n *node) hears() member.Set {
	set := n.local
	if n.view.Epoch != 0 {
		set = n.view.Held(n.id())
	}
	for _, l := range n.mesh.Links {
		switch {
		case l.Peer.Leaving:
		case n.view.Epoch == 0 && n.up(l):
			set |= l.Players
		case n.seated && n.reaches(l), !n.seated && n.lively(l):
			set |= n.view.Held(l.ID)
		}
	}
	return set
}

// reaches reports whether a member of our view counts as up. One that has just
// been seated has a time-out's grace to take its seat.
func (n *node) reaches(l *peer) bool {
	if l == nil || l.Peer.Leaving || n.resigned&l.Players != 0 {
		return false
	}
	if n.mate(l, &l.Peer.Status) {
		return n.up(l)
	}
	return n.now-n.viewAt < n.timeout && n.now-l.Heard < n.timeout
}

// adopt moves to a later view.
func (n *node) adopt(v member.View) {
	// A member promised before it was kept, so it holds all that is before the cut.
	kept := n.seated && v.Line == n.view.Line && v.Epoch == n.view.Epoch+1 &&
		v.Held(n.id()) != 0 && v.Cut <= n.log.Known()
	if kept {
		n.log.Settle(v.Cut)
		n.log.Keep(v.Taken())
		for p := range v.Taken().All() {
			if v.Seats[p] != n.view.Seats[p] {
				n.log.Seat(p, v.Seats[p].From)
			}
		}
	} else {
		n.log.Keep(0)
		n.quorum = false
	}
	for p := range n.resigned.All() {
		if v.Seats[p] != n.view.Seats[p] {
			n.resigned &^= member.One(p)
		}
	}
	n.view, n.viewAt, n.vote, n.seated = v, n.now, member.Vote{}, kept
	n.mesh.Self.Waiting = false
	n.sit()
}

// sit takes our seats, if the view has any and we hold all that came before it.
func (n *node) sit() {
	if n.seated || !n.loaded || n.leaving || n.view.Held(n.id()) == 0 || n.log.Final() < n.view.Cut {
		return
	}
	for p := range n.view.Taken().All() {
		n.log.Seat(p, n.view.Seats[p].From)
	}
	n.seated, n.quorum, n.side, n.viewAt = true, true, n.view.Taken(), n.now
	n.feed, n.download = 0, nil
}

// acknowledged returns the tick before which we tell the others that we hold
// every input.
func (n *node) acknowledged() uint64 {
	if n.vote.Cast() {
		return n.vote.Known
	}
	return n.log.Known()
}

// settle makes final the ticks that every member has acknowledged.
func (n *node) settle() {
	if !n.seated {
		return
	}
	all, heard, final := n.acknowledged(), n.local, uint64(0)
	for _, l := range n.mesh.Links {
		if s := &l.Peer.Status; s.Member && n.level(s) && n.view.Held(l.ID) != 0 {
			all, heard, final = min(all, s.Known), heard|n.view.Held(l.ID), max(final, s.Final)
		}
	}
	if heard == n.view.Taken() {
		final = max(final, all)
	}
	n.log.Settle(final)
}

// agree takes a step towards the next view, if one is called for.
func (n *node) agree() {
	if !n.seated || n.leaving {
		return
	}
	n.survey()
	had := n.quorum
	if n.side, n.quorum = member.Side(n.local, n.others); n.quorum && !had {
		// A network heals link by link, and the last to return should not be dropped.
		n.patientTo = n.now + n.timeout/2
	}
	known := n.log.Known()
	scene := member.Scene{
		View: &n.view, Self: n.local, Others: n.others, Patient: n.now < n.patientTo,
		Known: known, Horizon: max(known, n.world.Tick()+uint64(n.delay)) + n.ticks(joinLead),
	}
	taken := n.view.Taken()
	for _, l := range n.mesh.Links {
		s := &l.Peer.Status
		if s.Ready && !s.Leaving && n.level(s) && n.lively(l) && s.Hears.Covers(taken) &&
			l.Players != 0 && l.Players&taken == 0 && n.view.Held(l.ID) == 0 {
			scene.Joiner, scene.JoinerPlayers = l.ID, l.Players
			break
		}
	}
	if n.vote.Step(&scene) {
		n.adopt(n.vote.Value)
	}
}

// survey fills others with what we know of each other member.
func (n *node) survey() {
	for _, l := range n.mesh.Links {
		s := &l.Peer.Status
		if s.Member && n.level(s) {
			n.resigned |= s.Resigned &^ n.local
		}
		if s.Leaving && s.Line == n.view.Line && (s.Epoch < n.view.Epoch || n.level(s) && !s.Vote.Cast()) {
			n.resigned |= n.view.Held(l.ID)
		}
	}
	n.others = n.others[:0]
	for rest := n.view.Taken() &^ n.local; rest != 0; {
		id := n.view.Seats[rest.Lowest()].Peer
		l := n.mesh.To(id)
		o := member.Other{Players: n.view.Held(id), Up: n.reaches(l), Hears: ^member.Set(0)}
		if l != nil && l.Peer.Member && n.level(&l.Peer.Status) {
			o.Hears, o.Vote = l.Peer.Hears, &l.Peer.Vote
		}
		o.Resigned = n.resigned.Covers(o.Players)
		n.others = append(n.others, o)
		rest &^= o.Players
	}
}

// PlayOn lets a session that is CutOff go on with its local players alone, and
// does nothing in any other state or for a spectator.
//
// What it plays from then on is a match of its own. It never merges with the
// side that it lost, if that still exists, but new sessions can enter it.
func (s *Session[I]) PlayOn() {
	n := &s.node
	if n.state() != CutOff || n.local == 0 || !n.loaded {
		return
	}
	n.log.Settle(n.log.Known())
	v := n.view.Next(n.view.Held(n.id()), n.log.Final())
	v.Branch = max(1, uint32(n.id())+uint32(v.Epoch))
	if n.seated {
		n.log.Keep(n.local)
		n.view, n.vote, n.quorum, n.side, n.resigned = v, member.Vote{}, true, n.local, 0
		return
	}
	v.Admit(n.id(), n.local, v.Cut)
	n.adopt(v)
}
