package rollback

import (
	"errors"
	"fmt"

	"github.com/biota/biota/internal/seal"
	"github.com/biota/biota/rollback/internal/member"
	"github.com/biota/biota/transport"
)

// Match says who plays and how to reach them. The same Match starts a match or
// enters one that is running, whichever the peers turn out to be doing.
type Match struct {
	Players int   // on all machines together, from 1 to 8
	Local   []int // those at this machine, counted from 0; none for a spectator

	// Transport carries the packets, and the caller closes it. It may be nil
	// if all players are local, or their seats vacant.
	Transport transport.Transport

	// Peers are the addresses of the other machines with players, in any order.
	// To start, one of each pair must list the other. To enter a running
	// match, one address is enough.
	Peers []transport.Addr

	Key Key

	// ID tells this match from others under the same key, such as a rematch.
	// Sessions with different IDs do not hear each other, and neither is refused.
	ID uint64

	// Vacant lists the seats that start empty, and may be taken later. The match
	// starts when all the others are filled, and a peer whose own seats are all
	// vacant joins once it runs. A peer with seats of both kinds starts in all of them.
	//
	// To rejoin, leave it empty: a session that needs nobody else to start would
	// begin a second match.
	Vacant []int
}

// seats checks the match, and returns Local and Vacant as sets.
func (m Match) seats() (local, vacant member.Set, err error) {
	if m.Players < 1 || m.Players > member.MaxPlayers {
		return 0, 0, fmt.Errorf("Match.Players is %d: give 1 to %d", m.Players, member.MaxPlayers)
	}
	for _, p := range m.Local {
		if p < 0 || p >= m.Players {
			return 0, 0, fmt.Errorf("Match.Local has player %d: give 0 to %d", p, m.Players-1)
		}
		if local.Has(p) {
			return 0, 0, fmt.Errorf("Match.Local has player %d twice: list each once", p)
		}
		local |= member.One(p)
	}
	for _, p := range m.Vacant {
		if p < 0 || p >= m.Players {
			return 0, 0, fmt.Errorf("Match.Vacant has seat %d: give 0 to %d", p, m.Players-1)
		}
		vacant |= member.One(p)
	}
	switch {
	case vacant.Len() == m.Players:
		return 0, 0, errors.New("Match.Vacant has every seat: leave out those of the players who start")
	case m.Transport == nil && (local|vacant).Len() < m.Players:
		return 0, 0, errors.New("Match.Transport is nil, but not all players are local: give a transport")
	case m.Transport != nil && m.Key.secret == nil:
		return 0, 0, errors.New("Match.Key is empty: give every peer NewKey of the same text")
	}
	return local, vacant, nil
}

// sealingKey returns the key of this match's packets.
func (m Match) sealingKey() seal.Key {
	if m.ID == 0 {
		return *m.Key.secret
	}
	return m.Key.secret.Derive(m.ID, 0, "match")
}

// Key lets a peer into a match. It does not print its secret.
type Key struct{ secret *seal.Key }

// NewKey stretches text that the players share into a key. To slow guessing it
// takes tens of milliseconds and 19 MiB, unless the text was used recently. In a
// browser it takes longer, and lets the page run unless a callback has called it.
// Empty text gives the zero Key, which New refuses.
func NewKey(text string) Key {
	if text == "" {
		return Key{}
	}
	secret := seal.Stretch(text)
	return Key{&secret}
}

// offline is the transport of a match whose players are all local.
type offline struct{}

func (offline) Send(transport.Addr, []byte) error       { return nil }
func (offline) Receive() (transport.Addr, []byte, bool) { return "", nil, false }
