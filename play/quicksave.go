package play

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"

	"github.com/biota/biota"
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
	data, err := readSlot(s.game.Rules.Name, s.options.QuickSave)
	if errors.Is(err, fs.ErrNotExist) {
		return noQuickSave{}
	} else if err != nil {
		return fmt.Errorf("the quick save cannot be read: %w", err)
	}
	if err = s.checkPlayers(data); err == nil {
		_, err = save.Read(bytes.NewReader(data), s.World())
	}
	if errors.Is(err, save.ErrSchema) {
		return fmt.Errorf("the quick save is of another game or version: %w", err)
	}
	return err
}

// checkPlayers refuses a save with another number of players, whose step would get the wrong
// number of inputs. The quick save outlives the run, so that is easily done.
func (s *Session[I]) checkPlayers(data []byte) error {
	if s.game.Players == nil {
		return nil
	}
	saved, err := biota.NewWorld(s.game.Rules.Schema)
	if err != nil {
		return err
	}
	if _, err := save.Read(bytes.NewReader(data), saved); err != nil {
		return err
	}
	if players := s.game.Players(saved); players != s.options.Players {
		return fmt.Errorf("the quick save is a game for %d: start with -players %[1]d to load it", players)
	}
	return nil
}

type noQuickSave struct{}

func (noQuickSave) Error() string { return "there is no quick save yet" }
func (noQuickSave) Unwrap() error { return fs.ErrNotExist }
