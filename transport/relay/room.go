package relay

import (
	"sync"

	"github.com/biota/biota/transport/internal/frame"
	"github.com/biota/biota/transport/internal/queue"
)

// room is in its relay's table exactly while it has a member. seats changes
// under both locks, so either is enough to read it.
type room struct {
	name  string
	mu    sync.Mutex
	seats map[string]*member
}

// join seats m, or says why not.
//
// A new client takes a name from its holder, which may be the dead process
// that it restarts. A client that is reconnecting takes it only from itself:
// otherwise two live ones would throw each other out for ever.
func (r *Relay) join(m *member, hello *frame.Frame) *frame.Frame {
	m.name, m.client = string(hello.Name), hello.Client
	r.mu.Lock()
	defer r.mu.Unlock()
	rm := r.rooms[string(hello.Room)]
	if rm == nil {
		if len(r.rooms) >= r.config.Rooms {
			return refusal(frame.Full, "the relay is at its limit of %d rooms", r.config.Rooms)
		}
		rm = &room{name: string(hello.Room), seats: map[string]*member{}}
		r.rooms[rm.name] = rm
	}
	switch old := rm.seats[m.name]; {
	case old == nil && len(rm.seats) >= r.config.Members:
		return refusal(frame.Full, "the room is at its limit of %d members", r.config.Members)
	case old == nil:
		r.seated++
	case old.client == m.client:
		old.end(refusal(frame.Retry, "this client has opened another connection"))
	case hello.Resume:
		return replaced(m.name)
	default:
		old.end(replaced(m.name))
	}
	rm.mu.Lock()
	defer rm.mu.Unlock()
	rm.seats[m.name], m.room = m, rm
	return nil
}

func replaced(name string) *frame.Frame {
	return refusal(frame.Replaced, "another client has joined the room as %q: give each its own name", name)
}

func (r *Relay) leave(m *member) {
	r.mu.Lock()
	defer r.mu.Unlock()
	rm := m.room
	if rm == nil || rm.seats[m.name] != m {
		return
	}
	rm.mu.Lock()
	defer rm.mu.Unlock()
	delete(rm.seats, m.name)
	r.seated--
	if len(rm.seats) == 0 {
		delete(r.rooms, rm.name)
	}
}

// forward never waits for the receiver. The relay writes the sender's name
// itself, so one member cannot speak as another.
func (r *Relay) forward(from *member, name, packet []byte) {
	rm := from.room
	rm.mu.Lock()
	to, seated := rm.seats[string(name)], rm.seats[from.name] == from
	rm.mu.Unlock()
	switch {
	case to == nil || !seated:
		r.unrouted.Add(1)
	case queue.Push(to.outbox, from.name, packet):
		r.forwarded.Add(1)
	default:
		r.overflowed.Add(1)
	}
}
