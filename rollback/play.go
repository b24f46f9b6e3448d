package rollback

import (
	"fmt"
	"time"

	"github.com/biota/biota/rollback/internal/pace"
)

// mostTicks bounds the new ticks in one Update, so that catching up does not
// make frames ever longer.
const mostTicks = 32

// unconfirmed is how far the world may run past the final tick. It covers a
// round trip and a vote.
func (n *node) unconfirmed() uint64 {
	return uint64(n.window) + min(max(n.ticks(2500*time.Millisecond), 32), 300)
}

// limit returns the tick that the world may not pass.
func (n *node) limit() uint64 {
	if !n.seated {
		return min(n.stop, n.log.Final())
	}
	known := n.log.Known()
	if n.vote.Cast() {
		known = min(known, n.vote.Horizon)
	}
	return min(n.stop, known+uint64(n.window), n.log.Final()+n.unconfirmed()-1, n.line.Confirmed()+n.unconfirmed())
}

// play mends the world and moves it on, and reports whether there is news to send.
func (n *node) play(elapsed time.Duration) (news bool) {
	if !n.loaded || n.probe != nil || n.leaving {
		return false
	}
	final := n.log.Final()
	depth, err := n.line.Correct(n.limit())
	if err != nil {
		n.fail(fmt.Errorf("rollback: %w", err))
		return false
	}
	n.stats.count(depth)
	n.confirm()

	n.speed = n.pace(elapsed)
	n.owed += time.Duration(float64(elapsed) * n.speed)
	for ran := 0; n.owed >= n.period && !n.leaving; ran++ {
		news = n.submit() || news
		if tick := n.world.Tick(); tick >= n.limit() || ran == mostTicks {
			if tick < n.stop && ran < mostTicks {
				n.stats.Stalls++
			}
			n.owed = n.period // time spent waiting is not made up
			break
		}
		n.line.Advance()
		n.confirm()
		n.owed -= n.period
		news = true
	}
	return news || !n.seated && n.log.Final() > final
}

// submit takes the local inputs that the next tick calls for, if it has not yet.
func (n *node) submit() (took bool) {
	if !n.seated {
		return false
	}
	due := n.world.Tick() + uint64(n.delay)
	for tick := n.log.Have(n.local.Lowest()); tick <= due && tick < n.stop; tick++ {
		for p := range n.local.All() {
			// The ticks within the first delay have no input of their own.
			n.raw = append(n.raw[:0], make([]byte, n.inputSize)...)
			if tick == due {
				n.raw = n.typed.sample(n.raw[:0], p)
			}
			n.log.Add(p, tick, n.raw)
		}
		took = true
	}
	return took
}

func (n *node) confirm() {
	n.settle()
	n.line.Confirm(func(tick uint64, row []byte) {
		n.tellPresence(tick, row)
		n.typed.confirmed(tick, row)
	})
}

// place returns a tick and a share of the next in seconds of game time.
func (n *node) place(tick uint64, phase float64) float64 {
	return (float64(tick) + phase) / float64(n.rate)
}

// lead returns how many seconds this peer is ahead of another, if it can tell.
func (n *node) lead(l *peer, owed time.Duration) (float64, bool) {
	place, ok := l.Peer.clock.Place(n.now.Seconds())
	return n.place(n.world.Tick(), 0) + owed.Seconds() - place, ok
}

func (n *node) pace(elapsed time.Duration) float64 {
	tick := n.world.Tick()
	if !n.seated {
		// The tick in hand is not backlog, however long a tick is.
		return pace.Follower(n.place(max(n.log.Final(), tick+1)-tick-1, 0))
	}
	most, found := 0.0, false
	for _, l := range n.mesh.Links {
		// A joiner who is not yet present holds nobody back.
		if !n.mate(l, &l.Peer.Status) || n.seatOf(l.ID).From > tick {
			continue
		}
		if lead, ok := n.lead(l, n.owed+elapsed); ok && (!found || lead > most) {
			most, found = lead, true
		}
	}
	if n.seatOf(n.id()).From > tick {
		return pace.Joiner(most)
	}
	return pace.Player(most)
}
