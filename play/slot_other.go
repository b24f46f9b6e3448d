//go:build !js

package play

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/biota/biota"
	"github.com/biota/biota/save"
)

// slotPath returns path, or the game's usual place for its quick save if that is empty.
func slotPath(game, path string) (string, error) {
	if path != "" {
		return path, nil
	}
	dir, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("%w: name a file with -quicksave", err)
	}
	return filepath.Join(dir, "biota", game+".biota"), nil
}

func writeSlot(game, path string, w *biota.World) error {
	path, err := slotPath(game, path)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return save.WriteFile(path, w)
}

func readSlot(game, path string) ([]byte, error) {
	path, err := slotPath(game, path)
	if err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}
