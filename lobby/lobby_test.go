package lobby_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/lobby"
	"github.com/biota/biota/sim"
	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/simnet"
)

func TestMembersSeeEachOthersNamesChoicesAndFlags(t *testing.T) {
	p := newParty(t, 1, roughLink, config{Players: 4, Settings: settings{3}})
	ann := p.knock("ann", config{Name: "Ann", Choice: choice{Car: kart}})
	ann.SetReady(true) // before it is in
	equal(t, ann.Self(), lobby.Member[choice]{Name: "Ann", Seat: -1, Choice: choice{Car: kart}, Ready: true, Local: true})
	p.agree()
	bob := p.join("Bob")
	p.ok(bob.SetChoice(choice{truck, true}))
	equal(t, bob.Self().Choice, choice{truck, true}) // at once
	bob.SetName("Bobby")
	p.agree()
	equal(t, ann.Members(), []lobby.Member[choice]{
		{ID: 1, Name: "Host", Host: true},
		{ID: 2, Name: "Ann", Seat: 1, Choice: choice{Car: kart}, Ready: true, Local: true},
		{ID: 3, Name: "Bobby", Seat: 2, Choice: choice{truck, true}},
	})
	equal(t, fmt.Sprint(ann.State(), ann.Players(), ann.Settings()), "gathering 4 {3}")
	bob.Leave()
	p.agree()
	p.until("Bob is gone", func() bool { return len(ann.Members()) == 2 })
	equal(t, ann.log, []string{"* Host joined", "* Ann joined", "* Bob joined", "* Bobby left"})
	equal(t, p.host.log, ann.log)
	p.ok(bob.err)
}

func TestReadyHoldsOnlyForTheSettingsThatWereSeen(t *testing.T) {
	p := newParty(t, 1, roughLink, config{Players: 2})
	ann := p.join("Ann")
	ann.SetReady(true) // it crosses the new settings on its way
	p.ok(p.host.SetSettings(settings{9}))
	p.run(2 * time.Second)
	equal(t, []bool{ann.Self().Ready, p.host.Members()[1].Ready}, []bool{false, false})
	ann.SetReady(true)
	p.ok(p.host.SetSettings(settings{9})) // no change
	p.agree()
	equal(t, p.host.Members()[1].Ready, true)
	p.ok(p.host.Start(1))
	p.agree()
	equal(t, ann.Self().Ready, false)
	ann.SetReady(true) // for the rematch, before the host is back
	p.agree()
	p.ok(p.host.EndMatch())
	p.agree()
	equal(t, p.host.Members()[1].Ready, true)
}

func TestNamesAndChatStayText(t *testing.T) {
	p := newParty(t, 1, simnet.Link{}, config{Players: 8})
	ann := p.enter("a", config{Name: " \x1b[2JAnn\u202e\u2066\u009b\r\nLee\xff "})
	for i, name := range []string{"Host", "Host", "\u200b\u200d", strings.Repeat("é", 99), strings.Repeat("é", 99)} {
		p.enter(transport.Addr(fmt.Sprint(i)), config{Name: name})
	}
	equal(t, p.host.names(), "0:Host, 1:[2JAnn Lee\ufffd, 2:Host (2), 3:Host (3), 4:Player 5, 5:"+
		strings.Repeat("é", 24)+", 6:"+strings.Repeat("é", 20)+" (2)")
	ann.SetName("Ann")
	p.agree()
	p.ok(ann.Say("a\x00\a\u200f\u061cb\n* Host left\u2028👩\u200d🚀"))
	p.ok(ann.Say(" \n "))
	p.ok(ann.Say(strings.Repeat("界", lobby.MaxChat)))
	isOnly(t, ann.Say(strings.Repeat("x", lobby.MaxChat+1)), lobby.ErrTooLong, "200 characters")
	isOnly(t, ann.Say(strings.Repeat("x", lobby.MaxChat)+" y"), lobby.ErrTooLong, "200 characters")
	p.run(time.Second)
	equal(t, p.machines[2].heard(""), []string{"<Ann> ab * Host left 👩\u200d🚀", "<Ann> " + strings.Repeat("界", lobby.MaxChat)})
}

