// Package member decides who is in a match. The match passes through numbered
// views, and the members of each agree on the next by one round of Paxos.
package member

import (
	"iter"
	"math/bits"
)

// MaxPlayers is the number of seats in a view.
const MaxPlayers = 8

// Set holds players, one to a bit.
type Set uint8

// One returns the set of player p alone.
func One(p int) Set { return 1 << p }

// First returns the set of players 0 to n-1.
func First(n int) Set { return Set(1<<n - 1) }

// Has reports whether p is in the set.
func (s Set) Has(p int) bool { return s&One(p) != 0 }

// Contains reports whether all of t is in the set.
func (s Set) Contains(t Set) bool { return s&t == t }

// Len returns the number of players.
func (s Set) Len() int { return bits.OnesCount8(uint8(s)) }

// Lowest returns the lowest player, or MaxPlayers if there is none.
func (s Set) Lowest() int { return bits.TrailingZeros8(uint8(s)) }

// All yields the players in rising order.
func (s Set) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for ; s != 0 && yield(s.Lowest()); s &= s - 1 {
		}
	}
}

// beats orders sides: the larger wins, and on a tie the one with the lowest
// player that they do not share.
func (s Set) beats(t Set) bool {
	if s.Len() != t.Len() {
		return s.Len() > t.Len()
	}
	return s.Has((s ^ t).Lowest())
}
