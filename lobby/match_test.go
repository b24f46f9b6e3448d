package lobby_test

import (
	"net/http/httptest"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/lobby"
	"github.com/biota/biota/rollback"
	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/relay"
	"github.com/biota/biota/transport/simnet"
	"github.com/biota/biota/transport/udp"
	"github.com/biota/biota/transport/ws"
)

// finish runs the host's match to its end, and returns the state that all agree on.
func (p *party) finish(machines ...*machine) *race {
	p.Helper()
	match, _ := p.host.Match()
	p.until("the match is over", func() bool {
		return !slices.ContainsFunc(machines, func(m *machine) bool { return m.match.ID != match.ID || m.session.Confirmed() < lastTick })
	})
	w := machines[0].session.World()
	for _, m := range machines {
		equal(p.T, m.session.World().Checksum(), w.Checksum())
		equal(p.T, []any{m.match.Settings, m.match.Seed, m.match.Seats}, []any{match.Settings, match.Seed, match.Seats})
	}
	return biota.Singleton[race](w).Read(w)
}

func (p *party) playing(m *machine) {
	p.Helper()
	p.until(string(m.addr)+" plays", func() bool { return m.session != nil && m.session.State() == rollback.Playing })
}

func TestFromLobbyToMatchToRematch(t *testing.T) {
	p := newParty(t, 1, roughLink, config{Players: 4, Settings: settings{2}, Choice: choice{Car: kart}})
	p.plays = true
	ann := p.enter("ann", config{Name: "Ann", Choice: choice{Car: truck}})
	p.ok(p.host.Start(7))
	p.playing(ann)
	equal(t, []any{ann.match.Seed, ann.match.Local, ann.match.Vacant, ann.match.Peers}, "[7 [1] [2 3] [host]]")

	// What changes now is for the next match, and the latecomers' first world must not have it.
	p.ok(p.host.SetSettings(settings{5}))
	p.ok(ann.SetChoice(choice{Car: kart}))
	bob, watcher := p.join("Bob"), p.enter("watcher", config{Spectate: true})
	p.ok(bob.Say("wait for me"))
	first, firstID := *p.finish(p.host, ann, bob, watcher), ann.match.ID
	equal(t, first.Speed[:4], []int{6, 10, 0, 0})
	equal(t, []bool{first.Distance[2] > 0, first.Distance[3] > 0}, []bool{true, false})
	equal(t, ann.heard(""), []string{"<Bob> wait for me"})

	p.ok(p.host.EndMatch())
	p.agree()
	equal(t, ann.State(), lobby.Gathering)
	p.ok(p.host.Start(8))
	second := p.finish(p.host, ann, bob, watcher)
	equal(t, second.Speed[:4], []int{15, 15, 0, 0})
	equal(t, []any{bob.match.Vacant, bob.match.Seats[2].Name, second.Distance[2]}, []any{[]int{3}, "Bob", lastTick})
	if ann.match.ID == firstID || second.Luck == first.Luck {
		t.Error("the rematch has the ID or the seed of the first match")
	}
}

func TestRematchIsFreshForOneWhoHearsOfItThreeSecondsLate(t *testing.T) {
	p := newParty(t, 2, roughLink, config{Players: 2})
	p.plays = true
	ann := p.join("Ann")
	p.ok(p.host.Start(1))
	p.playing(ann)
	p.run(time.Second)
	p.net.Cut("host", "ann") // so she plays on in the old match
	p.ok(p.host.Start(2))
	p.run(3 * time.Second)
	p.net.HealAll()
	equal(t, p.finish(p.host, ann).Distance[:2], []int{lastTick, lastTick})
	equal(t, ann.log[2:], []string{"* the match started", "* the match ended", "* the match started"})
}

// Seat 0 is the one that could start a second match, if it were told of the vacant seats.
func TestRestartedPlayerRejoinsInItsSeat(t *testing.T) {
	p := newParty(t, 3, roughLink, config{Players: 4, Spectate: true})
	p.plays = true
	ann, bob, cy := p.join("Ann"), p.join("Bob"), p.join("Cy")
	p.ok(p.host.Start(1))
	p.playing(ann)
	p.run(time.Second)
	ann.asleep = true
	ann = p.enter("ann2", config{Name: "Ann"})
	p.playing(ann)
	equal(t, []any{ann.match.Local, ann.match.Vacant, ann.match.Peers}, "[[0] [] [bob cy]]")
	if d := p.finish(ann, bob, cy, p.host).Distance; d[0] < lastTick/2 || d[0] >= lastTick || d[1] != lastTick {
		t.Errorf("the players were present for %v ticks", d)
	}
}

func TestMatchStartsWithoutAMemberWhoIsAwayAndOutlivesTheLobby(t *testing.T) {
	p := newParty(t, 4, roughLink, config{Players: 2})
	p.plays = true
	ann := p.join("Ann")
	ann.asleep = true
	p.run(4 * time.Second)
	p.ok(p.host.Start(1))
	p.playing(p.host)
	ann.asleep = false
	p.playing(ann)
	equal(t, ann.match.Vacant, []int{1})
	p.host.Leave()
	p.fails(ann, lobby.ErrHostLeft, "")
	if d := p.finish(p.host, ann).Distance; d[1] == 0 {
		t.Errorf("the players were present for %v ticks", d)
	}
}

