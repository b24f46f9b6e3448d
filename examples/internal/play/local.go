package play

import (
	"bytes"
	"cmp"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/replay"
	"github.com/biota/biota/save"
	"github.com/biota/biota/sim"
)

// RewindTicks is how far back local play can go: ten seconds.
const RewindTicks = 10 * TickRate

// rewindSpeed is how many times faster than play a rewind runs.
const rewindSpeed = 2

// Local is the driver for players who share one machine.
type Local[I comparable] struct {
	Paused    bool
	Editing   bool // the game's own editor has stopped the clock
	Rewinding bool // time runs backwards, paused or not

	// Fault is what ended the recording early. Play goes on, and Close reports it.
	Fault error

	game    Game[I]
	history *sim.History
	clock   *sim.Clock
	last    time.Time
	inputs  []sim.Input[I]
	stopAt  uint64

	recordTo string
	recorder *replay.Recorder[I]
}

func newLocal[I comparable](g Game[I], w *biota.World, o Options) *Local[I] {
	depth := RewindTicks
	if o.Headless && o.Inspect == "" {
		depth = 1
	}
	return &Local[I]{
		game:     g,
		history:  sim.NewHistory(w, depth),
		clock:    sim.NewClock(TickRate),
		inputs:   make([]sim.Input[I], o.Players),
		stopAt:   o.Ticks,
		recordTo: o.Record,
	}
}

// World implements [Driver].
func (l *Local[I]) World() *biota.World { return l.history.World() }

// History returns the ticks that can be rewound.
func (l *Local[I]) History() *sim.History { return l.history }

// Update implements [Driver].
func (l *Local[I]) Update(now time.Time, input func(player int) I, ticked func()) error {
	// Not before, so that a window that fails to open overwrites no replay.
	if l.recordTo != "" && l.recorder == nil {
		var err error
		if l.recorder, err = replay.Create(l.recordTo, l.game.Rules, l.World(), len(l.inputs)); err != nil {
			return err
		}
	}
	due := l.clock.Advance(now.Sub(cmp.Or(l.last, now)))
	l.last = now
	if l.Rewinding {
		l.history.Rewind(rewindSpeed * due)
		return nil
	}
	for ; due > 0 && !l.Paused && !l.Editing && !l.Done(); due-- {
		l.Step(input)
		ticked()
	}
	return nil
}

// Step plays one tick, whatever the time.
func (l *Local[I]) Step(input func(player int) I) {
	for player := range l.inputs {
		l.inputs[player] = sim.Input[I]{Value: input(player), Present: true}
	}
	l.history.Record()
	if l.recorder == nil {
		l.game.Rules.Advance(l.World(), l.inputs)
		return
	}
	// The recorder finds a rewind, a load or an edit by itself, and makes it a keyframe.
	l.Fault = l.recorder.Advance(l.inputs)
}

// Load replaces the world with a save, or fails and leaves it as it was.
func (l *Local[I]) Load(data []byte) error {
	_, err := save.Read(bytes.NewReader(data), l.World())
	return err
}

// Interpolate implements [Driver].
func (l *Local[I]) Interpolate(_ time.Time, draw func()) {
	switch {
	case l.Rewinding:
		l.World().Interpolate(l.history.Ago(rewindSpeed), 1-l.clock.Alpha(), draw)
	case l.Paused, l.Editing:
		l.World().Interpolate(biota.Snapshot{}, 1, draw)
	default:
		l.World().Interpolate(l.history.Ago(1), l.clock.Alpha(), draw)
	}
}

// Done implements [Driver].
func (l *Local[I]) Done() bool { return l.World().Tick() >= l.stopAt }

// Close implements [Driver].
func (l *Local[I]) Close() error {
	if l.recorder == nil {
		return nil
	}
	return l.recorder.Close()
}
