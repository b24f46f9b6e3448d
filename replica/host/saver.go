package host

import (
	"errors"
	"log/slog"
	"sync"

	"github.com/biota/biota"
	"github.com/biota/biota/save"
)

// saver commits a room's log between ticks, and waits for the disk on a goroutine of its own.
// It is nil for a room with no log.
type saver struct {
	log    *save.Log
	world  *biota.World
	logger *slog.Logger
	count  func() // an error

	commitFails bool
	committed   chan struct{}
	syncer      sync.WaitGroup
}

func startSaver(log *save.Log, w *biota.World, logger *slog.Logger, count func()) *saver {
	if log == nil {
		return nil
	}
	s := &saver{log: log, world: w, logger: logger, count: count, committed: make(chan struct{}, 1)}
	s.syncer.Go(func() {
		syncFails := false
		for range s.committed {
			s.note("sync", &syncFails, log.Sync())
		}
	})
	return s
}

func (s *saver) commit() {
	if s == nil {
		return
	}
	s.world.Sweep() // a commit refuses what the program has destroyed since the tick
	s.note("commit", &s.commitFails, s.log.Commit())
	select {
	case s.committed <- struct{}{}:
	default:
	}
}

// note counts every error, and logs only a change, since a full disk fails each second.
func (s *saver) note(step string, failing *bool, err error) {
	if err != nil {
		s.count()
	}
	switch {
	case err != nil && !*failing:
		s.logger.Error("the world is not being saved, and will be tried again", "step", step, "error", err)
	case err == nil && *failing:
		s.logger.Info("the world is being saved again", "step", step)
	}
	*failing = err != nil
}

// close syncs and closes the log, after a last commit if the world is whole.
func (s *saver) close(whole bool) (err error) {
	if s == nil {
		return nil
	}
	close(s.committed)
	s.syncer.Wait()
	if whole {
		err = s.commitLast()
	}
	if err = errors.Join(err, s.log.Close()); err != nil {
		s.count()
	}
	return err
}

// commitLast runs after the room's loop, and its sweep may still run the game's hooks.
func (s *saver) commitLast() (err error) {
	defer catchPanic(&err, s.logger)
	s.world.Sweep()
	return s.log.Commit()
}
