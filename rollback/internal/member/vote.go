package member

// Ballot numbers an attempt to choose the next view. Its low bits are the
// lowest player of the peer that leads it, so no two peers share one.
type Ballot uint64

func (b Ballot) leader() int { return int(b % MaxPlayers) }

// Vote is a member's whole part in choosing the next view. It travels in every
// packet until the epoch ends, so there are no messages to lose.
//
// Once a member has voted it acknowledges no tick past Known. A tick is final
// only when every member has acknowledged it, so the least Known of any group
// is a cut that revokes nothing final, and all in the group hold every input
// before it. That is why no second failure can strand a decision.
type Vote struct {
	Promised Ballot // 0 before it has voted
	Known    uint64 // it holds every input before this tick
	Horizon  uint64 // it takes no input as certain from this tick on
	Accepted Ballot // 0 if none
	Value    View
}

// Cast reports whether the member has voted in this epoch.
func (v *Vote) Cast() bool { return v != nil && v.Promised != 0 }

// Scene is what a member sees when it takes a step.
type Scene struct {
	View           *View
	Self           Set
	Others         []Other
	Known, Horizon uint64 // for its vote, if it casts one now
	Patient        bool   // do not start to drop anybody yet
	Joiner         uint64 // a peer that is ready to be seated, or 0
	JoinerPlayers  Set
}

// Step moves the vote on, and reports whether Value is now the next view.
func (v *Vote) Step(s *Scene) bool {
	side, quorum := Side(s.Self, s.Others)
	for _, o := range s.Others {
		if !o.Vote.Cast() {
			continue
		}
		// Heeding one leader alone keeps two that cannot hear each other
		// from outbidding each other for ever.
		if b := o.Vote.Promised; b.leader() == side.Lowest() && o.Players.Has(b.leader()) {
			v.promise(b, s)
		}
		if b := o.Vote.Accepted; b >= v.Promised && b > v.Accepted {
			v.promise(b, s)
			v.Accepted, v.Value = b, o.Vote.Value
		}
	}
	if quorum && s.Self.Has(side.Lowest()) {
		v.lead(side, s)
	}
	return v.chosen(s)
}

func (v *Vote) promise(b Ballot, s *Scene) {
	if !v.Cast() {
		v.Known, v.Horizon = s.Known, s.Horizon
	}
	v.Promised = max(v.Promised, b)
}

func (v *Vote) lead(side Set, s *Scene) {
	whole := side == s.View.Taken()
	highest := v.Promised
	for _, o := range s.Others {
		if side.Covers(o.Players) && o.Vote.Cast() {
			highest = max(highest, o.Vote.Promised)
		}
	}
	// A vote holds finality back, so even a needless one must be seen through.
	if whole && highest == 0 && s.Joiner == 0 || !whole && s.Patient {
		return
	}
	if me := s.Self.Lowest(); highest == 0 || highest > v.Promised || highest.leader() != me {
		v.promise((highest/MaxPlayers+1)*MaxPlayers+Ballot(me), s)
	}
	if v.Accepted == v.Promised {
		return
	}
	latest, cut, from := v, v.Known, v.Horizon
	for _, o := range s.Others {
		if !side.Covers(o.Players) {
			continue
		}
		if !o.Vote.Cast() || o.Vote.Promised != v.Promised {
			return
		}
		if o.Vote.Accepted > latest.Accepted {
			latest = o.Vote
		}
		cut, from = min(cut, o.Vote.Known), max(from, o.Vote.Horizon)
	}
	if latest.Accepted != 0 {
		v.Value = latest.Value // it may have been chosen already
	} else {
		v.Value = s.View.Next(side, cut)
		if whole && s.Joiner != 0 {
			v.Value.Admit(s.Joiner, s.JoinerPlayers, from)
		}
	}
	v.Accepted = v.Promised
}

func (v *Vote) chosen(s *Scene) bool {
	if v.Accepted == 0 {
		return false
	}
	ayes, rest := s.Self, Set(0)
	for _, o := range s.Others {
		if o.Vote.Cast() && o.Vote.Accepted == v.Accepted {
			ayes |= o.Players
		} else if !o.Resigned {
			rest |= o.Players
		}
	}
	return ayes.beats(rest)
}
