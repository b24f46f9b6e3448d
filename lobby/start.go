package lobby

// The sessions of a match wait for every player who was there at its start, so one who
// crashes or leaves at about that moment would keep them waiting. The host then starts the
// match again without that player. It does so only if it knows that the match has not begun:
// the player has never acknowledged it, or the host's own session is still waiting.

import (
	"crypto/rand"
	"errors"
	"slices"
	"time"
)

// startTimeout is how long a match waits for a player who is away to hear of it.
const startTimeout = 5 * time.Second

// rollCall is the guests that a match needs in order to begin.
type rollCall struct {
	needed  []*member
	unaware []*member // those of them who have not acknowledged the match
	version uint64    // of the first room that has the match
	since   time.Duration
}

// answer notes that a member has received a version of the room.
func (c *rollCall) answer(m *member, version uint64) {
	if version >= c.version {
		c.unaware = slices.DeleteFunc(c.unaware, func(other *member) bool { return other == m })
	}
}

// failed reports whether the match waits for somebody who is no longer expected. One who
// is silent after hearing of it may be loading a level, and so gets the whole time-out.
func (c *rollCall) failed(r *roster) bool {
	gone := func(m *member) bool { return r.find(m.peer) != m || r.timedOut(m) }
	overdue := func(m *member) bool { return gone(m) || m.away && r.net.now-c.since > startTimeout }
	session := r.net.shared.match
	return slices.ContainsFunc(c.unaware, overdue) || session != nil && session.waiting && slices.ContainsFunc(c.needed, gone)
}

func (h *host) start(seed uint64) error {
	if !h.beginMatch(seed, h.next.settings) {
		return errors.New("there is nobody to play: wait for a player to join")
	}
	h.next.round++
	return nil
}

// restartIfStuck replaces a match that waits for somebody who will not come.
func (h *host) restartIfStuck() {
	if h.rollCall.failed(&h.roster) && !h.beginMatch(h.next.match.seed, h.next.match.settings) {
		h.endMatch()
	}
}

// beginMatch makes a match of the players who are there, or returns false if there are none.
func (h *host) beginMatch(seed uint64, settings string) bool {
	match := start{id: max(1, random()), seed: seed, settings: settings}
	rand.Read(match.key[:])
	call := rollCall{version: h.version + 1, since: h.net.now}
	for _, m := range h.roster.members {
		if m.seat == noSeat || m.away {
			continue
		}
		match.seats[m.seat] = starter{true, m.name, m.wants.choice}
		if m.id != h.self {
			call.needed, call.unaware = append(call.needed, m), append(call.unaware, m)
		}
	}
	if match.seats == [maxPlayers]starter{} {
		return false
	}
	h.endMatch()
	h.next.match, h.rollCall = match, call
	h.net.shared.match = nil // the last match's session says nothing of this one
	return true
}

func (h *host) endMatch() {
	h.next.match, h.rollCall = start{}, rollCall{}
	h.roster.forgetMatch()
}
