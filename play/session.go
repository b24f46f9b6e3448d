package play

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/replay"
	"github.com/biota/biota/rollback"
	"github.com/biota/biota/save"
)

// Session is one run of a game: a [Driver], and the files and tools around it.
// One goroutine at a time uses it and its world.
type Session[I comparable] struct {
	game    Game[I]
	options Options
	driver  Driver[I]

	tool      Tool       // nil without -inspect
	worldFile *worldFile // nil without -world
}

// Open sets up or loads the world, and picks the driver that the options ask for. It writes
// no replay and calls no peer before the first Update.
func Open[I comparable](g Game[I], o Options) (*Session[I], error) {
	s := &Session[I]{game: g.withDefaults(), options: o.withDefaults()}
	if err := cmp.Or(g.check(), check(s.game, o)); err != nil {
		return nil, err
	}
	w, err := s.openWorld()
	if err == nil {
		err = s.pickDriver(w)
	}
	if err == nil && o.Inspect != "" {
		if s.tool, err = g.Inspector(s); err != nil {
			err = errors.Join(err, s.driver.Close())
		}
	}
	if err != nil {
		return nil, errors.Join(err, s.worldFile.close())
	}
	return s, nil
}

// openWorld sets up the world, or loads the save of -load.
func (s *Session[I]) openWorld() (*biota.World, error) {
	g, o := s.game, s.options
	w, err := g.Rules.NewWorld(cmp.Or(o.Players, g.MinPlayers), biota.Seed(*o.Seed))
	if err != nil || o.Load == "" {
		return w, err
	}
	if _, err := save.ReadFile(o.Load, w); errors.Is(err, save.ErrSchema) {
		return nil, fmt.Errorf("%s is not a save of this version of %s: %w", o.Load, g.Rules.Name, err)
	} else if err != nil {
		return nil, fileError(err)
	}
	return w, s.loaded(w, o.Load)
}

// loaded checks a world that has come from a file, and takes the number of players from it.
func (s *Session[I]) loaded(w *biota.World, file string) error {
	g, o := s.game, &s.options
	if w.Tick() > o.lastTick() {
		return fmt.Errorf("%s is at tick %d, but the run stops at %d: raise -ticks", file, w.Tick(), o.lastTick())
	}
	if o.Players = cmp.Or(o.Players, g.MinPlayers); g.Players != nil {
		o.Players = g.Players(w)
	}
	return nil
}

func (s *Session[I]) pickDriver(w *biota.World) (err error) {
	g, o := s.game, &s.options
	if o.Network.online() {
		s.driver, o.Players, err = g.Online.connect(g, w, *o)
		return err
	}
	o.Players = cmp.Or(o.Players, g.MinPlayers)
	if o.Replay != "" {
		s.driver, o.Players, err = newPlaybackDriver(g, w, *o)
		return err
	}
	if g.Connect != nil {
		s.driver, err = g.Connect(w, *o)
	}
	switch {
	case err != nil:
		return err
	case s.driver == nil:
		return s.playLocally(w)
	case o.World != "":
		return errors.Join(errOnlineWorld, s.driver.Close())
	}
	return nil
}

// playLocally alone opens the file of -world. A run that is refused must not start one, least
// of all from a world whose Setup was skipped for a server's.
func (s *Session[I]) playLocally(w *biota.World) (err error) {
	if path := s.options.World; path != "" {
		if s.worldFile, err = openWorldFile(path, w); err == nil {
			err = s.loaded(w, path)
		}
	}
	if err == nil {
		s.driver = newLocalDriver(s.game, w, s.options)
	}
	return err
}

// Game returns the game, with the defaults of its fields filled in.
func (s *Session[I]) Game() Game[I] { return s.game }

// Options returns the options, with the seed and the number of players settled.
func (s *Session[I]) Options() Options { return s.options }

// World returns the world, which is the same for the session's whole life.
func (s *Session[I]) World() *biota.World { return s.driver.World() }

// Local returns the controls of local play, or nil under any other driver.
func (s *Session[I]) Local() *Local[I] {
	d, _ := s.driver.(localDriver[I])
	return d.Local
}

// Playback returns the controls of a replay, or nil under any other driver.
func (s *Session[I]) Playback() *Playback[I] {
	d, _ := s.driver.(playbackDriver[I])
	return d.Playback
}

// Match returns the rollback match that is being played, for its figures, notices and
// messages, or nil. Ask in each frame, since an Update can replace it. Do not update it.
func (s *Session[I]) Match() *rollback.Session[I] {
	if d, ok := s.driver.(interface{ Match() *rollback.Session[I] }); ok {
		return d.Match()
	}
	return nil
}

// Lobby returns the lobby of Network.Host or Network.Join, also during its matches, or nil.
func (s *Session[I]) Lobby() *Lobby {
	if d, ok := s.driver.(interface{ Lobby() *Lobby }); ok {
		return d.Lobby()
	}
	return nil
}

// Update does a frame's work, as [Driver] describes it. ticked may be nil. It is a boundary.
// After an error, call only Close.
func (s *Session[I]) Update(now time.Time, input func(player int) I, ticked func()) error {
	if ticked == nil {
		ticked = func() {}
	}
	err, local := s.driver.Update(now, input, ticked), s.Local()
	if err == nil && s.tool != nil {
		s.tool.Poll(func() {
			if local != nil && !local.done() {
				local.Step(input)
				ticked()
			}
		})
	}
	s.worldFile.commit(now, local != nil && local.Rewinding)
	return err
}

// Events returns those of the last Update. Read them with [Events] and [ConfirmedEvents].
func (s *Session[I]) Events() []Event { return s.driver.Events() }

// Draw calls draw with the world blended between its ticks, for a frame drawn at now, unless
// the Status is Empty. What draw changes is put back. It is a boundary.
func (s *Session[I]) Draw(now time.Time, draw func()) {
	if !s.driver.Status().Empty {
		s.driver.Draw(now, draw)
	}
}

// Status says how the run stands. If the file of Options.World falls behind, as on a full
// disk, that is the Fault until it has caught up.
func (s *Session[I]) Status() Status {
	status := s.driver.Status()
	if s.worldFile != nil {
		status.Fault = cmp.Or(s.worldFile.fault, status.Fault)
	}
	return status
}

// Close ends a run that stopped with the given error, or with nil, and returns that joined
// with its own. Only a run that went well writes the file of Options.Save. Online it waits
// about a round trip, for the others to hear the goodbye.
func (s *Session[I]) Close(err error) error {
	var closeErr error
	if s.tool != nil {
		closeErr = s.tool.Close()
	}
	status := s.Status()
	whole := !status.Empty && !status.Partial
	closeErr = errors.Join(closeErr, s.driver.Close(), s.worldFile.close())
	if s.options.Save == "" {
		return errors.Join(err, closeErr)
	}
	// A recording that failed, or was cut, is no reason to lose the game as well.
	if err == nil && whole && (closeErr == nil || s.Local() != nil || errors.Is(closeErr, replay.ErrCut)) {
		return errors.Join(save.WriteFile(s.options.Save, s.World()), closeErr)
	}
	return errors.Join(err, closeErr, fmt.Errorf("nothing was saved to %s", s.options.Save))
}
