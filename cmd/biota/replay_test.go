package main

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/tape"
	"github.com/biota/biota/replay"
	"github.com/biota/biota/save"
	"github.com/biota/biota/sim"
)

type replayScore struct{ Points int32 }

func replayGame() sim.Game[int8] {
	schema := biota.NewSchema()
	biota.RegisterSingleton[replayScore](schema, "Score")
	return sim.Game[int8]{Name: "tally\x1b[2J", Version: 2, Schema: schema, Step: func(w *biota.World, inputs []sim.Input[int8]) {
		biota.Singleton[replayScore](w).Write(w).Points += int32(inputs[0].Value)
	}}
}

// replayBytes records 250 ticks of 2 points each, with the score set to 0 after 130.
func replayBytes(t *testing.T) []byte {
	t.Helper()
	game := replayGame()
	w, err := game.NewWorld(1)
	if err != nil {
		t.Fatal(err)
	}
	var buf bytes.Buffer
	r, err := replay.NewRecorder(&buf, game, w, 1, replay.KeyframeEvery(100))
	if err != nil {
		t.Fatal(err)
	}
	for position := range 250 {
		if position == 130 {
			biota.Singleton[replayScore](w).Write(w).Points = 0
		}
		err = errors.Join(err, r.Advance([]sim.Input[int8]{{Value: 2, Present: true}}))
	}
	if err := errors.Join(err, r.Close()); err != nil {
		t.Fatal(err)
	}
	return buf.Bytes()
}

func replayPath(t *testing.T, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "match.replay")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// replayRun fails unless the command exits with code and prints want, spacing aside.
func replayRun(t *testing.T, code int, want string, args ...string) (stdout string) {
	t.Helper()
	var out, errs bytes.Buffer
	got := run(t.Context(), args, &out, &errs)
	if all := out.String() + errs.String(); got != code || !strings.Contains(strings.Join(strings.Fields(all), " "), want) {
		t.Fatalf("%v exited %d with:\n%s\nwant %d with %q", args, got, all, code, want)
	}
	return out.String()
}

func TestShowListsAReplaysKeyframes(t *testing.T) {
	path := replayPath(t, replayBytes(t))
	replayRun(t, 0, "version 2, 1 player 250 ticks (4.2s at 60 a second), from tick 0 to tick 250", "show", path)
	if text := replayRun(t, 0, "2 130 2.2s 130 jump", "show", path); strings.Contains(text, "\x1b") {
		t.Error("the game's name reached the terminal as it is")
	}
	var o replayOverview
	if err := json.Unmarshal([]byte(replayRun(t, 0, "", "show", path, "--json")), &o); err != nil || o.Game != replayGame().Name || len(o.Keyframes) != 5 || o.Cut {
		t.Errorf("got %+v, %v", o, err)
	}
	replayRun(t, 2, "biota extract", "show", path, "Score")
}

func TestVerifyJudgesReplays(t *testing.T) {
	whole := replayBytes(t)
	flipped, newer := bytes.Clone(whole), bytes.Clone(whole)
	flipped[len(whole)/2] ^= 4
	newer[8] = tape.Version + 1
	binary.LittleEndian.PutUint32(newer[12:], crc32.Checksum(newer[:12], crc32.MakeTable(crc32.Castagnoli)))
	var forged bytes.Buffer
	w := tape.NewWriter(&forged, tape.Header{TickRate: 60})
	w.Keyframe(tape.Keyframe{Jump: true}, []byte("no save, but its CRC is right"))
	if err := w.Close(true); err != nil {
		t.Fatal(err)
	}
	replayRun(t, 0, "250 ticks and 5 keyframes", "verify", replayPath(t, whole))
	replayRun(t, 1, "match.replay: the replay is damaged at byte", "verify", replayPath(t, flipped))
	replayRun(t, 1, "the keyframe at position 0", "verify", replayPath(t, forged.Bytes()))
	replayRun(t, 1, "first 250 ticks are whole", "verify", replayPath(t, whole[:len(whole)-1]))
	replayRun(t, 1, "nothing can be played", "verify", replayPath(t, whole[:6]))
	replayRun(t, 2, "update biota", "verify", replayPath(t, newer))
	replayRun(t, 2, "--max-bytes", "verify", replayPath(t, whole), "--max-bytes", "10")
}

