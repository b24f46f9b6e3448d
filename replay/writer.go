package replay

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/bridge"
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/tape"
	"github.com/biota/biota/save"
	"github.com/biota/biota/sim"
)

var (
	errClosed    = errors.New("replay: the recording is closed: start another")
	errUnstarted = errors.New("replay: the recording has no starting state: call Jump first")
	errNoDst     = errors.New("replay: the destination is nil: give a file, a buffer or io.Discard")
)

// State is a world as it was at one moment, kept for a [Writer]. It never changes.
type State struct {
	tick, checksum, fingerprint uint64
	catalogs                    []plan.CatalogHash
	save                        []byte
}

// Capture returns the state of w. It costs a save and a checksum. It is a boundary.
func Capture(w *biota.World) (State, error) { return capture(w, 0) }

// capture is given the size of an earlier save, since growing a buffer step by
// step costs more than the save does.
func capture(w *biota.World, size int) (State, error) {
	buf := bytes.NewBuffer(make([]byte, 0, size+size/8))
	if err := save.Write(buf, w); err != nil {
		return State{}, fmt.Errorf("replay: taking a keyframe at tick %d: %w", w.Tick(), err)
	}
	if buf.Len() > tape.MaxSave {
		return State{}, fmt.Errorf("replay: the world saves to %d bytes, and a keyframe holds at most %d", buf.Len(), tape.MaxSave)
	}
	return State{w.Tick(), w.Checksum(), schemaOf(w).Fingerprint, schemaOf(w).CatalogHashes, buf.Bytes()}, nil
}

func schemaOf(w *biota.World) *plan.Schema { return bridge.Store(w).Schema() }

// Writer records inputs, checksums and states that were taken earlier, and needs
// no world. It is for netplay, where a tick is confirmed after the world has run
// past it. Other games should use a [Recorder].
//
// Start with [Writer.Jump]. For each tick call [Writer.Inputs], and then add what
// [Writer.Due] asks for. It compresses and writes on a goroutine of its own, so an
// error of the destination is returned by a later call, and by every call after that.
//
// A Writer is not safe for concurrent use, and must be closed.
type Writer[I comparable] struct {
	settings
	header  tape.Header
	codec   codec[I]
	tape    *tape.Writer // nil once closed
	entries []byte
	tick    uint64
	started bool
}

// NewWriter starts a replay of game in dst.
func NewWriter[I comparable](dst io.Writer, game sim.Game[I], players int, opts ...Option) (*Writer[I], error) {
	if dst == nil {
		return nil, errNoDst
	}
	w, err := prepareWriter(game, players, opts)
	if err != nil {
		return nil, err
	}
	w.tape = tape.NewWriter(dst, w.header)
	return w, nil
}

// prepareWriter does everything that can fail, so that Create can call it before it
// replaces a file.
func prepareWriter[I comparable](game sim.Game[I], players int, opts []Option) (w *Writer[I], err error) {
	w = &Writer[I]{settings: settings{rate: 60}}
	for _, opt := range opts {
		if opt.apply != nil {
			err = cmp.Or(err, opt.apply(&w.settings))
		}
	}
	if err != nil {
		return nil, prefixErr(err)
	}
	w.checksums, w.keyframes, w.flushes = cmp.Or(w.checksums, w.rate), cmp.Or(w.keyframes, 30*w.rate), cmp.Or(w.flushes, w.rate)
	if w.codec, err = codecFor[I](); err != nil {
		return nil, err
	}
	blank, err := biota.NewWorld(game.Schema)
	if err != nil {
		return nil, err
	}
	if w.codec, err = w.codec.in(blank); err != nil {
		return nil, err
	}
	w.header = tape.Header{
		Game: game.Name, GameVersion: int64(game.Version), Players: players, TickRate: w.rate,
		InputSize: w.codec.Size(), InputShape: w.codec.Type().Shape(),
		Fingerprint: schemaOf(blank).Fingerprint, Catalogs: schemaOf(blank).CatalogHashes,
	}
	if err := w.header.Check(); err != nil {
		return nil, prefixErr(err)
	}
	return w, nil
}

