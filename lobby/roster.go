package lobby

// The roster is the host's list of members, and its rules for who gets which seat.
//
// A player who restarts the game has kept nothing but the invite and a name. So a
// newcomer who gives the name of a silent member takes that member's place. If the
// member is not silent yet, the newcomer waits until it is, or until it has been heard
// from, which shows that two people have chosen one name.

import (
	"fmt"
	"slices"
	"time"

	"golang.org/x/time/rate"
)

// maxFormer is how many former members are remembered.
const maxFormer = 256

type roster struct {
	net          *network
	room         *room // for its seats, its pass and its match
	noLatecomers bool

	members []*member // the host first
	lastID  int
	former  []former            // the latest last
	leavers [maxPlayers]*member // who last left each seat during this match
}

// member is all that the host knows of somebody who is in.
type member struct {
	entry
	peer uint64 // its id in the mesh; 0 for the host
	wishes

	namedAs       string  // what it wanted to be called when it was given its name
	unheard       []Event // chat that it is yet to be sent
	chat, renames *rate.Limiter
}

// applicant is a guest that has asked to come in.
type applicant struct {
	wishes
	pass  uint32
	since time.Duration
}

// former is a member that is gone. With no goodbye it was only silent, and may return.
type former struct {
	peer     uint64
	goodbye  goodbye
	nextLine uint64
}

// wishes are what somebody's requests add up to.
type wishes struct {
	wants    profile
	lines    []string // its chat that waits for the limit on rate
	nextLine uint64   // its lines before this one have been taken
}

func (w *wishes) take(q *request) {
	w.wants = q.profile
	for i, line := range q.lines {
		if q.firstLine+uint64(i) >= w.nextLine && line != "" && len(w.lines) < maxBacklog {
			w.lines = append(w.lines, line)
		}
	}
	w.nextLine = max(w.nextLine, q.firstLine+uint64(len(q.lines)))
}

// find returns the guest with an id in the mesh, or nil.
func (r *roster) find(peer uint64) *member {
	return r.first(func(m *member) bool { return m.peer == peer })
}

func (r *roster) first(match func(*member) bool) *member {
	if i := slices.IndexFunc(r.members, match); i >= 0 {
		return r.members[i]
	}
	return nil
}

// recall returns what is remembered of a former member, or the zero value.
func (r *roster) recall(peer uint64) former {
	for _, f := range slices.Backward(r.former) {
		if f.peer == peer {
			return f
		}
	}
	return former{}
}

func (r *roster) receive(l *peer, q *request) {
	if m := r.find(l.ID); m != nil {
		m.take(q)
		return
	}
	if l.Peer.applicant == nil {
		l.Peer.applicant = &applicant{wishes{nextLine: r.recall(l.ID).nextLine}, q.pass, r.net.now}
	}
	l.Peer.applicant.take(q)
}

// consider lets in or refuses the applicant on a link, unless it is too early to say.
func (r *roster) consider(l *peer) {
	a := l.Peer.applicant
	if a == nil {
		return
	}
	// A name is no proof, so it must not get a kicked member round the pass.
	if a.pass != r.room.pass && r.recall(l.ID) == (former{}) {
		r.refuse(l, goodbyeStale)
		return
	}
	previous, unsure := r.namesake(a)
	if unsure {
		return
	}
	var seat int
	var why goodbye
	if previous != nil {
		seat = previous.seat
	} else {
		seat, why = r.place(a)
	}
	if why != 0 {
		r.refuse(l, why)
		return
	}
	if seat != noSeat {
		previous = r.holder(seat)
	}
	if previous != nil {
		r.displace(previous)
	}
	r.add(l.ID, a.wishes, seat)
	l.Peer.applicant = nil
}

func (r *roster) refuse(l *peer, why goodbye) {
	l.Peer.applicant = nil
	r.net.sayGoodbye(l, why)
}

// namesake returns the silent guest whose place an applicant takes, if there is one.
func (r *roster) namesake(a *applicant) (m *member, unsure bool) {
	for _, m := range r.members[1:] {
		switch l := r.net.mesh.ByID(m.peer); {
		case !a.resembles(m):
		case l == nil || r.net.silence(l) >= awayAfter:
			return m, false
		case l.LastReceived <= a.since+heartbeat: // its last packets may have been on their way
			unsure = true
		}
	}
	return nil, unsure
}

