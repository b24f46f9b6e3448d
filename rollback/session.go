package rollback

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/bridge"
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/replay"
	"github.com/biota/biota/rollback/internal/inputs"
	"github.com/biota/biota/rollback/internal/link"
	"github.com/biota/biota/rollback/internal/member"
	"github.com/biota/biota/rollback/internal/seal"
	"github.com/biota/biota/rollback/internal/timeline"
	"github.com/biota/biota/rollback/internal/wire"
	"github.com/biota/biota/sim"
	"github.com/biota/biota/transport"
)

// maxInput is the largest encoded input: one tick of all players must fit a packet.
const maxInput = 64

// Session is one machine's part in a match. One goroutine at a time uses it and
// its world.
//
// It is the typed face of a node, which knows inputs only as bytes.
type Session[I comparable] struct {
	node
	recording[I]
	game    sim.Game[I]
	codec   plan.Codec[I]
	decoded []sim.Input[I]

	input     func(player int) I // during Update
	guess     func(player int, last I, ahead int) I
	onConfirm func(tick uint64, inputs []sim.Input[I])
}

// New returns a session that has sent nothing yet. The input type may hold
// booleans, numbers, handles, arrays and structs, up to 64 bytes.
func New[I comparable](game sim.Game[I], match Match, opts ...Option) (*Session[I], error) {
	s := &Session[I]{game: game}
	if err := s.configure(match, opts); err != nil {
		return nil, fmt.Errorf("rollback: %w", err)
	}
	s.decoded = make([]sim.Input[I], match.Players)
	s.typed = s
	s.peers = slices.Clone(match.Peers)
	s.period = time.Second / time.Duration(s.rate)
	s.speed = 1
	s.log = inputs.NewLog(s.players, s.inputSize)
	s.line = timeline.New(timeline.Config{
		World: s.world, Log: s.log, Guess: s.guessInput, Step: s.step,
		Every: uint64(s.every), Ahead: s.unconfirmed(), Keep: min(256, s.ticks(4*time.Second)),
	})
	var via transport.Transport = offline{}
	var key seal.Key
	if match.Transport != nil {
		via, key = match.Transport, *match.Key.secret
	}
	s.mesh = link.NewMesh[peerState](via, key, wire.Hello{
		Players: s.local, Start: s.world.Checksum(), Waiting: true,
		Terms: wire.Terms{
			Protocol: wire.Protocol, Name: game.Name, Version: int64(game.Version),
			Schema: bridge.Store(s.world).Schema().Fingerprint, Input: s.codec.Type().Shape(),
			Players: uint64(s.players), TickRate: uint64(s.rate), ChecksumEvery: uint64(s.every),
		},
	})
	s.mesh.Spectators, s.mesh.Refused = s.spectators, s.refused
	return s, nil
}

func (s *Session[I]) configure(match Match, opts []Option) (err error) {
	if s.settings, err = newSettings(opts); err != nil {
		return err
	}
	if s.local, err = match.local(); err != nil {
		return err
	}
	if s.guess, err = typed[func(int, I, int) I]("Guess", s.settings.guess); err != nil {
		return err
	}
	if s.onConfirm, err = typed[func(uint64, []sim.Input[I])]("OnConfirm", s.settings.onConfirm); err != nil {
		return err
	}
	if s.writer, err = typed[*replay.Writer[I]]("Record", s.record); err != nil {
		return err
	}
	if s.codec, err = plan.CodecFor[I](); err != nil {
		return err
	}
	s.players, s.inputSize = match.Players, s.codec.Size()
	switch {
	case s.inputSize > maxInput:
		return fmt.Errorf("the input %T takes %d bytes: keep it to %d, with narrower numbers", *new(I), s.inputSize, maxInput)
	case len(s.game.Name) > wire.MaxName:
		return fmt.Errorf("the game's Name has %d bytes: keep it to %d", len(s.game.Name), wire.MaxName)
	case s.game.Step == nil:
		return errors.New("the game's Step is nil: give it the func that runs a tick")
	case s.world == nil:
		if s.world, err = s.game.NewWorld(s.players); err != nil {
			return err
		}
	}
	if s.stop < s.world.Tick() {
		return fmt.Errorf("StopAt is %d, and the world is at tick %d already: give a later tick", s.stop, s.world.Tick())
	}
	s.world.Sweep()
	return nil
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
func (s *Session[I]) Update(now time.Time, input func(player int) I) error {
	if input == nil && s.local != 0 && !s.leaving {
		panic("rollback: Update has a nil input func, and this session has players: pass one that reads their controls")
	}
	s.input = input
	s.update(now)
	s.input = nil
	return s.err
}

// World returns the world, which is the same one for the session's whole life.
// Read it between updates; only the game's Step may change it.
func (s *Session[I]) World() *biota.World { return s.world }

// Blend returns the arguments of World.Interpolate for a frame drawn at now.
// After a rollback both ends of the blend are from the corrected run.
func (s *Session[I]) Blend(now time.Time) (from biota.Snapshot, alpha float64) {
	since := max(0, now.Sub(s.wall)).Seconds() * s.speed
	return s.line.Previous(), min(1, (s.owed.Seconds()+since)/s.period.Seconds())
}

// Confirmed returns the tick up to which the world's past can no longer change,
// on this peer or any other in the match.
func (s *Session[I]) Confirmed() uint64 { return s.line.Confirmed() }

func (s *Session[I]) sample(dst []byte, player int) []byte {
	return s.codec.Append(dst, s.input(player))
}

func (s *Session[I]) valid(input []byte) error {
	_, err := s.codec.Decode(input)
	return err
}

// decode reads an input from the log, which holds only valid ones.
func (s *Session[I]) decode(input []byte) (v I) {
	if input != nil {
		v, _ = s.codec.Decode(input)
	}
	return v
}

func (s *Session[I]) decodeRow(row []byte) []sim.Input[I] {
	clear(s.decoded)
	for p := range member.Set(row[0]).All() {
		s.decoded[p] = sim.Input[I]{Value: s.decode(s.log.Input(row, p)), Present: true}
	}
	return s.decoded
}

func (s *Session[I]) step(row []byte) { s.game.Advance(s.world, s.decodeRow(row)) }

func (s *Session[I]) guessInput(dst []byte, player int, tick uint64) {
	last := s.log.Last(player)
	if s.guess == nil {
		copy(dst, last)
		return
	}
	s.codec.Append(dst[:0], s.guess(player, s.decode(last), int(tick+1-s.log.Have(player))))
}

func (s *Session[I]) confirmed(tick uint64, row []byte) {
	s.recordTick(tick, row)
	if s.onConfirm != nil {
		s.onConfirm(tick, s.decodeRow(row))
	}
}
