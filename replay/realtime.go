package replay

import (
	"fmt"
	"math"
	"time"

	"github.com/biota/biota"
)

const (
	maxSpeed = 1024
	maxLag   = 250 * time.Millisecond // the most that Update catches up after a stall, unless a tick is longer
)

// pacing is the state of playback in real time.
type pacing struct {
	paused   bool
	speed    float64
	fraction float64        // of a tick, left over from the last Update
	previous biota.Snapshot // before the last tick, if Update played it
}

// Paused reports whether [Player.Update] is paused.
func (p *Player[I]) Paused() bool { return p.paused }

// SetPaused stops or resumes [Player.Update]. Step and Seek work either way.
func (p *Player[I]) SetPaused(paused bool) { p.paused = paused }

// Speed returns how many times faster than it was recorded the replay plays.
func (p *Player[I]) Speed() float64 { return p.speed }

// SetSpeed sets the speed, which starts at 1 and is kept within ±1024. Below 0
// the replay plays backwards. It panics on NaN.
func (p *Player[I]) SetSpeed(speed float64) {
	if math.IsNaN(speed) {
		panic(fmt.Sprintf("replay: SetSpeed was given %v: give it a number, such as 1", speed))
	}
	p.speed = min(max(speed, -maxSpeed), maxSpeed)
}

// Update plays the ticks that are due, given the time since the last call. It
// calls each, if not nil, after every tick played forwards: read [biota.Events]
// there. It stops at either end of the replay, and pauses on an error.
func (p *Player[I]) Update(elapsed time.Duration, each func()) (err error) {
	if p.paused {
		return nil
	}
	rate := p.file.tape.TickRate
	elapsed = min(max(elapsed, 0), max(maxLag, time.Second/time.Duration(rate)))
	p.fraction += elapsed.Seconds() * math.Abs(p.speed) * float64(rate)
	// 1/60 s is rounded down to whole nanoseconds, so allow a frame to be a little short.
	due := int(p.fraction + 1e-4)
	p.fraction = max(p.fraction-float64(due), 0)
	if p.speed < 0 && due > 0 {
		err, due = p.Seek(p.Position()-due), 0
	}
	for due = min(due, p.Len()-p.Position()); due > 0 && err == nil && !p.paused; due-- {
		p.previous.Release()
		if due == 1 {
			p.previous = p.world.Snapshot()
		}
		if err = p.step(); each != nil && p.fatal == nil {
			each()
		}
		due = min(due, p.Len()-p.Position()+1) // each may have moved the player
	}
	p.paused = p.paused || err != nil
	return err
}

// Interpolate calls draw with the world blended between its last two ticks by the
// time that [Player.Update] has left over, as [biota.World.Interpolate] does. While
// the replay is stopped or plays backwards it draws the current state.
func (p *Player[I]) Interpolate(draw func()) {
	from := p.previous
	if p.paused || p.speed <= 0 || p.Position() == p.Len() {
		from = biota.Snapshot{}
	}
	p.world.Interpolate(from, p.fraction, draw)
}
