package rollback_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/biota/biota/rollback"
	"github.com/biota/biota/sim"
	"github.com/biota/biota/transport/simnet"
)

func TestNewNamesWhatIsWrong(t *testing.T) {
	solo := rollback.Match{Players: 1, Local: []int{0}}
	with := func(opt rollback.Option) error { _, err := rollback.New(arena, solo, opt); return err }
	of := func(m rollback.Match) error { _, err := rollback.New(arena, m); return err }
	_, wide := rollback.New(sim.Game[[9]int64]{Schema: arena.Schema}, solo)
	_, loose := rollback.New(sim.Game[string]{Schema: arena.Schema}, solo)
	_, idle := rollback.New(sim.Game[Pad]{Schema: arena.Schema}, solo)
	for part, err := range map[string]error{
		"Players is 9: give 1 to 8":                   of(rollback.Match{Players: 9}),
		"has player 2: give 0 to 1":                   of(rollback.Match{Players: 2, Local: []int{2}}),
		"has player 1 twice":                          of(rollback.Match{Players: 2, Local: []int{1, 1}}),
		"Vacant has seat 2: give 0 to 1":              of(rollback.Match{Players: 2, Vacant: []int{2}}),
		"Vacant has seat -1":                          of(rollback.Match{Players: 2, Vacant: []int{-1}}),
		"Vacant has every seat":                       of(rollback.Match{Players: 2, Local: []int{0}, Vacant: []int{1, 0}}),
		"Transport is nil":                            of(rollback.Match{Players: 2, Local: []int{0}}),
		"Key is empty":                                of(rollback.Match{Players: 2, Transport: simnet.New(1).Join("a"), Key: rollback.NewKey("")}),
		"Delay is 33: give 0 to 32":                   with(rollback.Delay(33)),
		"Window is -1: give 0 to 64":                  with(rollback.Window(-1)),
		"TickRate is 0":                               with(rollback.TickRate(0)),
		"ChecksumEvery is 0":                          with(rollback.ChecksumEvery(0)),
		"Timeout is 5ns":                              with(rollback.Timeout(5)),
		"ConnectTimeout is -1s":                       with(rollback.ConnectTimeout(-time.Second)),
		"Guess was given a func(int, int8, int) int8": with(rollback.Guess(func(int, int8, int) int8 { return 0 })),
		"takes 72 bytes":                              wide,
		"an input may hold only":                      loose,
		"Step is nil":                                 idle,
	} {
		wantError(t, err, nil, "rollback: ", part)
	}
}

func TestZeroOptionDoesNothing(t *testing.T) {
	p := playing(t, 1, near, rollback.StopAt(5), rollback.Option{})
	if p.run(time.Second); p.machines[0].Confirmed() != 5 {
		t.Errorf("it confirmed tick %d, want 5", p.machines[0].Confirmed())
	}
}

func TestLocalPlayersNeedNoNetworkAndKeepTheTickRate(t *testing.T) {
	s, err := rollback.New(arena, rollback.Match{Players: 2, Local: []int{1, 0}}, rollback.TickRate(50), rollback.Delay(0))
	if err != nil {
		t.Fatal(err)
	}
	asked := [2]int{}
	for ms := 0; ms <= 2002; ms += 7 {
		if err := s.Update(time.UnixMilli(int64(ms)), func(p int) Pad { asked[p]++; return Pad{} }); err != nil {
			t.Fatal(err)
		}
	}
	if s.World().Tick() != 100 || s.Confirmed() != 100 || asked != [2]int{100, 100} || len(s.Notices()) > 0 {
		t.Errorf("2 s gave tick %d, confirmed %d, and inputs %v", s.World().Tick(), s.Confirmed(), asked)
	}
}

func TestClockThatJumpsDoesNotRaceOrRewindTheGame(t *testing.T) {
	p := playing(t, 2, near)
	m := p.machines[0]
	for _, jump := range []time.Duration{time.Hour, -2 * time.Hour} {
		before := m.World().Tick()
		m.clock = m.clock.Add(jump)
		p.run(2 * time.Second)
		if ran := m.World().Tick() - before; ran < 100 || ran > 130 || len(m.notices) > 0 {
			t.Errorf("after a jump of %v it ran %d ticks in 2 s, and was told %v", jump, ran, m.notices)
		}
	}
	p.finish()
}

func TestResettingTheSessionsWorldIsAnError(t *testing.T) {
	p := playing(t, 2, far)
	p.run(time.Second)
	m := p.machines[0]
	m.World().Reset()
	p.mayFail = true
	p.step()
	wantError(t, m.err, nil, "only the session may")
}

func TestKeyDoesNotPrintItsSecret(t *testing.T) {
	if text := fmt.Sprintf("%+v", rollback.Match{Key: testKey()}); !strings.Contains(text, "Key:{secret:0x") {
		t.Errorf("a Match prints as %s", text)
	}
}
