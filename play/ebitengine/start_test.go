package ebitengine

import (
	"errors"
	"testing"
	"time"

	"github.com/biota/biota/lobby"
	"github.com/biota/biota/play"
	"github.com/biota/biota/play/internal/testgame"
)

func TestStartScreenWaitsForAGoodInviteAndThenJoins(t *testing.T) {
	host := open(t, fountain(), play.Options{Network: play.Network{Host: true, Listen: "127.0.0.1:0"}})
	invite := host.Session().Lobby().Link()

	g, opened := fountain(), 0
	g.Open = func(*Window[testgame.Input]) { opened++ }
	guest := open(t, g, play.Options{})
	screen := newStartScreen(guest)
	for pasted, want := range map[string]error{"": errNoInvite, "milk, eggs": errNoInvite, invite[:30]: lobby.ErrCut} {
		if err := screen.join(pasted, nil); !errors.Is(err, want) || screen.Update() != nil || opened > 0 {
			t.Errorf("%q gave %v, and the game was opened %d times", pasted, err, opened)
		}
	}

	err := screen.join("Come and play: "+invite+"\n", nil)
	for deadline := time.Now().Add(20 * time.Second); err == nil && len(guest.Session().Lobby().Members()) < 2; time.Sleep(time.Millisecond) {
		if err = errors.Join(screen.Update(), host.Update()); time.Now().After(deadline) {
			t.Fatal("the guest never got in")
		}
	}
	if err := errors.Join(guest.Close(err), host.Close(nil)); err != nil || opened != 1 {
		t.Errorf("got %v, and the game was opened %d times", err, opened)
	}
}
