package simnet

import (
	"fmt"
	"math/rand/v2"
	"time"
)

const (
	// maxReorderDelay is the longest that reordering holds a packet back: three
	// frames at 60 Hz, so that a game's next packets overtake it.
	maxReorderDelay = 50 * time.Millisecond

	// maxDelay keeps sums of times far from overflow.
	maxDelay = 24 * time.Hour
)

// Link says how one direction of a network treats packets. The zero Link
// delivers each at once and in order.
type Link struct {
	Delay     time.Duration // one way: half the round trip
	Jitter    time.Duration // up to this much more, evenly spread, which can reorder
	Loss      float64       // the share dropped, from 0 to 1
	Duplicate float64       // the share of the rest that arrives twice
	Reorder   float64       // the share held back by up to 50 ms more
}

func (l Link) check() error {
	for _, d := range []struct {
		name  string
		value time.Duration
	}{{"delay", l.Delay}, {"jitter", l.Jitter}} {
		if d.value < 0 || d.value > maxDelay {
			return fmt.Errorf("simnet: the %s is %v: give a time from 0 to 24h", d.name, d.value)
		}
	}
	for _, s := range []struct {
		name  string
		value float64
	}{{"loss", l.Loss}, {"duplication", l.Duplicate}, {"reordering", l.Reorder}} {
		if !(s.value >= 0 && s.value <= 1) { // also refuses NaN
			return fmt.Errorf("simnet: the %s is %v: give a share from 0 to 1, such as 0.15 for 15%%", s.name, s.value)
		}
	}
	return nil
}

func (l Link) mustCheck() {
	if err := l.check(); err != nil {
		panic(err)
	}
}

// transmit applies the link's faults to a packet, and queues the copies that survive.
func (l *Link) transmit(q *queue, r *rng, now time.Duration, p datagram, stats *Stats) {
	if r.chance(l.Loss) {
		stats.Lost++
		return
	}
	copies := 1
	if r.chance(l.Duplicate) {
		stats.Duplicated++
		copies++
	}
	for range copies {
		due := now + l.Delay + r.upTo(l.Jitter)
		if r.chance(l.Reorder) {
			stats.Reordered++
			due += r.upTo(maxReorderDelay)
		}
		if !q.push(due, p) {
			stats.Overflowed++
		}
	}
}

// rng draws from the raw generator, whose output is fixed for good, so that
// a seed means the same on every platform and Go release.
type rng struct{ rand.PCG }

func (r *rng) chance(share float64) bool {
	return share > 0 && float64(r.Uint64()>>11) < share*(1<<53)
}

func (r *rng) upTo(limit time.Duration) time.Duration {
	if limit == 0 {
		return 0
	}
	return time.Duration(r.Uint64() % uint64(limit+1))
}
