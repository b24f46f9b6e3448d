//go:build !js

package main

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/replay"
	"github.com/biota/biota/save"
	"github.com/biota/biota/sim"
)

// serveFiles returns a folder with two saves, a tick apart, and a replay.
func serveFiles(t *testing.T) (dir string) {
	t.Helper()
	type Moth struct{ Name string }
	game := sim.Game[bool]{Name: "moths", Schema: biota.NewSchema(), Step: func(w *biota.World, _ []sim.Input[bool]) { biota.Create(w, Moth{"luna"}) }}
	biota.Register[Moth](game.Schema, "Moth")
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	dir = t.TempDir()
	w, err := game.NewWorld(0)
	must(err)
	recorder, err := replay.Create(filepath.Join(dir, "moths.replay"), game, w, 0, replay.KeyframeEvery(1))
	must(err)
	for _, name := range []string{"a.biota", "b.json"} {
		must(recorder.Advance(nil))
		must(save.WriteFile(filepath.Join(dir, name), w))
	}
	must(recorder.Close())
	return dir
}

func TestServeShowsFilesUntilInterrupted(t *testing.T) {
	t.Chdir(serveFiles(t))
	for files, want := range map[string][2]string{
		"a.biota":        {"table?type=Moth", "luna"},
		"a.biota b.json": {"changes", `"id":"Moth#1.1","title":"luna","kind":"created"`},
		"moths.replay":   {"status?at=1", "keyframe 1, tick 1"},
	} {
		ctx, interrupt := context.WithCancel(t.Context())
		out, stdout := io.Pipe()
		exit := make(chan int, 1)
		go func() {
			defer stdout.Close()
			exit <- run(ctx, strings.Fields("serve "+files), stdout, t.Output())
		}()
		url, _ := bufio.NewReader(out).ReadString('\n')
		if !strings.HasPrefix(url, "http://127.0.0.1:") {
			t.Errorf("%s: it printed %q", files, url)
		} else if response, err := http.Get(strings.TrimSpace(url) + "api/" + want[0]); err != nil {
			t.Error(err)
		} else {
			body, _ := io.ReadAll(response.Body)
			if response.Body.Close(); !strings.Contains(string(body), want[1]) {
				t.Errorf("%s: %s gave %s, want %s in it", files, want[0], body, want[1])
			}
		}
		interrupt()
		if code := <-exit; code != 0 {
			t.Errorf("%s: it exited with %d", files, code)
		}
	}
}

func TestServeExplainsWhatItCannotServe(t *testing.T) {
	t.Chdir(serveFiles(t))
	whole, _ := os.ReadFile("a.biota")
	tape, _ := os.ReadFile("moths.replay")
	for name, content := range map[string][]byte{"cut.biota": whole[:len(whole)-1], "cut.replay": tape[:20], "notes.txt": []byte("moths")} {
		if err := os.WriteFile(name, content, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	for _, c := range []struct {
		args, message string
		code          int
	}{
		{"", "between 1 and 2", 2},
		{"missing.biota", "missing.biota", 2},
		{"notes.txt", "notes.txt: not a biota save", 2},
		{"a.biota cut.biota", "cut.biota: the save is cut short", 1},
		{"cut.replay", "cut.replay: the replay is cut short", 1},
		{"a.biota moths.replay", "only saves go side by side", 2},
		{"a.biota --listen nowhere", "is not an address", 2},
		{"a.biota --listen " + taken.Addr().String(), "give another address", 2},
	} {
		var stdout, stderr bytes.Buffer
		code := run(t.Context(), strings.Fields("serve "+c.args), &stdout, &stderr)
		if code != c.code || stdout.Len() > 0 || !strings.Contains(stderr.String(), c.message) {
			t.Errorf("%q exited with %d and printed %q and %q, want %d and %q", c.args, code, &stdout, &stderr, c.code, c.message)
		}
	}
	if after, _ := os.ReadFile("a.biota"); !bytes.Equal(after, whole) {
		t.Error("the save has changed")
	}
}
