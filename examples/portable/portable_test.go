package portable

import (
	"bytes"
	"errors"
	"flag"
	"io/fs"
	"os"
	"testing"

	"github.com/biota/biota"
	breakout "github.com/biota/biota/examples/breakout/rules"
	critters "github.com/biota/biota/examples/critters/rules"
	"github.com/biota/biota/replay"
	"github.com/biota/biota/save"
	"github.com/biota/biota/sim"
)

var update = flag.Bool("update", false, "record anew the fixtures of each game whose Version has changed")

const ticks = 10_000

func TestBreakoutIsTheSameEverywhere(t *testing.T) { check(t, breakout.Game, 1, breakout.Bot) }

func TestCrittersIsTheSameEverywhere(t *testing.T) {
	check(t, critters.Game(critters.DefaultCrowd), 2, critters.Bot)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// check plays the game's replay, which compares a checksum every second. The saves
// of its end must be the committed bytes, and those must load. That holds on every
// architecture, so a save written on any loads on all.
func check[I comparable](t *testing.T, game sim.Game[I], players int, bot func(*biota.World, int) I) {
	path := "testdata/" + game.Name
	rewrite := *update && recordedVersion(t, path+".replay") != game.Version
	if rewrite {
		record(t, path+".replay", game, players, bot)
	}
	file, err := replay.Open(path + ".replay")
	must(t, err)
	defer file.Close()
	w, err := biota.NewWorld(game.Schema)
	must(t, err)
	player, err := replay.NewPlayer(file, game, w)
	must(t, err)
	for player.Position() < player.Len() {
		must(t, player.Step())
	}
	if w.Tick() != ticks {
		t.Fatalf("the replay ended at tick %d", w.Tick())
	}
	sum := w.Checksum()
	t.Logf("tick=%d checksum=%016x", w.Tick(), sum)

	for extension, opts := range map[string][]save.Option{".biota": nil, ".json": {save.JSON()}} {
		var written bytes.Buffer
		must(t, save.Write(&written, w, opts...))
		if rewrite {
			must(t, os.WriteFile(path+extension, written.Bytes(), 0o644))
		}
		committed, err := os.ReadFile(path + extension)
		must(t, err)
		if !bytes.Equal(written.Bytes(), committed) {
			t.Errorf("the save written here differs from %s", path+extension)
		}
		loaded, err := biota.NewWorld(game.Schema)
		must(t, err)
		_, err = save.Read(bytes.NewReader(committed), loaded)
		must(t, err)
		if loaded.Checksum() != sum {
			t.Errorf("%s loads to another state: %v", path+extension, biota.Diff(loaded, w))
		}
	}
}

// recordedVersion returns the game's version in a replay, or -1 if there is no file.
// Recording only a new version keeps -update from hiding a change in the library.
func recordedVersion(t *testing.T, path string) int {
	file, err := replay.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return -1
	}
	must(t, err)
	defer file.Close()
	return file.Info().Version
}

func record[I comparable](t *testing.T, path string, game sim.Game[I], players int, bot func(*biota.World, int) I) {
	w, err := game.NewWorld(players, biota.Seed(1))
	must(t, err)
	must(t, os.MkdirAll("testdata", 0o755))
	recorder, err := replay.Create(path, game, w, players)
	must(t, err)
	inputs := make([]sim.Input[I], players)
	for range ticks {
		for i := range inputs {
			inputs[i] = sim.Input[I]{Value: bot(w, i), Present: true}
		}
		must(t, recorder.Advance(inputs))
	}
	must(t, recorder.Close())
}
