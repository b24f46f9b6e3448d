package rollback_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/biota/biota/rollback"
	"github.com/biota/biota/transport/simnet"
)

var (
	near         = oneWay(30 * time.Millisecond)
	shortTimeout = rollback.Timeout(time.Second)
	longWait     = 10 * time.Second
)

func TestAllAgreeOnALeaversLastTick(t *testing.T) {
	for leaver := range 3 {
		for reached := range 3 { // one of the other players, or the spectator
			t.Run(fmt.Sprintf("leaver=%d,reached=%d", leaver, reached), func(t *testing.T) {
				p := newPlaytest(t, 3, near, shortTimeout)
				p.player(0)
				p.player(1)
				p.player(2)
				p.spectator("watcher")
				p.begin().run(time.Second)
				gone := p.machines[leaver]
				rest := slices.Delete(slices.Clone(p.machines), leaver, leaver+1)
				for i, m := range rest {
					if i != reached {
						p.net.Cut(gone.addr, m.addr)
					}
				}
				p.run(300 * time.Millisecond)
				gone.dead = true
				for _, m := range rest {
					p.until("it is told", longWait, m.hasNotice(rollback.PlayerLeft))
				}
				p.finish()
				want := rest[0].noticesOf(rollback.PlayerLeft)[0]
				for _, m := range rest {
					if got := m.noticesOf(rollback.PlayerLeft); len(got) != 1 || got[0] != want || want.Player != leaver {
						t.Errorf("%s was told %v, and %s %v", m.addr, got, rest[0].addr, want)
					}
				}
				if !p.confirmed[want.Tick-1][leaver].Present || p.confirmed[want.Tick][leaver].Present || gone.Confirmed() > want.Tick {
					t.Errorf("%v, but it had confirmed tick %d, or the inputs say otherwise", want, gone.Confirmed())
				}
			})
		}
	}
}

func TestNobodyIsDroppedBeforeTheTimeout(t *testing.T) {
	p := playing(t, 3, near, rollback.Timeout(3*time.Second))
	p.run(time.Second)
	p.split(p.machines[2])
	p.run(2500 * time.Millisecond)
	p.net.HealAll()
	p.run(2 * time.Second)
	p.finish()
	for _, m := range p.machines {
		if len(m.notices) > 0 {
			t.Errorf("%s was told %v", m.addr, m.notices)
		}
	}
}

func TestOneSideOfASplitGoesOnAndTheOtherRejoins(t *testing.T) {
	for name, c := range map[string]struct {
		players int
		shared  []int // players at one machine
		winners []int // machines
	}{
		"the larger":               {5, nil, []int{2, 3, 4}},
		"a tie, the lowest player": {4, nil, []int{0, 3}},
		"of two":                   {2, nil, []int{0}},
		"by players, not machines": {5, []int{2, 3, 4}, []int{0}},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPlaytest(t, c.players, near, shortTimeout)
			if c.shared != nil {
				p.add(machineSpec{local: c.shared})
			}
			p.begin().run(time.Second)
			var side []*machine
			for _, i := range c.winners {
				side = append(side, p.machines[i])
			}
			p.split(side...)
			splitAt := uint64(len(p.confirmed))
			p.run(3 * time.Second)
			for _, m := range p.machines {
				goesOn := m.is(rollback.Playing) && m.Confirmed() > splitAt+60 && !m.hasNotice(rollback.WasCutOff)()
				stopped := m.is(rollback.CutOff) && m.Confirmed() < splitAt+10 && m.hasNotice(rollback.WasCutOff)()
				if wins := slices.Contains(side, m); goesOn != wins || stopped == wins {
					t.Errorf("%s is %v at tick %d after a split at %d, and was told %v", m.addr, m.State(), m.Confirmed(), splitAt, m.notices)
				}
			}
			p.net.HealAll()
			p.until("all are back", longWait, p.allInMatch)
			p.run(2 * time.Second)
			p.finish()
			for _, m := range p.machines {
				if !p.confirmed[len(p.confirmed)-1][m.local[0]].Present || m.hasNotice(rollback.Resumed)() == slices.Contains(side, m) {
					t.Errorf("%s is not back as it should be: %v", m.addr, m.notices)
				}
			}
		})
	}
}

func TestMatchWithNoSideResumesWholeWhenTheNetworkHeals(t *testing.T) {
	p := playing(t, 3, near, shortTimeout)
	p.run(time.Second)
	p.split(p.machines[0])
	p.split(p.machines[1])
	p.run(4 * time.Second)
	if !p.all(func(m *machine) bool { return m.is(rollback.CutOff) }) {
		t.Fatal("a side went on")
	}
	p.net.HealAll()
	p.until("all are back", longWait, p.allInMatch)
	p.finish()
	if m := p.machines[0]; m.hasNotice(rollback.PlayerLeft)() {
		t.Errorf("told %v", m.notices)
	}
}

