package replica

// Anybody can record a hello and send it again, from any address. So the first is answered
// with a cookie, which is a MAC of the address and the hello's nonce under a key of this
// server's alone, and nothing is kept. Only a hello that has that cookie inside its seal, which
// takes the token's key, can get a seat. No answer is longer than its hello.

import (
	"crypto/subtle"
	"encoding/binary"
	"maps"
	"math"
	"time"

	"github.com/biota/biota/internal/packet"
	"github.com/biota/biota/internal/seal"
	"github.com/biota/biota/replica/internal/wire"
	"github.com/biota/biota/transport"
)

// cookieLife is how long a cookie is good for, at least. It is good for twice that at most.
const cookieLife = 10 * time.Second

// gate decides who gets into a room.
type gate struct {
	room   *room
	tag    wire.RoomTag
	keys   roomKeys
	params wire.Params
	own    seal.Key // random, for cookies and probes

	spent    map[seal.Key]spentToken // by their keys, until they expire
	floor    int64                   // the latest expiry of a token that was forgotten, in Unix milliseconds
	clock    int64                   // likewise the time, but never before floor, or such a token would be good again
	prunedAt time.Duration
}

type spentToken struct {
	expires    int64
	connection uint32
}

func (g *gate) init(r *room, params wire.Params) {
	*g = gate{
		room: r, tag: wire.TagOf(r.config.Room), keys: r.config.Secret.forRoom(r.config.Room), params: params,
		own: seal.RandomKey(), spent: map[seal.Key]spentToken{}, floor: math.MinInt64,
	}
}

// setClock sets the time by which tokens expire. A spent token is forgotten some time after its
// expiry, when its client surely has its welcome.
func (g *gate) setClock(now time.Time) {
	const linger = time.Minute
	g.clock = max(now.UnixMilli(), g.floor)
	if g.room.time.now-g.prunedAt < linger {
		return
	}
	g.prunedAt = g.room.time.now
	maps.DeleteFunc(g.spent, func(_ seal.Key, t spentToken) bool {
		old := t.expires < g.clock-linger.Milliseconds()
		if old {
			g.floor = max(g.floor, t.expires)
		}
		return old
	})
}

// takeHello answers what follows the prefix in a packet of the given size.
func (g *gate) takeHello(from transport.Addr, data []byte, size int) error {
	r, socket := packet.NewReader(data), &g.room.socket
	ticket, sealed := r.Sized(wire.MaxTicket), r.Rest()
	if err := r.End(); err != nil {
		return err
	}
	token, err := g.keys.open(ticket)
	if err != nil {
		return err
	}
	body, err := helloCipher(&token.key, clientEnd).Open(socket.opened, sealed)
	if err != nil {
		return err
	}
	var hello wire.Hello
	if err := hello.Decode(body); err != nil {
		return err
	}
	answer := g.decide(from, &token, &hello)
	answer.Echo = hello.Nonce
	if p := helloCipher(&token.key, serverEnd).Seal(socket.sealed, answer.Append(socket.body)); len(p) <= size {
		socket.send(from, p)
	}
	return nil
}

func (g *gate) decide(from transport.Addr, token *claims, hello *wire.Hello) wire.Answer {
	r := g.room
	period := uint64(r.time.now / cookieLife)
	cookie, before := g.cookie(period, from, hello), g.cookie(period-1, from, hello)
	if subtle.ConstantTimeCompare(hello.Cookie[:], cookie[:])|subtle.ConstantTimeCompare(hello.Cookie[:], before[:]) == 0 {
		return wire.Answer{Verdict: wire.Challenge, Nonce: cookie}
	}
	spent, isSpent := g.spent[token.key]
	if c := r.seats.byID[spent.connection]; isSpent && c != nil && c.clientNonce == hello.Nonce {
		return g.welcome(c) // the last one was lost
	}
	var refusal wire.Goodbye
	switch mismatch := g.params.Mismatch(&hello.Params); {
	case mismatch != "":
		refusal = wire.Goodbye{Ending: wire.OtherBuild, Reason: mismatch}
	case isSpent:
		refusal = wire.Goodbye{Ending: wire.BadToken, Reason: "it has been used: get a new one"}
	case token.expires <= g.clock:
		refusal = wire.Goodbye{Ending: wire.BadToken, Reason: "it has expired: get a new one"}
	case !r.seats.hasRoomFor(token.user):
		refusal = wire.Goodbye{Ending: wire.Full}
	default:
		c := r.seats.admit(from, token, hello.Nonce)
		g.spent[token.key] = spentToken{token.expires, c.id}
		return g.welcome(c)
	}
	r.counts.Refused++
	r.config.Logger.Debug("a client was refused", "user", token.user, "address", from, "reason", describe(refusal))
	return wire.Answer{Verdict: wire.Refusal, Goodbye: refusal}
}

func (g *gate) welcome(c *connection) wire.Answer {
	config := &g.room.config
	return wire.Answer{
		Verdict: wire.Welcome, Nonce: c.serverNonce, Connection: c.id,
		Seat: c.seat, TickRate: config.TickRate, Timeout: uint64(config.Timeout.Milliseconds()),
	}
}

func (g *gate) cookie(period uint64, addr transport.Addr, hello *wire.Hello) wire.Nonce {
	mac := g.own.Derive(period, 0, "cookie "+string(hello.Nonce[:])+string(addr))
	return wire.Nonce(mac[:])
}

// probe returns what a connection's client must echo from an address, to show that it hears there.
func (g *gate) probe(c *connection, addr transport.Addr) uint64 {
	mac := g.own.Derive(uint64(c.id), c.moves, "probe "+string(addr))
	return binary.LittleEndian.Uint64(mac[:]) | 1
}
