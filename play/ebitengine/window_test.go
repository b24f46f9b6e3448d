package ebitengine

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/biota/biota/lobby"
	"github.com/biota/biota/play"
	"github.com/biota/biota/play/internal/testgame"
)

// These tests update a window as a game that embeds it would. They draw nothing, so they need no display.

func fountain() Game[testgame.Input] {
	return Game[testgame.Input]{
		Game:  play.Game[testgame.Input]{Rules: testgame.Rules, TickRate: 240, MaxPlayers: 2, Online: play.Rollback[testgame.Input]{}},
		Width: 320, Height: 240,
		Input: func(Frame, int) testgame.Input { return testgame.Input{} },
		Draw:  func(*ebiten.Image, Frame) {},
	}
}

func open(t *testing.T, g Game[testgame.Input], o play.Options) *Window[testgame.Input] {
	t.Helper()
	o.Stdout, o.Stderr = io.Discard, io.Discard
	w, err := New(g, o)
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func TestEmbeddedWindowCallsTheGameInOrderAndEnds(t *testing.T) {
	var calls []string
	var heard []uint64
	g := fountain()
	g.Open = func(*Window[testgame.Input]) { calls = append(calls, "open") }
	g.Tick = func(Frame) { calls = append(calls, "tick") }
	g.Close = func() { calls = append(calls, "close") }
	g.Update = func(f Frame) {
		for e := range play.Events[testgame.Splash](f) {
			heard = append(heard, e.Tick)
		}
	}
	w := open(t, g, play.Options{StopAt: new(uint64(3))})
	err := w.Update()
	for ; err == nil; err = w.Update() {
		time.Sleep(time.Millisecond)
	}
	if !errors.Is(err, ebiten.Termination) || w.Close(err) != nil {
		t.Errorf("it ended with %v", err)
	}
	if got := strings.Join(calls, " "); got != "open tick tick tick close" || !slices.Equal(heard, []uint64{0, 1, 2}) {
		t.Errorf("it called %q, and gave the events %v", got, heard)
	}
}

func TestLobbyGetsTheRoomItNeedsUntilTheMatchStarts(t *testing.T) {
	for without, want := range map[play.Feature]int{0: lobbyWidth, play.LobbyScreen: 320} {
		g := fountain()
		g.Without = without
		w := open(t, g, play.Options{Network: play.Network{Host: true, Listen: "127.0.0.1:0"}})
		width := func() int {
			if err := w.Update(); err != nil {
				t.Fatal(err)
			}
			width, _ := w.Layout(0, 0)
			return width
		}
		inLobby := width()
		err := w.Session().Lobby().StartNext()
		if inMatch := width(); inLobby != want || inMatch != 320 {
			t.Errorf("without %d it is %d wide in the lobby and %d in the match", without, inLobby, inMatch)
		}
		if err := w.Close(err); err != nil {
			t.Error(err)
		}
	}
}

func TestInviteSaysHowFarItLeads(t *testing.T) {
	for want, invite := range map[string]lobby.Invite{
		"this machine":  lobby.NewRelayInvite("ws://localhost:8080/relay", ""),
		"local network": lobby.NewInvite("192.168.1.5:7000"),
		"Whoever has":   lobby.NewRelayInvite("wss://relay.example.com", ""),
	} {
		if got := reach(invite, invite.String()); !strings.Contains(got, want) {
			t.Errorf("%v: %q", invite.Addrs, got)
		}
	}
}
