package replay

import (
	"errors"
	"fmt"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/tape"
	"github.com/biota/biota/sim"
)

// What can be wrong with a replay. Test for them with [errors.Is].
var (
	// ErrForeign means that the file is not a replay.
	ErrForeign = tape.ErrForeign
	// ErrNewer means that a later release of biota wrote the file.
	ErrNewer = tape.ErrNewer
	// ErrDamaged means that the file's bytes are not those that were written.
	ErrDamaged = tape.ErrDamaged
	// ErrCut means that the file stops before the recording's end. It comes from
	// [File.Cut], and from opening a file that ends before its starting state does.
	ErrCut = tape.ErrCut
	// ErrOtherGame means that the game's name, version, input, schema or catalogs are
	// not those that were recorded.
	ErrOtherGame = errors.New("the replay is of another game")
)

func prefixErr(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("replay: %w", err)
}

func checkPlayable[I comparable](game sim.Game[I], w *biota.World) error {
	switch {
	case game.Step == nil:
		return fmt.Errorf("replay: the game %q has no Step: give it one", game.Name)
	case w == nil:
		return errors.New("replay: the world is nil: make one with the game's NewWorld")
	}
	return nil
}
