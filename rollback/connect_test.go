package rollback_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/rollback"
	"github.com/biota/biota/sim"
	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/simnet"
)

func wantError(t *testing.T, err, kind error, parts ...string) {
	t.Helper()
	if err == nil || kind != nil && !errors.Is(err, kind) {
		t.Fatalf("the error is %v, want %v", err, kind)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("the error %q lacks %q", err, part)
		}
	}
}

func variant(change func(*sim.Game[Pad])) *sim.Game[Pad] {
	game := arena
	change(&game)
	return &game
}

func TestMismatchIsRefusedOnBothSidesWithTheReason(t *testing.T) {
	wider := arenaSchema()
	biota.Register[struct{ N int32 }](wider, "Extra")
	reseeded, _ := arena.NewWorld(2, biota.Seed(99))
	for reason, c := range map[string]struct {
		machineSpec
		players int
	}{
		"its game is":           {machineSpec: machineSpec{game: variant(func(g *sim.Game[Pad]) { g.Name = "other" })}},
		"its game version is":   {machineSpec: machineSpec{game: variant(func(g *sim.Game[Pad]) { g.Version = 2 })}},
		"its schema is":         {machineSpec: machineSpec{game: variant(func(g *sim.Game[Pad]) { g.Schema = wider })}},
		"its player count is":   {players: 3},
		"its tick rate is":      {machineSpec: machineSpec{opts: []rollback.Option{rollback.TickRate(30)}}},
		"its checksum interval": {machineSpec: machineSpec{opts: []rollback.Option{rollback.ChecksumEvery(1)}}},
		"the same seed or save": {machineSpec: machineSpec{opts: []rollback.Option{rollback.World(reseeded)}}},
		"claims player 0":       {machineSpec: machineSpec{local: []int{0}}},
	} {
		t.Run(reason, func(t *testing.T) {
			p := newPlaytest(t, 2, near)
			p.mayFail = true
			p.player(0)
			if c.addr, c.peers, p.players = "p1", []transport.Addr{"p0"}, max(2, c.players); c.local == nil {
				c.local = []int{1}
			}
			p.add(c.machineSpec)
			p.run(time.Second)
			for i, m := range p.machines {
				wantError(t, m.err, rollback.ErrRefused, reason, string(address(1-i)))
				count, notices := errors.AsType[*rollback.PlayerCountError](m.err)
				if notices != (c.players == 3) || notices && count.Players != 3-i {
					t.Errorf("%s was told of the player count %+v", m.addr, count)
				}
			}
		})
	}
}

func TestRefusedStrangerDoesNotDisturbTheMatch(t *testing.T) {
	p := newPlaytest(t, 2, near)
	p.mayFail = true
	host := p.player(0)
	stranger := p.add(machineSpec{addr: "stranger", game: variant(func(g *sim.Game[Pad]) { g.Version = 7 })})
	p.run(time.Second)
	wantError(t, stranger.err, rollback.ErrRefused, "its game version is 1 and ours is 7")
	stranger.dead = true
	p.begin().finish()
	notices := host.noticesOf(rollback.PeerRefused)
	if len(notices) != 1 {
		t.Fatalf("told %v", notices)
	}
	wantError(t, notices[0].Err, rollback.ErrRefused, "stranger", "its game version is 7 and ours is 1")
}

