package play

import (
	"cmp"
	"fmt"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/replay"
)

// Playback is the driver for -replay.
type Playback[I comparable] struct {
	*replay.Player[I]
	File *replay.File

	// Fault is the first thing that went wrong, such as a divergence.
	Fault error

	headless bool
	stopAt   uint64
	last     time.Time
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
	return &Playback[I]{Player: player, File: file, headless: o.Headless, stopAt: o.Ticks}, nil
}

// Update implements [Driver]. On a fault it pauses, so that the moment can be
// looked at, and Close reports it.
func (p *Playback[I]) Update(now time.Time, _ func(player int) I, ticked func()) error {
	elapsed := now.Sub(cmp.Or(p.last, now))
	p.last = now
	p.Fault = cmp.Or(p.Fault, p.Player.Update(elapsed, func() {
		ticked()
		p.SetPaused(p.World().Tick() == p.stopAt)
	}))
	return nil
}

// Go moves to a position in the recording.
func (p *Playback[I]) Go(position int) { p.Fault = cmp.Or(p.Fault, p.Seek(position)) }

// Interpolate implements [Driver].
func (p *Playback[I]) Interpolate(_ time.Time, draw func()) { p.Player.Interpolate(draw) }

// Done implements [Driver]. A window stays open at the end, to be scrubbed.
func (p *Playback[I]) Done() bool {
	return p.World().Tick() == p.stopAt || p.headless && (p.Fault != nil || p.Position() == p.Len())
}

// Close implements [Driver]. It reports a fault, or else a cut, as a [Finding].
func (p *Playback[I]) Close() error {
	defer p.File.Close()
	if err := cmp.Or(p.Fault, p.File.Cut()); err != nil {
		return Finding(err)
	}
	if p.headless && p.stopAt != NoLimit && p.World().Tick() != p.stopAt {
		return fmt.Errorf("the replay never reaches tick %d: leave out -ticks to play all of it", p.stopAt)
	}
	return nil
}
