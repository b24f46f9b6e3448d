package replica

import (
	"slices"
	"time"
	"unsafe"

	"golang.org/x/time/rate"

	"github.com/biota/biota/internal/link"
	"github.com/biota/biota/internal/reliable"
	"github.com/biota/biota/internal/seal"
	"github.com/biota/biota/replica/internal/inputs"
	"github.com/biota/biota/replica/internal/publish"
	"github.com/biota/biota/replica/internal/wire"
	"github.com/biota/biota/transport"
)

const (
	// A client may send so many packets a second, and two more for each tick.
	packetsPerSecond = 240
	// It may send so many messages a second. Each KiB that one takes in memory counts as another.
	// More than that wait their turn, and hold up the client alone.
	messagesPerSecond = 300

	// quietAfter is the silence after which a client is sent no more than a heartbeat. It is
	// longer than the second between the timers of a browser's hidden tab.
	quietAfter = 1500 * time.Millisecond
)

// connection is a client as its room sees it.
type connection struct {
	room *room
	seat int
	user string
	path
	goodbye wire.Goodbye // set once it is to end

	// These are dropped when it has ended.
	stream   *publish.Stream
	inputs   inputs.Queue
	messages *reliable.Stream

	packetRate, messageRate *rate.Limiter // each allows a second's worth at once
	unread                  bool          // it is in the seats' list of that name
}

// path is the sealed way to a client.
type path struct {
	id                       uint32
	clientNonce, serverNonce wire.Nonce
	channel                  *seal.Channel
	addr                     transport.Addr
	moves                    uint64 // how often that has changed

	opened    uint64        // one past the number of the client's newest packet
	acked     uint64        // and of our newest that it has acknowledged
	heardAt   time.Duration // when that last rose, or the connection began or ended
	roundTrip time.Duration
	bytesSent uint64
}

// take handles the sealed part of a packet of the given size.
func (c *connection) take(from transport.Addr, sealed []byte, size int) error {
	r := c.room
	body, number, err := c.channel.Open(r.socket.opened, sealed)
	if err != nil {
		return err
	}
	if !c.packetRate.AllowN(r.time.instant(), 1) {
		return errExcess
	}
	reply := &r.scratch.reply
	if err := reply.Decode(body); err != nil {
		return err
	}
	if c.stream == nil {
		if !reply.Leaving {
			c.sendGoodbye(1)
		}
		return nil
	}
	if err := c.takeReply(reply); err != nil {
		return err
	}
	if number >= c.opened {
		c.opened = number + 1
		if from != c.addr {
			c.considerMove(from, reply.Probe, size)
		}
	}
	return nil
}

func (c *connection) takeReply(reply *wire.Reply) error {
	r := c.room
	all, fresh, err := c.inputs.Unpack(r.scratch.inputs, &reply.Inputs)
	r.scratch.inputs = all
	if err != nil || reply.Acks.End() > c.channel.Next() {
		return errMalformed
	}
	for input := range slices.Chunk(fresh, max(r.rules.inputSize, 1)) {
		if err := r.rules.checkInput(input); err != nil {
			return err
		}
	}
	if err := c.messages.Receive(reply.Messages); err != nil {
		return err
	}
	if len(reply.Messages) > 0 && !c.unread {
		c.unread, r.seats.unread = true, append(r.seats.unread, c)
	}
	c.inputs.Add(&reply.Inputs, fresh, &r.inputCounts)
	if reply.Acks.End() > c.acked {
		c.acked, c.heardAt = reply.Acks.End(), r.time.now
	}
	if sentAt, isNews := c.stream.Acknowledge(reply.Acks); isNews {
		c.roundTrip = link.SmoothRoundTrip(c.roundTrip, max(r.time.now-sentAt-time.Duration(reply.AckDelay)*time.Millisecond, 1))
	}
	if reply.Leaving && c.goodbye.Ending == 0 {
		c.goodbye = wire.Goodbye{Ending: wire.Stopped, Reason: "it has said goodbye"}
	}
	return nil
}

// considerMove follows a client to a new address, once it has shown that it hears there. Or else
// it could aim its states at a stranger, and so could anybody who raced it with copies of its packets.
func (c *connection) considerMove(to transport.Addr, echo uint64, size int) {
	r := c.room
	probe := r.gate.probe(c, to)
	if echo == probe {
		c.addr = to
		c.moves++
		r.config.Logger.Debug("a client moved", "seat", c.seat, "user", c.user, "address", to)
	} else if p := c.seal(&wire.State{Frame: r.frame, Probe: probe}); len(p) <= size {
		r.socket.send(to, p)
	}
}

// takeMessages reports whether some may be left for later.
func (c *connection) takeMessages() bool {
	r, now := c.room, c.room.time.instant()
	for c.messageRate.TokensAt(now) > 0 {
		data, ok := c.messages.Next()
		if !ok {
			return false
		}
		m, memory, err := r.codec.decode(data)
		// The cost is known only now, so it is run up as a debt, in parts no larger than a limiter takes.
		for cost := 1 + int(memory>>10); cost > 0; cost -= messagesPerSecond {
			c.messageRate.ReserveN(now, min(cost, messagesPerSecond))
		}
		if err != nil {
			r.socket.traffic.Dropped.count(err)
			continue
		}
		r.codec.redactor.Redact(anyType, unsafe.Pointer(&m), true, 0)
		r.filter.apply(anyType, unsafe.Pointer(&m), c.stream)
		r.received = append(r.received, Message{c.seat, m})
	}
	return true
}

func (c *connection) sendTick() {
	r := c.room
	c.stream.Send(&publish.Tick{
		Now: r.time.now, WorldTick: r.world.Tick(), Used: c.inputs.Used,
		Silent: r.time.now-c.heardAt > quietAfter+2*time.Second/time.Duration(r.config.TickRate)+c.roundTrip,
		Report: wire.Report{Present: true, Received: c.inputs.Received, Spare: uint64(c.inputs.Spare()), RoundTrip: uint64(c.roundTrip.Milliseconds())},
	})
}

// sendGoodbye also sends the last messages, if they fit.
func (c *connection) sendGoodbye(copies int) {
	state := wire.State{Frame: c.room.frame, Goodbye: c.goodbye}
	if c.messages != nil {
		state.Messages = c.AppendMessages(nil, wire.MaxPayload-wire.MaxReason)
	}
	for range copies {
		c.Transmit(&state)
	}
}

func (c *connection) seal(s *wire.State) []byte {
	socket := &c.room.socket
	return c.channel.Seal(socket.sealed, s.Append(socket.body))
}

// Transmit implements [publish.Link].
func (c *connection) Transmit(s *wire.State) (number uint64, size int) {
	number = c.channel.Next()
	p := c.seal(s)
	c.room.socket.send(c.addr, p)
	c.bytesSent += uint64(len(p))
	return number, len(p)
}

// AppendMessages implements [publish.Link].
func (c *connection) AppendMessages(dst []byte, room int) []byte {
	// The client answers with its next tick.
	return c.messages.Append(dst, room, c.room.time.now, c.roundTrip+time.Second/time.Duration(c.room.config.TickRate))
}