// Tick returns the world's tick in the state that the recording has reached.
func (w *Writer[I]) Tick() uint64 { return w.tick }

// Due reports whether the options call for a checksum or a keyframe at a tick of the
// world, which may be ahead of the recording. A keyframe includes its checksum.
func (w *Writer[I]) Due(tick uint64) (checksum, keyframe bool) {
	return tick%uint64(w.checksums) == 0, tick%uint64(w.keyframes) == 0
}

// Inputs records one tick, given one input for each player.
func (w *Writer[I]) Inputs(inputs []sim.Input[I]) error {
	if err := w.add(inputs); err != nil {
		return err
	}
	w.sendIfDue()
	return nil
}

func (w *Writer[I]) add(inputs []sim.Input[I]) error {
	if err := w.checkStarted(); err != nil {
		return err
	}
	if len(inputs) != w.header.Players {
		return fmt.Errorf("replay: a tick has %d inputs, and the recording has %d players: give one for each, with Present false for those away", len(inputs), w.header.Players)
	}
	for _, in := range inputs {
		if err := w.codec.Check(in.Value); err != nil {
			return prefixErr(err)
		}
	}
	w.entries = w.codec.appendEntries(w.entries[:0], inputs)
	if err := w.tape.Tick(w.entries); err != nil {
		return prefixErr(err)
	}
	w.tick++
	return nil
}

func (w *Writer[I]) sendIfDue() {
	if w.tape.Buffered() >= w.flushes {
		w.tape.Send()
	}
}

// Checksum records the checksum of the state that the inputs so far lead to.
func (w *Writer[I]) Checksum(sum uint64) error {
	err := w.checkStarted()
	if err == nil {
		w.tape.Checksum(sum)
	}
	return err
}

// Keyframe records the state that the inputs so far lead to.
func (w *Writer[I]) Keyframe(s State) error {
	if err := w.checkStarted(); err != nil {
		return err
	}
	if s.save != nil && s.tick != w.tick {
		return fmt.Errorf("replay: a keyframe of tick %d was given at tick %d: give it when the inputs have reached it, or call Jump", s.tick, w.tick)
	}
	return w.addKeyframe(s, false)
}

// Jump records a state that the inputs so far do not lead to: the start, or the
// result of a rewind, a load or an edit. The recording goes on from it.
func (w *Writer[I]) Jump(s State) error {
	if err := w.checkOpen(); err != nil {
		return err
	}
	return w.addKeyframe(s, true)
}

func (w *Writer[I]) addKeyframe(s State, jump bool) error {
	if err := w.checkState(s); err != nil {
		return err
	}
	w.tape.Keyframe(tape.Keyframe{Tick: s.tick, Checksum: s.checksum, Jump: jump}, s.save)
	w.tick, w.started = s.tick, true
	return nil
}

func (w *Writer[I]) checkState(s State) error {
	switch {
	case s.save == nil:
		return errors.New("replay: the State is empty: take one with Capture")
	case s.fingerprint != w.header.Fingerprint || !slices.Equal(s.catalogs, w.header.Catalogs):
		return fmt.Errorf("replay: the world does not have the schema of the game %q: make it with the game's NewWorld", w.header.Game)
	}
	return nil
}

// Flush returns once the destination has been given all that was recorded.
func (w *Writer[I]) Flush() error {
	if err := w.checkOpen(); err != nil {
		return err
	}
	return prefixErr(w.tape.Flush())
}

// Close marks the recording's end and flushes it. It leaves the destination open.
// Closing again does nothing.
func (w *Writer[I]) Close() error { return w.close(true) }

func (w *Writer[I]) close(complete bool) error {
	if w.tape == nil {
		return nil
	}
	err := prefixErr(w.tape.Close(complete && w.started))
	if w.tape = nil; !w.started {
		return errUnstarted
	}
	return err
}

func (w *Writer[I]) checkOpen() error {
	if w.tape == nil {
		return errClosed
	}
	return prefixErr(w.tape.Err())
}

func (w *Writer[I]) checkStarted() error {
	err := w.checkOpen()
	if err == nil && !w.started {
		return errUnstarted
	}
	return err
}
