package rollback

import (
	"fmt"

	"github.com/biota/biota/replay"
)

// Record writes the confirmed ticks to w, which is new and for the same game and
// number of players. The caller closes it after the last Update.
//
// The replay has a checksum wherever the session takes one, and jumps where the
// session loads a state. If writing fails, play goes on and a RecordFailed notice
// says why.
func Record[I comparable](w *replay.Writer[I]) Option {
	return Option{func(s *settings) { s.record = w }}
}

type recording[I comparable] struct {
	writer   *replay.Writer[I] // nil if there is none, or once it has failed
	keyframe bool              // one is due
}

func (s *Session[I]) checkRecording(err error) {
	if err != nil {
		s.writer = nil
		s.notices = append(s.notices, Notice{Kind: RecordFailed, Tick: s.Confirmed(), Err: fmt.Errorf("rollback: %w", err)})
	}
}

// capture hands the confirmed state to one of the writer's methods.
func (s *Session[I]) capture(record func(replay.State) error) {
	s.keyframe = false
	s.line.Visit(s.Confirmed(), func() {
		state, err := replay.Capture(s.world)
		if err == nil {
			err = record(state)
		}
		s.checkRecording(err)
	})
}

func (s *Session[I]) recordJump() {
	if s.writer != nil {
		s.capture(s.writer.Jump)
	}
}

// recordKeyframe comes after a frame's ticks, since it rolls the world back.
func (s *Session[I]) recordKeyframe() {
	if s.writer != nil && s.keyframe {
		s.capture(s.writer.Keyframe)
	}
}

func (s *Session[I]) recordTick(tick uint64, row []byte) {
	if s.writer == nil {
		return
	}
	_, due := s.writer.Due(tick + 1)
	s.keyframe = s.keyframe || due || tick+1 == s.stop
	err := s.writer.Inputs(s.decodeRow(row))
	if sum, ok := s.line.Sum(tick + 1); ok && err == nil {
		err = s.writer.Checksum(sum)
	}
	s.checkRecording(err)
}
