package play_test

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAWorldFileIsNeverOverwrittenByMistake(t *testing.T) {
	dir := t.TempDir()
	world, notes, game := filepath.Join(dir, "world"), filepath.Join(dir, "notes"), fountain
	game.Persistent = true
	if err := os.WriteFile(notes, []byte("these are not a world"), 0o644); err != nil {
		t.Fatal(err)
	}
	run(game, "-world", world, "-ticks", "50")
	before, err := os.ReadFile(world)
	if err != nil {
		t.Fatal(err)
	}

	run(game, "-world", world, "-replay", notes).wantFailure(t, 2, "leave out -world or -replay")
	run(game, "-world", world, "-load", notes).wantFailure(t, 2, "already holds a world")
	run(game, "-world", world, "-ticks", "10").wantFailure(t, 2, "is at tick 50")
	for _, flag := range []string{"-save", "-record", "-quicksave"} {
		run(game, "-world", world, flag, world).wantFailure(t, 2, "a file of its own")
	}
	run(game, "-world", notes).wantFailure(t, 2, notes)

	for path, want := range map[string]string{world: string(before), notes: "these are not a world"} {
		if got, err := os.ReadFile(path); err != nil || string(got) != want {
			t.Errorf("%s has changed (%v)", path, err)
		}
	}
}
