package rollback

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/bridge"
	"github.com/biota/biota/internal/link"
	"github.com/biota/biota/internal/packet"
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/seal"
	"github.com/biota/biota/replay"
	"github.com/biota/biota/rollback/internal/wire"
	"github.com/biota/biota/sim"
	"github.com/biota/biota/transport"
)

// maxInput is the largest encoded input: one tick of all players must fit a packet.
const maxInput = 64

// Session is one machine's part in a match. One goroutine at a time uses it and
// its world.
type Session[I comparable] struct {
	node node
	game typedGame[I]

	observer link.WaitObserver // the transport, if it is one
}

// New returns a session that has sent nothing yet. The input type may hold
// booleans, numbers, handles, Defs, arrays and structs, up to 64 bytes.
func New[I comparable](game sim.Game[I], match Match, opts ...Option) (*Session[I], error) {
	s := &Session[I]{}
	cfg, err := s.configure(game, match, opts)
	if err != nil {
		return nil, fmt.Errorf("rollback: %w", err)
	}
	var via transport.Transport = offline{}
	var key seal.Key
	if match.Transport != nil {
		via, key = match.Transport, match.sealingKey()
		s.observer, _ = via.(link.WaitObserver)
	}
	n, g := &s.node, &s.game
	n.init(cfg, g, via, key, wire.Hello{
		Players: cfg.local, Vacant: cfg.vacant, StartChecksum: cfg.world.Checksum(),
		Params: wire.Params{
			Protocol: wire.Protocol, Name: game.Name, Version: int64(game.Version),
			Schema: bridge.Store(cfg.world).Schema().Fingerprint, Input: g.codec.Type().Shape(),
			Players: uint64(cfg.players), TickRate: uint64(cfg.tickRate), ChecksumEvery: uint64(cfg.checksumEvery),
			Catalogs: packet.Catalogs(bridge.Store(cfg.world).Schema().CatalogHashes),
		},
	})
	g.rules, g.matchCopy, g.decoded = game, &n.matchCopy, make([]sim.Input[I], cfg.players)
	g.recorder.cfg, g.recorder.matchCopy, g.recorder.notifier = &n.cfg, &n.matchCopy, &n.notifier
	if cfg.safeHandles {
		g.handles = newHandleFilter[I](n.matchCopy.timeline)
	}
	return s, nil
}

// configure checks New's arguments. What depends on the input type goes into
// s.game, and the rest is returned.
func (s *Session[I]) configure(game sim.Game[I], match Match, opts []Option) (c config, err error) {
	g := &s.game
	if c.settings, err = newSettings(opts); err != nil {
		return c, err
	}
	if c.local, c.vacant, err = match.seats(); err != nil {
		return c, err
	}
	if g.guess, err = typedOption[func(int, I, int) I]("Guess", c.guess); err != nil {
		return c, err
	}
	if g.onConfirm, err = typedOption[func(uint64, []sim.Input[I])]("OnConfirm", c.onConfirm); err != nil {
		return c, err
	}
	if g.recorder.writer, err = typedOption[*replay.Writer[I]]("Record", c.record); err != nil {
		return c, err
	}
	if g.codec, err = plan.CodecFor[I](); err != nil {
		return c, err
	}
	c.players, c.inputSize = match.Players, g.codec.Size()
	c.addresses, c.period = slices.Clone(match.Peers), time.Second/time.Duration(c.tickRate)
	switch {
	case c.inputSize > maxInput:
		return c, fmt.Errorf("the input %T takes %d bytes: keep it to %d, with narrower numbers", *new(I), c.inputSize, maxInput)
	case len(game.Name) > wire.MaxName:
		return c, fmt.Errorf("the game's Name has %d bytes: keep it to %d", len(game.Name), wire.MaxName)
	case game.Step == nil:
		return c, errors.New("the game's Step is nil: give it the func that runs a tick")
	case c.world == nil:
		if c.world, err = game.NewWorld(c.players); err != nil {
			return c, err
		}
	}
	if g.codec, err = g.codec.For(bridge.Store(c.world).Schema()); err != nil {
		return c, err
	}
	if c.stopAt < c.world.Tick() {
		return c, fmt.Errorf("StopAt is %d, and the world is at tick %d already: give a later tick", c.stopAt, c.world.Tick())
	}
	c.world.Sweep()
	return c, nil
}

// Update does a frame's work: it reads packets, rolls back if a guess was wrong,
// runs the ticks that are due by now, and sends. Call it in every frame, in
// every State, and at least a few times a second.
//
// For each new tick it calls input once for each local player. A spectator, or a
// session that has left, may pass nil.
//
// An error ends this peer's part in the match, and later calls return it again.
// It is a *Desync, or wraps ErrRefused or ErrTimeout, or says why a state could
// not be loaded. Bad packets are no error: Stats counts them.
//
// A panic in Step, or in anything else that Update calls, ends the session too, and
// goes on to the caller. A half-run tick is taken back, and later calls return an
// error that names the panic.
func (s *Session[I]) Update(now time.Time, input func(player int) I) error {
	if input == nil && !s.node.cfg.spectator() && s.node.shutdown.running() {
		panic("rollback: Update has a nil input func, and this session has players: pass one that reads their controls")
	}
	s.game.input = input
	defer func() { s.game.input = nil }()
	s.node.update(now)
	if s.observer != nil {
		s.observer.ObserveWaiting(s.node.state() == Connecting)
	}
	return s.node.shutdown.err
}

// World returns the world, which is the same one for the session's whole life.
// Read it between updates; only the game's Step may change it.
func (s *Session[I]) World() *biota.World { return s.node.matchCopy.world }

// Blend returns the arguments of World.Interpolate for a frame drawn at now.
// After a rollback both ends of the blend are from the corrected run.
func (s *Session[I]) Blend(now time.Time) (from biota.Snapshot, alpha float64) {
	n := &s.node
	since := max(0, now.Sub(n.net.wall)).Seconds() * n.runner.speed
	return n.matchCopy.timeline.Previous(), min(1, (n.runner.accumulator.Seconds()+since)/n.cfg.period.Seconds())
}

// Confirmed returns the tick up to which the world's past can no longer change,
// on this peer or any other in the match.
func (s *Session[I]) Confirmed() uint64 { return s.node.matchCopy.timeline.Confirmed() }

// SetDelay changes this peer's [Delay], from 0 to 32 ticks. The others need not agree.
//
// No input is lost. Raising the delay repeats the last input over the gap. Lowering it
// asks for no input until the world has caught up with those that were given.
func (s *Session[I]) SetDelay(ticks int) error {
	if ticks < 0 || ticks > maxDelay {
		return fmt.Errorf("rollback: SetDelay was given %d: give 0 to %d", ticks, maxDelay)
	}
	s.node.cfg.delay = ticks
	return nil
}

// PlayOn lets a session that is CutOff go on with its local players alone, and
// does nothing in any other state or for a spectator.
//
// What it plays from then on is a match of its own. It never merges with the
// side that it lost, if that still exists, but new sessions can enter it.
func (s *Session[I]) PlayOn() { s.node.playOn() }

// Leave says goodbye, so that the others go on without waiting for the time-out.
// The world stops where it is.
//
// A program may exit at once, at the risk that the goodbye is lost. To be sure,
// call Update until the State is Ended: by then the others have heard, and hold
// all that this peer confirmed or sent. That takes a round trip, and at most Timeout.
func (s *Session[I]) Leave() { s.node.leave() }
