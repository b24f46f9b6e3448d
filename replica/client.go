package replica

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/replica/internal/wire"
	"github.com/biota/biota/transport"
)

// ClientConfig sets up a client.
type ClientConfig struct {
	// Transport is the way to the server. The client never closes it.
	Transport transport.Transport
	// Server is the server's address on that.
	Server transport.Addr
	// Token is from the game's backend. Each client needs a new one.
	Token Token
	// World is a world of the game's schema, for its options and services. It is Reset. If it is
	// nil, the client makes one.
	World *biota.World
	// MaxMemory is about how many bytes the client may use for what the server sends; 256 MiB if zero.
	MaxMemory int64
}

// Client is one player's end of a game that a server runs. One goroutine at a time may use it
// and its world.
type Client[I comparable] struct {
	core  client
	codec *inputCodec[I]
	input []byte // scratch memory
}

// NewClient returns a client that starts to ask for a seat in its first Update. It never runs
// the game's Setup or Step.
func NewClient[I comparable](game Game[I], config ClientConfig) (*Client[I], error) {
	switch {
	case config.Transport == nil:
		return nil, errors.New("replica: the config has no Transport: give it one, such as from udp.Listen")
	case config.Token.ticket == "":
		return nil, errors.New("replica: the config has no Token: get one from the game's backend, which calls NewToken")
	case len(config.Token.ticket) > wire.MaxTicket:
		return nil, fmt.Errorf("replica: the token's user has a name of over %d bytes: make one for a shorter name", wire.MaxUser)
	case config.MaxMemory < 0:
		return nil, fmt.Errorf("replica: the config has a MaxMemory of %d: give it some bytes, or 0 for 256 MiB", config.MaxMemory)
	}
	config.MaxMemory = cmp.Or(config.MaxMemory, 256<<20)
	codec, params, err := game.prepare(config.World)
	if err != nil {
		return nil, err
	}
	if config.World != nil {
		config.World.Reset()
	} else if config.World, err = biota.NewWorld(game.Schema); err != nil {
		return nil, err
	}
	c := &Client[I]{codec: codec}
	var predict func(input []byte)
	if game.Predict != nil {
		predict = func(input []byte) { game.Predict(config.World, c.core.uplink.seat, codec.decode(input)) }
	}
	c.core.init(config, params, codec.Size(), predict)
	return c, nil
}

// Update reads what has arrived and brings the world up to date. Once the client is in, it calls
// input for each tick that is due, at most a quarter of a second of them, predicts those, and sends
// them. A nil input gives zero values. Call it once a frame. It is a boundary.
//
// An error ends the client, and each later call returns it again. It wraps [ErrRefused],
// [ErrTimeout] or [ErrClosed], unless the server has sent more than MaxMemory allows.
func (c *Client[I]) Update(now time.Time, input func() I) error {
	return c.core.update(now, func() []byte {
		var v I
		if input != nil {
			v = input()
		}
		if err := c.codec.Check(v); err != nil {
			panic("replica: " + err.Error())
		}
		// The server will do the same, so the prediction had better.
		c.input = c.codec.Append(c.input[:0], c.codec.filtered(v, c.core.mirror))
		return c.input
	})
}

// Seat returns the client's seat. It reports false until the client is in, and has what it controls.
func (c *Client[I]) Seat() (int, bool) {
	if !c.core.isIn() {
		return 0, false
	}
	return c.core.uplink.seat, true
}

// World returns the client's world, which is always the same one: the newest state received, with the
// inputs predicted that the server has yet to confirm. What the program changes in it is taken back when
// the next state arrives, so set the fields tagged - in OnLoad, which runs for all that arrives or changes.
// Create objects in it only in Predict: any other may take the handle of an object that the client cannot see.
func (c *Client[I]) World() *biota.World { return c.core.world }

// Draw calls draw with the world as it should look at a time. The lerp and angle fields of others'
// objects are blended between states received, a little in the past. Those of controlled objects are
// blended between the last two predicted ticks, and take a moment to follow a correction. Afterwards
// the world is put back, as by [biota.World.Interpolate].
func (c *Client[I]) Draw(now time.Time, draw func()) { c.core.draw(now, draw) }

// Drawn returns the server's tick at which Draw shows others, to the nearest whole one, as of the
// last Update or Draw. Put it in the input for hit tests in the past.
func (c *Client[I]) Drawn() uint64 { return c.core.drawnTick() }

// Changes returns the objects that were Created and Destroyed in the world in the last Update, in
// ID order. Predicted ones count, and may come and go again under another handle. The slice is good
// until the next Update.
func (c *Client[I]) Changes() []biota.Change { return c.core.changes.list }

// Send queues a copy of a message for the server, which gets it once and in order for as long as the
// client stays in. m's type must be registered with [biota.RegisterValue]. It can return
// [ErrTooLong] or [ErrTooFast], and after the client has ended, the error that ended it.
func (c *Client[I]) Send(m any) error {
	if c.core.err != nil {
		return c.core.err
	}
	return c.core.codec.send(c.core.uplink.messages, m, true)
}

// Messages returns those that came in the last Update, even if that ended the client. The slice is good
// until the next Update.
func (c *Client[I]) Messages() []Message { return c.core.received }

// Leave tells the server that the seat is free. Later calls of Update return [ErrClosed].
func (c *Client[I]) Leave() { c.core.leave(fmt.Errorf("%w: this client has left", ErrClosed)) }

// Stats returns the client's counts.
func (c *Client[I]) Stats() ClientStats {
	core := &c.core
	return ClientStats{
		Traffic: core.uplink.socket.traffic, TickRate: core.uplink.tickRate, RoundTrip: core.uplink.roundTrip,
		Predicted: core.prediction.ahead(), Corrections: core.prediction.smoother.corrections,
	}
}

// Events yields the events of type E that Predict emitted in the last Update, for inputs that it had
// not run before. So each is yielded once, at once, and may turn out not to have happened. Step's
// events stay on the server.
func Events[E, I comparable](c *Client[I]) iter.Seq[E] {
	return func(yield func(E) bool) {
		for _, event := range c.core.prediction.events {
			if e, ok := event.(E); ok && !yield(e) {
				return
			}
		}
	}
}
