package relay

import (
	"sync"

	"github.com/biota/biota/transport/internal/frame"
	"github.com/biota/biota/transport/internal/queue"
)

// room is in Relay.rooms exactly while it has a member. members is written under
// both the relay's lock and the room's, so either is enough to read it.
type room struct {
	name    string
	mu      sync.Mutex
	members map[string]*member
}

// join adds m to the room that hello names, or returns the refusal to send it.
//
// If the name is in use, a new client takes it over: the holder may be a crashed
// run of the same game. A reconnecting client takes it over only from its own old
// connection, or two live clients would evict each other for ever.
func (r *Relay) join(m *member, hello *frame.Frame) *frame.Frame {
	m.name, m.client = string(hello.Name), hello.Client
	r.mu.Lock()
	defer r.mu.Unlock()
	rm := r.rooms[string(hello.Room)]
	if rm == nil {
		if len(r.rooms) >= r.config.Rooms {
			return refusal(frame.Full, "the relay is at its limit of %d rooms", r.config.Rooms)
		}
		rm = &room{name: string(hello.Room), members: map[string]*member{}}
		r.rooms[rm.name] = rm
	}
	switch old := rm.members[m.name]; {
	case old == nil && len(rm.members) >= r.config.Members:
		return refusal(frame.Full, "the room is at its limit of %d members", r.config.Members)
	case old == nil:
		r.memberCount++
	case old.client == m.client:
		old.end(refusal(frame.Retry, "this client has opened another connection"))
	case hello.Resume:
		return replaced(m.name)
	default:
		old.end(replaced(m.name))
	}
	rm.mu.Lock()
	defer rm.mu.Unlock()
	rm.members[m.name], m.room = m, rm
	return nil
}

func replaced(name string) *frame.Frame {
	return refusal(frame.Replaced, "another client has joined the room as %q: give each its own name", name)
}

func (r *Relay) leave(m *member) {
	r.mu.Lock()
	defer r.mu.Unlock()
	rm := m.room
	if rm == nil || rm.members[m.name] != m {
		return
	}
	rm.mu.Lock()
	defer rm.mu.Unlock()
	delete(rm.members, m.name)
	r.memberCount--
	if len(rm.members) == 0 {
		delete(r.rooms, rm.name)
	}
}

// forward never waits for the receiver. The relay writes the sender's name
// itself, so one member cannot impersonate another.
func (r *Relay) forward(from *member, name, packet []byte) {
	rm := from.room
	rm.mu.Lock()
	to, inRoom := rm.members[string(name)], rm.members[from.name] == from
	rm.mu.Unlock()
	switch {
	case to == nil || !inRoom:
		r.unrouted.Add(1)
	case queue.Push(to.outbox, from.name, packet):
		r.forwarded.Add(1)
	default:
		r.overflowed.Add(1)
	}
}
