package transfer

import (
	"math"
	"time"
)

// A save should use the bandwidth that there is, and must not crowd out the inputs
// that share its path. So the rate rises in rounds of about a round trip, until the
// path shows that it is full: by a longer round trip if it queues the excess, or by
// more loss than usual if it drops it. The rate then falls to just under what got
// through, and rises slowly from there.
//
// Loss that the link has anyway is no sign of a full path. A rate that halved at each
// loss, as TCP's does, would come to a stop on a poor wireless link.

// Rates, in chunks a second.
const (
	minRate   = 16
	startRate = 100
	quietRate = 250  // only heavy loss takes it lower, since one direction may just be worse than the other
	maxRate   = 4000 // the largest save takes four seconds, and no relay sees a flood
)

const (
	fastGrowth, slowGrowth = 1.5, 1.08 // for each round, before and after the path was first full
	backOff                = 0.85

	maxQueueDelay = 50 * time.Millisecond // more than the frames at both ends add to a round trip
	maxExtraLoss  = 0.04
	heavyLoss     = 0.4 // not to be put down to chance

	minSamples = 16                    // chunks acknowledged or lost, for a round to be judged
	ackDelay   = 40 * time.Millisecond // how long the receiver may wait to acknowledge
	maxBurst   = 64 * time.Millisecond // the longest frame that is made up for
)

// pacer decides how many chunks may leave in each frame.
type pacer struct {
	rate      float64 // 0 before the first update
	credit    float64 // chunks that may leave now
	updatedAt time.Duration

	emptyRoundTrip time.Duration // the least seen, which is that of a path with no queue
	wasFull        bool
	round          round
}

// round counts chunks between two changes of the rate.
type round struct {
	began             time.Duration
	sent, acked, lost float64
	draining          bool // the rate has just fallen, so what is reported is from before
}

// update starts a frame in which acked more chunks were acknowledged.
func (p *pacer) update(now time.Duration, path Path, acked int) {
	if p.rate == 0 {
		p.rate, p.updatedAt, p.round.began = startRate, now-maxBurst, now
	}
	if p.emptyRoundTrip == 0 || path.RoundTrip < p.emptyRoundTrip {
		p.emptyRoundTrip = path.RoundTrip
	}
	r := &p.round
	if r.acked += float64(acked); now-r.began >= path.RetryAfter && r.acked+r.lost >= minSamples {
		p.endRound(now, path)
	}
	p.credit = min(p.credit, 1) + p.rate*min(now-p.updatedAt, maxBurst).Seconds()
	p.updatedAt = now
}

// maxUnderWay returns how many chunks the rate keeps unacknowledged on a path with no
// queue. Holding to that keeps the queue short when the rate is too high.
func (p *pacer) maxUnderWay(path Path) int {
	return 2 + int(p.rate*((p.emptyRoundTrip+ackDelay).Seconds()+path.Loss*path.RetryAfter.Seconds()))
}

func (p *pacer) ready() bool { return p.credit >= 1 }

// spend counts a chunk that leaves, for the first time or again.
func (p *pacer) spend(again bool) {
	p.credit--
	if p.round.sent++; again {
		p.round.lost++
	}
}

func (p *pacer) endRound(now time.Duration, path Path) {
	r := p.round
	p.round = round{began: now}
	seconds, loss := (now - r.began).Seconds(), r.lost/(r.acked+r.lost)
	loss -= 2 * math.Sqrt(loss*(1-loss)/(r.acked+r.lost)) // two standard errors, so that chance is not taken for a full path
	queueing := path.RoundTrip > p.emptyRoundTrip+maxQueueDelay
	carried := r.acked / seconds / (1 - min(path.Loss, heavyLoss))
	switch {
	case r.draining:
	case queueing && p.rate == minRate:
		p.emptyRoundTrip = path.RoundTrip // the delay is not of our making
	case queueing || loss > path.Loss+heavyLoss || loss > 1.5*path.Loss+maxExtraLoss && p.rate > quietRate:
		p.rate = max(minRate, backOff*min(p.rate, max(carried, p.rate/4)))
		p.wasFull, p.round.draining = true, true
	case r.sent < p.rate*seconds/2: // the acknowledgements held it back, so this rate is not proven
	case p.wasFull:
		p.rate = min(maxRate, p.rate*slowGrowth)
	default:
		p.rate = min(maxRate, p.rate*fastGrowth)
	}
}
