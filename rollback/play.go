package rollback

import (
	"fmt"
	"time"

	"github.com/biota/biota/internal/pace"
	"github.com/biota/biota/rollback/internal/member"
)

// This is a fixed-timestep loop. Each frame first rolls back any wrong guess, then
// adds the elapsed time to an accumulator and runs a tick for each period in it.
// The time is scaled by a speed near 1, which keeps the peers at the same tick.
//
// The world never passes tickLimit, which bounds both the depth of a rollback and
// the number of snapshots. When it gets there it stalls until more inputs arrive.

// maxTicksPerUpdate keeps catching up from making each frame longer than the last.
const maxTicksPerUpdate = 32

// runner decides when ticks run, and takes the local players' inputs for them.
type runner struct {
	cfg       *config
	game      gameAdapter
	net       *network
	matchCopy *matchCopy
	members   *membership
	shutdown  *shutdown
	notifier  *notifier

	accumulator time.Duration // game time that is due and not yet run
	speed       float64       // of game time, relative to the clock
	stats       Stats         // only the counts of rollbacks and stalls
	input       []byte        // scratch memory
}

func (r *runner) worldLoaded() { r.accumulator = 0 }

// fraction returns how far game time is into the world's tick, in 256ths.
func (r *runner) fraction() uint8 { return uint8(min(255, 256*r.accumulator/r.cfg.period)) }

// tickLimit returns the tick that the world may not pass.
func (r *runner) tickLimit() uint64 {
	log := r.matchCopy.log
	if !r.members.isMember() {
		return min(r.cfg.stopAt, log.Final())
	}
	complete := log.Complete()
	if vote := &r.members.vote; vote.Cast() {
		complete = min(complete, vote.EarliestJoin)
	}
	ahead := r.cfg.maxUnconfirmed()
	return min(r.cfg.stopAt, complete+uint64(r.cfg.window), log.Final()+ahead-1, r.matchCopy.timeline.Confirmed()+ahead)
}

// run does one frame, and reports whether there is progress to tell the peers of.
func (r *runner) run(elapsed time.Duration) (progressed bool, err error) {
	timeline, finalBefore := r.matchCopy.timeline, r.matchCopy.log.Final()
	if r.cfg.safeHandles {
		timeline.Pin()
		defer timeline.Unpin()
	}
	depth, err := timeline.Rollback(r.tickLimit())
	if err != nil {
		return false, fmt.Errorf("rollback: %w", err)
	}
	r.stats.countRollback(depth)
	r.confirm()

	r.speed = r.chooseSpeed(elapsed)
	r.accumulator += time.Duration(float64(elapsed) * r.speed)
	// The game's callbacks may call Leave.
	for ran := 0; r.accumulator >= r.cfg.period && r.shutdown.running(); ran++ {
		progressed = r.submitInputs() || progressed
		if tick := r.matchCopy.world.Tick(); tick >= r.tickLimit() || ran == maxTicksPerUpdate {
			if tick < r.cfg.stopAt && ran < maxTicksPerUpdate {
				r.stats.Stalls++
			}
			r.accumulator = r.cfg.period // time spent waiting is not made up
			break
		}
		timeline.Advance()
		r.confirm()
		r.accumulator -= r.cfg.period
		progressed = true
	}
	return progressed || !r.members.isMember() && r.matchCopy.log.Final() > finalBefore, nil
}

// submitInputs logs a member's local inputs up to Delay ticks ahead of the world,
// and reports whether any were missing.
func (r *runner) submitInputs() (added bool) {
	if !r.members.isMember() {
		return false
	}
	log, due := r.matchCopy.log, r.matchCopy.world.Tick()+uint64(r.cfg.delay)
	for tick := log.NextMissing(r.cfg.local.Lowest()); tick <= due && tick < r.cfg.stopAt; tick++ {
		for p := range r.cfg.local.All() {
			if tick == due {
				r.input = r.game.readInput(r.input[:0], p)
			} else {
				// A raised delay repeats the last input. The first delay has none, and gets zeros.
				r.input = append(r.input[:0], make([]byte, r.cfg.inputSize)...)
				copy(r.input, log.Last(p))
			}
			log.Add(p, tick, r.input)
		}
		added = true
	}
	return added
}

// confirm tells the game of each tick that has now run with its final inputs.
func (r *runner) confirm() {
	r.members.finalize()
	r.matchCopy.timeline.Confirm(func(tick uint64, row []byte) {
		r.notifier.tickConfirmed(tick, member.Set(row[0]))
		r.game.tickConfirmed(tick, row)
	})
}

// lead returns how many seconds we are ahead of a peer once elapsed has been added
// to our game time, and false if the peer's position is not known.
func (r *runner) lead(l *peer, elapsed time.Duration) (float64, bool) {
	theirs, ok := l.Peer.clock.Position(r.net.now.Seconds())
	return r.cfg.seconds(r.matchCopy.world.Tick(), 0) + (r.accumulator + elapsed).Seconds() - theirs, ok
}

// chooseSpeed paces a follower by the rows that it has buffered, and a member by
// its lead over the slowest other member.
func (r *runner) chooseSpeed(elapsed time.Duration) float64 {
	m, tick := r.members, r.matchCopy.world.Tick()
	if !m.isMember() {
		// The current tick does not count as backlog, however long a tick is.
		return pace.Follower(r.cfg.seconds(max(r.matchCopy.log.Final(), tick+1)-tick-1, 0))
	}
	greatest, found := 0.0, false
	for _, l := range r.net.peers() {
		// Nobody slows down for a joiner who is not yet present.
		if !m.fromFellowMember(l, &l.Peer.status) || m.seat(l.ID).FromTick > tick {
			continue
		}
		if lead, ok := r.lead(l, elapsed); ok && (!found || lead > greatest) {
			greatest, found = lead, true
		}
	}
	if m.seat(r.net.id()).FromTick > tick {
		return pace.Joiner(greatest)
	}
	return pace.Player(greatest)
}
