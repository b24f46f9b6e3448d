package sim

import (
	"fmt"
	"time"
)

// maxLag is the most time that a Clock catches up on. After a longer stall, catching up
// would make the next frame late too.
const maxLag = 250 * time.Millisecond

// Clock turns the time that frames take into a steady rate of ticks. It does not
// read the time itself.
type Clock struct {
	rate     int64
	fraction int64 // of a tick, in billionths, so that rounding errors cannot add up
}

// NewClock returns a clock of the given ticks a second. It panics unless that is
// from 1 to 1,000,000.
func NewClock(ticksPerSecond int) *Clock {
	if ticksPerSecond < 1 || ticksPerSecond > 1e6 {
		panic(fmt.Sprintf("sim: NewClock was given %d ticks a second: give it from 1 to 1,000,000", ticksPerSecond))
	}
	return &Clock{rate: int64(ticksPerSecond)}
}

// Advance adds the time since the last call, and returns how many ticks are due.
// elapsed is capped at a quarter of a second, or at one tick if that is longer.
func (c *Clock) Advance(elapsed time.Duration) int {
	limit := max(maxLag, (time.Second-1)/time.Duration(c.rate)+1)
	c.fraction += int64(min(max(elapsed, 0), limit)) * c.rate
	due := c.fraction / int64(time.Second)
	c.fraction %= int64(time.Second)
	return int(due)
}

// Alpha returns how far the time is between the last tick and the next, from 0 up
// to 1, for [biota.World.Interpolate].
func (c *Clock) Alpha() float64 { return float64(c.fraction) / float64(time.Second) }
