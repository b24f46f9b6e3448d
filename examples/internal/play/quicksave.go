package play

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/biota/biota"
	"github.com/biota/biota/save"
)

var errNoQuickSave = errors.New("there is no quick save yet")

// QuickSave is one slot to save to and load from. It is a file, or memory where
// the user has no configuration folder, as in a browser.
type QuickSave struct {
	path string
	data []byte
}

// NewQuickSave returns the slot at path, or the game's usual one if that is empty.
func NewQuickSave(game, path string) *QuickSave {
	if dir, err := os.UserConfigDir(); path == "" && err == nil {
		path = filepath.Join(dir, "biota", game+".biota")
	}
	return &QuickSave{path: path}
}

// Write puts w in the slot.
func (q *QuickSave) Write(w *biota.World) error {
	if q.path == "" {
		var file bytes.Buffer
		if err := save.Write(&file, w); err != nil {
			return err
		}
		q.data = file.Bytes()
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(q.path), 0o755); err != nil {
		return err
	}
	return save.WriteFile(q.path, w)
}

// Read returns the save that is in the slot.
func (q *QuickSave) Read() ([]byte, error) {
	if q.path == "" {
		if q.data == nil {
			return nil, errNoQuickSave
		}
		return q.data, nil
	}
	data, err := os.ReadFile(q.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errNoQuickSave
	}
	return data, err
}
