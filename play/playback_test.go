package play_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/play"
	"github.com/biota/biota/play/internal/testgame"
	"github.com/biota/biota/replay"
	"github.com/biota/biota/sim"
)

func record(t *testing.T, ticks string) (path, last string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "game.replay")
	return path, ending(t, "-seed", "7", "-ticks", ticks, "-record", path)
}

func TestAReplayEndsOnTheRecordingsLastLine(t *testing.T) {
	for _, ticks := range []string{"0", "1", "4000"} {
		path, want := record(t, ticks)
		if got := ending(t, "-replay", path); got != want {
			t.Errorf("the replay ends on %s, want %s", got, want)
		}
	}
}

func TestTicksStopsAReplayEarly(t *testing.T) {
	path, _ := record(t, "300")
	if got, want := ending(t, "-replay", path, "-ticks", "123"), ending(t, "-seed", "7", "-ticks", "123"); got != want {
		t.Errorf("the replay stops on %s, want %s", got, want)
	}
	run(fountain, "-replay", path, "-ticks", "301").wantFailure(t, 2, "never reaches tick 301")
}

func TestARewindALoadAndAnEditBecomeKeyframes(t *testing.T) {
	dir := t.TempDir()
	path, saved := filepath.Join(dir, "game.replay"), filepath.Join(dir, "game.biota")
	ending(t, "-ticks", "900", "-save", saved)

	s := sit(t, play.Options{Record: path, QuickSave: saved})
	s.pass(4)
	s.local.Rewinding = true
	s.pass(1)
	s.local.Rewinding = false
	s.pass(1)
	if err := s.QuickLoad(); err != nil {
		t.Fatal(err)
	}
	s.pass(1)
	biota.Singleton[testgame.Match](s.World()).Write(s.World()).Lives = 6
	want := s.pass(1)
	if err := s.Close(nil); err != nil {
		t.Fatal(err)
	}

	if got := ending(t, "-replay", path); got != want {
		t.Errorf("the replay ends on %s, want %s", got, want)
	}
	file, err := replay.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	jumps := 0
	for keyframe, err := range file.Keyframes() {
		if err == nil && keyframe.Jump && keyframe.Position > 0 {
			jumps++
		}
	}
	if jumps != 3 {
		t.Errorf("the replay has %d jumps, want 3", jumps)
	}
}

func TestACutReplayPlaysWhatIsWholeAndExitsWith1(t *testing.T) {
	path, _ := record(t, "1200")
	data := read(t, path)
	saved := filepath.Join(t.TempDir(), "rescued.biota")
	r := run(fountain, "-replay", write(t, data[:len(data)*2/3]), "-save", saved)
	r.wantFailure(t, 1, "cut")

	got := strings.TrimSpace(lastLine.FindString(r.stdout))
	tick, _, _ := strings.Cut(strings.TrimPrefix(got, "tick="), " ")
	if want := ending(t, "-seed", "7", "-ticks", tick); got != want || tick == "0" {
		t.Errorf("it ends on %s, want %s, and not at the start", got, want)
	}
	if rescued := ending(t, "-load", saved, "-ticks", tick); rescued != got {
		t.Errorf("its save holds %s, want %s", rescued, got)
	}
}

func TestADivergedReplayExitsWith1AndSavesNothing(t *testing.T) {
	path, _ := record(t, "300")
	changed := fountain
	changed.Rules.Step = func(w *biota.World, inputs []sim.Input[testgame.Input]) {
		testgame.Rules.Step(w, inputs)
		if w.Tick() == 130 {
			biota.Singleton[testgame.Match](w).Write(w).Lives++
		}
	}
	saved := write(t, []byte("as it was"))
	r := run(changed, "-replay", path, "-save", saved)
	r.wantFailure(t, 1, "Match.Lives")
	r.wantFailure(t, 1, "nothing was saved")
	if got := string(read(t, saved)); got != "as it was" {
		t.Error("a world that had diverged was saved")
	}
}

func TestABadReplayIsRefused(t *testing.T) {
	path, _ := record(t, "300")
	other := fountain
	other.Rules.Name = "pinball"
	run(other, "-replay", path).wantFailure(t, 2, "another game")
	run(fountain, "-replay", path+".none").wantFailure(t, 2, path+".none")

	data := read(t, path)
	data[len(data)/3] ^= 1
	run(fountain, "-replay", write(t, data)).wantFailure(t, 1, "damaged")
}
