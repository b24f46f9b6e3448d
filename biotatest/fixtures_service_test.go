package biotatest_test

import (
	"path/filepath"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/biotatest"
	"github.com/biota/biota/save"
)

type spriteSheet struct{ hero int }

type portrait struct {
	Level  int32
	Sprite int `biota:"-"`
}

func (p *portrait) OnLoad(w *biota.World, _ biota.ID) { p.Sprite = biota.Service[*spriteSheet](w).hero }

func TestOldSavesLoadWithTheGamesServices(t *testing.T) {
	schema, dir := biota.NewSchema(), t.TempDir()
	biota.RegisterSingleton[portrait](schema, "Portrait")
	newWorld := func() (*biota.World, error) {
		w, err := biota.NewWorld(schema)
		if err == nil {
			biota.SetService(w, &spriteSheet{hero: 7})
		}
		return w, err
	}
	w, err := newWorld()
	if err != nil {
		t.Fatal(err)
	}
	if err := save.WriteFile(filepath.Join(dir, "v1.biota"), w); err != nil {
		t.Fatal(err)
	}
	w = biotatest.LoadSavesInto(t, dir, newWorld)[0].World
	if got := biota.Singleton[portrait](w).Read(w).Sprite; got != 7 {
		t.Errorf("OnLoad set the sprite %d, want 7", got)
	}
}
