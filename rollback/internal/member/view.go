package member

// Line names one history of inputs. Peers on different lines share nothing.
type Line struct {
	Match  uint32 // drawn when the match starts
	Branch uint32 // 0, until a peer that was cut off plays on
}

// Seat says who holds a player.
type Seat struct {
	Peer  uint64 // 0 while vacant
	From  uint64 // the first tick at which the player is present
	Since uint64 // the epoch that seated the peer
}

// View is the match's membership. Every tick before Cut is final. From Cut on,
// a player is present exactly when its seat is taken and the tick has reached
// the seat's From.
type View struct {
	Line
	Epoch uint64 // from 1; 0 is no view
	Cut   uint64
	Seats [MaxPlayers]Seat
}

// Taken returns the players whose seats are held.
func (v *View) Taken() Set { return ^v.Held(0) }

// Held returns the players that a peer holds.
func (v *View) Held(peer uint64) (s Set) {
	for p := range v.Seats {
		if v.Seats[p].Peer == peer {
			s |= One(p)
		}
	}
	return s
}

// Next returns the view that follows v, in which only keep remain.
func (v *View) Next(keep Set, cut uint64) View {
	next := View{Line: v.Line, Epoch: v.Epoch + 1, Cut: cut}
	for p := range keep.All() {
		next.Seats[p] = v.Seats[p]
	}
	return next
}

// Admit seats a peer's players from the given tick on.
func (v *View) Admit(peer uint64, players Set, from uint64) {
	for p := range players.All() {
		v.Seats[p] = Seat{Peer: peer, From: from, Since: v.Epoch}
	}
}
