package main

import (
	"bufio"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/examples/breakout/rules"
	"github.com/biota/biota/save"
)

// With this set, the test binary is the game.
const asGame = "BREAKOUT_TEST_AS_GAME"

func TestMain(m *testing.M) {
	if os.Getenv(asGame) != "" {
		main()
	}
	m.Run()
}

// process is the game, running.
type process struct {
	*exec.Cmd
	stdout, stderr strings.Builder
}

func start(t *testing.T, display string, args ...string) *process {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	t.Cleanup(cancel)
	p := &process{Cmd: exec.CommandContext(ctx, os.Args[0], args...)}
	p.Stdout, p.Stderr = &p.stdout, &p.stderr
	p.Env = append(os.Environ(), asGame+"=1", "DISPLAY="+display, "WAYLAND_DISPLAY=",
		// No audio device is to be found, whatever the machine has.
		"PULSE_SERVER=unix:"+filepath.Join(t.TempDir(), "none"), "ALSA_CONFIG_PATH="+os.DevNull)
	if err := p.Start(); err != nil {
		t.Fatal(err)
	}
	return p
}

// end waits for the game to exit with the code, and returns its last line.
func (p *process) end(t *testing.T, code int) string {
	t.Helper()
	if err := p.Wait(); p.ProcessState.ExitCode() != code {
		t.Fatalf("%v: %v, want code %d\n%s%s", p.Args[1:], err, code, &p.stdout, &p.stderr)
	}
	lines := strings.Split(strings.TrimSpace(p.stdout.String()), "\n")
	return lines[len(lines)-1]
}

func TestWithNoDisplayItSaysSoAndDemonstrates(t *testing.T) {
	for _, display := range []string{"", "no such display"} {
		p := start(t, display)
		last := p.end(t, 0)
		if !strings.Contains(p.stderr.String(), "no display") || !strings.Contains(p.stdout.String(), "rewound") || !strings.HasPrefix(last, "tick=3600 ") {
			t.Errorf("with DISPLAY=%q it printed\n%s%s", display, &p.stderr, &p.stdout)
		}
	}
}

func TestWithNoDisplayFlagsAreAnErrorAndWriteNothing(t *testing.T) {
	dir := t.TempDir()
	p := start(t, "", "-record", filepath.Join(dir, "replay"), "-save", filepath.Join(dir, "save"))
	p.end(t, 2)
	if files, _ := os.ReadDir(dir); len(files) > 0 || !strings.Contains(p.stderr.String(), "add -headless") {
		t.Errorf("it wrote %v, and said %s", files, &p.stderr)
	}
}

// xvfb starts a display of the test's own, and returns its name.
func xvfb(t *testing.T) string {
	t.Helper()
	for _, tool := range []string{"Xvfb", "xdotool"} {
		if _, err := exec.LookPath(tool); err != nil && os.Getenv("CI") == "true" {
			t.Fatal(err)
		} else if err != nil {
			t.Skipf("%s is not installed", tool)
		}
	}
	server := exec.Command("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1280x720x24")
	out, err := server.StdoutPipe()
	if err = errors.Join(err, server.Start()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := errors.Join(server.Process.Signal(syscall.SIGTERM), server.Wait()); err != nil {
			t.Errorf("Xvfb: %v", err)
		}
	})
	number, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		t.Fatalf("Xvfb named no display: %v", err)
	}
	return ":" + strings.TrimSpace(number)
}

func TestTheWindowTakesKeysAndRecordsWhatItPlayed(t *testing.T) {
	display, dir := xvfb(t), t.TempDir()
	quick, recording := filepath.Join(dir, "quick"), filepath.Join(dir, "replay")
	p := start(t, display, "-quicksave", quick, "-record", recording)

	// The quick save shows when the paddle has gone as far left as it can.
	w, err := biota.NewWorld(rules.Game.Schema)
	if err != nil {
		t.Fatal(err)
	}
	for deadline, moved := time.Now().Add(time.Minute), false; !moved; time.Sleep(200 * time.Millisecond) {
		keys := exec.Command("xdotool", "keyup", "Left", "keydown", "Left", "key", "F5")
		keys.Env = append(os.Environ(), "DISPLAY="+display)
		if err := keys.Run(); err != nil || time.Now().After(deadline) {
			t.Errorf("the paddle did not move (xdotool: %v)", err)
			break
		}
		if _, err := save.ReadFile(quick, w); err == nil {
			for _, paddle := range biota.All[rules.Paddle](w).Read() {
				moved = paddle.Pos.X == paddle.Width/2
			}
		}
	}
	if err := p.Process.Signal(os.Interrupt); err != nil {
		t.Error(err)
	}

	played := p.end(t, 0)
	if replayed := start(t, "", "-headless", "-replay", recording).end(t, 0); replayed != played {
		t.Errorf("the window ended on %q, and its replay on %q", played, replayed)
	}
}
