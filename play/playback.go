package play

import (
	"cmp"
	"fmt"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/replay"
)

// Playback is the [Driver] for a replay.
type Playback[I comparable] struct {
	player *replay.Player[I]
	file   *replay.File
	events []Event
	fault  error // the first, such as a divergence

	headless bool
	stopAt   uint64
	last     time.Time // of the last Update
}

func newPlayback[I comparable](g Game[I], w *biota.World, o Options) (*Playback[I], error) {
	file, err := replay.Open(o.Replay)
	if err != nil {
		return nil, fileError(err)
	}
	player, err := replay.NewPlayer(file, g.Rules, w)
	if err != nil {
		file.Close()
		return nil, fileError(err)
	}
	return &Playback[I]{player: player, file: file, headless: o.Headless, stopAt: o.lastTick()}, nil
}

// Player returns the replay's player, for its position, its speed and pausing.
func (p *Playback[I]) Player() *replay.Player[I] { return p.player }

// File returns the replay's file, for its keyframes.
func (p *Playback[I]) File() *replay.File { return p.file }

// Seek moves to a position in the recording. A divergence on the way becomes the Status's Fault.
func (p *Playback[I]) Seek(position int) { p.fault = cmp.Or(p.fault, p.player.Seek(position)) }

// World implements [Driver].
func (p *Playback[I]) World() *biota.World { return p.player.World() }

// Update implements [Driver]. On a fault it pauses, so that the moment can be looked at.
func (p *Playback[I]) Update(now time.Time, _ func(player int) I, ticked func()) error {
	elapsed := now.Sub(cmp.Or(p.last, now))
	p.last, p.events = now, p.events[:0]
	p.fault = cmp.Or(p.fault, p.player.Update(elapsed, func() {
		p.events = appendLastTick(p.events, p.World())
		ticked()
		p.player.SetPaused(p.World().Tick() == p.stopAt)
	}))
	return nil
}

// Events implements [Driver]. Only the ticks that are played forwards have any.
func (p *Playback[I]) Events() []Event { return p.events }

// Draw implements [Driver].
func (p *Playback[I]) Draw(_ time.Time, draw func()) { p.player.Interpolate(draw) }

// Status implements [Driver]. Only a headless run is done at the end: a window stays open, to be scrubbed.
func (p *Playback[I]) Status() Status {
	ended := p.fault != nil || p.player.Position() == p.player.Len()
	return Status{Fault: cmp.Or(p.fault, p.file.Cut()), Done: p.World().Tick() == p.stopAt || p.headless && ended}
}

// Close implements [Driver]. It reports a divergence, or else a cut, as a [Finding].
func (p *Playback[I]) Close() error {
	defer p.file.Close()
	if err := p.Status().Fault; err != nil {
		return Finding(err)
	}
	if p.headless && p.stopAt != noLimit && p.World().Tick() != p.stopAt {
		return fmt.Errorf("the replay never reaches tick %d: leave out -ticks to play all of it", p.stopAt)
	}
	return nil
}
