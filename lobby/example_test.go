package lobby_test

import (
	"crypto/rand"
	"errors"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/lobby"
	"github.com/biota/biota/rollback"
	"github.com/biota/biota/sim"
	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/simnet"
	"github.com/biota/biota/transport/ws"
)

// Two friends gather for a game of four seats, and play a second of it.
func Example() {
	type Settings struct{ Laps uint8 }
	type Choice struct{ Color uint8 }
	game := sim.Game[bool]{Name: "race", Schema: biota.NewSchema(), Step: func(*biota.World, []sim.Input[bool]) {}}
	network, now := simnet.New(1), time.Now()

	host, err := lobby.Host(game, lobby.Config[Settings, Choice]{
		Transport: network.Join("ann"), Invite: lobby.NewInvite("ann"),
		Name: "Ann", Players: 4, Settings: Settings{Laps: 3},
	})
	if err != nil {
		log.Fatal(err)
	}
	text := host.Invite().String() // to send to friends

	invite, err := lobby.ParseInvite(text)
	if err != nil {
		log.Fatal(err)
	}
	guest, err := lobby.Join(game, lobby.Config[Settings, Choice]{
		Transport: network.Join("bob"), Invite: invite, Name: "Bob", Choice: Choice{Color: 2},
	})
	if err != nil {
		log.Fatal(err)
	}
	guest.SetReady(true)

	// What each machine does in every frame.
	type machine struct {
		lobby   *lobby.Lobby[Settings, Choice]
		session *rollback.Session[bool]
		matchID uint64
	}
	update := func(m *machine) error {
		if err := m.lobby.Update(now); err != nil && m.session == nil {
			return err // a match can go on without its lobby
		}
		match, running := m.lobby.Match()
		if m.session != nil && match.ID != m.matchID {
			m.session.Leave()
			m.session = nil
		}
		if !running {
			return nil // draw m.lobby.Members()
		}
		if m.session == nil {
			world, err := game.NewWorld(match.Players, biota.Seed(match.Seed))
			if err != nil {
				return err
			}
			// Put match.Settings and match.Seats into the world here.
			if m.session, err = rollback.New(game, match.Match, rollback.World(world)); err != nil {
				return err
			}
			m.matchID = match.ID
		}
		return m.session.Update(now, func(player int) bool { return true })
	}

	ann, bob := &machine{lobby: host}, &machine{lobby: guest}
	for bob.session == nil || bob.session.Confirmed() < 60 {
		if members := host.Members(); len(members) == 2 && members[1].Ready {
			err = errors.Join(host.Say("here we go"), host.Start(42))
		}
		if err := errors.Join(err, update(ann), update(bob)); err != nil {
			log.Fatal(err)
		}
		for _, event := range guest.Events() {
			fmt.Println(event)
		}
		now = now.Add(time.Second / 60)
		network.Advance(time.Second / 60)
	}
	match, _ := guest.Match()
	fmt.Println(match.Settings, match.Seed, match.Seats[:2], match.Local, match.Vacant)
	// Output:
	// * Ann joined
	// * Bob joined
	// <Ann> here we go
	// * the match started
	// {3} 42 [{true Ann {0}} {true Bob {2}}] [1] [2 3]
}

// A host at a relay, which browsers and players behind NAT can reach.
func ExampleHost() {
	game := sim.Game[bool]{Name: "race", Schema: biota.NewSchema()}
	invite := lobby.NewRelayInvite("ws://127.0.0.1:7780", "")
	conn, err := ws.Dial(ws.Config{URL: invite.Relay, Room: invite.Room, Key: invite.Key(), Name: invite.Addrs[0]})
	if err != nil {
		log.Fatal(err)
	}
	defer conn.Close()
	l, err := lobby.Host(game, lobby.Config[struct{}, struct{}]{Transport: conn, Invite: invite, Players: 4})
	if err != nil {
		log.Fatal(err)
	}
	defer l.Leave()
	fmt.Println(l.Invite().Link("https://example.com/race/"))
}

// A guest at a relay.
func ExampleJoin() {
	game := sim.Game[bool]{Name: "race", Schema: biota.NewSchema()}
	invite, err := lobby.ParseInvite(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	conn, err := ws.Dial(ws.Config{URL: invite.Relay, Room: invite.Room, Key: invite.Key(), Name: transport.Addr(rand.Text())})
	if err != nil {
		log.Fatal(err)
	}
	defer conn.Close()
	l, err := lobby.Join(game, lobby.Config[struct{}, struct{}]{Transport: conn, Invite: invite, Name: "Bob"})
	if err != nil {
		log.Fatal(err)
	}
	defer l.Leave()
	for now := range time.Tick(time.Second / 60) {
		if err := l.Update(now); err != nil {
			fmt.Println(err) // such as: the lobby is full: wait until somebody leaves, or join as a spectator
			return
		}
	}
}

func ExampleParseInvite() {
	text := lobby.NewInvite("192.0.2.1:7000").String()
	invite, err := lobby.ParseInvite("“" + text[:20] + "\n" + text[20:] + "”")
	fmt.Println(invite.Addrs, err)
	_, err = lobby.ParseInvite(text[:40])
	fmt.Println(err)
	// Output:
	// [192.0.2.1:7000] <nil>
	// the invite is cut short: copy it again, up to the "u" at its end
}
