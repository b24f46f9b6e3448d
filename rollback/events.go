package rollback

import (
	"fmt"
	"iter"

	"github.com/biota/biota/rollback/internal/timeline"
)

// Status is what has become of an event.
type Status uint8

// Each event is delivered once as Predicted, and later once more as Confirmed or
// Cancelled. Both can come from the same Update. A session that is leaving
// delivers no more.
const (
	Predicted = Status(timeline.Predicted)
	Confirmed = Status(timeline.Confirmed)
	Cancelled = Status(timeline.Cancelled)
)

// String returns the status as a lower-case word.
func (s Status) String() string {
	switch s {
	case Predicted:
		return "predicted"
	case Confirmed:
		return "confirmed"
	case Cancelled:
		return "cancelled"
	}
	return fmt.Sprintf("Status(%d)", uint8(s))
}

// Event is a delivery of what a step gave to biota.Emit. Two runs of a tick emit
// the same event if the values are equal.
type Event[E comparable] struct {
	Value  E
	Status Status
	Tick   uint64 // the world's tick during the step
	ID     uint64 // the same in both deliveries, and unique in the session
}

// Events yields the last Update's deliveries of type E, in order. Use it in place
// of biota.Events, which knows nothing of rollbacks.
func Events[E, I comparable](s *Session[I]) iter.Seq[Event[E]] {
	return func(yield func(Event[E]) bool) {
		for _, e := range s.node.matchCopy.timeline.Events {
			if value, ok := e.Value.(E); ok && !yield(Event[E]{value, Status(e.Status), e.Tick, e.ID}) {
				return
			}
		}
	}
}

// ConfirmedEvents yields the events of type E that the last Update confirmed,
// for what cannot be taken back. They come about a round trip after the step.
func ConfirmedEvents[E, I comparable](s *Session[I]) iter.Seq[E] {
	return func(yield func(E) bool) {
		for e := range Events[E](s) {
			if e.Status == Confirmed && !yield(e.Value) {
				return
			}
		}
	}
}
