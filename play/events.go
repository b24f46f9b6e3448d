package play

import (
	"iter"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/bridge"
)

// Event is a driver's delivery of what a step gave to [biota.Emit]. A driver that does not
// wait for confirmation delivers each once, with both New and Confirmed set. Games read
// them with [Events] and [ConfirmedEvents].
type Event struct {
	Value     any
	New       bool // the game has not heard of it before
	Confirmed bool // no rollback can take it back
}

// EventSource is a [Session] or a [Driver], or a frame of package play/ebitengine.
type EventSource interface{ Events() []Event }

// Events yields the last update's events of type E, for sounds and effects. Each comes
// once, however often its tick is played, and as early as it can: online it may rest on
// a guess that turns out wrong.
func Events[E any](from EventSource) iter.Seq[E] {
	return eventsWhere[E](from, func(e Event) bool { return e.New })
}

// ConfirmedEvents is [Events] for what cannot be taken back, such as a victory tune. In a
// rollback match they come about a round trip later, and only if they did happen.
func ConfirmedEvents[E any](from EventSource) iter.Seq[E] {
	return eventsWhere[E](from, func(e Event) bool { return e.Confirmed })
}

func eventsWhere[E any](from EventSource, wanted func(Event) bool) iter.Seq[E] {
	return func(yield func(E) bool) {
		for _, e := range from.Events() {
			if value, ok := e.Value.(E); ok && wanted(e) && !yield(value) {
				return
			}
		}
	}
}

// appendLastTick adds the events of the tick that w has just ended.
func appendLastTick(events []Event, w *biota.World) []Event {
	for value := range bridge.Store(w).LastEvents() {
		events = append(events, Event{Value: value, New: true, Confirmed: true})
	}
	return events
}
