package play

import (
	"cmp"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/replay"
	"github.com/biota/biota/sim"
)

// RewindSeconds is how far back local play can go.
const RewindSeconds = 10

// rewindSpeed is how many times faster than play a rewind runs.
const rewindSpeed = 2

// Local controls the play of those who share one machine. Set its fields between updates.
// The world may be changed then too: a recording notices, and makes a keyframe of it.
type Local[I comparable] struct {
	Paused    bool
	Editing   bool // the game's own editor has stopped the clock
	Rewinding bool // time runs backwards, paused or not

	game    Game[I]
	history *sim.History
	clock   *sim.Clock
	last    time.Time // of the last Update
	players []int
	inputs  []sim.Input[I]
	events  []Event
	stopAt  uint64

	recordTo string
	recorder *replay.Recorder[I]
	fault    error // what ended the recording early
}

// History returns the ticks that can be rewound.
func (l *Local[I]) History() *sim.History { return l.history }

// Step plays one tick, whatever the time, and adds its events to those of the last Update.
// It is a boundary.
func (l *Local[I]) Step(input func(player int) I) {
	w := l.history.World()
	for player := range l.inputs {
		l.inputs[player] = sim.Input[I]{Value: input(player), Present: true}
	}
	l.history.Record()
	if l.recorder == nil {
		l.game.Rules.Advance(w, l.inputs)
	} else {
		// The recorder finds a rewind, a load or an edit by itself, and makes it a keyframe.
		l.fault = l.recorder.Advance(l.inputs)
	}
	l.events = appendLastTick(l.events, w)
}

func (l *Local[I]) done() bool { return l.history.World().Tick() >= l.stopAt }

// localDriver adds to a Local the methods that only its session may call.
type localDriver[I comparable] struct{ *Local[I] }

func newLocalDriver[I comparable](g Game[I], w *biota.World, o Options) localDriver[I] {
	depth := RewindSeconds * g.TickRate
	if o.Inspect == "" && (o.Headless || !g.Has(Rewind)) {
		depth = 1
	}
	l := &Local[I]{
		game:     g,
		history:  sim.NewHistory(w, depth),
		clock:    sim.NewClock(g.TickRate),
		inputs:   make([]sim.Input[I], o.Players),
		stopAt:   o.lastTick(),
		recordTo: o.Record,
	}
	for player := range o.Players {
		l.players = append(l.players, player)
	}
	return localDriver[I]{l}
}

func (l localDriver[I]) World() *biota.World { return l.history.World() }

func (l localDriver[I]) Update(now time.Time, input func(player int) I, ticked func()) error {
	l.events = l.events[:0]
	// Not before, so that a window that fails to open overwrites no replay.
	if l.recordTo != "" && l.recorder == nil {
		var err error
		l.recorder, err = replay.Create(l.recordTo, l.game.Rules, l.World(), len(l.inputs), replay.TickRate(l.game.TickRate))
		if err != nil {
			return err
		}
	}
	due := l.clock.Advance(now.Sub(cmp.Or(l.last, now)))
	l.last = now
	if l.Rewinding {
		l.history.Rewind(rewindSpeed * due)
		return nil
	}
	for ; due > 0 && !l.Paused && !l.Editing && !l.done(); due-- {
		l.Step(input)
		ticked()
	}
	return nil
}

func (l localDriver[I]) Events() []Event { return l.events }

func (l localDriver[I]) Draw(_ time.Time, draw func()) {
	switch {
	case l.Rewinding:
		l.World().Interpolate(l.history.Ago(rewindSpeed), 1-l.clock.Alpha(), draw)
	case l.Paused, l.Editing:
		l.World().Interpolate(biota.Snapshot{}, 1, draw)
	default:
		l.World().Interpolate(l.history.Ago(1), l.clock.Alpha(), draw)
	}
}

// Status has a recording that failed as its Fault, since play goes on.
func (l localDriver[I]) Status() Status {
	return Status{Local: l.players, Fault: l.fault, Done: l.done()}
}

func (l localDriver[I]) Close() error {
	if l.recorder == nil {
		return nil
	}
	return l.recorder.Close()
}