func TestTimeoutListsTheLikelyCauses(t *testing.T) {
	soon := []rollback.Option{rollback.ConnectTimeout(2 * time.Second)}
	for name, c := range map[string]struct {
		others func(p *playtest)
		local  []int
		parts  []string
	}{
		"nobody": {func(*playtest) {}, []int{0}, []string{"after 2s", "p1 does not answer", "not be running", "firewall", "players [1 2]"}},
		"another key": {func(p *playtest) {
			p.add(machineSpec{local: []int{1}, peers: []transport.Addr{"late"}, key: otherKey()})
		}, []int{0}, []string{"sealed under another key"}},
		"two who cannot meet": {func(p *playtest) {
			p.player(1)
			p.player(2)
			p.net.Cut("p1", "p2")
		}, []int{0}, []string{"p1 cannot reach players [2]"}},
		"a seat that is taken": {func(p *playtest) { p.begin() }, []int{1}, []string{"another peer is playing as player 1"}},
		"no room": {func(p *playtest) {
			p.opts = append(p.opts, rollback.MaxSpectators(1))
			p.spectator("first")
			p.begin()
		}, nil, []string{"no room"}},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPlaytest(t, 3, near)
			p.mayFail = true
			c.others(p)
			m := p.add(machineSpec{addr: "late", local: c.local, opts: soon})
			p.until("it gives up", 3*time.Second, func() bool { return m.err != nil })
			wantError(t, m.err, rollback.ErrTimeout, c.parts...)
		})
	}
}

func TestTimeoutNamesTheTransportsError(t *testing.T) {
	p := newPlaytest(t, 2, near, rollback.ConnectTimeout(time.Second))
	p.mayFail = true
	m := p.player(0)
	p.net.Join(m.addr) // closes the session's endpoint
	p.run(2 * time.Second)
	wantError(t, m.err, rollback.ErrTimeout, "sending failed", "closed")
}

func TestSeatWhoseHolderPlaysOnIsRefused(t *testing.T) {
	p := playing(t, 2, near)
	p.mayFail = true
	m := p.add(machineSpec{addr: "late", local: []int{1}, peers: []transport.Addr{"p0"}, opts: []rollback.Option{rollback.ConnectTimeout(0)}})
	p.until("it gives up", 10*time.Second, func() bool { return m.err != nil })
	wantError(t, m.err, rollback.ErrRefused, "p1: it is playing as player 1")
	m.dead = true
	p.finish()
	if notices := p.machines[1].notices; len(notices) > 0 {
		t.Errorf("the holder was told %v", notices)
	}
}

// failsFirstSend is a transport whose first send fails, as a relay's does while it connects.
type failsFirstSend struct {
	transport.Transport
	open bool
}

func (o *failsFirstSend) Send(to transport.Addr, packet []byte) error {
	if !o.open {
		o.open = true
		return errors.New("still connecting")
	}
	return o.Transport.Send(to, packet)
}

func TestTimeoutDoesNotBlameAnErrorThatHasPassed(t *testing.T) {
	p := newPlaytest(t, 2, near, rollback.ConnectTimeout(time.Second))
	p.mayFail = true
	m := p.add(machineSpec{local: []int{0}, wrap: func(t transport.Transport) transport.Transport { return &failsFirstSend{Transport: t} }})
	p.run(2 * time.Second)
	wantError(t, m.err, rollback.ErrTimeout, "after 1s: p1 does not answer")
}

func TestMatchStartsFromALoadedWorld(t *testing.T) {
	p := newPlaytest(t, 2, near)
	for i := range 2 {
		w, _ := arena.NewWorld(2)
		p.confirmed = nil
		for tick := range uint64(100) {
			p.confirmed = append(p.confirmed, []sim.Input[Pad]{{Value: p.script(0, tick), Present: true}, {}})
			arena.Advance(w, p.confirmed[tick])
		}
		p.player(i, rollback.World(w))
	}
	p.begin().run(time.Second)
	p.finish()
	if m := p.machines[1]; m.ticks[0] != 100 || len(m.notices) > 0 {
		t.Errorf("it began at tick %d, and was told %v", m.ticks[0], m.notices)
	}
}

// roaming is a transport whose address can change, as a NAT may change it.
type roaming struct{ transport.Transport }