func TestMatchStartsAgainWithoutAPlayerWhoWentJustBeforeIt(t *testing.T) {
	for name, goes := range map[string]func(*party, *machine){
		"crashes":    func(_ *party, m *machine) { m.asleep = true },
		"leaves":     func(_ *party, m *machine) { m.Leave() },
		"is removed": func(p *party, m *machine) { p.ok(p.host.Kick(m.Self().ID)) },
	} {
		t.Run(name, func(t *testing.T) {
			p := newParty(t, 5, roughLink, config{Players: 4, Settings: settings{2}})
			p.plays = true
			ann, bob := p.join("Ann"), p.join("Bob")
			p.ok(p.host.Start(7))
			goes(p, ann)
			p.ok(p.host.SetSettings(settings{9})) // for the next match
			p.run(8 * time.Second)
			equal(t, []any{bob.session.State(), bob.match.Vacant, bob.match.Seed, bob.match.Settings}, []any{rollback.Playing, []int{1, 3}, 7, settings{2}})
			if ann.asleep {
				ann.asleep = false
				p.playing(ann)
			}
		})
	}
}

func TestMatchStartsAgainWithoutAPlayerWhoGoesWhileLoadingIt(t *testing.T) {
	for _, leaves := range []bool{true, false} {
		p := newParty(t, 5, simnet.Link{}, config{Players: 3, Spectate: leaves, Timeout: 8 * time.Second})
		p.plays = true
		ann, bob := p.join("Ann"), p.join("Bob")
		p.ok(p.host.Start(1))
		p.until("Ann has the match", func() bool { return ann.State() == lobby.Playing })
		ann.asleep = true
		if p.run(time.Second); leaves {
			ann.Leave()
		}
		p.run(9 * time.Second)
		equal(t, bob.session.State(), rollback.Playing)

		// Once it has begun, it is the sessions' business who goes.
		id := p.host.match.ID
		bob.Leave()
		p.run(time.Second)
		equal(t, []any{p.host.State(), p.host.match.ID}, []any{lobby.Playing, id})
	}
}

func TestMatchEndsIfItsOnlyPlayerNeverHearsOfIt(t *testing.T) {
	p := newParty(t, 5, roughLink, config{Players: 2, Spectate: true})
	p.join("Ann").asleep = true
	p.ok(p.host.Start(1))
	p.run(6 * time.Second)
	equal(t, p.host.State(), lobby.Gathering)
}

func TestMatchWaitsForAPlayerWhoIsSlowToLoadIt(t *testing.T) {
	p := newParty(t, 5, simnet.Link{}, config{Players: 2})
	p.plays = true
	ann := p.join("Ann")
	p.ok(p.host.Start(1))
	p.until("Ann has the match", func() bool { return ann.State() == lobby.Playing })
	ann.asleep = true
	p.run(10 * time.Second)
	ann.asleep = false
	p.playing(ann)
	equal(t, ann.match.Vacant, "[]")
}

func TestKickedMemberLosesTheRunningMatch(t *testing.T) {
	p := newParty(t, 5, roughLink, config{Players: 2})
	p.plays = true
	ann := p.join("Ann")
	p.ok(p.host.Start(1))
	p.playing(ann)
	p.ok(p.host.Kick(ann.Self().ID))
	p.fails(ann, lobby.ErrKicked, "by the host")
	p.until("her session has left", func() bool { return ann.session.State() == rollback.Ended })
}

func TestGuestOnTheHostsMachineIsFoundFromAnother(t *testing.T) {
	p := newParty(t, 1, simnet.Link{}, config{Players: 3, Invite: lobby.NewInvite("192.0.2.1:7000", "192.0.2.9:7000")})
	p.enter("127.0.0.1:5000", config{})
	far := p.enter("192.0.2.2:6000", config{})
	p.ok(p.host.Start(1))
	p.agree()
	match, _ := far.Match()
	equal(t, match.Peers, "[192.0.2.1:7000 192.0.2.1:5000]")
}

func TestGuestsFindEachOtherOverRealTransports(t *testing.T) {
	if runtime.GOOS == "js" {
		t.Skip("it listens on sockets")
	}
	gather := func(t *testing.T, invite lobby.Invite, host transport.Transport, open func(name transport.Addr) transport.Transport) {
		p := newParty(t, 1, simnet.Link{}, config{Players: 3, Invite: invite, Transport: host})
		p.plays, p.realTime = true, true
		ann := p.enter("ann", config{Name: "Ann", Transport: open("ann")})
		bob := p.enter("bob", config{Name: "Bob", Transport: open("bob")})
		p.ok(p.host.Start(1))
		p.playing(ann) // only once each peer reaches both others
		p.playing(bob)
		equal(t, ann.match.Vacant, "[]")
	}
	t.Run("UDP", func(t *testing.T) {
		listen := func() *udp.Conn {
			conn := must(udp.Listen("127.0.0.1:0"))
			t.Cleanup(func() { conn.Close() })
			return conn
		}
		host := listen()
		gather(t, lobby.NewInvite(host.Addr()), host, func(transport.Addr) transport.Transport { return listen() })
	})
	t.Run("relay", func(t *testing.T) {
		server := httptest.NewServer(must(relay.New(relay.Config{})))
		t.Cleanup(server.Close)
		invite := lobby.NewRelayInvite(server.URL, "")
		dial := func(name transport.Addr) transport.Transport {
			conn := must(ws.Dial(ws.Config{URL: invite.Relay, Room: invite.Room, Name: name, Key: invite.Key()}))
			t.Cleanup(func() { conn.Close() })
			if err := conn.Wait(t.Context()); err != nil {
				t.Fatal(err)
			}
			return conn
		}
		gather(t, invite, dial(invite.Addrs[0]), dial)
	})
}
