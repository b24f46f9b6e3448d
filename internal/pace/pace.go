// Package pace keeps peers at the same point in game time, although their clocks
// drift and their frames stall.
//
// Each peer estimates the others' positions from their packets, and sets its own
// speed in proportion to its lead. No tick is skipped. All figures are in seconds
// of game time, so the control loop behaves alike at every tick rate.
package pace

const (
	// gain is the change of speed for each second of lead. A clock that runs
	// 2% fast then stays 17 ms past the deadband, and the loop stays steady
	// under a round trip of a second.
	gain = 1.2

	deadband     = 0.008 // a lead that may be only noise
	slowest      = 0.9   // players do not notice this
	maxLag       = 0.08  // a peer that lags by more speeds up
	smoothing    = 0.25  // how long an estimate takes to follow its samples
	jitterBuffer = 0.05  // the least that a spectator keeps buffered against jitter
)

// Remote estimates another peer's position in game time. It smooths that position's
// offset from the local clock, so that changes of local speed show at once.
type Remote struct {
	offset, at float64
	started    bool
}

// Observe takes a sample: at local time now, the peer is at position.
func (r *Remote) Observe(now, position float64) {
	weight := 1.0
	if r.started {
		weight = min(1, (now-r.at)/smoothing)
	}
	r.offset += (position - now - r.offset) * weight
	r.at, r.started = now, true
}

// Position returns where the peer is at local time now, and false if the last
// sample is too old to tell.
func (r *Remote) Position(now float64) (float64, bool) {
	return now + r.offset, r.started && now-r.at < 2*smoothing
}

// Player returns the speed for a player who is lead ahead of the slowest other.
func Player(lead float64) float64 {
	switch {
	case lead > deadband:
		return max(slowest, 1-gain*(lead-deadband))
	case lead < -maxLag:
		return min(2, 1+4*gain*(-lead-maxLag))
	}
	return 1
}

// Joiner is Player for one who is seated but not yet present, and may hurry.
func Joiner(lead float64) float64 { return max(Player(lead), min(8, 1-12*lead)) }

// Follower returns the speed for a peer that plays only final inputs and has
// backlog seconds of them buffered. Inputs come in bursts, so a wide band counts as right.
func Follower(backlog float64) float64 {
	switch {
	case backlog < jitterBuffer:
		return 1 - 2*gain*(jitterBuffer-backlog)
	case backlog > 4*jitterBuffer:
		return min(16, 1+16*(backlog-4*jitterBuffer))
	}
	return 1
}
