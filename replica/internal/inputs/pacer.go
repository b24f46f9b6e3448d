package inputs

// A change of pace shows in the server's reports a round trip later. So the pacer makes one
// change at a time, and ignores the reports until they are of inputs made after it. It gains
// time as soon as the server runs short, and gives time back only when there was more than
// enough for a while, so the margin settles just above the link's jitter.

import (
	"time"

	"github.com/biota/biota/sim"
)

// The greatest changes of speed.
const (
	faster = 0.25
	slower = 0.1
)

// targetSpare returns how many inputs should be waiting at the worst of times.
func targetSpare(tickRate int) int { return max(1, tickRate/30) }

// Pacer says when a client's ticks are due.
type Pacer struct {
	clock    *sim.Clock
	tickRate int
	made     uint64        // how many ticks have been due
	owed     time.Duration // the time to gain, or if negative, to lose
	trusted  uint64        // reports count once the server has this input

	reports, least int // how many there were since the last decision, and their least spare
}

// NewPacer returns a pacer whose first tick is due at once.
func NewPacer(tickRate int) *Pacer {
	p := &Pacer{clock: sim.NewClock(tickRate), tickRate: tickRate}
	p.clock.Advance(p.ticks(1) - 1)
	p.owed = p.ticks(targetSpare(tickRate) + 1)
	return p
}

func (p *Pacer) ticks(n int) time.Duration {
	return time.Duration(n) * time.Second / time.Duration(p.tickRate)
}

// Advance adds the time since the last call, and returns how many ticks are due.
func (p *Pacer) Advance(elapsed time.Duration) int {
	down := slower
	if p.owed < -p.ticks(3*targetSpare(p.tickRate)) {
		down = faster // the lag is worse than the slowness
	}
	change := min(max(p.owed, -time.Duration(down*float64(elapsed))), time.Duration(faster*float64(elapsed)))
	due := p.clock.Advance(elapsed + change)
	p.made += uint64(due)
	if p.owed != 0 {
		p.owed, p.trusted = p.owed-change, p.made+1
	}
	return due
}

// Alpha returns how far the time is between the last tick and the next.
func (p *Pacer) Alpha() float64 { return p.clock.Alpha() }

// Report takes the number of the newest input that the server had at a tick, and how many it had to spare.
func (p *Pacer) Report(received uint64, spare int) {
	if p.owed != 0 || received < p.trusted {
		return
	}
	p.reports++
	if p.reports == 1 || spare < p.least {
		p.least = spare
	}
	target := targetSpare(p.tickRate)
	if p.least < target || p.reports > 2*p.tickRate || p.reports > p.tickRate/2 && p.least > 4*target {
		p.owed, p.reports = p.ticks(target-min(p.least, p.tickRate)), 0
	}
}
