package replay

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/tape"
	"github.com/biota/biota/sim"
)

// Inputs yields the inputs of each tick in turn, without playing them. The slice
// is reused. It ends after an error, such as that f is not of this game; the
// game's version and schema may differ.
func Inputs[I comparable](f *File, game sim.Game[I]) iter.Seq2[[]sim.Input[I], error] {
	return func(yield func([]sim.Input[I], error) bool) {
		codec, err := codecForFile(f, game)
		if err == nil && codec.Type().Defs {
			var blank *biota.World
			if blank, err = biota.NewWorld(game.Schema); err == nil {
				codec, err = codec.reading(f, blank)
			}
		}
		inputs := make([]sim.Input[I], f.tape.Players)
		for c := f.tape.Cursor(f.tape.First); err == nil; {
			if err = f.wrapErr(codec.next(c, inputs)); err == nil && !yield(inputs, nil) {
				return
			}
		}
		if !errors.Is(err, io.EOF) {
			yield(nil, err)
		}
	}
}

// codec converts between a tick's inputs and their bytes in the file.
type codec[I comparable] struct {
	plan.Codec[I]
	otherCatalogs bool // than the file's, so an unknown Def in it is not damage
}

func codecFor[I comparable]() (codec[I], error) {
	c, err := plan.CodecFor[I]()
	return codec[I]{Codec: c}, prefixErr(err)
}

// in returns a codec that finds Defs in the catalogs of w.
func (c codec[I]) in(w *biota.World) (_ codec[I], err error) {
	c.Codec, err = c.For(schemaOf(w))
	return c, prefixErr(err)
}

// reading is in, for a codec that reads f.
func (c codec[I]) reading(f *File, w *biota.World) (codec[I], error) {
	c.otherCatalogs = !slices.Equal(f.tape.Catalogs, schemaOf(w).CatalogHashes)
	return c.in(w)
}

// codecForFile returns an error unless f holds inputs of game.
func codecForFile[I comparable](f *File, game sim.Game[I]) (codec[I], error) {
	c, err := codecFor[I]()
	switch h := f.tape.Header; {
	case err != nil:
	case h.Game != game.Name:
		err = f.wrapErr(fmt.Errorf("%w: it was recorded by %q, and this is %q", ErrOtherGame, h.Game, game.Name))
	case h.InputSize != c.Size() || h.InputShape != c.Type().Shape():
		err = f.wrapErr(fmt.Errorf("%w: version %d of %q recorded inputs with other fields than %s has: play it with that version, or load its keyframes",
			ErrOtherGame, h.GameVersion, h.Game, c.Type().Go))
	}
	return c, err
}

func (c codec[I]) appendEntries(entries []byte, inputs []sim.Input[I]) []byte {
	for _, in := range inputs {
		present := byte(0)
		if in.Present {
			present = 1
		}
		entries = c.Append(append(entries, present), in.Value)
	}
	return entries
}

// next moves the cursor on by a tick, and fills in that tick's inputs.
func (c codec[I]) next(at *tape.Cursor, inputs []sim.Input[I]) error {
	if err := at.Tick(); err != nil {
		return err
	}
	for player := range inputs {
		entry := at.Entries[player*(1+c.Size()):]
		value, err := c.Decode(entry[1:])
		if err != nil {
			if _, unknown := errors.AsType[*plan.NameError](err); unknown && c.otherCatalogs {
				return fmt.Errorf("%w: on the way to position %d, %w", ErrOtherGame, at.Position, err)
			}
			return at.Damaged(err)
		}
		inputs[player] = sim.Input[I]{Value: value, Present: entry[0] == 1}
	}
	return nil
}