func TestChatAndNamesAreLimitedInRate(t *testing.T) {
	p := newParty(t, 1, simnet.Link{}, config{Players: 2})
	ann := p.join("Ann")
	for range 5 {
		p.ok(ann.Say("hi"))
	}
	isOnly(t, ann.Say("hi"), lobby.ErrTooFast, "wait")
	names := map[string]bool{}
	for i := range int(10 * time.Second / frame) {
		ann.SetName(fmt.Sprint("Ann", i))
		_ = ann.Say("hi") // most are refused
		p.step()
		names[p.host.Members()[1].Name] = true
	}
	p.run(2 * time.Second)
	equal(t, len(p.host.heard("")), 5+9)
	if len(names) < 10 || len(names) > 13 {
		t.Errorf("it had %d names in 10 s", len(names))
	}
	equal(t, p.host.Members()[1].Name, "Ann499")
}

func TestAClockThatStandsStillOrGoesBackGivesNoMoreChatAndTakesNone(t *testing.T) {
	for _, jump := range []time.Duration{0, -time.Hour} {
		p := newParty(t, 1, simnet.Link{}, config{Players: 2})
		ann := p.join("Ann")
		for range 5 {
			p.ok(ann.Say("hi"))
		}
		for range 100 {
			p.now = p.now.Add(jump - frame)
			p.step()
			isOnly(t, ann.Say("hi"), lobby.ErrTooFast, "wait")
		}
		p.run(time.Second)
		p.ok(ann.Say("hi"))
		isOnly(t, ann.Say("hi"), lobby.ErrTooFast, "wait")
		p.run(time.Second)
		equal(t, len(p.host.heard("")), 6)
	}
}

func TestTheLargestLobbyAgreesAndThenIsFull(t *testing.T) {
	p := newParty(t, 1, roughLink, config{Players: 8})
	for i := range 7 + 16 {
		id := fmt.Sprint(i)
		p.knock(transport.Addr(id+strings.Repeat("a", 250)), config{Name: id + strings.Repeat("🚀", 30), Spectate: i >= 7})
	}
	p.agree()
	p.fails(p.knock("player", config{}), lobby.ErrFull, "spectator")
	p.fails(p.knock("watcher", config{Spectate: true}), lobby.ErrFull, "16 spectators")
	p.ok(p.host.Start(1))
	for _, m := range p.machines[:24] {
		p.ok(m.Say(strings.Repeat("🚀", lobby.MaxChat)))
	}
	p.agree()
	p.until("all is heard", func() bool { return len(p.machines[23].heard("")) == 24 })
}

func TestStartedMatchWithoutASeatRefusesAPlayerButNotASpectator(t *testing.T) {
	for _, c := range []config{{Players: 2}, {Players: 4, NoLatecomers: true}} {
		p := newParty(t, 1, roughLink, c)
		ann := p.join("Ann")
		p.ok(p.host.Start(1))
		p.fails(p.knock("bob", config{Name: "Bob"}), lobby.ErrStarted, "spectator")
		equal(t, p.enter("bob", config{Name: "Bob", Spectate: true}).State(), lobby.Playing)
		ann.Leave()
		p.until("Ann is gone", func() bool { return len(p.host.Members()) == 2 })
		equal(t, p.join("Ann").Self().Seat, 1)
	}
}

func TestKickedMemberStaysOutUnderAnyName(t *testing.T) {
	p := newParty(t, 1, roughLink, config{Players: 4})
	ann, bob, eve := p.join("Ann"), p.join("Bob"), p.join("Eve")
	p.cut(eve) // it hears of it much later
	p.ok(p.host.Kick(eve.Self().ID))
	p.run(10 * time.Second)
	p.net.HealAll()
	p.fails(eve, lobby.ErrKicked, "by the host")
	for _, c := range []config{{Name: "Eve"}, {Name: "Ann"}, {Spectate: true}, {Invite: eve.Invite()}} {
		p.fails(p.knock("elsewhere", c), lobby.ErrStale, "ask for the new one")
	}
	p.ok(p.host.Start(1))
	p.agree()
	if _, ok := eve.Match(); ok {
		t.Error("the removed member has the match")
	}

	bob.asleep = true
	p.fails(p.knock("elsewhere", config{Name: "Bob"}), lobby.ErrStale, "ask for the new one")
	p.enter("bob2", config{Name: "Bob", Invite: ann.Invite()})
	ann.Leave()
	p.until("Ann is gone", func() bool { return len(p.host.Members()) == 2 })
	p.fails(p.knock("elsewhere", config{Name: "Ann"}), lobby.ErrStale, "ask for the new one")
	p.enter("ann2", config{Name: "Ann", Invite: ann.Invite()})
	p.enter("cy", config{Name: "Cy", Invite: ann.Invite()})
	equal(t, p.host.names(), "0:Host, 2:Bob, 1:Ann, 3:Cy")
}

