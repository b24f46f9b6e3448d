package biotatest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/biotatest"
)

// fixtureLog records what a helper tells its test.
type fixtureLog struct {
	testing.TB
	errors, logs string
}

func (l *fixtureLog) Helper() {}
func (l *fixtureLog) Errorf(format string, args ...any) {
	l.errors += fmt.Sprintf(format+"\n", args...)
}
func (l *fixtureLog) Logf(format string, args ...any) { l.logs += fmt.Sprintf(format+"\n", args...) }

func heroSchema[T any]() *biota.Schema {
	s := biota.NewSchema()
	biota.Register[T](s, "Hero")
	biota.Register[struct{ Gold int32 }](s, "Chest")
	return s
}

func heroWorld(t *testing.T, hp int32) *biota.World {
	type hero struct{ HP int32 }
	w, err := biota.NewWorld(heroSchema[hero]())
	if err != nil {
		t.Fatal(err)
	}
	biota.Create(w, hero{hp})
	return w
}

func TestKeptSaveIsWrittenOnceAndGuardsLaterSchemas(t *testing.T) {
	t.Setenv("CI", "")
	dir, log := filepath.Join(t.TempDir(), "saves"), new(fixtureLog)
	biotatest.KeepSave(log, filepath.Join(dir, "1.0.biota"), heroWorld(t, 7))
	biotatest.KeepSave(log, filepath.Join(dir, "1.0.biota"), heroWorld(t, 8))
	if log.errors != "" || !strings.Contains(log.logs, "holds no Chest") {
		t.Fatalf("errors %q, logs %q", log.errors, log.logs)
	}
	if err := os.WriteFile(filepath.Join(dir, "README.md"), []byte("Old saves."), 0o666); err != nil {
		t.Fatal(err)
	}

	type tagged struct {
		Health int32 `biota:"was=HP"`
	}
	loaded := biotatest.LoadSaves(t, dir, heroSchema[tagged]())
	if len(loaded) != 1 || loaded[0].Name != "1.0.biota" || loaded[0].Report.String() != "renamed Hero.HP to Health" {
		t.Fatalf("loaded %+v", loaded)
	}
	var health int32
	for _, h := range biota.All[tagged](loaded[0].World).Read() {
		health += h.Health
	}
	if health != 7 {
		t.Errorf("the hero has %d, not the 7 of the first save", health)
	}

	loaded = biotatest.LoadSaves(log, dir, heroSchema[struct{ Health int32 }]())
	if loaded != nil || !strings.Contains(log.errors, "1.0.biota") || !strings.Contains(log.errors, "Hero.HP") {
		t.Errorf("an untagged rename gave %v and %q", loaded, log.errors)
	}
}

func TestMissingSavesFailTheTest(t *testing.T) {
	t.Setenv("CI", "true")
	dir, log := t.TempDir(), new(fixtureLog)
	biotatest.KeepSave(log, filepath.Join(dir, "1.0.biota"), heroWorld(t, 7))
	biotatest.LoadSaves(log, dir, biota.NewSchema())
	biotatest.LoadSaves(log, filepath.Join(dir, "none"), biota.NewSchema())
	if !strings.Contains(log.errors, "commit the file") || !strings.Contains(log.errors, "holds no saves") || strings.Count(log.errors, "\n") != 3 {
		t.Errorf("got %q", log.errors)
	}
}
