package member

// The members of a view must agree on the next one, and on the tick at which it
// starts, while any of them may crash. They run single-decree Paxos. There are no
// separate Paxos messages: a member's whole state is its Vote, which travels in
// every status until the epoch ends, so a lost packet needs no handling.
//
// Once a member has voted it acknowledges no tick past Vote.Complete. A tick is
// final only when every member has acknowledged it. So a view that starts at the
// least Complete of its members revokes nothing final, and each of them already
// has every input before that tick. Nothing needs to be fetched from a member that
// may fail next.

// Ballot numbers an attempt to choose the next view. Its low bits are the
// lowest player of the peer that leads it, so no two peers share one.
type Ballot uint64

func (b Ballot) leader() int { return int(b % MaxPlayers) }

// Vote is one member's Paxos state for choosing the next view.
type Vote struct {
	Promised     Ballot // 0 before it has voted
	Complete     uint64 // it has every input before this tick
	EarliestJoin uint64 // a new player may be present from this tick on, so it only guesses from there
	Accepted     Ballot // 0 if none
	Value        View
}

// Cast reports whether the member has voted in this epoch.
func (v *Vote) Cast() bool { return v != nil && v.Promised != 0 }

// Observation is what a member knows when it calls Step.
type Observation struct {
	View                   *View
	Self                   Set
	Others                 []OtherMember
	Complete, EarliestJoin uint64 // for its vote, if it casts one now
	GracePeriod            bool   // do not start to drop anybody yet
	Joiner                 uint64 // a peer that is ready to be seated, or 0
	JoinerPlayers          Set
}

// Step moves the vote on, and reports whether Value is now the next view.
func (v *Vote) Step(seen *Observation) bool {
	side, quorum := Side(seen.Self, seen.Others)
	for _, o := range seen.Others {
		if !o.Vote.Cast() {
			continue
		}
		// Promising only to our own leader keeps two that cannot reach each other
		// from outbidding each other for ever.
		if b := o.Vote.Promised; b.leader() == side.Lowest() && o.Players.Has(b.leader()) {
			v.promise(b, seen)
		}
		if b := o.Vote.Accepted; b >= v.Promised && b > v.Accepted {
			v.promise(b, seen)
			v.Accepted, v.Value = b, o.Vote.Value
		}
	}
	if quorum && seen.Self.Has(side.Lowest()) {
		v.lead(side, seen)
	}
	return v.chosen(seen)
}

// promise joins ballot b. The first promise freezes Complete and EarliestJoin.
func (v *Vote) promise(b Ballot, seen *Observation) {
	if !v.Cast() {
		v.Complete, v.EarliestJoin = seen.Complete, seen.EarliestJoin
	}
	v.Promised = max(v.Promised, b)
}

// lead is the proposer's part: it opens a ballot if the view should change, and
// proposes a view once all of its side have promised.
func (v *Vote) lead(side Set, seen *Observation) {
	nobodyMissing := side == seen.View.Taken()
	highest := v.Promised
	for _, o := range seen.Others {
		if side.Contains(o.Players) && o.Vote.Cast() {
			highest = max(highest, o.Vote.Promised)
		}
	}
	// A vote keeps new ticks from becoming final, so even a needless one must be finished.
	if nobodyMissing && highest == 0 && seen.Joiner == 0 || !nobodyMissing && seen.GracePeriod {
		return
	}
	if me := seen.Self.Lowest(); highest == 0 || highest > v.Promised || highest.leader() != me {
		v.promise((highest/MaxPlayers+1)*MaxPlayers+Ballot(me), seen)
	}
	if v.Accepted == v.Promised {
		return
	}
	latest, firstTick, from := v, v.Complete, v.EarliestJoin
	for _, o := range seen.Others {
		if !side.Contains(o.Players) {
			continue
		}
		if !o.Vote.Cast() || o.Vote.Promised != v.Promised {
			return
		}
		if o.Vote.Accepted > latest.Accepted {
			latest = o.Vote
		}
		firstTick, from = min(firstTick, o.Vote.Complete), max(from, o.Vote.EarliestJoin)
	}
	if latest.Accepted != 0 {
		v.Value = latest.Value // it may have been chosen already
	} else {
		v.Value = seen.View.Next(side, firstTick)
		if nobodyMissing && seen.Joiner != 0 {
			v.Value.Admit(seen.Joiner, seen.JoinerPlayers, from)
		}
	}
	v.Accepted = v.Promised
}

// chosen reports whether a quorum has accepted the same ballot as we have.
func (v *Vote) chosen(seen *Observation) bool {
	if v.Accepted == 0 {
		return false
	}
	accepted, rest := seen.Self, Set(0)
	for _, o := range seen.Others {
		if o.Vote.Cast() && o.Vote.Accepted == v.Accepted {
			accepted |= o.Players
		} else if !o.Departed {
			rest |= o.Players
		}
	}
	return accepted.beats(rest)
}
