package biotatest

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/bridge"
	"github.com/biota/biota/save"
)

// KeepSave saves w at path unless a file is there already, so that each release
// leaves one save for [LoadSaves]. Put the game's version in the name, and commit
// the file. Where the environment sets CI, a missing file fails the test.
//
// A change to a type is noticed only if the save holds a value of it, so KeepSave
// logs the object types that w has none of.
func KeepSave(t testing.TB, path string, w *biota.World, opts ...save.Option) {
	t.Helper()
	_, err := os.Stat(path)
	switch {
	case err == nil:
		return
	case !errors.Is(err, fs.ErrNotExist):
	case os.Getenv("CI") != "":
		err = errors.New(path + " is missing: run the test on your own machine, and commit the file")
	default:
		if err = os.MkdirAll(filepath.Dir(path), 0o777); err == nil {
			err = save.WriteFile(path, w, opts...)
		}
	}
	if err != nil {
		t.Errorf("biotatest: %v", err)
		return
	}
	t.Logf("biotatest: wrote %s: commit it, and never change it", path)
	for table := range bridge.Store(w).Tables {
		if table.Len() == 0 {
			t.Logf("biotatest: %s holds no %s, so it will not notice a change to that type", path, table.Decl().Name)
		}
	}
}

// OldSave is a file that [LoadSaves] has loaded.
type OldSave struct {
	Name   string // of the file, within the folder
	World  *biota.World
	Report save.Report
}

// LoadSaves loads each file in dir into a new world of the given schema, and
// returns them by name for the test to look at or play on. It fails the test for
// each that does not load or cannot be saved again, and if there are none.
// Folders, hidden files and .md and .txt files are skipped.
//
// Give it the options that the game loads with. The worlds have no services: if an
// OnLoad needs one, use [LoadSavesInto].
func LoadSaves(t testing.TB, dir string, schema *biota.Schema, opts ...save.Option) (loaded []OldSave) {
	t.Helper()
	return LoadSavesInto(t, dir, func() (*biota.World, error) { return biota.NewWorld(schema) }, opts...)
}

// LoadSavesInto is [LoadSaves] with worlds that newWorld makes, one for each file,
// and gives the game's services.
func LoadSavesInto(t testing.TB, dir string, newWorld func() (*biota.World, error), opts ...save.Option) (loaded []OldSave) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Errorf("biotatest: %v: make the first save with KeepSave", err)
		return nil
	}
	found := false
	for _, entry := range entries {
		name := entry.Name()
		if ext := filepath.Ext(name); entry.IsDir() || strings.HasPrefix(name, ".") || ext == ".md" || ext == ".txt" {
			continue
		}
		found = true
		if old, err := loadSave(filepath.Join(dir, name), newWorld, opts); err != nil {
			t.Errorf("biotatest: the old save %s is broken: %v", name, err)
		} else {
			loaded = append(loaded, old)
		}
	}
	if !found {
		t.Errorf("biotatest: %s holds no saves: make the first with KeepSave", dir)
	}
	return loaded
}

func loadSave(path string, newWorld func() (*biota.World, error), opts []save.Option) (old OldSave, err error) {
	old.Name = filepath.Base(path)
	if old.World, err = newWorld(); err != nil {
		return old, err
	}
	if old.Report, err = save.ReadFile(path, old.World, opts...); err != nil {
		return old, err
	}
	return old, save.Write(io.Discard, old.World)
}
