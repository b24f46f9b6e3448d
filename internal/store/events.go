package store

import (
	"iter"
	"slices"
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

// events holds what was emitted in the running tick and in the one that ended last,
// in a queue for each type of event.
type events struct {
	queues []queue
	words  []unsafe.Pointer // of each queue's type
	order  lists[int]       // each event's queue
}

// queue is a lists of any type.
type queue interface {
	rotate()        // ends the tick
	set(from queue) // copies from, or empties the queue if from is nil
	blank() queue   // makes an empty queue of the same type
	last(i int) any // returns the i-th event of the tick that ended
}

// lists is the events of the running tick, and those of the one that ended.
type lists[E any] struct{ now, ended []E }

func (l *lists[E]) rotate() {
	clear(l.ended)
	l.now, l.ended = l.ended[:0], l.now
}

func (l *lists[E]) set(from queue) {
	var src lists[E]
	if from != nil {
		src = *from.(*lists[E])
	}
	l.now, l.ended = append(l.now[:0], src.now...), append(l.ended[:0], src.ended...)
}

func (l *lists[E]) blank() queue   { return new(lists[E]) }
func (l *lists[E]) last(i int) any { return l.ended[i] }

func (e *events) empty() bool { return len(e.order.now)+len(e.order.ended) == 0 }

func (e *events) rotate() {
	if e.empty() {
		return
	}
	e.order.rotate()
	for _, q := range e.queues {
		q.rotate()
	}
}

func (e *events) copyFrom(src *events) {
	if e.empty() && src.empty() {
		return
	}
	if n := min(len(e.words), len(src.words)); !slices.Equal(e.words[:n], src.words[:n]) {
		*e = events{} // CopyFrom has brought another world's queues
	}
	e.order.set(&src.order)
	for i := range max(len(e.queues), len(src.queues)) {
		if i >= len(src.queues) {
			e.queues[i].set(nil)
			continue
		}
		if i == len(e.queues) {
			e.queues, e.words = append(e.queues, src.queues[i].blank()), append(e.words, src.words[i])
		}
		e.queues[i].set(src.queues[i])
	}
}

func queueOf[E any](e *events) (*lists[E], int) {
	word := plan.Word[E]()
	for i, w := range e.words {
		if w == word {
			return e.queues[i].(*lists[E]), i
		}
	}
	return nil, len(e.queues)
}

// Emit adds an event to the running tick.
func Emit[E any](w *World, event E) {
	w.RefuseInParallel("Emit")
	e := &w.events
	q, i := queueOf[E](e)
	if q == nil {
		q = new(lists[E])
		e.queues, e.words = append(e.queues, q), append(e.words, plan.Word[E]())
	}
	q.now, e.order.now = append(q.now, event), append(e.order.now, i)
}

// Events yields the last tick's events of one type.
func Events[E any](w *World) iter.Seq[E] {
	return func(yield func(E) bool) {
		w.RefuseInParallel("Events")
		q, _ := queueOf[E](&w.events)
		for i := 0; q != nil && i < len(q.ended); i++ {
			if !yield(q.ended[i]) {
				return
			}
		}
	}
}

// LastEvents yields the last tick's events of all types, in the order of their
// emission. The world must not change meanwhile.
func (w *World) LastEvents() iter.Seq[any] {
	return func(yield func(any) bool) {
		e := &w.events
		var small [16]int
		next := lengthen(small[:0], len(e.queues))
		for _, i := range e.order.ended {
			if !yield(e.queues[i].last(next[i])) {
				return
			}
			next[i]++
		}
	}
}