func TestReplayIsReadFromAPipe(t *testing.T) {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	cmd := verifyCommand()
	var out bytes.Buffer
	cmd.SetArgs([]string{"-"})
	cmd.SetIn(io.MultiReader(bytes.NewReader(replayBytes(t))))
	cmd.SetOut(&out)
	if err := cmd.Execute(); err != nil || !strings.Contains(out.String(), "250 ticks") {
		t.Fatalf("got %q, %v", &out, err)
	}
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("it left %v behind", left)
	}
}

func TestExtractedKeyframeLoadsInTheGame(t *testing.T) {
	data := replayBytes(t)
	path, dir := replayPath(t, data), t.TempDir()
	holds := func(name string, tick uint64, points int32) {
		t.Helper()
		w, err := replayGame().NewWorld(1)
		if err == nil {
			_, err = save.ReadFile(filepath.Join(dir, name), w)
		}
		if err != nil {
			t.Fatal(err)
		}
		if got := biota.Singleton[replayScore](w).Read(w).Points; w.Tick() != tick || got != points {
			t.Errorf("%s has %d points at tick %d, want %d at %d", name, got, w.Tick(), points, tick)
		}
	}
	replayRun(t, 0, "Wrote tick 250", "extract", path, filepath.Join(dir, "end.biota"))
	holds("end.biota", 250, 240)
	replayRun(t, 0, "", "extract", path, filepath.Join(dir, "at.json"), "--at", "129")
	holds("at.json", 100, 200)
	replayRun(t, 0, "", "extract", path, filepath.Join(dir, "nth.biota"), "--keyframe", "2")
	holds("nth.biota", 130, 0)
	replayRun(t, 1, "cut short", "extract", replayPath(t, data[:len(data)-30]), filepath.Join(dir, "cut.biota"))
	holds("cut.biota", 200, 140)
	replayRun(t, 0, `"Points": 240`, "extract", path, "-", "--to", "json")
}

func TestExtractRefusesWhatItCannotDoAndLosesNothing(t *testing.T) {
	data := replayBytes(t)
	path, other := replayPath(t, data), replayPath(t, []byte("precious"))
	replayRun(t, 2, "the replay itself", "extract", path, path)
	replayRun(t, 2, "from 0 to 250", "extract", path, other, "--at", "251")
	replayRun(t, 2, "from 0 to 4", "extract", path, other, "--keyframe", "5")
	replayRun(t, 2, "none of the others", "extract", path, other, "--keyframe", "1", "--at", "1")
	replayRun(t, 2, "not a replay", "extract", other, path)
	for name, want := range map[string][]byte{path: data, other: []byte("precious")} {
		if got, err := os.ReadFile(name); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s has changed: %v", name, err)
		}
	}
}

func TestCommandsReadAReplayWithCatalogs(t *testing.T) {
	const path = "../../internal/compat/testdata/catalogs/kitchen.replay"
	replayRun(t, 0, "replay, format 1", "show", replayPath(t, replayBytes(t)))
	replayRun(t, 0, "replay, format 2", "show", path)
	replayRun(t, 0, `catalog "Dishes", hash`, "show", path)
	replayRun(t, 0, `"Icons"`, "show", path, "--json")
	replayRun(t, 0, "", "verify", path)
	end := filepath.Join(t.TempDir(), "end.biota")
	replayRun(t, 0, "", "extract", path, end)
	replayRun(t, 0, `"curry"`, "show", end, "Kitchen")
}
