//go:build !js

package main

import (
	"context"
	"fmt"
	"net"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/biota/biota/examples/browsertest"
	"github.com/biota/biota/play/web"
	"github.com/biota/biota/transport/relay"
)

const asGame = "CRITTERS_TEST_AS_GAME"

// TestMain lets the test binary stand in for the game, which saves building it.
func TestMain(m *testing.M) {
	if os.Getenv(asGame) != "" {
		main()
	}
	os.Exit(m.Run())
}

// process is the game, headless, in a process of its own.
type process struct {
	cmd            *exec.Cmd
	stdout, stderr strings.Builder
}

func start(t *testing.T, args ...string) *process {
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	t.Cleanup(cancel)
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	p := &process{cmd: exec.CommandContext(ctx, self, append([]string{"-headless"}, args...)...)}
	p.cmd.Dir, p.cmd.Env = t.TempDir(), append(os.Environ(), asGame+"=1")
	p.cmd.Stdout, p.cmd.Stderr = &p.stdout, &p.stderr
	if err := p.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	return p
}

// finish waits for p to succeed, and returns its last line.
func (p *process) finish(t *testing.T, tick int) string {
	t.Helper()
	if err := p.cmd.Wait(); err != nil {
		t.Fatalf("%v: %v\n%s", p.cmd.Args[1:], err, &p.stderr)
	}
	return lastLine(t, p.stdout.String(), tick)
}

func lastLine(t *testing.T, output string, tick int) string {
	t.Helper()
	line := regexp.MustCompile(fmt.Sprintf(`tick=%d checksum=[0-9a-f]{16}\n$`, tick)).FindString(output)
	if line == "" {
		t.Fatalf("the output does not end at tick %d:\n%s", tick, output)
	}
	return line
}

func TestSaveAndReplayCarryTheCrowdAndThePlayers(t *testing.T) {
	t.Parallel()
	saved, recorded := filepath.Join(t.TempDir(), "half.biota"), filepath.Join(t.TempDir(), "all.replay")
	want := start(t, "-critters=20", "-players=3", "-ticks=600", "-record", recorded).finish(t, 600)
	start(t, "-critters=20", "-players=3", "-ticks=300", "-save", saved).finish(t, 300)
	for _, args := range [][]string{{"-load", saved, "-ticks=600"}, {"-replay", recorded}} {
		if got := start(t, args...).finish(t, 600); got != want {
			t.Errorf("%s ends on %q, want %q", args[0], got, want)
		}
	}
	if start(t, "-players=3", "-ticks=600").finish(t, 600) == want {
		t.Error("-critters changes nothing")
	}
}

func freePorts(t *testing.T, n int) (addrs []string) {
	for range n {
		conn, err := net.ListenPacket("udp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		addrs = append(addrs, conn.LocalAddr().String())
	}
	return addrs
}

func TestProcessesAgreeOverLossyUDP(t *testing.T) {
	t.Parallel()
	addrs, recorded := freePorts(t, 3), filepath.Join(t.TempDir(), "match.replay")
	var peers []*process
	for i, addr := range addrs {
		others := strings.Join(slices.Delete(slices.Clone(addrs), i, i+1), ",")
		args := []string{"-players=3", fmt.Sprint("-player=", i), "-listen", addr, "-peers", others,
			"-key=test", "-loss=0.15", "-latency=60ms", "-ticks=420"}
		if i == 0 {
			args = append(args, "-record", recorded)
		}
		peers = append(peers, start(t, args...))
	}
	var lines []string
	for i, p := range peers {
		lines = append(lines, p.finish(t, 420))
		if !regexp.MustCompile(`rollbacks=[1-9]`).MatchString(p.stderr.String()) {
			t.Errorf("player %d never rolled back:\n%s", i, &p.stderr)
		}
	}
	lines = append(lines, start(t, "-replay", recorded).finish(t, 420))
	if len(slices.Compact(slices.Clone(lines))) != 1 {
		t.Errorf("the players and the replay end on %q", lines)
	}
}

func TestBrowserAgreesWithNativePeerThroughRelay(t *testing.T) {
	t.Parallel()
	// The limit allows for a first build of Ebitengine for the browser.
	browser, dir := browsertest.Start(t, 6*time.Minute), t.TempDir()
	if err := (web.Site{Package: "."}).Build(t.Context(), dir); err != nil {
		t.Fatal(err)
	}
	rooms, err := relay.New(relay.Config{})
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(web.Handler(dir, rooms))
	defer server.Close()

	page := server.URL + "/?headless&room=den&player=1&ticks=420&latency=50ms&relay-only#key=test"
	if err := chromedp.Do(browser, chromedp.Navigate(page)); err != nil {
		t.Fatal(err)
	}
	for rooms.Stats().Members == 0 && browser.Err() == nil {
		time.Sleep(50 * time.Millisecond) // the page is still compiling the game
	}
	native := start(t, "-relay=ws://"+server.Listener.Addr().String()+"/relay", "-room=den", "-relay-only", "-key=test", "-ticks=420", "-latency=50ms")
	want := native.finish(t, 420)

	if err := chromedp.Do(browser, chromedp.WaitReady(chromedp.CSS("body[data-exit]"))); err != nil {
		t.Fatal(err)
	}
	got, err := chromedp.Run(browser, chromedp.Evaluate[struct{ Exit, Stdout, All string }](`({
		Exit: document.body.dataset.exit,
		Stdout: [...document.querySelectorAll(".stdout")].map(e => e.textContent).join(""),
		All: document.getElementById("output").textContent,
	})`))
	if err != nil || got.Exit != "0" || lastLine(t, got.Stdout, 420) != want {
		t.Errorf("the browser exits with %q (%v) after\n%s\nwant %s", got.Exit, err, got.All, want)
	}
}
