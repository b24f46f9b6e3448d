package replica

import (
	"math"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/bridge"
	"github.com/biota/biota/internal/pace"
)

// drawClock says at which frame others are drawn. It runs far enough behind the arriving
// frames that the next has come, though one be lost or late. It never goes back, and changes
// its speed sooner than jump. Its figures are in seconds of game time.
type drawClock struct {
	server   pace.Remote
	tickRate float64 // 0 before the first frame
	first    uint64  // the frame that counts as 0, so that a float is precise enough
	newest   float64
	jitter   float64 // how far arrivals stray from their trend, on average

	position float64
	at       time.Duration
}

const (
	drawDelay = 2   // in ticks, before jitter is added
	drawGain  = 2   // the change of speed for each second off
	drawJump  = 0.5 // a clock that is further behind is set
)

// observe takes a frame that has just arrived, and is the newest.
func (c *drawClock) observe(now time.Duration, frame uint64, tickRate int) {
	if c.tickRate == 0 {
		*c = drawClock{tickRate: float64(tickRate), first: frame, at: now}
	}
	c.newest = float64(frame-c.first) / c.tickRate
	if trend, ok := c.server.Position(now.Seconds()); ok {
		c.jitter += (min(math.Abs(c.newest-trend), 0.1) - c.jitter) / 32
	}
	c.server.Observe(now.Seconds(), c.newest)
}

// advance returns the frame to draw at a time.
func (c *drawClock) advance(now time.Duration) float64 {
	if elapsed := (now - c.at).Seconds(); elapsed > 0 && c.tickRate > 0 {
		trend, _ := c.server.Position(now.Seconds())
		target := trend - drawDelay/c.tickRate - 2*c.jitter
		behind := target - (c.position + elapsed)
		position := c.position + elapsed + min(max(behind*min(drawGain*elapsed, 1), -elapsed/2), elapsed/2)
		if behind > drawJump || c.position == 0 { // or it has yet to start
			position = max(target, c.position)
		}
		c.position, c.at = min(position, c.newest), now
	}
	return c.frame()
}

func (c *drawClock) frame() float64 { return float64(c.first) + c.position*c.tickRate }

func (c *client) draw(now time.Time, draw func()) {
	if !c.isIn() || c.err != nil {
		c.world.Interpolate(biota.Snapshot{}, 1, draw)
		return
	}
	p, since := &c.prediction, c.time.since(now)
	c.mirror.Drawn = c.drawClock.advance(c.time.now + since)
	alpha := c.pacer.Alpha() + since.Seconds()*float64(c.uplink.tickRate)
	bridge.Store(c.world).Interpolate(p.previous, alpha, func() {
		b := &c.blender
		b.Outside = func() {} // each object is announced before it is blended
		defer b.Undo(b.Mark())
		c.mirror.Blend(b, p.predict == nil)
		p.smoother.shift(b, c.time.now+since)
		draw()
	})
}

// drawnTick converts the drawn frame to a tick of the server's world.
func (c *client) drawnTick() uint64 {
	bundle := &c.mirror.Bundle
	if bundle.Frame == 0 {
		return 0
	}
	return uint64(max(int64(math.Round(c.drawClock.frame()))+int64(bundle.Tick)-int64(bundle.Frame), 0))
}
