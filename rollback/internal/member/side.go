package member

// When the network splits, at most one group of members may go on. Reachability
// need not be symmetric or transitive, so each member searches for the largest
// clique around itself. With at most eight members, trying every subset is cheap.

// OtherMember is what a member knows of another member of its view.
type OtherMember struct {
	Players   Set
	Up        bool  // packets make the round trip, and it is not leaving
	Departed  bool  // it left without voting in this epoch, and so will never vote
	Reachable Set   // the players that it says it can reach
	Vote      *Vote // its latest in this epoch, or nil
}

// Side returns the largest group that includes self and in which all can reach
// each other, and whether that group is a quorum: over half of the players, or
// exactly half including the lowest-numbered one.
//
// Departed members are left out of the count. Members may disagree on who has
// departed, but any two quorums still overlap, since each is also a quorum of
// those who can vote.
func Side(self Set, others []OtherMember) (side Set, quorum bool) {
	voters := self
	for _, o := range others {
		if !o.Departed {
			voters |= o.Players
		}
	}
	side = grow(self, ^Set(0), others)
	rest := voters &^ side
	return side, side.beats(rest)
}

// Unsettled reports whether, of two members that are up, one says that it can reach
// the other and the other denies it. A link is up or down at both ends, so one of the
// two reports is about to change. After a sleep it is that of the member who waited:
// it timed the sleeper out, and will take that back within a round trip.
func Unsettled(self Set, others []OtherMember) bool {
	for i, a := range others {
		if !a.Up || a.Vote == nil {
			continue
		}
		if !a.Reachable.Contains(self) {
			return true
		}
		for _, b := range others[:i] {
			if b.Up && b.Vote != nil && a.Reachable.Contains(b.Players) != b.Reachable.Contains(a.Players) {
				return true
			}
		}
	}
	return false
}

// grow returns the best extension of group by some of others. Everybody in group
// can reach the players in reachable.
func grow(group, reachable Set, others []OtherMember) Set {
	if len(others) == 0 {
		return group
	}
	o, rest := others[0], others[1:]
	if !o.Up || !reachable.Contains(o.Players) || !o.Reachable.Contains(group) {
		return grow(group, reachable, rest)
	}
	with := grow(group|o.Players, reachable&o.Reachable, rest)
	limit := group
	for _, r := range rest {
		limit |= r.Players
	}
	if with.Contains(limit) {
		return with
	}
	if without := grow(group, reachable, rest); without.beats(with) {
		return without
	}
	return with
}
