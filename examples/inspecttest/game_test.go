//go:build !js

package inspecttest

import (
	"bytes"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/examples/critters/rules"
	"github.com/biota/biota/play"
	"github.com/biota/biota/play/inspector"
)

// Knot is planted in Critters, whose own types are ranked and so can make no cycle.
type Knot struct {
	Name string
	Next biota.Own[Knot]
	Held []biota.Own[Knot]
}

var plantKnots = sync.OnceFunc(func() { biota.Register[Knot](rules.Game(0).Schema, "Knot") })

func critters() play.Game[rules.Input] {
	plantKnots()
	return play.Game[rules.Input]{
		Rules: rules.Game(rules.DefaultCrowd), Bot: rules.Bot, MaxPlayers: rules.MaxPlayers,
		Online: play.Rollback[rules.Input]{}, Inspector: inspector.Serve[rules.Input],
	}
}

// tieKnots leaks a ring of three, from which two more hang.
func tieKnots(w *biota.World) {
	knot := func(name string) biota.Own[Knot] { return biota.CreateOwned(w, Knot{Name: name}) }
	a, b, c := knot("rock"), knot("paper"), knot("scissors")
	a.Write(w).Next, b.Write(w).Next, c.Write(w).Next = b, c, a
	b.Write(w).Held = []biota.Own[Knot]{knot("lizard"), knot("moth")}
}

// game is Critters in a session of package play, played by bots in real time.
type game struct {
	url     string
	session *play.Session[rules.Input]
	calls   chan func()
	stop    func()
}

// start runs a command line until the test ends. The first ticks take no time.
func start(t *testing.T, skip int, args ...string) *game {
	t.Helper()
	var stdout bytes.Buffer
	g := critters()
	o, err := play.Parse(g, append([]string{"-headless", "-ticks", "1000000", "-inspect", "127.0.0.1:0"}, args...), &stdout, t.Output())
	if err != nil {
		t.Fatal(err)
	}
	s, err := play.Open(g, o)
	if err != nil {
		t.Fatal(err)
	}
	bot := func(player int) rules.Input { return rules.Bot(s.World(), player) }
	for range skip {
		s.Local().Step(bot)
	}
	running := &game{url: strings.TrimSpace(stdout.String()), session: s, calls: make(chan func())}
	quit, ended := make(chan struct{}), make(chan error)
	go func() {
		var err error
		for frames := time.Tick(time.Second / 120); ; {
			select {
			case call := <-running.calls:
				call()
			case <-frames:
				if err == nil {
					err = s.Update(time.Now(), bot, func() {})
				}
			case <-quit:
				ended <- s.Close(err)
				return
			}
		}
	}()
	running.stop = sync.OnceFunc(func() {
		close(quit)
		if err := <-ended; err != nil {
			t.Errorf("the game failed: %v", err)
		}
	})
	t.Cleanup(running.stop)
	return running
}

// between calls f on the game's goroutine.
func between[T any](g *game, f func(w *biota.World) T) T {
	result := make(chan T)
	g.calls <- func() { result <- f(g.session.World()) }
	return <-result
}

func (g *game) do(f func(w *biota.World)) {
	between(g, func(w *biota.World) bool {
		f(w)
		return true
	})
}

func (g *game) local() *play.Local[rules.Input] { return g.session.Local() }

// hold pauses the game as its own key does, however long a page takes to load.
func (g *game) hold() { g.do(func(*biota.World) { g.local().Paused = true }) }

func (g *game) tick() uint64 { return between(g, (*biota.World).Tick) }

func match(w *biota.World) *rules.Match { return biota.Singleton[rules.Match](w).Read(w) }

// eventually fails the test unless the game comes to a state.
func (g *game) eventually(t *testing.T, what string, holds func(w *biota.World) bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !between(g, holds); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("the game never came to this: %s", what)
		}
	}
}
