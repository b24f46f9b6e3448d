package sim_test

import (
	"testing"
	"time"

	"github.com/biota/biota/sim"
)

func TestClockDoesNotDrift(t *testing.T) {
	clock, ticks := sim.NewClock(60), 0
	for range time.Hour / (4 * time.Millisecond) {
		ticks += clock.Advance(4 * time.Millisecond)
	}
	if ticks != 60*3600 || clock.Alpha() != 0 {
		t.Fatalf("an hour gave %d ticks and alpha %v", ticks, clock.Alpha())
	}
}

func TestClockGivesTicksAndAlpha(t *testing.T) {
	for _, c := range []struct {
		rate    int
		elapsed time.Duration
		ticks   int
		alpha   float64
	}{
		{10, 125 * time.Millisecond, 1, 0.25},
		{60, time.Hour, 15, 0}, // a stall is not made up for
		{1, time.Hour, 1, 0},
		{60, -time.Second, 0, 0},
	} {
		clock := sim.NewClock(c.rate)
		if ticks := clock.Advance(c.elapsed); ticks != c.ticks || clock.Alpha() != c.alpha {
			t.Errorf("%+v: got %d ticks and alpha %v", c, ticks, clock.Alpha())
		}
	}
}
