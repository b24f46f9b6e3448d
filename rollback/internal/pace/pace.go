// Package pace keeps peers' clocks level. All of its figures are in seconds of
// game time, so it behaves alike at every tick rate.
package pace

const (
	// gain is the change of speed for each second of lead. A clock that runs
	// 2% fast is so held 17 ms past the slack, and the loop stays steady
	// under a round trip of a second.
	gain = 1.2

	slack    = 0.008 // a lead that may be only noise
	slowest  = 0.9   // players do not notice this
	farBack  = 0.08  // a lag that is the laggard's to mend
	settling = 0.25  // how long an estimate takes to follow its samples
	buffer   = 0.05  // the least that a spectator keeps in hand against jitter
)

// Remote estimates another peer's place in the game. It smooths that place's
// offset from the local clock, so that changes of local speed show at once.
type Remote struct {
	offset, at float64
	started    bool
}

// Observe takes a sample: at local time now, the peer is at place.
func (r *Remote) Observe(now, place float64) {
	weight := 1.0
	if r.started {
		weight = min(1, (now-r.at)/settling)
	}
	r.offset += (place - now - r.offset) * weight
	r.at, r.started = now, true
}

// Place returns where the peer is at local time now, and false if the last
// sample is too old to tell.
func (r *Remote) Place(now float64) (float64, bool) {
	return now + r.offset, r.started && now-r.at < 2*settling
}

// Player returns the speed for a player who is lead ahead of the slowest other.
func Player(lead float64) float64 {
	switch {
	case lead > slack:
		return max(slowest, 1-gain*(lead-slack))
	case lead < -farBack:
		return min(2, 1+4*gain*(-lead-farBack))
	}
	return 1
}

// Joiner is Player for one who is seated but not yet present, and may hurry.
func Joiner(lead float64) float64 { return max(Player(lead), min(8, 1-12*lead)) }

// Follower returns the speed for a peer that plays only final inputs and has
// backlog of them in hand. Inputs come in bursts, so a wide band counts as right.
func Follower(backlog float64) float64 {
	switch {
	case backlog < buffer:
		return 1 - 2*gain*(buffer-backlog)
	case backlog > 4*buffer:
		return min(16, 1+16*(backlog-4*buffer))
	}
	return 1
}
