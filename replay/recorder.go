package replay

import (
	"cmp"
	"errors"
	"io"
	"os"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/atomicfile"
	"github.com/biota/biota/internal/tape"
	"github.com/biota/biota/sim"
)

// Recorder plays a game's ticks and records them. It notices when anything else
// has changed the world, such as a rewind, a load or an edit, and records the
// result as a keyframe. For that it holds a snapshot between ticks.
//
// Use a Recorder only from the goroutine that changes the world. It must be closed.
type Recorder[I comparable] struct {
	game     sim.Game[I]
	world    *biota.World
	writer   *Writer[I]
	file     *os.File // nil unless the Recorder opened it
	detector changeDetector

	atKeyframe bool  // the last thing recorded is a keyframe
	saveSize   int   // of the last keyframe
	stepping   bool  // stays set if Step panics
	err        error // what ended the recording
}

// Create starts recording w, from its present state, in a file that it creates or
// replaces. An existing file stays whole until the new one holds that state on disk,
// whether Create fails or the process dies. It is a boundary.
func Create[I comparable](path string, game sim.Game[I], w *biota.World, players int, opts ...Option) (*Recorder[I], error) {
	return startRecorder(game, w, players, opts, func(begin func(io.Writer) error) (*os.File, error) {
		var dst struct{ io.Writer } // changed only while the tape is flushed
		file, err := atomicfile.Create(path, func(temp io.Writer) error {
			dst.Writer = temp
			return begin(&dst)
		})
		dst.Writer = file
		return file, err
	})
}

// NewRecorder is [Create] for any destination. Another goroutine writes to dst,
// so use it only between a Flush and the next tick, or after Close.
func NewRecorder[I comparable](dst io.Writer, game sim.Game[I], w *biota.World, players int, opts ...Option) (*Recorder[I], error) {
	if dst == nil {
		return nil, errNoDst
	}
	return startRecorder(game, w, players, opts, func(begin func(io.Writer) error) (*os.File, error) { return nil, begin(dst) })
}

// openFunc passes a destination to begin, which writes the replay's start to it. It
// returns the file that the Recorder must close, if there is one.
type openFunc func(begin func(dst io.Writer) error) (*os.File, error)

func startRecorder[I comparable](game sim.Game[I], w *biota.World, players int, opts []Option, open openFunc) (*Recorder[I], error) {
	if err := checkPlayable(game, w); err != nil {
		return nil, err
	}
	writer, err := prepareWriter(game, players, opts)
	if err != nil {
		return nil, err
	}
	start, err := Capture(w)
	if err = cmp.Or(err, writer.checkState(start)); err != nil {
		return nil, err
	}
	r := &Recorder[I]{game: game, world: w, writer: writer, detector: changeDetector{world: w}, atKeyframe: true, saveSize: len(start.save)}
	r.file, err = open(func(dst io.Writer) error {
		writer.tape = tape.NewWriter(dst, writer.header)
		r.err = cmp.Or(writer.Jump(start), writer.Flush())
		return r.err
	})
	if err != nil {
		r.err = cmp.Or(r.err, prefixErr(err))
		return nil, r.Close()
	}
	r.detector.start()
	return r, nil
}

// Advance plays one tick, as the game's Advance does, and records it. It adds a
// scan of the slots to the tick's cost, and a checksum or a save when one is due.
// It is a boundary, so sweep first after destroying an object between ticks.
//
// After an error, such as a full disk, the game goes on unrecorded: each call
// plays its tick and returns that error, and what was written can be played.
//
// If Step panics, the inputs that made it panic are flushed first.
func (r *Recorder[I]) Advance(inputs []sim.Input[I]) error {
	if r.err == nil && r.world.Predicting() {
		panic("replay: Advance was called inside Predict, which would record a tick that is taken back: call the game's Advance there")
	}
	if r.err == nil && r.detector.changed() {
		r.err = r.captureFor(r.writer.Jump)
	}
	r.detector.stop()
	if r.err == nil {
		r.err = r.writer.add(inputs)
	}
	r.step(inputs)
	if r.err == nil {
		r.err = r.finishTick()
	}
	return r.err
}

func (r *Recorder[I]) step(inputs []sim.Input[I]) {
	defer func() {
		if r.stepping && r.err == nil {
			r.err = r.writer.Flush()
		}
	}()
	r.stepping = true
	r.game.Advance(r.world, inputs)
	r.stepping = false
}

func (r *Recorder[I]) finishTick() (err error) {
	r.atKeyframe = false
	switch checksum, keyframe := r.writer.Due(r.writer.tick); {
	case r.world.Tick() != r.writer.tick: // Step reset or loaded the world
		err = r.captureFor(r.writer.Jump)
	case keyframe:
		err = r.captureFor(r.writer.Keyframe)
	case checksum:
		err = r.writer.Checksum(r.world.Checksum())
	}
	r.writer.sendIfDue()
	r.detector.start()
	return err
}

// captureFor captures the world and passes it to record: the writer's Jump or Keyframe.
func (r *Recorder[I]) captureFor(record func(State) error) error {
	s, err := capture(r.world, r.saveSize)
	if err != nil {
		return err
	}
	r.atKeyframe, r.saveSize = true, len(s.save)
	return record(s)
}

// Flush returns once the destination has all the ticks so far, and a file from
// [Create] has them on disk.
func (r *Recorder[I]) Flush() error {
	if r.err == nil {
		r.err = cmp.Or(r.writer.Flush(), r.sync())
	}
	return r.err
}

func (r *Recorder[I]) sync() error {
	if r.file == nil {
		return nil
	}
	// A pipe or a terminal has nothing to sync, and says so with an error.
	if info, err := r.file.Stat(); err != nil || !info.Mode().IsRegular() {
		return prefixErr(err)
	}
	return prefixErr(r.file.Sync())
}

// Close records the world's last state, flushes, and closes a file from [Create].
// It returns the error that ended the recording, if one did; that replay reads as
// cut. Closing again does nothing. It is a boundary.
func (r *Recorder[I]) Close() error {
	if errors.Is(r.err, errClosed) {
		return nil
	}
	switch {
	case r.err != nil || r.stepping:
	case r.detector.changed():
		r.err = r.captureFor(r.writer.Jump)
	case !r.atKeyframe: // so that a divergence near the end can name its fields
		r.err = r.captureFor(r.writer.Keyframe)
	}
	r.detector.stop()
	err := cmp.Or(r.err, r.writer.close(r.err == nil), r.sync())
	if r.file != nil {
		err = cmp.Or(err, prefixErr(r.file.Close()))
	}
	r.err = errClosed
	return err
}
