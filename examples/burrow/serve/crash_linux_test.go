package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/biota/biota"
	"github.com/biota/biota/examples/browsertest"
	"github.com/biota/biota/examples/burrow/online"
	"github.com/biota/biota/examples/burrow/rules"
	"github.com/biota/biota/internal/netns"
	"github.com/biota/biota/save"
)

const (
	asServer = "BURROW_TEST_AS_SERVER" // with this set, the test binary is the server
	siteEnv  = "BURROW_TEST_SITE"

	// These exist only in the sandbox.
	pageURL  = "http://" + netns.ServerIP + ":8080/"
	adminURL = "http://127.0.0.1:9090/"

	patience = 60 * time.Second
)

func TestMain(m *testing.M) {
	if os.Getenv(asServer) != "" {
		main()
	}
	m.Run()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// await fails with the last complaint, unless there is none in time.
func await(t *testing.T, check func() (complaint string)) {
	t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(200 * time.Millisecond) {
		if complaint := check(); complaint == "" {
			return
		} else if time.Now().After(deadline) {
			t.Fatal(complaint)
		}
	}
}

func get(address string) string {
	response, err := http.Get(address)
	if err != nil {
		return err.Error()
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return string(body)
}

func lacks(text string, parts ...string) string {
	for _, part := range parts {
		if !strings.Contains(text, part) {
			return fmt.Sprintf("there is no %q in:\n%s", part, text)
		}
	}
	return ""
}

func startServer(t *testing.T, world string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), "/proc/self/exe", "-listen=:8080", "-bots=1", "-world="+world, "-site="+os.Getenv(siteEnv))
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), asServer+"=1"), os.Stdout, os.Stdout
	must(t, cmd.Start())
	await(t, func() string { return lacks(get(adminURL+"healthz"), "ok\n") })
	return cmd
}

// holdings is what a user has in a world. Others may dig nearby, but can change none of it.
type holdings struct {
	rocks int32
	shaft int // how many of the first tiles under their camp are dug out
}

const shaftDepth = 5

func holdingsOf(w *biota.World, name string) (h holdings) {
	for _, p := range biota.All[rules.Player](w).Read() {
		if p.Name != name {
			continue
		}
		h.rocks = p.Count(rules.Rock)
		for down := range int32(shaftDepth) {
			if !rules.TerrainOf(w).At(p.Camp.Add(0, 1+down)).Solid() {
				h.shaft++
			}
		}
	}
	return h
}

// digger is a native client. It digs straight down until it has found rocks, and then rests.
type digger struct {
	mu  sync.Mutex
	has holdings // as of its last tick
}

func (d *digger) play(name string) func(*biota.World, int) rules.Input {
	return func(w *biota.World, _ int) rules.Input {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.has = holdingsOf(w, name)
		return rules.Input{Dig: d.has.rocks < 12, Aim: rules.Aim{Y: 16}}
	}
}

// take returns what it has, and forgets that, so that the next call tells of a later tick.
func (d *digger) take() (has holdings) {
	d.mu.Lock()
	defer d.mu.Unlock()
	has, d.has = d.has, holdings{}
	return has
}

func TestPlayersComeBackAfterTheServerIsKilled(t *testing.T) {
	if !netns.InSandbox() {
		if os.Getenv("BIOTA_ONLINE") == "" {
			t.Skip("it builds the game for the browser: set BIOTA_ONLINE=1")
		}
		dir := t.TempDir()
		must(t, site.Build(t.Context(), dir))
		netns.RunInSandbox(t, siteEnv+"="+dir)
		return
	}
	netns.FurnishSandbox(t)
	// Chromium's WebRTC needs more than loopback. Both ends of this cable are in the sandbox.
	netns.Shell(t, `ip link add near type veth peer name far; ip addr add `+netns.ServerIP+`/24 dev near
		ip link set near up; ip link set far up; ip route add default dev near`)
	path := filepath.Join(t.TempDir(), "world")
	server := startServer(t, path)

	browser := browsertest.Start(t, 3*time.Minute, chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE "+netns.ServerIP))
	secondTab, cancel := chromedp.NewContext(browser)
	defer cancel()
	tabs := map[string]context.Context{"rtc": browser, "ws": secondTab}
	for name, flags := range map[string]string{"rtc": "", "ws": "&no-webrtc"} {
		must(t, chromedp.Do(tabs[name], chromedp.Navigate(pageURL+"?headless&ticks=1000000&name="+name+flags)))
	}
	var clients sync.WaitGroup
	t.Cleanup(clients.Wait)
	diggers := map[string]*digger{"ann": {}, "bob": {}}
	for name, d := range diggers {
		address, _ := url.Parse(pageURL)
		clients.Go(func() {
			if err := playAsClient(t.Context(), online.Dialer{Site: address, Name: name}.Dial, d.play(name)); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		})
	}
	allAreIn := func() string {
		return lacks(get(adminURL+"metrics"), "biota_players 5\n", "burrow_browsers 2\n", "burrow_browsers_on_webrtc 1\n")
	}
	await(t, allAreIn)

	kept, err := biota.NewWorld(online.Game.Schema)
	must(t, err)
	await(t, func() string {
		if _, err := save.ReadFile(path, kept); err != nil {
			return err.Error()
		}
		for _, name := range []string{"ann", "bob", "rtc", "ws"} {
			h := holdingsOf(kept, name)
			if d := diggers[name]; h.rocks <= 10 || d != nil && (h.rocks < 12 || h.shaft < shaftDepth || d.take() != h) {
				return fmt.Sprintf("in the log, %s has only %+v", name, h)
			}
		}
		return ""
	})

	must(t, server.Process.Kill())
	_ = server.Wait() // its error is the signal
	_, err = save.ReadFile(path, kept)
	must(t, err)
	for _, tab := range tabs {
		awaitPrint(t, tab, "No server answers")
	}
	for _, d := range diggers {
		await(t, func() string { // until it has given up predicting
			if d.take() != (holdings{}) {
				return "a native client plays on with no server"
			}
			return ""
		})
	}

	server = startServer(t, path)
	await(t, allAreIn)
	for name, tab := range tabs {
		want := fmt.Sprintf("%s is in, with %d rocks", name, holdingsOf(kept, name).rocks)
		awaitPrint(t, tab, want)
	}
	for name, d := range diggers {
		await(t, func() string {
			if got, want := d.take(), holdingsOf(kept, name); got != want {
				return fmt.Sprintf("%s had %+v, and is back with %+v", name, want, got)
			}
			return ""
		})
	}

	must(t, server.Process.Signal(syscall.SIGTERM))
	must(t, server.Wait())
	_, err = save.ReadFile(path, kept)
	must(t, err)
	for _, p := range rules.Playing(kept) {
		t.Errorf("after a clean stop the log still has %s in a seat", p.Name)
	}
	if n := biota.All[rules.Player](kept).Len(); n != 5 {
		t.Errorf("five users have %d moles", n)
	}
}

// printed returns what the game in a tab has printed since it was last asked.
func printed(t *testing.T, tab context.Context) string {
	text, err := chromedp.Run(tab, chromedp.Evaluate[string](`{ const text = output.textContent; output.textContent = ""; text }`))
	must(t, err)
	return text
}

func awaitPrint(t *testing.T, tab context.Context, want string) {
	t.Helper()
	text := ""
	await(t, func() string {
		text += printed(t, tab)
		return lacks(text, want)
	})
}
