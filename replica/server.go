package replica

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/bridge"
	"github.com/biota/biota/replica/internal/wire"
	"github.com/biota/biota/sim"
	"github.com/biota/biota/transport"
)

// ServerConfig sets up a server.
type ServerConfig struct {
	// Seats is how many clients may be in at once, from 1 to 65,536.
	Seats int
	// Transport is the way to the clients. [Combine] makes one of several, and a [Port] shares
	// one among rooms. The server never closes it.
	Transport transport.Transport
	// Secret and Room are those that the clients' tokens are made with.
	Secret Secret
	Room   string
	// World is a world of the game's schema, set up or loaded already. Leave is called for every
	// seat in it. If it is nil, the server makes one and runs Setup.
	World *biota.World
	// TickRate is the ticks in a second, up to 1,000; 30 if zero. A state goes out in each
	// tick, and clients learn the rate.
	TickRate int
	// Budget is the bytes a second to each client, whole packets counted; 64,000 if zero. It must
	// be at least 64 a tick.
	Budget int
	// Timeout is how long a client may stay silent before it loses its seat; 5 s if zero.
	Timeout time.Duration
	// Logger is told who comes and goes, and why. It may be nil.
	Logger *slog.Logger
}

// minBudget is the bytes of a tick that leave some room after a packet's header.
const minBudget = 64

// complete fills in the defaults, and checks the rest.
func (c *ServerConfig) complete() error {
	c.TickRate, c.Budget, c.Timeout = cmp.Or(c.TickRate, wire.DefaultTickRate), cmp.Or(c.Budget, 64_000), cmp.Or(c.Timeout, 5*time.Second)
	c.Logger = cmp.Or(c.Logger, slog.New(slog.DiscardHandler))
	switch {
	case c.Seats < 1 || c.Seats > wire.MaxSeats:
		return fmt.Errorf("replica: the config has %d Seats: give it from 1 to %d", c.Seats, wire.MaxSeats)
	case c.Transport == nil:
		return errors.New("replica: the config has no Transport: give it one, such as from udp.Listen")
	case c.Secret == Secret{}:
		return errors.New("replica: the config has no Secret: make one with NewSecret, and share it with what makes the tokens")
	case c.TickRate < 1 || c.TickRate > wire.MaxTickRate:
		return fmt.Errorf("replica: the config has a TickRate of %d: give it from 1 to %d, or 0 for 30", c.TickRate, wire.MaxTickRate)
	case c.Budget < minBudget*c.TickRate:
		return fmt.Errorf("replica: the config has a Budget of %d bytes a second: give it at least %d, which is %d a tick", c.Budget, minBudget*c.TickRate, minBudget)
	case c.Timeout < 2*time.Second/time.Duration(c.TickRate):
		return fmt.Errorf("replica: the config has a Timeout of %v: give it at least two ticks, or 0 for 5 s", c.Timeout)
	}
	return nil
}

// Server runs one room of a game. One goroutine at a time may use it and its world.
type Server[I comparable] struct{ room room }

// NewServer returns a server with no clients. A panic in Setup or Leave is returned as an error.
func NewServer[I comparable](game Game[I], config ServerConfig) (_ *Server[I], err error) {
	defer catchPanic(&err)
	if err := config.complete(); err != nil {
		return nil, err
	}
	if game.Step == nil {
		return nil, fmt.Errorf("replica: the game %q has no Step: give it one", game.Name)
	}
	codec, params, err := game.prepare(config.World)
	if err != nil {
		return nil, err
	}
	w := config.World
	if w == nil {
		if w, err = game.NewWorld(config.Seats); err != nil {
			return nil, err
		}
	}
	inputs := make([]sim.Input[I], config.Seats)
	s := new(Server[I])
	s.room.init(config, w, params, rules{
		join: game.Join, leave: game.Leave, visible: game.Visible, inputSize: codec.Size(),
		checkInput: func(data []byte) error {
			_, err := codec.Decode(data)
			return err
		},
		setInput: func(seat int, data []byte, view viewer) {
			inputs[seat] = sim.Input[I]{Present: view != nil}
			if data != nil {
				inputs[seat].Value = codec.filtered(codec.decode(data), view)
			}
		},
		advance: func() { game.Advance(w, inputs) },
	})
	return s, nil
}

// Update reads what has arrived, seats and removes clients, and runs and sends the ticks that
// are due, at most a quarter of a second of them. Call it at least once a tick. Tokens expire
// by the time that it is given. It is a boundary.
//
// Nothing that a client does makes it fail. It returns an error, with the stack, if the game's
// code panics, or if an object holds what could not be saved. The room has then ended: the clients
// are told, each later call returns the same error, and the world may be in the middle of a tick.
func (s *Server[I]) Update(now time.Time) error { return s.room.update(now) }

// World returns the server's world, which is always the same one. What the program changes in
// it between two Updates goes out with the next tick.
func (s *Server[I]) World() *biota.World { return s.room.world }

// Kick removes a seat's client before the next tick. That gets [ErrKicked], with up to 300 bytes of the
// reason, and no more of its messages are taken. Kick does nothing for an empty seat. The game's functions
// may call it.
func (s *Server[I]) Kick(seat int, reason string) { s.room.seats.kick(seat, reason) }

// Send queues a copy of a message for a seat's client, which gets it once and in order for as long as
// it stays in. m's type must be registered with [biota.RegisterValue], and its tags apply as they do
// in an object that the client does not control. It can return [ErrTooLong] or [ErrTooFast], and
// returns another error for an empty seat.
func (s *Server[I]) Send(seat int, m any) error {
	c, err := s.room.clientIn("Send", seat)
	if err != nil {
		return err
	}
	return s.room.codec.send(c.messages, m, false)
}

// Messages returns those that came in the last Update. A handle in one is nil unless its object
// was in the sender's view. The sender may have left in the same Update, and its seat is then
// empty. The slice is good until the next Update.
func (s *Server[I]) Messages() []Message { return s.room.received }

// SeenBy returns a new world with what a seat may see as of the last tick, which is what its client
// holds once all has arrived. It runs no hook. It returns an error for an empty seat.
func (s *Server[I]) SeenBy(seat int) (*biota.World, error) {
	c, err := s.room.clientIn("SeenBy", seat)
	if err != nil {
		return nil, err
	}
	w := bridge.Store(s.room.world).Blank()
	w.Reseed(0)
	w.SetTick(s.room.world.Tick())
	return bridge.World(w), c.stream.Fill(w)
}

// Users returns a new map with the user of each seat that is taken.
func (s *Server[I]) Users() map[int]string {
	users := map[int]string{}
	for _, c := range s.room.seats.taken {
		users[c.seat] = c.user
	}
	return users
}

// Stats returns the server's counts, and describes its clients in the order of their seats.
func (s *Server[I]) Stats() ServerStats { return s.room.stats() }

// Close tells the clients that the server has stopped, and calls Leave for their seats. Later calls
// of Update return [ErrClosed]. Call it between two Updates. It returns an error if Leave panics.
func (s *Server[I]) Close() error { return s.room.close() }
