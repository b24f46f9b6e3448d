package lobby

// The sessions of a match wait for every player who was there at its start. One who had
// just crashed or left, and whom the host did not miss yet, would keep them waiting. So
// the host notes who has heard of the match, and starts it again without one who never will.

import (
	"crypto/rand"
	"errors"
	"slices"
	"time"
)

// startTimeout is how long a match waits for a player who is away to hear of it.
const startTimeout = 5 * time.Second

// rollCall is the guests with seats at a match's start who have not acknowledged it.
type rollCall struct {
	missing []*member
	version uint64 // of the first room that has the match
	since   time.Duration
}

// answer notes that a member has received a version of the room.
func (c *rollCall) answer(m *member, version uint64) {
	if version >= c.version {
		c.missing = slices.DeleteFunc(c.missing, func(other *member) bool { return other == m })
	}
}

// failed reports whether somebody who is missing is no longer expected.
func (c *rollCall) failed(r *roster) bool {
	return slices.ContainsFunc(c.missing, func(m *member) bool {
		return r.find(m.peer) != m || m.away && r.net.now-c.since > startTimeout
	})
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
			call.missing = append(call.missing, m)
		}
	}
	if match.seats == [maxPlayers]starter{} {
		return false
	}
	h.endMatch()
	h.next.match, h.rollCall = match, call
	return true
}

func (h *host) endMatch() {
	h.next.match, h.rollCall = start{}, rollCall{}
	h.roster.forgetMatch()
}
