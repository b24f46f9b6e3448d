package rollback_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/rollback"
	"github.com/biota/biota/transport"
)

func (p *playtest) seat(player int, vacant ...int) *machine {
	return p.add(machineSpec{local: []int{player}, delay: 2, vacant: vacant})
}

func (p *playtest) presentAt(tick int) (players []int) {
	for player, in := range p.confirmed[tick] {
		if in.Present {
			players = append(players, player)
		}
	}
	return players
}

func (p *playtest) wantPresent(tick int, want ...int) {
	p.t.Helper()
	if got := p.presentAt(tick); !slices.Equal(got, want) {
		p.t.Fatalf("players %v are present at tick %d, want %v", got, tick, want)
	}
}

func (p *playtest) untilPresent(want ...int) {
	p.t.Helper()
	p.until(fmt.Sprint("players ", want, " are present"), 10*time.Second, func() bool {
		return len(p.confirmed) > 0 && slices.Equal(p.presentAt(len(p.confirmed)-1), want)
	})
}

func TestTwoFriendsStartAFourSeatGameAndAThirdComesLater(t *testing.T) {
	for _, c := range []struct {
		friends, vacant []int
		third           int
	}{{[]int{0, 1}, []int{2, 3}, 2}, {[]int{1, 3}, []int{2, 0}, 0}} {
		for _, thirdLists := range [][]int{c.vacant, nil} {
			p := newPlaytest(t, 4, oneWay(30*time.Millisecond))
			first := p.seat(c.friends[0], c.vacant...)
			p.seat(c.friends[1], c.vacant...)
			p.until("it starts at once", 500*time.Millisecond, p.allInMatch)
			p.run(2 * time.Second)
			p.wantPresent(0, c.friends...)
			p.seat(c.third, thirdLists...)
			p.untilPresent(slices.Sorted(slices.Values(append(c.friends, c.third)))...)
			p.finish()
			p.checkInputs()
			if n := first.notices; len(n) != 1 || n[0].Kind != rollback.PlayerJoined || n[0].Player != c.third {
				t.Errorf("the first was told %v", n)
			}
		}
	}
}

// Whatever it lists as vacant, it neither starts a second match nor needs the same world.
func TestLatecomerWhoIsEarlyWaitsAndThenJoins(t *testing.T) {
	for _, lists := range [][]int{{0}, nil} {
		p := newPlaytest(t, 3, near)
		other, err := arena.NewWorld(3)
		if err != nil {
			t.Fatal(err)
		}
		biota.Create(other, Cargo{})
		early := p.add(machineSpec{local: []int{0}, vacant: lists, opts: []rollback.Option{rollback.World(other)}})
		p.seat(1, 0)
		if p.run(time.Second); !p.all(func(m *machine) bool { return m.is(rollback.Connecting) }) {
			t.Fatal("it started with a seat empty that is not vacant")
		}
		p.seat(2, 0)
		p.untilPresent(0, 1, 2)
		p.wantPresent(0, 1, 2)
		if p.finish(); len(early.noticesOf(rollback.StateLoaded)) != 1 {
			t.Errorf("it was told %v", early.notices)
		}
	}
}

func TestStarterWhoListsNoVacantSeatStillStarts(t *testing.T) {
	p := newPlaytest(t, 3, near)
	p.seat(0, 2)
	p.seat(1) // as after a restart
	p.untilPresent(0, 1)
	p.finish()
}

func TestRestartedStarterDoesNotBeginASecondMatchOnItsOldSessionsWord(t *testing.T) {
	p := newPlaytest(t, 2, rough)
	old := p.seat(0, 1)
	p.untilPresent(0)
	for i := range 10 {
		again := p.add(machineSpec{local: []int{0}, addr: transport.Addr(fmt.Sprint("again", i)), peers: []transport.Addr{old.addr}})
		if p.run(time.Second); again.is(rollback.Playing) {
			t.Fatal("two sessions play in one seat")
		}
		again.dead = true
	}
}

