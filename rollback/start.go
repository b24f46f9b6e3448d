package rollback

import (
	"fmt"
	"slices"

	"github.com/biota/biota/rollback/internal/member"
)

// A match starts when its starter makes the first view. The starter is the peer with
// the lowest seat that is not vacant, so there is just one, and it waits until all those
// seats are at waiting peers that can reach each other. A peer whose seats are all
// vacant is left out, even if it is there in time, and joins as a latecomer does.

// required returns the seats that must be filled for the match to start. A session that
// lists none as vacant, as one that means to rejoin does, takes the word of a starter
// that is still waiting. It might otherwise take itself for a second one.
func (c *connector) required() member.Set {
	all, vacant := c.cfg.allPlayers(), c.cfg.vacant
	for _, l := range slices.Backward(c.net.peers()) {
		p := &l.Peer
		// Our own last run may still answer. On its word we would be the starter ourselves.
		anotherStarter := p.players.Has((all &^ p.vacant).Lowest()) && p.players&c.cfg.local == 0
		if vacant == 0 && anotherStarter && p.status.Epoch == 0 {
			vacant = p.vacant
		}
	}
	return all &^ vacant
}

// firstView returns the view that starts the match at the given tick. It is ready
// only on the starter.
func (c *connector) firstView(tick uint64) (first member.View, ready bool, err error) {
	id, required, ourChecksum := c.net.id(), c.required(), c.greeter.self.StartChecksum
	if c.cfg.local&required == 0 {
		return first, false, nil
	}
	first = member.View{Branch: member.Branch{Match: uint32(id >> 32)}, Epoch: 1, FirstTick: tick}
	first.Admit(id, c.cfg.local, tick)
	ready = c.cfg.local.Has(required.Lowest())
	reachedByAll := c.cfg.allPlayers()
	var mismatched *peer
	for _, l := range slices.Backward(c.net.peers()) { // a restarted peer's newest link counts
		p, s := &l.Peer, &l.Peer.status
		if p.nextPacket == 0 || s.Epoch != 0 || p.players&required == 0 || p.players&first.Taken() != 0 {
			continue
		}
		first.Admit(l.ID, p.players, tick)
		ready = ready && c.net.up(l) && !s.Leaving
		reachedByAll &= s.Reachable
		if p.startChecksum != ourChecksum {
			mismatched = l
		}
	}
	switch {
	case !first.Taken().Contains(required):
		return first, false, nil
	case mismatched != nil:
		return first, false, fmt.Errorf("%w: %s: it starts from a world with checksum %016x and ours has %016x: "+
			"use the same seed or save on both, and a Setup that is deterministic",
			ErrRefused, mismatched.Addr, mismatched.Peer.startChecksum, ourChecksum)
	}
	return first, ready && reachedByAll.Contains(first.Taken()), nil
}
