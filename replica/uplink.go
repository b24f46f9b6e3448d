package replica

import (
	"fmt"
	"time"

	"github.com/biota/biota/internal/packet"
	"github.com/biota/biota/internal/reliable"
	"github.com/biota/biota/internal/seal"
	"github.com/biota/biota/replica/internal/inputs"
	"github.com/biota/biota/replica/internal/wire"
	"github.com/biota/biota/transport"
)

const (
	dialTimeout = 10 * time.Second
	helloEvery  = 100 * time.Millisecond
	// messageEvery spaces the packets that go out for messages alone, well within the server's limit.
	messageEvery = 2 * time.Second / packetsPerSecond
)

// uplink is a client's way to its server: first the handshake, and then sealed packets.
type uplink struct {
	socket socket
	server transport.Addr
	token  Token
	hello  wire.Hello

	// From the welcome.
	channel        *seal.Channel // nil before that
	connection     uint32
	seat, tickRate int
	timeout        time.Duration

	messages  *reliable.Stream
	reply     wire.Reply // its Acks and its Probe last from one packet to the next
	roundTrip time.Duration

	sentAt, heardAt time.Duration
	newestAt        time.Duration // when the newest acknowledged packet came
	packet          []byte        // scratch memory
}

func (u *uplink) init(config ClientConfig, params wire.Params) {
	*u = uplink{
		socket: newSocket(config.Transport), server: config.Server, token: config.Token,
		hello: wire.Hello{Nonce: newNonce(), Params: params}, messages: newMessageStream(), sentAt: -helloEvery,
	}
}

func isHello(p []byte) bool { return len(p) > 0 && p[0] == seal.KindHello }

// takeAnswer returns the error that ends the client if it is refused, and the one that drops the packet.
func (u *uplink) takeAnswer(now time.Duration, p []byte) (refusal, drop error) {
	if u.channel != nil {
		return nil, seal.ErrReplayed
	}
	body, err := helloCipher(&u.token.key, serverEnd).Open(u.socket.opened, p)
	if err != nil {
		return nil, err
	}
	var a wire.Answer
	if err := a.Decode(body); err != nil {
		return nil, err
	}
	if a.Echo != u.hello.Nonce {
		return nil, seal.ErrReplayed
	}
	switch a.Verdict {
	case wire.Challenge:
		if a.Nonce != u.hello.Cookie {
			u.hello.Cookie, u.sentAt = a.Nonce, now-helloEvery
		}
	case wire.Refusal:
		return goodbyeError(a.Goodbye), nil
	case wire.Welcome:
		u.channel = newChannel(&u.token.key, u.hello.Nonce, a.Nonce, clientEnd)
		u.connection, u.seat, u.tickRate, u.timeout, u.heardAt = a.Connection, a.Seat, a.TickRate, time.Duration(a.Timeout)*time.Millisecond, now
	}
	return nil, nil
}

// open decodes a packet into s, and returns its number.
func (u *uplink) open(now time.Duration, p []byte, s *wire.State) (uint64, error) {
	if u.channel == nil {
		return 0, errForeign // it has overtaken the welcome, if it is the server's
	}
	body, number, err := u.channel.Open(u.socket.opened, p)
	if err != nil {
		return 0, err
	}
	if err := s.Decode(body); err != nil || number >= packet.MaxNumber {
		return 0, errMalformed
	}
	u.heardAt = now
	if s.Probe != 0 {
		u.reply.Probe = s.Probe
	}
	return number, nil
}

func (u *uplink) acknowledge(now time.Duration, number uint64) {
	if number >= u.reply.Acks.End() {
		u.newestAt = now
	}
	u.reply.Acks.Add(number)
}

func (u *uplink) checkSilence(now time.Duration) error {
	switch {
	case u.channel == nil && now >= dialTimeout:
		return fmt.Errorf("%w: the server at %q did not let this client in within %v: check the address, and that the token is of that server's secret and room",
			ErrTimeout, u.server, dialTimeout)
	case u.channel != nil && now-u.heardAt >= u.timeout:
		return fmt.Errorf("%w: the server was silent for %v", ErrTimeout, u.timeout)
	}
	return nil
}

// send sends a packet if one is due, as it is after each tick.
func (u *uplink) send(now time.Duration, log *inputs.Log, ticked bool) {
	waited := now - u.sentAt
	if u.channel == nil {
		if waited >= helloEvery {
			u.packet = packet.AppendSized(wire.AppendPrefix(u.packet[:0], u.token.room, 0), u.token.ticket)
			u.transmit(now, helloCipher(&u.token.key, clientEnd).Seal(u.socket.sealed, u.hello.Append(u.socket.body)))
		}
		return
	}
	tick := time.Second / time.Duration(u.tickRate)
	if ticked || waited >= 2*tick || waited >= messageEvery && u.messages.Due(now, u.roundTrip+tick) {
		u.reply.Inputs = log.Pack()
		u.sendReply(now, 1)
	}
}

// sendGoodbye also sends the last messages, if they fit.
func (u *uplink) sendGoodbye(now time.Duration) {
	if u.channel != nil {
		u.reply.Inputs, u.reply.Leaving = wire.Inputs{}, true
		u.sendReply(now, goodbyeCopies)
	}
}

func (u *uplink) sendReply(now time.Duration, copies int) {
	u.reply.AckDelay = uint64(min(now-u.newestAt, time.Hour).Milliseconds())
	body := u.reply.Append(u.socket.body)
	room := transport.MaxPacket - wire.PrefixSize - seal.Overhead - len(body)
	body = u.messages.Append(body, room, now, u.roundTrip+time.Second/time.Duration(u.tickRate))
	u.reply.Probe = 0 // if this is lost, the server asks again
	for range copies {
		u.packet = wire.AppendPrefix(u.packet[:0], u.token.room, u.connection)
		u.transmit(now, u.channel.Seal(u.socket.sealed, body))
	}
}

// transmit sends u.packet with a sealed part after it.
func (u *uplink) transmit(now time.Duration, sealed []byte) {
	u.packet, u.sentAt = append(u.packet, sealed...), now
	u.socket.send(u.server, u.packet)
}