func TestPeerWithSeatsOfBothKindsStartsInAll(t *testing.T) {
	p := newPlaytest(t, 4, near)
	p.add(machineSpec{local: []int{0, 3}, vacant: []int{0, 2}})
	p.seat(1, 0, 2)
	p.untilPresent(0, 1, 3)
	p.wantPresent(0, 0, 1, 3)
	p.finish()
}

func TestLoneStarterPlaysAtOnceAndIsNotLeftAlone(t *testing.T) {
	p := newPlaytest(t, 4, near, shortTimeout)
	lone := p.seat(2, 0, 1, 3)
	if p.run(time.Second); lone.Confirmed() < 55 || len(lone.notices) > 0 {
		t.Fatalf("it confirmed tick %d, and was told %v", lone.Confirmed(), lone.notices)
	}
	guest := p.seat(3)
	p.untilPresent(2, 3)
	guest.dead = true
	p.until("it is left alone", 5*time.Second, lone.hasNotice(rollback.LeftAlone))
	p.finish()

	offline, err := rollback.New(arena, rollback.Match{Players: 2, Local: []int{1}, Vacant: []int{0}})
	if err != nil || offline.Update(time.Unix(1, 0), func(int) Pad { return Pad{} }) != nil || offline.State() != rollback.Playing {
		t.Errorf("it does not play without a transport: %v", err)
	}
}

func TestVacantSeatsCountInNoQuorumAndCanBeTakenAfterPlayOn(t *testing.T) {
	vacant := []int{0, 1, 4, 5}
	p := newPlaytest(t, 6, near, shortTimeout)
	low, high := p.seat(2, vacant...), p.seat(3, vacant...)
	p.untilPresent(2, 3)
	p.split(low)
	p.untilPresent(2)
	if p.run(time.Second); !low.is(rollback.Playing) || !high.is(rollback.CutOff) {
		t.Fatalf("they are %v and %v", low.State(), high.State())
	}
	low.dead, p.confirmed = true, p.confirmed[:high.Confirmed()]
	high.PlayOn()
	p.seat(0, vacant...)
	p.untilPresent(0, 3)
	p.finish()
}

func TestTimeoutBlamesOnlySeatsThatAreNotVacant(t *testing.T) {
	p := newPlaytest(t, 4, near, rollback.ConnectTimeout(time.Second))
	p.mayFail = true
	m := p.seat(1, 0, 3)
	p.run(2 * time.Second)
	wantError(t, m.err, rollback.ErrTimeout, "no peer was reached for players [2]")
}

func TestRematchThreeSecondsEarlyIsAFreshMatchForBoth(t *testing.T) {
	for quick := range 2 {
		p := playing(t, 2, oneWay(50*time.Millisecond))
		p.run(time.Second)
		old := slices.Clone(p.machines)
		p.nextMatch()
		var next []*machine
		for _, i := range []int{quick, 1 - quick} {
			old[i].Leave()
			p.until("it has left", time.Second, func() bool { return old[i].is(rollback.Ended) })
			next = append(next, p.player(i))
			if i == quick {
				before := old[1-i].Confirmed()
				if p.run(3 * time.Second); !next[0].is(rollback.Connecting) || old[1-i].Confirmed() < before+150 {
					t.Fatalf("the new session is %v, and the old match is at tick %d", next[0].State(), old[1-i].Confirmed())
				}
			}
		}
		p.until("the rematch starts", time.Second, p.allInMatch)
		p.finish()
		p.wantPresentThroughout()
		if told := slices.Concat(next[0].notices, next[1].notices, old[1-quick].noticesOf(rollback.PeerRefused)); len(told) > 0 {
			t.Errorf("they were told %v", told)
		}
	}
}

func TestSessionWithAnotherIDIsNotRefusedAndIsToldOfIt(t *testing.T) {
	p := newPlaytest(t, 2, near, rollback.ConnectTimeout(time.Second))
	p.mayFail = true
	m := p.player(0)
	p.id = 1 << 63
	p.add(machineSpec{local: []int{0}, addr: "p1", peers: []transport.Addr{"p0"}}) // under one ID, this would be refused
	p.run(2 * time.Second)
	wantError(t, m.err, rollback.ErrTimeout, "another key or Match.ID")
}
