package play

import (
	"cmp"
	"fmt"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/play/internal/exit"
	"github.com/biota/biota/replay"
)

// Playback controls the playing of a replay.
type Playback[I comparable] struct {
	player *replay.Player[I]
	file   *replay.File
	events []Event
	fault  error // the first, such as a divergence

	headless bool
	stopAt   uint64
	last     time.Time // of the last Update
}

// Player returns the replay's player, for its position, its speed and pausing.
func (p *Playback[I]) Player() *replay.Player[I] { return p.player }

// File returns the replay's file, for its keyframes.
func (p *Playback[I]) File() *replay.File { return p.file }

// Seek moves to a position in the recording. A divergence on the way becomes the Status's Fault.
// It is a boundary.
func (p *Playback[I]) Seek(position int) { p.fault = cmp.Or(p.fault, p.player.Seek(position)) }

// playbackDriver adds to a Playback the methods that only its session may call.
type playbackDriver[I comparable] struct{ *Playback[I] }

// newPlaybackDriver opens o.Replay, and also returns its number of players.
func newPlaybackDriver[I comparable](g Game[I], w *biota.World, o Options) (Driver[I], int, error) {
	file, err := replay.Open(o.Replay)
	if err != nil {
		return nil, 0, fileError(err)
	}
	player, err := replay.NewPlayer(file, g.Rules, w)
	if err != nil {
		file.Close()
		return nil, 0, fileError(err)
	}
	p := &Playback[I]{player: player, file: file, headless: o.Headless, stopAt: o.lastTick()}
	return playbackDriver[I]{p}, file.Info().Players, nil
}

func (p playbackDriver[I]) World() *biota.World { return p.player.World() }

// Update pauses on a fault, so that the moment can be looked at.
func (p playbackDriver[I]) Update(now time.Time, _ func(player int) I, ticked func()) error {
	elapsed := now.Sub(cmp.Or(p.last, now))
	p.last, p.events = now, p.events[:0]
	p.fault = cmp.Or(p.fault, p.player.Update(elapsed, func() {
		p.events = appendLastTick(p.events, p.World())
		ticked()
		p.player.SetPaused(p.World().Tick() == p.stopAt)
	}))
	return nil
}

// Events come only from the ticks that are played forwards.
func (p playbackDriver[I]) Events() []Event { return p.events }

func (p playbackDriver[I]) Draw(_ time.Time, draw func()) { p.player.Interpolate(draw) }

// Status is Done at the end only in a headless run: a window stays open, to be scrubbed.
func (p playbackDriver[I]) Status() Status {
	ended := p.fault != nil || p.player.Position() == p.player.Len()
	return Status{Fault: cmp.Or(p.fault, p.file.Cut()), Done: p.World().Tick() == p.stopAt || p.headless && ended}
}

// Close reports a divergence, or else a cut, as a finding.
func (p playbackDriver[I]) Close() error {
	defer p.file.Close()
	if err := p.Status().Fault; err != nil {
		return exit.Finding(err)
	}
	if p.headless && p.stopAt != noLimit && p.World().Tick() != p.stopAt {
		return fmt.Errorf("the replay never reaches tick %d: leave out -ticks to play all of it", p.stopAt)
	}
	return nil
}
