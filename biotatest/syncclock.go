package biotatest

import (
	"errors"
	"slices"
	"time"
)

// A game that reads the wall clock in whole seconds usually gives the same state when
// a tick is played again at once. So the delayed world waits for the next second, and
// only then plays the ticks that the reference world has played.

// catchUp waits for the next second, and plays the delayed world to the latest checkpoint.
func (s *syncTester[I]) catchUp() error {
	awaitNextSecond()
	return s.playDelayed()
}

func awaitNextSecond() {
	for second := time.Now().Unix(); time.Now().Unix() == second; {
		time.Sleep(time.Second - time.Duration(time.Now().Nanosecond()))
	}
}

// earliestMismatch returns m, or a mismatch in an earlier tick. A read of the clock
// shows only when the second changes, which may be long after the game first read it.
func (s *syncTester[I]) earliestMismatch(m *Mismatch) (first *Mismatch) {
	first = m
	defer func() { _ = recover() }() // m stands, whatever else goes wrong
	// A jump may repeat ticks, so they are compared by their indexes in checkpoints.
	found := len(s.checkpoints) - 1 - int(s.latest().tick-m.Tick)
	earlier, ok := errors.AsType[*Mismatch](s.playDelayed())
	at := s.delayedAt
	if !ok || at >= found || s.checkpoints[at+1].jump {
		return m
	}
	// A tick that only reads a global differs now too, but the one that wrote it
	// says more. So the earlier tick must differ from itself.
	playOnce := func() uint64 {
		if s.load(s.loaded, s.checkpoints[at].save) != nil || s.advance(s.loaded, s.checkpoints[at+1].inputs) != nil {
			return 0
		}
		return s.loaded.Checksum()
	}
	sum := playOnce()
	if awaitNextSecond(); playOnce() != sum {
		return earlier
	}
	return m
}

// playDelayed plays the delayed world to the latest checkpoint, and drops the
// checkpoints that no rollback needs.
func (s *syncTester[I]) playDelayed() (err error) {
	if s.delayed == nil {
		if s.delayed, err = s.newWorld(); err != nil {
			return err
		}
	}
	for _, want := range s.checkpoints[s.delayedAt+1:] {
		if want.jump {
			s.phase, s.tick, s.inputs = phaseJump, s.delayed.Tick(), nil
			err = s.load(s.delayed, want.save)
		} else {
			err = s.playAgain(phaseDelayed, s.delayed, want)
		}
		if err != nil {
			return err
		}
		s.delayedAt++
	}
	s.checkpoints = slices.Delete(s.checkpoints, 0, max(0, len(s.checkpoints)-deepRollbackTicks))
	s.checkpointBytes, s.delayedAt = 0, len(s.checkpoints)-1
	return nil
}
