package biotatest_test

import (
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/biotatest"
)

// Each release leaves a save in the repository, and every later one must load them all.
func ExampleLoadSaves() {
	type Hero struct{ Gold int32 }
	schema := biota.NewSchema()
	biota.RegisterSingleton[Hero](schema, "Hero")

	// In a test file, this is func TestOldSavesLoad(t *testing.T).
	_ = func(t *testing.T) {
		w, err := biota.NewWorld(schema)
		if err != nil {
			t.Fatal(err)
		}
		biota.Singleton[Hero](w).Write(w).Gold = 25
		biotatest.KeepSave(t, "testdata/saves/1.4.biota", w)

		for _, old := range biotatest.LoadSaves(t, "testdata/saves", schema) {
			if gold := biota.Singleton[Hero](old.World).Read(old.World).Gold; gold != 25 {
				t.Errorf("%s has %d gold, want 25", old.Name, gold)
			}
		}
	}
}
