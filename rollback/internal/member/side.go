package member

// Other is what a member knows of another member of its view.
type Other struct {
	Players  Set
	Up       bool  // packets make the round trip, and it is not leaving
	Resigned bool  // it left without voting in this epoch, and so never will
	Hears    Set   // the players that it says are up
	Vote     *Vote // its latest in this epoch, or nil
}

// Side returns the best group around self in which all hear each other, and
// whether that is a quorum: over half of the players, or half with the lowest.
//
// Those who resigned are left out of the count. Members may differ on who did,
// but two quorums still meet, since each is also a quorum of those who can vote.
func Side(self Set, others []Other) (side Set, quorum bool) {
	voters := self
	for _, o := range others {
		if !o.Resigned {
			voters |= o.Players
		}
	}
	side = grow(self, ^Set(0), others)
	rest := voters &^ side
	return side, side.beats(rest)
}

// grow returns the best extension of group by some of others. All in group
// hear the players in heard.
func grow(group, heard Set, others []Other) Set {
	if len(others) == 0 {
		return group
	}
	o, rest := others[0], others[1:]
	if !o.Up || !heard.Covers(o.Players) || !o.Hears.Covers(group) {
		return grow(group, heard, rest)
	}
	with := grow(group|o.Players, heard&o.Hears, rest)
	limit := group
	for _, r := range rest {
		limit |= r.Players
	}
	if with.Covers(limit) {
		return with
	}
	if without := grow(group, heard, rest); without.beats(with) {
		return without
	}
	return with
}
