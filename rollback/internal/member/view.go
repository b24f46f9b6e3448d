package member

// Branch identifies one version of a match. Peers on different branches exchange
// no inputs, checksums or saves.
type Branch struct {
	Match uint32 // random, drawn when the match starts
	Fork  uint32 // 0, until a peer that was cut off plays on alone
}

// Seat says which peer controls a player.
type Seat struct {
	Peer       uint64 // 0 while vacant
	FromTick   uint64 // the first tick at which the player is present
	SinceEpoch uint64 // the epoch that seated the peer
}

// View is the list of a match's members during one epoch. Every tick before
// FirstTick is final. From FirstTick on, a player is present exactly when its
// seat is taken and the tick has reached the seat's FromTick.
type View struct {
	Branch    Branch
	Epoch     uint64 // from 1; 0 is no view
	FirstTick uint64
	Seats     [MaxPlayers]Seat
}

// Taken returns the players whose seats are taken.
func (v *View) Taken() Set { return ^v.PlayersOf(0) }

// PlayersOf returns the players whose seats a peer has.
func (v *View) PlayersOf(peer uint64) (s Set) {
	for p := range v.Seats {
		if v.Seats[p].Peer == peer {
			s |= One(p)
		}
	}
	return s
}

// Next returns the view that follows v, in which only keep remain.
func (v *View) Next(keep Set, firstTick uint64) View {
	next := View{Branch: v.Branch, Epoch: v.Epoch + 1, FirstTick: firstTick}
	for p := range keep.All() {
		next.Seats[p] = v.Seats[p]
	}
	return next
}

// Admit seats a peer's players from the given tick on.
func (v *View) Admit(peer uint64, players Set, from uint64) {
	for p := range players.All() {
		v.Seats[p] = Seat{Peer: peer, FromTick: from, SinceEpoch: v.Epoch}
	}
}
