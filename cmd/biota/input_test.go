package main

import (
	"bytes"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/save"
)

type saveShip struct {
	Name  string
	Hull  uint8
	Foe   biota.Ref[saveShip]
	Boats []biota.Own[saveShip]
	Cargo map[string]int32
}

// saveFleet makes the working folder hold a.biota, b.biota a tick later, and
// the hand-written level.json.
func saveFleet(t *testing.T, typeName, key string) {
	t.Chdir(t.TempDir())
	s := biota.NewSchema()
	biota.Register[saveShip](s, typeName, biota.Default(saveShip{Hull: 9}))
	w, err := biota.NewWorld(s)
	if err != nil {
		t.Fatal(err)
	}
	write := func(path string, opts ...save.Option) {
		if err := save.WriteFile(path, w, append(opts, save.WithMeta(save.Meta{Title: key}))...); err != nil {
			t.Fatal(err)
		}
	}
	boat := biota.CreateOwned(w, saveShip{Name: "boat"})
	flag := biota.Create(w, saveShip{Name: "flag", Boats: []biota.Own[saveShip]{boat}, Cargo: map[string]int32{key: 1, "salt": 2}})
	pirate := biota.Create(w, saveShip{Name: "pirate", Foe: boat.Ref()})
	flag.Write(w).Foe = pirate
	write("a.biota")
	f := flag.Write(w)
	f.Hull, f.Cargo, f.Boats = 3, map[string]int32{"salt": 5, "tea": 6}, append(f.Boats, boat)
	pirate.Destroy(w)
	w.EndTick()
	write("b.biota", save.Compress())
	saveText(t, "level.json", `{"objects": [{"type": "Ship", "value": {"Name": "lone"}}]}`)
}

func saveText(t *testing.T, path, text string) {
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func saveContents(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// saveRun checks a command's exit code, and that its output or else its error
// holds the words. It returns the output.
func saveRun(t *testing.T, line string, code int, words ...string) string {
	t.Helper()
	var stdout, stderr bytes.Buffer
	if got := run(t.Context(), strings.Fields(line), &stdout, &stderr); got != code {
		t.Errorf("biota %s: exit %d, want %d: %s", line, got, code, &stderr)
	}
	if code == 0 && stderr.Len() > 0 || code == 2 && stderr.Len() == 0 {
		t.Errorf("biota %s: standard error holds %q", line, &stderr)
	}
	for _, word := range words {
		if !strings.Contains(stdout.String()+stderr.String(), word) {
			t.Errorf("biota %s: %q is not in\n%s%s", line, word, &stdout, &stderr)
		}
	}
	if strings.Contains(line, "--json") && code < 2 && !json.Valid(stdout.Bytes()) {
		t.Errorf("biota %s: this is not JSON: %s", line, &stdout)
	}
	return stdout.String()
}

func TestBadFileIsAFindingAndAnUnjudgedOneIsNot(t *testing.T) {
	saveFleet(t, "Ship", "rum")
	whole := saveContents(t, "a.biota")
	saveText(t, "cut", whole[:100])
	saveText(t, "flipped", whole[:100]+"?"+whole[101:])
	saveText(t, "foreign", "GIF89a")
	saveText(t, "wrong.json", `{"objects": [{"type": "Ship", "value": {"Hull": 300}}]}`)
	for _, command := range []string{"show ", "verify ", "graph ", "diff a.biota "} {
		saveRun(t, command+"cut", 1, "cut: the save is cut short")
		saveRun(t, command+"flipped", 1, "checksum")
		saveRun(t, command+"wrong.json --schema a.biota", 1, "line 1, column 49: Ship.Hull is 300")
		saveRun(t, command+"foreign", 2, "not a biota save")
		saveRun(t, command+"missing", 2, "missing")
		saveRun(t, command+"level.json", 2, "--schema")
		saveRun(t, command+"level.json --schema cut", 2, "--schema cut")
		saveRun(t, command+"a.biota --max-bytes 100", 2, "--max-bytes")
		saveRun(t, command, 2, "run it as")
	}
	saveRun(t, "verify a.biota cut b.biota", 1, "a.biota: ok: a save with 3 objects at tick 0", "b.biota: ok")
	saveRun(t, "verify cut --json", 1, `"ok":false`)
}

func TestDashIsStandardInput(t *testing.T) {
	saveFleet(t, "Ship", "rum")
	f, err := os.Open("a.biota")
	if err != nil {
		t.Fatal(err)
	}
	defer func(old *os.File) { os.Stdin = old; f.Close() }(os.Stdin)
	os.Stdin = f
	saveRun(t, "diff - -", 2, "only once")
	if _, err := f.Seek(0, 0); err != nil {
		t.Fatal(err)
	}
	saveRun(t, "diff a.biota -", 0)
}

func TestReplayInPlaceOfASavePointsToExtract(t *testing.T) {
	saveFleet(t, "Ship", "rum")
	saveText(t, "match.replay", string(replayBytes(t)))
	for _, line := range []string{
		"convert match.replay out.json", "diff a.biota match.replay", "graph match.replay", "verify level.json --schema match.replay",
	} {
		saveRun(t, line, 2, "match.replay: it is a replay", "biota extract")
	}
}
