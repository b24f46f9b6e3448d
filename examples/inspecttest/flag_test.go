//go:build !js

package inspecttest

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	breakout "github.com/biota/biota/examples/breakout/rules"
	"github.com/biota/biota/play"
	"github.com/biota/biota/play/inspector"
)

// replayed plays a recording of Critters, and returns the checksum at its end.
func replayed(t *testing.T, path string) (sum uint64) {
	t.Helper()
	var out bytes.Buffer
	code := play.Main(critters(), []string{"-replay", path}, &out, t.Output())
	_, last, _ := strings.Cut(out.String(), "checksum=")
	if _, err := fmt.Sscanf(last, "%x", &sum); code != 0 || err != nil {
		t.Fatalf("the replay exited with %d, and printed %q", code, &out)
	}
	return sum
}

func TestWatchedGameRunsInRealTimeAndEndsTheSame(t *testing.T) {
	t.Run("critters", func(t *testing.T) { watch(t, critters()) })
	t.Run("breakout", func(t *testing.T) {
		watch(t, play.Game[breakout.Input]{Rules: breakout.Game, Bot: breakout.Bot, Inspector: inspector.Serve[breakout.Input]})
	})
}

func watch[I comparable](t *testing.T, g play.Game[I]) {
	t.Parallel()
	var alone bytes.Buffer
	play.Main(g, []string{"-ticks", "90"}, &alone, t.Output())

	out, stdout := io.Pipe()
	started := time.Now()
	go func() {
		defer stdout.Close()
		play.Main(g, []string{"-ticks", "90", "-inspect", ":0"}, stdout, t.Output())
	}()
	lines := bufio.NewReader(out)
	url, _ := lines.ReadString('\n')
	if !strings.HasPrefix(url, "http://127.0.0.1:") {
		t.Fatalf("the first line is %q, want a URL on loopback", url)
	}
	// It is paused meanwhile, so that it cannot end before a slow machine has looked.
	for _, request := range []string{
		"POST pause", "POST step", "GET status", "GET changes", "POST step", "GET cycles", "GET save",
		"GET table?type=Match&q=1", "GET relations?id=Match%230.1", "POST resume",
	} {
		method, api, _ := strings.Cut(request, " ")
		r, _ := http.NewRequest(method, strings.TrimSpace(url)+"api/"+api, nil)
		response, err := http.DefaultClient.Do(r)
		if err != nil || response.StatusCode != http.StatusOK {
			t.Fatalf("%s gave %+v, %v", request, response, err)
		}
		response.Body.Close()
	}
	if watched, _ := io.ReadAll(lines); string(watched) != alone.String() || !strings.Contains(alone.String(), "tick=90") {
		t.Errorf("watched, the game ends with\n%s\nand alone with\n%s", watched, &alone)
	}
	if took := time.Since(started); took < 88*time.Second/60 {
		t.Errorf("88 unstepped ticks took only %v", took)
	}
}

func TestTakenPortStopsTheGameBeforeItWritesAnything(t *testing.T) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	dir := t.TempDir()
	var stdout, stderr bytes.Buffer
	args := []string{"-inspect", taken.Addr().String(), "-save", filepath.Join(dir, "a"), "-record", filepath.Join(dir, "b")}
	code := play.Main(critters(), args, &stdout, &stderr)
	if message := stderr.String(); code != 2 || stdout.Len() > 0 || !strings.Contains(message, taken.Addr().String()) || !strings.Contains(message, "give another address") {
		t.Errorf("it exited with %d, and printed %q and %q", code, &stdout, message)
	}
	if files, _ := os.ReadDir(dir); len(files) > 0 {
		t.Errorf("it wrote %v", files)
	}
}
