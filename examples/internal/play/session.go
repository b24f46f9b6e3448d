package play

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/replay"
	"github.com/biota/biota/save"
)

// Session is one run of a game, with a window or without.
type Session[I comparable] struct {
	Game    Game[I]
	Options Options
	Driver  Driver[I]

	// RealTime holds a headless run to TickRate.
	RealTime bool

	// Between, if set, is called in every Update while no tick is running and
	// nothing is being drawn. It is the one place where a tool may touch the world.
	Between func()

	inspector *inspector[I] // nil without -inspect
	worldFile *worldFile    // nil without -world
}

// Open sets up or loads the world and picks the driver that the options ask for.
func Open[I comparable](g Game[I], o Options) (*Session[I], error) {
	w, err := g.Rules.NewWorld(o.Players, biota.Seed(o.Seed))
	if err != nil {
		return nil, err
	}
	if o.Load != "" {
		if _, err := save.ReadFile(o.Load, w); errors.Is(err, save.ErrSchema) {
			return nil, fmt.Errorf("%s is not a save of this version of %s: %w", o.Load, g.Rules.Name, err)
		} else if err != nil {
			return nil, fileError(err)
		}
	}
	var file *worldFile
	if o.World != "" {
		if file, err = openWorldFile(o.World, w); err != nil {
			return nil, err
		}
	}
	s, err := start(g, o, w)
	if err != nil {
		return nil, errors.Join(err, file.close())
	}
	s.worldFile = file
	return s, nil
}

// start picks the driver for a world that is set up or loaded.
func start[I comparable](g Game[I], o Options, w *biota.World) (_ *Session[I], err error) {
	if from := cmp.Or(o.Load, o.World); from != "" {
		if w.Tick() > o.Ticks {
			return nil, fmt.Errorf("%s is at tick %d, but the run stops at %d: raise -ticks", from, w.Tick(), o.Ticks)
		}
		if g.Players != nil {
			o.Players = g.Players(w)
		}
	}

	s := &Session[I]{Game: g, Options: o}
	if g.Connect != nil {
		if s.Driver, err = g.Connect(w, o); err != nil {
			return nil, err
		}
		s.RealTime = s.Driver != nil
	}
	if o.Replay != "" {
		playback, err := newPlayback(g, w, o)
		if err != nil {
			return nil, err
		}
		s.Driver, s.Options.Players = playback, playback.File.Info().Players
	}
	if s.Driver == nil {
		s.Driver = newLocal(g, w, o)
	}
	if o.Inspect != "" {
		if s.inspector, err = newInspector(g.Rules.Name, s.Driver, o); err != nil {
			return nil, errors.Join(err, s.Driver.Close())
		}
		s.RealTime = true
	}
	return s, nil
}

// World returns the world that is being played.
func (s *Session[I]) World() *biota.World { return s.Driver.World() }

// Update does a frame's work, as [Driver] describes it.
func (s *Session[I]) Update(now time.Time, input func(player int) I, ticked func()) error {
	if s.Between != nil {
		s.Between()
	}
	s.inspector.poll(input, ticked)
	err := s.Driver.Update(now, input, ticked)
	local, _ := s.Driver.(*Local[I])
	s.worldFile.commit(now, local != nil && local.Rewinding)
	return err
}

// WorldFault returns why the -world file is behind the game, as on a full disk, or nil.
// Play goes on, and the file catches up when it can.
func (s *Session[I]) WorldFault() error {
	if s.worldFile == nil {
		return nil
	}
	return s.worldFile.fault
}

// Close ends a run that stopped with the given error, or with nil, and returns
// that with its own. Only a run that went well writes the -save file.
func (s *Session[I]) Close(err error) error {
	s.inspector.close()
	closeErr := errors.Join(s.Driver.Close(), s.worldFile.close())
	if s.Options.Save == "" {
		return errors.Join(err, closeErr)
	}
	// A recording that failed, or was cut, is no reason to lose the game as well.
	if _, local := s.Driver.(*Local[I]); err == nil && (closeErr == nil || local || errors.Is(closeErr, replay.ErrCut)) {
		return errors.Join(save.WriteFile(s.Options.Save, s.World()), closeErr)
	}
	return errors.Join(err, closeErr, fmt.Errorf("nothing was saved to %s", s.Options.Save))
}