func TestOneBrokenDirectionDropsOnePlayerUntilItHeals(t *testing.T) {
	for _, cut := range [][2]int{{0, 1}, {1, 0}, {1, 2}, {2, 1}} {
		p := playing(t, 3, near, shortTimeout)
		p.run(time.Second)
		p.net.Cut(address(cut[0]), address(cut[1]))
		p.run(6 * time.Second)
		left := p.machines[0].noticesOf(rollback.PlayerLeft)
		if len(left) != 1 || left[0].Player != max(cut[0], cut[1]) || p.machines[0].hasNotice(rollback.PlayerJoined)() {
			t.Fatalf("cutting %v gave %v", cut, p.machines[0].notices)
		}
		p.net.HealAll()
		p.until("it is back", longWait, p.machines[0].hasNotice(rollback.PlayerJoined))
		p.finish()
	}
}

func TestLeaderMayFailAtAnyPointOfTheAgreement(t *testing.T) {
	for frames := range 12 {
		p := playing(t, 5, simnet.Link{Delay: 30 * time.Millisecond, Jitter: 30 * time.Millisecond}, shortTimeout)
		p.run(500 * time.Millisecond)
		leader := p.machines[0]
		p.net.Cut("p4", "p1")
		p.run(100 * time.Millisecond)
		p.machines[4].dead = true
		p.until("the vote begins", longWait, leader.Voting)
		p.run(time.Duration(frames) * p.frame)
		p.net.Cut("p0", "p2") // its last packets reach only some
		p.run(2 * p.frame)
		leader.dead = true
		p.until("both are gone", longWait, func() bool { return len(p.machines[1].noticesOf(rollback.PlayerLeft)) == 2 })
		p.finish()
	}
}

func TestTheOneLeftOfTwoIsNotifiedAndMayPlayOn(t *testing.T) {
	for left := range 2 {
		p := playing(t, 2, near, shortTimeout)
		watcher := p.spectator("watcher")
		p.run(time.Second)
		m := p.machines[left]
		p.machines[1-left].dead = true
		p.until("it is told", longWait, m.hasNotice(rollback.LeftAlone))
		p.run(time.Second)
		if want := []rollback.State{rollback.Playing, rollback.CutOff}[left]; !m.is(want) {
			t.Fatalf("player %d is %v, want %v", left, m.State(), want)
		}
		m.PlayOn()
		p.until("the other is gone", longWait, m.hasNotice(rollback.PlayerLeft))
		p.player(1 - left)
		p.until("the other is back", longWait, m.hasNotice(rollback.PlayerJoined))
		p.finish()
		if len(m.noticesOf(rollback.LeftAlone)) != 1 || !watcher.is(rollback.Watching) {
			t.Errorf("told %v, and the spectator is %v", m.notices, watcher.State())
		}
	}
}

func TestSidesThatBothPlayOnNeverMix(t *testing.T) {
	p := playing(t, 2, near, shortTimeout)
	p.run(time.Second)
	p.split(p.machines[0])
	p.until("one is cut off", longWait, p.machines[1].hasNotice(rollback.WasCutOff))
	p.machines[1].PlayOn()
	p.machines[1].ownMatch = true
	p.net.HealAll()
	p.run(3 * time.Second)
	for _, m := range p.machines {
		if !m.is(rollback.Playing) || m.hasNotice(rollback.PlayerJoined)() || m.Confirmed() < 200 {
			t.Errorf("%s is %v at tick %d, and was told %v", m.addr, m.State(), m.Confirmed(), m.notices)
		}
	}
}

func TestSleeperDoesNotCostThoseWhoWaitedTheirSeats(t *testing.T) {
	for _, c := range []struct {
		players int
		local   []int // the sleeper's
	}{{2, []int{0}}, {2, []int{1}}, {3, []int{0}}, {3, []int{1}}, {3, []int{1, 2}}, {4, []int{0, 3}}} {
		// Around the time-out, some have given the sleeper up and others have not.
		for _, frames := range []int{50, 52, 54, 56, 58, 60, 62, 180} {
			for _, offline := range []bool{false, true} { // whether what is sent to it meanwhile is lost
				t.Run(fmt.Sprint(c, frames, offline), func(t *testing.T) {
					p := newPlaytest(t, c.players, near, shortTimeout)
					m := p.add(machineSpec{local: c.local})
					p.begin()
					p.net.SetRoute(m.addr, p.machines[len(p.machines)-1].addr, oneWay(90*time.Millisecond))
					p.run(500 * time.Millisecond)
					if m.asleep = true; offline {
						p.split(m)
					}
					p.run(time.Duration(frames) * p.frame)
					m.asleep = false
					p.net.HealAll()
					p.run(time.Second)
					p.until("all are back", longWait, p.allInMatch)
					p.finish()
					p.wantPresentThroughout(c.local...)
				})
			}
		}
	}
}
