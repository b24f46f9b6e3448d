package timeline

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/biota/biota/internal/bridge"
	"github.com/biota/biota/internal/store"
)

// A tick may run many times, but the game must hear of each event once. A tick's entry
// lists the events that any run of its tick has emitted. A new run is matched with
// that list by value, and only what is new is delivered as Predicted. When the tick
// is confirmed, the events of its last run are Confirmed and the rest Cancelled.

// Status is what has become of an event.
type Status uint8

// An event is first Predicted, and then one of the others.
const (
	Predicted Status = iota + 1
	Confirmed
	Cancelled
)

// Event is one delivery.
type Event struct {
	Value    any
	Tick, ID uint64
	Status   Status
}

// pending is an event that some run of its tick has emitted. It is resolved only
// when the tick is confirmed, so one that a correction removes and another
// brings back is not delivered twice.
type pending struct {
	value, key any
	id         uint64
	order      int // its place in the latest run, or withdrawn
}

const withdrawn = math.MaxInt

// nanKey stands for an event that holds a NaN, and so does not equal itself.
type nanKey string

func keyOf(value any) any {
	if self := value; self != value {
		return nanKey(fmt.Sprintf("%#v", value))
	}
	return value
}

func (e *entry) withdrawEvents() {
	for i := range e.events {
		e.events[i].order = withdrawn
	}
}

// collectEvents matches the events of the tick just run with those of its earlier runs.
func (t *Timeline) collectEvents(tick uint64) {
	e := t.at(tick)
	e.withdrawEvents()
	earlier, next, order := len(e.events), 0, 0
	var unmatched map[any][]int // built only when the runs differ
	// Naming the package lets the compiler inline the iterator, so the loop allocates nothing.
	for value := range (*store.World).LastEvents(bridge.Store(t.World)) {
		key := keyOf(value)
		order++
		if next < earlier && e.events[next].key == key {
			e.events[next].order = order
			next++
			continue
		}
		if next < earlier {
			for unmatched = map[any][]int{}; next < earlier; next++ {
				k := e.events[next].key
				unmatched[k] = append(unmatched[k], next)
			}
		}
		if same := unmatched[key]; len(same) > 0 {
			e.events[same[0]].order, unmatched[key] = order, same[1:]
			continue
		}
		t.lastEvent++
		e.events = append(e.events, pending{value, key, t.lastEvent, order})
		t.Events = append(t.Events, Event{value, tick, t.lastEvent, Predicted})
	}
}

// resolveEvents confirms a tick's events in the order of its last run, which is the
// same on every peer, and cancels the rest.
func (t *Timeline) resolveEvents(tick uint64) {
	e := t.at(tick)
	slices.SortStableFunc(e.events, func(a, b pending) int { return cmp.Compare(a.order, b.order) })
	for _, ev := range e.events {
		status := Cancelled
		if ev.order != withdrawn {
			status = Confirmed
		}
		t.Events = append(t.Events, Event{ev.value, tick, ev.id, status})
	}
	clear(e.events)
	e.events = e.events[:0]
}
