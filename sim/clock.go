package sim

import (
	"fmt"
	"time"
)

// maxLag is how much time a Clock makes up for. After a longer stall, catching up
// would make the next frame late too.
const maxLag = 250 * time.Millisecond

// Clock turns the time that frames take into a steady rate of ticks. It does not
// read the time itself.
type Clock struct {
	rate int64
	owed int64 // in billionths of a tick, so that no rounding adds up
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
// Of a stall it counts a quarter of a second, or one tick if that is longer.
func (c *Clock) Advance(elapsed time.Duration) int {
	limit := max(maxLag, (time.Second-1)/time.Duration(c.rate)+1)
	c.owed += int64(min(max(elapsed, 0), limit)) * c.rate
	due := c.owed / int64(time.Second)
	c.owed %= int64(time.Second)
	return int(due)
}

// Alpha returns how far the time is between the last tick and the next, from 0 up
// to 1, for [biota.World.Interpolate].
func (c *Clock) Alpha() float64 { return float64(c.owed) / float64(time.Second) }