func (a *applicant) resembles(m *member) bool {
	return m != nil && a.wants.spectate == (m.seat == noSeat) && (a.wants.name == m.wants.name || a.wants.name == m.name)
}

// place returns the seat of an applicant who is no member's namesake, or why it gets none.
func (r *roster) place(a *applicant) (seat int, why goodbye) {
	if seat := slices.IndexFunc(r.leavers[:], a.resembles); seat >= 0 {
		return seat, 0
	}
	if a.wants.spectate {
		if r.spectators() >= maxSpectators {
			return noSeat, goodbyeNoSpectators
		}
		return noSeat, 0
	}
	running := r.room.match.running()
	if running && r.noLatecomers {
		return noSeat, goodbyeStarted
	}
	// The less likely somebody is to come back to a seat, the sooner it is given away.
	for _, free := range []func(seat int, holder *member) bool{
		func(seat int, holder *member) bool { return holder == nil && r.leavers[seat] == nil },
		func(_ int, holder *member) bool { return holder == nil },
		func(_ int, holder *member) bool { return r.timedOut(holder) },
	} {
		for seat := range r.room.players {
			if free(seat, r.holder(seat)) {
				return seat, 0
			}
		}
	}
	if running {
		return noSeat, goodbyeStarted
	}
	return noSeat, goodbyeFull
}

func (r *roster) holder(seat int) *member {
	return r.first(func(m *member) bool { return m.seat == seat })
}

func (r *roster) spectators() (n int) {
	for _, m := range r.members {
		if m.seat == noSeat {
			n++
		}
	}
	return n
}

// timedOut reports whether a member is a guest whose link is gone.
func (r *roster) timedOut(m *member) bool { return m.peer != 0 && r.net.mesh.ByID(m.peer) == nil }

func (r *roster) playing(m *member) bool { return m.seat != noSeat && r.room.match.running() }

func (r *roster) add(peer uint64, w wishes, seat int) *member {
	r.lastID++
	m := &member{
		entry: entry{id: r.lastID, seat: seat, late: r.room.match.running()}, peer: peer, wishes: w,
		chat: rate.NewLimiter(1, chatBurst), renames: rate.NewLimiter(1, renameBurst),
	}
	r.rename(m)
	r.members = append(r.members, m)
	if seat != noSeat {
		r.leavers[seat] = nil
	}
	return m
}

// rename gives a member the name that it wants, or the nearest that nobody else has.
func (r *roster) rename(m *member) {
	if m.name != "" && m.namedAs == m.wants.name || !r.net.allow(m.renames) {
		return
	}
	wanted := m.wants.name
	switch {
	case wanted != "":
	case m.seat == noSeat:
		wanted = "Spectator"
	default:
		wanted = fmt.Sprint("Player ", m.seat+1)
	}
	m.name, m.namedAs = wanted, m.wants.name
	for n := 2; r.first(func(other *member) bool { return other != m && other.name == m.name }) != nil; n++ {
		suffix := fmt.Sprintf(" (%d)", n)
		m.name = clean(wanted, MaxName-len(suffix)) + suffix
	}
}

// dropSilent drops the guests that have timed out. A player keeps a seat in a running
// match until somebody else needs it.
func (r *roster) dropSilent() {
	for i := len(r.members) - 1; i > 0; i-- {
		if m := r.members[i]; r.timedOut(m) && !r.playing(m) {
			r.dismiss(m, 0)
		}
	}
}

// displace makes room for somebody else. Should the member wake up, it can ask for
// another place, unless it has a session that would claim this seat.
func (r *roster) displace(m *member) {
	if r.playing(m) {
		r.dismiss(m, goodbyeReplaced)
	} else {
		r.dismiss(m, 0)
	}
}

// dismiss takes a guest off the list, and tells it why unless why is 0.
func (r *roster) dismiss(m *member, why goodbye) {
	r.members = slices.DeleteFunc(r.members, func(other *member) bool { return other == m })
	r.former = append(r.former[max(0, len(r.former)+1-maxFormer):], former{m.peer, why, m.nextLine})
	if why == goodbyeLeft && r.playing(m) {
		r.leavers[m.seat] = m
	}
	if l := r.net.mesh.ByID(m.peer); l != nil && why != 0 {
		r.net.sayGoodbye(l, why)
	}
}

func (r *roster) forgetMatch() {
	clear(r.leavers[:])
	for _, m := range r.members {
		m.late = false
	}
}
