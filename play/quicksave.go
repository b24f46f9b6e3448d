package play

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/biota/biota/save"
)

// QuickSave saves the world, to the file of Options.QuickSave or else to biota/GAME.biota in
// the user's configuration folder. A browser keeps it in IndexedDB, which outlasts the page;
// there, call neither this nor QuickLoad from a JavaScript callback. It is a boundary.
func (s *Session[I]) QuickSave() error {
	if s.Status().Empty {
		return errors.New("there is no game to save yet")
	}
	if s.Status().Partial {
		return errors.New("the server keeps this game")
	}
	return writeSlot(s.game.Rules.Name, s.options.QuickSave, s.World())
}

// QuickLoad replaces the world of a local game with the quick save, or fails and leaves it as
// it was. If there is none, the error matches [fs.ErrNotExist]. It is a boundary.
func (s *Session[I]) QuickLoad() error {
	if s.Local() == nil {
		return errors.New("only a local game can be loaded")
	}
	file, err := openSlot(s.game.Rules.Name, s.options.QuickSave)
	if errors.Is(err, fs.ErrNotExist) {
		return noQuickSave{}
	} else if err != nil {
		return fmt.Errorf("the quick save cannot be read: %w", err)
	}
	defer file.Close()
	_, err = save.Read(file, s.World())
	return err
}

type noQuickSave struct{}

func (noQuickSave) Error() string { return "there is no quick save yet" }
func (noQuickSave) Unwrap() error { return fs.ErrNotExist }
