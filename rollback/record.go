package rollback

import (
	"fmt"

	"github.com/biota/biota/replay"
	"github.com/biota/biota/sim"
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

// recorder writes confirmed ticks to a replay, until the first error.
type recorder[I comparable] struct {
	cfg       *config
	matchCopy *matchCopy
	notifier  *notifier

	writer      *replay.Writer[I] // nil if there is none, or once it has failed
	keyframeDue bool
}

func (r *recorder[I]) active() bool { return r.writer != nil }

// tick records a confirmed tick. The recorder must be active.
func (r *recorder[I]) tick(tick uint64, inputs []sim.Input[I]) {
	_, due := r.writer.Due(tick + 1)
	r.keyframeDue = r.keyframeDue || due || tick+1 == r.cfg.stopAt
	err := r.writer.Inputs(inputs)
	if sum, ok := r.matchCopy.timeline.Checksum(tick + 1); ok && err == nil {
		err = r.writer.Checksum(sum)
	}
	r.stopOn(err)
}

// jump records a world that does not follow from the ticks before it.
func (r *recorder[I]) jump() {
	if r.active() {
		r.capture(r.writer.Jump)
	}
}

// keyframe records one if it is due. It rolls the world back to do so, and
// therefore must come after a frame's ticks.
func (r *recorder[I]) keyframe() {
	if r.active() && r.keyframeDue {
		r.capture(r.writer.Keyframe)
	}
}

// capture hands the confirmed state to one of the writer's methods.
func (r *recorder[I]) capture(write func(replay.State) error) {
	r.keyframeDue = false
	timeline := r.matchCopy.timeline
	timeline.Visit(timeline.Confirmed(), func() {
		state, err := replay.Capture(r.matchCopy.world)
		if err == nil {
			err = write(state)
		}
		r.stopOn(err)
	})
}

func (r *recorder[I]) stopOn(err error) {
	if err != nil {
		r.writer = nil
		r.notifier.add(Notice{Kind: RecordFailed, Tick: r.matchCopy.timeline.Confirmed(), Err: fmt.Errorf("rollback: %w", err)})
	}
}