func TestPeerKeepsItsSeatWhenItsAddressChanges(t *testing.T) {
	p, via := newPlaytest(t, 3, near), &roaming{}
	p.add(machineSpec{local: []int{1}, wrap: func(t transport.Transport) transport.Transport { via.Transport = t; return via }})
	p.begin().run(time.Second)
	via.Transport = p.net.Join("moved")
	p.run(7 * time.Second)
	p.finish()
	for _, m := range p.machines {
		if len(m.notices) > 0 {
			t.Errorf("%s was told %v", m.addr, m.notices)
		}
	}
}

// aliased is a transport on which "alias" is another name of player 0.
type aliased struct{ transport.Transport }

func (a aliased) Send(to transport.Addr, packet []byte) error {
	return a.Transport.Send(transport.Addr(strings.Replace(string(to), "alias", "p0", 1)), packet)
}

func TestPeerMayAnswerFromAnotherAddressThanWasDialled(t *testing.T) {
	p := newPlaytest(t, 2, near)
	p.add(machineSpec{local: []int{0}, peers: []transport.Addr{}})
	p.add(machineSpec{local: []int{1}, peers: []transport.Addr{"alias"}, wrap: func(t transport.Transport) transport.Transport { return aliased{t} }})
	p.begin().finish()
}

func TestTimeoutNamesTheTrueCauseFirst(t *testing.T) {
	p := newPlaytest(t, 2, near, shortTimeout)
	p.mayFail = true
	p.begin().run(time.Second)
	p.net.SetLink(simnet.Link{Delay: 30 * time.Millisecond, Jitter: 100 * time.Millisecond})
	m := p.player(0, rollback.ConnectTimeout(3*time.Second))
	p.until("it gives up", longWait, func() bool { return m.err != nil })
	if m.Stats().Dropped.WrongKey == 0 {
		t.Fatal("no packet for the last session came: the case did not arise")
	}
	wantError(t, m.err, rollback.ErrTimeout, "after 3s: p1 is cut off")
	if strings.Contains(m.err.Error(), "key") {
		t.Errorf("both have the same key: %v", m.err)
	}
}

func TestTimeoutDoesNotBlameAKeyThatWasCorrected(t *testing.T) {
	p := newPlaytest(t, 3, near)
	p.mayFail = true
	m := p.player(0, rollback.ConnectTimeout(2*time.Second))
	p.add(machineSpec{local: []int{1}, key: otherKey()})
	p.run(500 * time.Millisecond)
	p.player(1)
	p.until("it gives up", longWait, func() bool { return m.err != nil })
	wantError(t, m.err, rollback.ErrTimeout, "after 2s: p2 does not answer")
}

// The quicker player's new session may find the last match, and get any distance into it.
func TestPlayersWhoLeaveAndStartAgainMeet(t *testing.T) {
	restored := 0
	for players := 2; players <= 3; players++ {
		for late := range 2 {
			for gap := 20; gap <= 80; gap += 4 {
				t.Run(fmt.Sprintf("players=%d,late=%d,gap=%d", players, late, gap), func(t *testing.T) {
					p := playing(t, players, oneWay(50*time.Millisecond))
					p.run(time.Second)
					old, next := slices.Clone(p.machines), make([]*machine, players)
					for frame := 0; slices.Contains(next, nil); frame++ {
						for i, m := range old {
							if i != late || frame >= gap {
								m.Leave()
							}
							if m.is(rollback.Ended) && next[i] == nil {
								next[i] = p.player(i, rollback.OnConfirm(func(uint64, []sim.Input[Pad]) {}))
							}
						}
						p.step()
					}
					p.until("they meet", 3*time.Second, p.allInMatch)
					p.run(time.Second) // long enough to find a desync
					m := next[1-late]
					if loads := m.noticesOf(rollback.StateLoaded); len(loads) == 2 && loads[1].Tick == 0 {
						restored++
					}
					if fresh := m.Confirmed() < 70; m.Confirmed() < 30 || gap == 20 && !fresh {
						t.Errorf("the match is at tick %d", m.Confirmed())
					}
				})
			}
		}
	}
	if restored == 0 {
		t.Error("nobody had loaded the last match's state: the case did not arise")
	}
}