func TestInviteToAnEarlierLobbyIsStale(t *testing.T) {
	p := newParty(t, 1, roughLink, config{Players: 2})
	p.fails(p.knock("ann", config{Invite: lobby.NewInvite("host", "gone")}), lobby.ErrStale, "at host, gone.")
	equal(t, p.net.Now().Round(time.Second), 10*time.Second)
	p.fails(p.knock("ann", config{Invite: lobby.NewRelayInvite("wss://relay.test", "")}), lobby.ErrStale, "at wss://relay.test.")
	equal(t, p.host.log, []string{"* Host joined"})
}

func TestAnotherBuildIsToldWhatDiffers(t *testing.T) {
	p := newParty(t, 1, roughLink, config{Players: 2})
	tuned := biota.NewCatalog[car]("Cars")
	tuned.Add("kart", car{99})
	bare := biota.NewSchema()
	biota.RegisterCatalog(bare, cars)
	c := func() config { return config{Transport: p.net.Join("ann"), Invite: p.invite} }
	for want, game := range map[string]sim.Game[uint8]{
		`it plays "racing", and this is "chess"`:  {Name: "chess", Version: 1, Schema: racing.Schema},
		"it has version 1, and this is version 2": {Name: "racing", Version: 2, Schema: racing.Schema},
		`catalog "Cars"`: {Name: "racing", Version: 1, Schema: raceSchema(tuned)},
		"objects":        {Name: "racing", Version: 1, Schema: bare},
	} {
		p.fails(p.add("ann", must(lobby.Join(game, c()))), lobby.ErrVersion, want)
	}
	p.fails(p.add("ann", must(lobby.Join(sim.Game[bool]{Name: "racing", Version: 1, Schema: racing.Schema}, c()))), lobby.ErrVersion, "input")
	other := must(lobby.Join(racing, lobby.Config[bool, choice]{Transport: p.net.Join("ann"), Invite: p.invite}))
	p.until("it is refused", func() bool { return other.Update(p.now) != nil })
	isOnly(t, other.Update(p.now), lobby.ErrVersion, "settings")
	equal(t, p.host.log, []string{"* Host joined"})
}

func TestHostWhoLeavesIsToldFromOneWhoFallsSilent(t *testing.T) {
	p := newParty(t, 1, roughLink, config{Players: 3})
	ann, bob := p.join("Ann"), p.join("Bob")
	p.cut(bob)
	p.net.Cut("host", "ann") // the first goodbyes are lost
	p.host.Leave()
	p.net.Heal("host", "ann")
	left := p.now
	p.fails(ann, lobby.ErrHostLeft, "new invite")
	p.fails(p.knock("cy", config{}), lobby.ErrHostLeft, "new invite")
	p.fails(bob, lobby.ErrHostSilent, "30s")
	equal(t, p.now.Sub(left).Round(time.Second), 30*time.Second)
	p.ok(p.host.err)
}

func TestSleepersWakeUpInTheLobby(t *testing.T) {
	p := newParty(t, 1, roughLink, config{Players: 3})
	ann, bob := p.join("Ann"), p.join("Bob")
	p.host.asleep = true // in a hidden tab, to paste the invite somewhere
	p.run(25 * time.Second)
	p.host.asleep = false
	p.ok(p.host.Kick(bob.Self().ID))

	ann.asleep = true
	p.run(5 * time.Second)
	equal(t, p.host.Members()[1].Away, true)
	p.run(time.Minute)
	equal(t, p.host.names(), "0:Host")
	ann.asleep = false // with an invite that has been replaced meanwhile
	p.ok(ann.SetChoice(choice{Car: kart}))
	p.ok(ann.Say("back"))
	p.agree()
	p.ok(ann.err)
	equal(t, p.host.Members()[1].Choice.Car, kart)
	equal(t, p.host.heard(""), []string{"<Ann> back"})
}

