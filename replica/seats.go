package replica

import (
	"cmp"
	"encoding/binary"
	"slices"

	"golang.org/x/time/rate"

	"github.com/biota/biota/replica/internal/inputs"
	"github.com/biota/biota/replica/internal/wire"
	"github.com/biota/biota/transport"
)

// goodbyeCopies is how often a goodbye is sent at once, since none is acknowledged.
const goodbyeCopies = 3

// seats is a room's connections. One that has ended is kept for a Timeout more, to tell a client
// that missed its goodbye.
type seats struct {
	room   *room
	taken  []*connection // in the order of their seats
	byUser map[string]*connection
	byID   map[uint32]*connection // with those that have ended
	ended  []*connection          // oldest first
	unread []*connection          // those that may have messages to take
}

func (s *seats) init(r *room) {
	*s = seats{room: r, byUser: map[string]*connection{}, byID: map[uint32]*connection{}}
}

func (s *seats) index(seat int) (int, bool) {
	return slices.BinarySearchFunc(s.taken, seat, func(c *connection, seat int) int { return cmp.Compare(c.seat, seat) })
}

// at returns the connection in a seat, or nil.
func (s *seats) at(seat int) *connection {
	if i, ok := s.index(seat); ok {
		return s.taken[i]
	}
	return nil
}

func (s *seats) hasRoomFor(user string) bool {
	return len(s.taken) < s.room.config.Seats || s.byUser[user] != nil
}

// admit gives a user the lowest free seat, or the one that they have.
func (s *seats) admit(addr transport.Addr, token *claims, nonce wire.Nonce) *connection {
	r, old := s.room, s.byUser[token.user]
	if old != nil && old.goodbye.Ending != 0 { // it has no seat to hand on
		s.remove(old)
		old = nil
	}
	c := s.connect(addr, token, nonce)
	s.byUser[c.user], s.byID[c.id] = c, c
	r.counts.Joined++
	if old != nil {
		i, _ := s.index(old.seat)
		c.seat, s.taken[i] = old.seat, c
		old.goodbye = wire.Goodbye{Ending: wire.Replaced}
		s.dismiss(old)
		r.config.Logger.Info("a client took over its user's seat", "seat", c.seat, "user", c.user, "address", addr)
		return c
	}
	for c.seat < len(s.taken) && s.taken[c.seat].seat == c.seat {
		c.seat++
	}
	s.taken = slices.Insert(s.taken, c.seat, c)
	r.config.Logger.Info("a client joined", "seat", c.seat, "user", c.user, "address", addr)
	if r.rules.join != nil {
		r.rules.join(r.world, c.seat, c.user)
		r.world.Sweep()
	}
	return c
}

func (s *seats) connect(addr transport.Addr, token *claims, nonce wire.Nonce) *connection {
	r := s.room
	packets := packetsPerSecond + 2*r.config.TickRate
	c := &connection{
		packetRate: rate.NewLimiter(rate.Limit(packets), packets), messageRate: rate.NewLimiter(messagesPerSecond, messagesPerSecond),
		room: r, user: token.user, inputs: inputs.NewQueue(r.rules.inputSize, r.config.TickRate), messages: newMessageStream(),
		path: path{addr: addr, clientNonce: nonce, serverNonce: newNonce(), heardAt: r.time.now},
	}
	c.channel = newChannel(&token.key, c.clientNonce, c.serverNonce, serverEnd)
	c.stream = r.source.NewStream(c, r.config.TickRate, r.config.Budget)
	for c.id == 0 || s.byID[c.id] != nil {
		random := newNonce()
		c.id = binary.LittleEndian.Uint32(random[:])
	}
	return c
}

func (s *seats) kick(seat int, reason string) {
	if c := s.at(seat); c != nil && c.goodbye.Ending == 0 {
		c.goodbye = wire.Goodbye{Ending: wire.Kicked, Reason: reason}
	}
}

// takeMessages moves the messages that are complete to the room's list.
func (s *seats) takeMessages() {
	s.unread = slices.DeleteFunc(s.unread, func(c *connection) bool {
		c.unread = c.stream != nil && c.takeMessages()
		return !c.unread
	})
}

// endSilent gives a goodbye to each client that has been silent for too long.
func (s *seats) endSilent() {
	r := s.room
	for _, c := range s.taken {
		if c.goodbye.Ending == 0 && r.time.now-c.heardAt >= r.config.Timeout {
			c.goodbye = wire.Goodbye{Ending: wire.TimedOut, Reason: "the server did not hear from it for " + r.config.Timeout.String()}
			r.counts.TimedOut++
		}
	}
}

// removeEnded removes the clients that have their goodbyes.
func (s *seats) removeEnded() {
	r := s.room
	for i := 0; i < len(s.taken); i++ {
		if c := s.taken[i]; c.goodbye.Ending != 0 {
			s.remove(c)
			i = -1 // Leave may have kicked an earlier seat
		}
	}
	for ; len(s.ended) > 0 && r.time.now-s.ended[0].heardAt >= r.config.Timeout; s.ended = s.ended[1:] {
		delete(s.byID, s.ended[0].id)
		s.ended[0] = nil
	}
}

// remove frees the seat of a connection that has its goodbye.
func (s *seats) remove(c *connection) {
	r := s.room
	i, _ := s.index(c.seat)
	s.taken = slices.Delete(s.taken, i, i+1)
	delete(s.byUser, c.user)
	s.dismiss(c)
	r.config.Logger.Info("a client left", "seat", c.seat, "user", c.user, "reason", describe(c.goodbye))
	r.rules.setInput(c.seat, nil, nil)
	r.runLeave(c.seat)
}

// dismiss ends a connection that has its goodbye, and no seat any more.
func (s *seats) dismiss(c *connection) {
	c.sendGoodbye(goodbyeCopies)
	c.stream.Close()
	c.stream, c.messages, c.inputs, c.heardAt = nil, nil, inputs.Queue{}, s.room.time.now
	s.ended = append(s.ended, c)
}

// dismissAll tells every client that the room has ended, and returns their seats.
func (s *seats) dismissAll(reason string) (seats []int) {
	for _, c := range s.taken {
		if c.goodbye.Ending == 0 {
			c.goodbye = wire.Goodbye{Ending: wire.Stopped, Reason: reason}
		}
		c.sendGoodbye(goodbyeCopies)
		seats = append(seats, c.seat)
	}
	s.init(s.room)
	return seats
}
