package replica

import (
	"fmt"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/bridge"
	"github.com/biota/biota/replica/internal/inputs"
	"github.com/biota/biota/replica/internal/publish"
	"github.com/biota/biota/replica/internal/wire"
	"github.com/biota/biota/sim"
	"github.com/biota/biota/transport"
)

// rules is a game as a room sees it, without the type of its inputs.
type rules struct {
	join    func(w *biota.World, seat int, user string)
	leave   func(w *biota.World, seat int)
	visible func(w *biota.World, seat int, v *View)

	inputSize  int
	checkInput func(data []byte) error
	setInput   func(seat int, data []byte, view viewer) // data is nil for the zero value, and view for an empty seat
	advance    func()                                   // runs a tick on the inputs as set
}

// room is a Server without the type of its inputs.
type room struct {
	config ServerConfig
	rules  rules
	world  *biota.World
	err    error // why it has ended, or nil

	time  stopwatch
	clock *sim.Clock
	frame uint64

	socket socket
	gate   gate            // answers hellos
	seats  seats           // the connections
	source *publish.Source // follows the world for them

	codec    messageCodec
	filter   *handleFilter
	received []Message

	counts      ServerStats // those that no part keeps
	inputCounts inputs.Counts

	scratch struct {
		view   View
		reply  wire.Reply
		inputs []byte
	}
}

func (r *room) init(config ServerConfig, w *biota.World, params wire.Params, rules rules) {
	schema := bridge.Store(w).Schema()
	*r = room{
		config: config, rules: rules, world: w, clock: sim.NewClock(config.TickRate), frame: w.Tick(),
		socket: newSocket(config.Transport), codec: newMessageCodec(schema), filter: newHandleFilter(schema),
	}
	r.config.Logger = config.Logger.With("room", config.Room)
	r.gate.init(r, params)
	r.seats.init(r)
	w.Sweep()
	for seat := 0; config.World != nil && seat < config.Seats; seat++ {
		r.runLeave(seat)
	}
	r.source = publish.NewSource(bridge.Store(w))
}

func (r *room) runLeave(seat int) {
	if r.rules.leave != nil {
		r.rules.leave(r.world, seat)
		r.world.Sweep()
	}
}

func (r *room) update(now time.Time) error {
	clear(r.received)
	r.received = r.received[:0]
	if r.err != nil {
		return r.err
	}
	if err := r.run(now); err != nil {
		r.config.Logger.Error("the room has failed", "error", err)
		r.seats.dismissAll("the server has failed")
		r.end(err)
	}
	return r.err
}

func (r *room) run(now time.Time) (err error) {
	defer catchPanic(&err)
	due := r.clock.Advance(r.time.advance(now))
	r.gate.setClock(now)
	r.seats.removeEnded() // those that were kicked since the last Update, which have no more say
	r.socket.receive(maxReceived+16*r.config.Seats, r.take)
	r.seats.takeMessages()
	r.seats.endSilent()
	r.seats.removeEnded()
	for ; due > 0 && r.source.Err() == nil; due-- {
		r.tick()
		r.seats.removeEnded()
	}
	if err := r.source.Err(); err != nil {
		return fmt.Errorf("replica: the room has ended, since an object cannot be sent: %w", err)
	}
	return nil
}

// take handles one packet.
func (r *room) take(from transport.Addr, packet []byte) error {
	tag, id, rest, ok := wire.CutPrefix(packet)
	switch {
	case !ok:
		return errMalformed
	case tag != r.gate.tag:
		return errForeign
	case id == 0:
		return r.gate.takeHello(from, rest, len(packet))
	}
	if c := r.seats.byID[id]; c != nil {
		return c.take(from, rest, len(packet))
	}
	return errForeign
}

func (r *room) tick() {
	for _, c := range r.seats.taken {
		input, ok := c.inputs.Next(&r.inputCounts)
		if !ok {
			input = nil
		}
		r.rules.setInput(c.seat, input, c.stream)
	}
	r.rules.advance()
	r.frame++
	r.counts.Ticks++
	r.source.Refresh(r.frame)
	for _, c := range r.seats.taken {
		if view := &r.scratch.view; r.rules.visible == nil {
			c.stream.ShowAll()
		} else {
			view.items = view.items[:0]
			r.rules.visible(r.world, c.seat, view)
			c.stream.Show(view.items)
		}
		c.sendTick()
	}
}

func (r *room) close() (err error) {
	if r.err != nil {
		return nil
	}
	defer r.end(fmt.Errorf("%w: this server was closed", ErrClosed))
	defer catchPanic(&err)
	for _, seat := range r.seats.dismissAll("the server has stopped") {
		r.runLeave(seat)
	}
	r.config.Logger.Info("the room has stopped")
	return nil
}

func (r *room) end(err error) {
	r.err = err
	r.source.Close()
}

// clientIn returns a seat's connection, or the error for the named call.
func (r *room) clientIn(call string, seat int) (*connection, error) {
	if c := r.seats.at(seat); c != nil {
		return c, nil
	}
	return nil, fmt.Errorf("replica: %s: no client is in seat %d", call, seat)
}

func (r *room) stats() ServerStats {
	stats := r.counts
	stats.Traffic, stats.MissedInputs, stats.SkippedInputs = r.socket.traffic, r.inputCounts.Missed, r.inputCounts.Skipped
	for _, c := range r.seats.taken {
		seen, waiting := c.stream.Counts()
		stats.Clients = append(stats.Clients, SeatStats{c.seat, c.user, c.roundTrip, c.bytesSent, seen, waiting})
	}
	return stats
}