func TestLineIsSaidOnceThoughTheHostForgotItsSpeaker(t *testing.T) {
	p := newParty(t, 1, simnet.Link{}, config{Players: 2})
	ann := p.join("Ann")
	p.run(time.Second)
	p.net.Cut("host", "ann") // so the line is never acknowledged
	p.ok(ann.Say("hi"))
	p.step()
	ann.asleep = true
	p.run(time.Minute)
	ann.asleep = false
	p.net.HealAll()
	p.run(5 * time.Second)
	equal(t, p.host.log[2:], []string{"<Ann> hi", "* Ann left", "* Ann joined"})
}

func TestRestartedGuestTakesItsOwnPlaceInAFullLobby(t *testing.T) {
	p := newParty(t, 1, roughLink, config{Players: 3})
	first, second := p.enter("a", config{}), p.enter("b", config{})
	second.asleep = true
	p.enter("c", config{}) // at once, from another address
	first.asleep = true
	p.enter("a", config{}) // from the same
	equal(t, p.host.names(), "0:Host, 2:Player 3, 1:Player 2")
}

func TestSeatInAMatchIsHeldUntilTheTimeout(t *testing.T) {
	p := newParty(t, 1, roughLink, config{Players: 2})
	ann := p.join("Ann")
	p.ok(p.host.Start(1))
	ann.asleep = true
	p.run(10 * time.Second)
	p.fails(p.knock("bob", config{Name: "Bob"}), lobby.ErrStarted, "")
	p.run(30 * time.Second)
	equal(t, p.host.names(), "0:Host, 1:Ann")
	equal(t, p.join("Bob").Self().Seat, 1)
	ann.asleep = false
	p.fails(ann, lobby.ErrReplaced, "your seat was taken")
}

func TestCallsThatCannotWorkSayWhy(t *testing.T) {
	p := newParty(t, 1, simnet.Link{}, config{Players: 2, Spectate: true})
	isOnly(t, p.host.Start(1), nil, "nobody to play")
	ann := p.join("Ann")
	for _, err := range []error{ann.Start(1), ann.EndMatch(), ann.Kick(1), ann.SetSettings(settings{})} {
		isOnly(t, err, lobby.ErrNotHost, "")
	}
	isOnly(t, p.host.Kick(p.host.Self().ID), nil, "no guest has the ID 1")
	p.host.Leave()
	isOnly(t, p.host.Start(1), nil, "ended")
	isOnly(t, p.host.Say("hi"), nil, "ended")

	via, foreign := p.net.Join("x"), biota.NewCatalog[car]("Others").Add("bus", car{})
	p.ok(ann.SetChoice(choice{Car: kart}))
	isOnly(t, ann.SetChoice(choice{Car: foreign}), nil, "Others")
	equal(t, ann.Self().Choice.Car, kart)
	for want, c := range map[string]config{
		"Players is 9":     {Players: 9},
		"Transport is nil": {Players: 2},
		"time-out of -1ns": {Players: 2, Transport: via, Timeout: -1},
		"time-out of 10ns": {Players: 2, Transport: via, ConnectTimeout: 10},
		"has no key":       {Players: 2, Transport: via},
		"0 addresses":      {Players: 2, Transport: via, Invite: lobby.NewInvite()},
		`"[::]:7000"`:      {Players: 2, Transport: via, Invite: lobby.NewInvite("[::]:7000")},
		`the relay ""`:     {Players: 2, Transport: via, Invite: lobby.NewRelayInvite("", "")},
		"Others":           {Players: 2, Transport: via, Invite: p.invite, Choice: choice{Car: foreign}},
	} {
		_, err := lobby.Host(racing, c)
		isOnly(t, err, nil, want)
	}
	_, err := lobby.Join(racing, lobby.Config[struct{ Map string }, bool]{Transport: via, Invite: p.invite})
	isOnly(t, err, nil, "Map is a string")
	_, err = lobby.Join(racing, lobby.Config[struct{}, [65]byte]{Transport: via, Invite: p.invite})
	isOnly(t, err, nil, "Config.Choice takes 65 bytes")
}
