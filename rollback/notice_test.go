package rollback_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/biota/biota/rollback"
)

func TestOutageIsReportedInOrderOnBothSides(t *testing.T) {
	p := newPlaytest(t, 2, near, shortTimeout)
	stayer, goer := p.player(0), p.player(1)
	var states []rollback.State
	watch := func(d time.Duration) {
		p.wait(d, func() bool { states = append(states, goer.State()); return false })
	}
	watch(time.Second)
	p.split(goer)
	watch(7 * time.Second)
	p.net.HealAll()
	watch(4 * time.Second)
	goer.Leave()
	watch(time.Second)

	if got, want := fmt.Sprintf("%v", slices.Compact(states)), "[connecting playing cut off joining playing leaving ended]"; got != want {
		t.Errorf("the states are %s, want %s", got, want)
	}
	left, joined := stayer.noticesOf(rollback.PlayerLeft), stayer.noticesOf(rollback.PlayerJoined)[0].Tick
	for m, want := range map[*machine]string{
		stayer: fmt.Sprintf("[player 1 left at tick %d no other player is left player 1 joined at tick %d player 1 left at tick %d no other player is left]",
			left[0].Tick, joined, left[1].Tick),
		goer: fmt.Sprintf("[cut off from the match no other player is left loaded the match at tick %d player 1 left at tick %[1]d back in the match player 1 joined at tick %d]",
			goer.noticesOf(rollback.StateLoaded)[0].Tick, joined),
	} {
		if got := fmt.Sprint(m.notices); got != want {
			t.Errorf("%s was told %s, want %s", m.addr, got, want)
		}
	}
}
