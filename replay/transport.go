package replay

import (
	"fmt"
	"math"
	"time"

	"github.com/biota/biota"
)

const (
	maxSpeed = 1024
	maxLag   = 250 * time.Millisecond // of a stall, only this much is made up for, or one tick
)

// transport is the state of playback in real time.
type transport struct {
	paused   bool
	speed    float64
	owed     float64        // the part of a tick that is due
	previous biota.Snapshot // before the last tick, if Update played it
}

// Paused reports whether [Player.Update] stands still.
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

// Update plays the ticks that are due, given the time since the last call. After
// each that it plays forwards it calls each, unless that is nil: the place to read
// [biota.Events]. It stands still at either end. On an error it pauses.
func (p *Player[I]) Update(elapsed time.Duration, each func()) (err error) {
	if p.paused {
		return nil
	}
	rate := p.file.tape.TickRate
	elapsed = min(max(elapsed, 0), max(maxLag, time.Second/time.Duration(rate)))
	p.owed += elapsed.Seconds() * math.Abs(p.speed) * float64(rate)
	// A frame of 1/60 s is a whole number of nanoseconds, and so a little short.
	due := int(p.owed + 1e-4)
	p.owed = max(p.owed-float64(due), 0)
	if p.speed < 0 && due > 0 {
		err, due = p.Seek(p.Position()-due), 0
	}
	for due = min(due, p.Len()-p.Position()); due > 0 && err == nil && !p.paused; due-- {
		p.previous.Release()
		if due == 1 {
			p.previous = p.world.Snapshot()
		}
		if err = p.step(); each != nil && p.broken == nil {
			each()
		}
		due = min(due, p.Len()-p.Position()+1) // each may have moved the player
	}
	p.paused = p.paused || err != nil
	return err
}

// Interpolate calls draw with the world blended between its last two ticks by the
// time that [Player.Update] has left over, as [biota.World.Interpolate] does. While
// the replay stands still or plays backwards it draws the present.
func (p *Player[I]) Interpolate(draw func()) {
	from := p.previous
	if p.paused || p.speed <= 0 || p.Position() == p.Len() {
		from = biota.Snapshot{}
	}
	p.world.Interpolate(from, p.owed, draw)
}
