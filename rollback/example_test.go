package rollback_test

import (
	"fmt"
	"log"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/rollback"
	"github.com/biota/biota/sim"
	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/simnet"
)

type Controls struct{ Pull bool }

type Rope struct {
	Offset float64 `biota:"lerp"`
}

type Heave struct{ Player int }

func tugOfWar() sim.Game[Controls] {
	schema := biota.NewSchema()
	biota.RegisterSingleton[Rope](schema, "Rope")
	return sim.Game[Controls]{
		Name: "tug of war", Version: 1, Schema: schema,
		Step: func(w *biota.World, inputs []sim.Input[Controls]) {
			rope := biota.Singleton[Rope](w).Write(w)
			for player, in := range inputs {
				if in.Present && in.Value.Pull {
					rope.Offset += float64(2*player - 1)
					biota.Emit(w, Heave{player})
				}
			}
		},
	}
}

// Two players meet on a simulated network with a 100 ms round trip and some loss.
func Example() {
	network := simnet.New(1)
	network.SetLink(simnet.Link{Delay: 50 * time.Millisecond, Loss: 0.1})
	addrs, key := []transport.Addr{"left", "right"}, rollback.NewKey("plum tuba gravel orbit")

	var sessions []*rollback.Session[Controls]
	for player, addr := range addrs {
		session, err := rollback.New(tugOfWar(), rollback.Match{
			Players:   2,
			Local:     []int{player},
			Transport: network.Join(addr),
			Peers:     []transport.Addr{addrs[1-player]},
			Key:       key,
		}, rollback.StopAt(120))
		if err != nil {
			log.Fatal(err)
		}
		sessions = append(sessions, session)
	}

	for now := time.Now(); min(sessions[0].Confirmed(), sessions[1].Confirmed()) < 120; {
		network.Advance(time.Second / 60)
		now = now.Add(time.Second / 60)
		for _, session := range sessions {
			err := session.Update(now, func(player int) Controls {
				return Controls{Pull: player == 1 || session.World().Tick() < 100}
			})
			if err != nil {
				log.Fatal(err)
			}
		}
	}
	for _, session := range sessions {
		w := session.World()
		fmt.Println(biota.Singleton[Rope](w).Read(w).Offset, session.Stats().Rollbacks > 0)
	}
	// Output:
	// 18 true
	// 18 true
}

// With every player local there is no network, and the game's code is the same.
func offline() (session *rollback.Session[Controls], now time.Time) {
	session, err := rollback.New(tugOfWar(), rollback.Match{Players: 2, Local: []int{0, 1}}, rollback.Delay(0), rollback.TickRate(10))
	if err != nil {
		log.Fatal(err)
	}
	now = time.Now()
	for _, since := range []time.Duration{0, 100 * time.Millisecond} {
		now = now.Add(since)
		if err := session.Update(now, func(player int) Controls { return Controls{Pull: player == 1} }); err != nil {
			log.Fatal(err)
		}
	}
	return session, now
}

func ExampleEvents() {
	session, _ := offline()
	for e := range rollback.Events[Heave](session) {
		fmt.Println("player", e.Value.Player, "heaves:", e.Status)
	}
	// Output:
	// player 1 heaves: predicted
	// player 1 heaves: confirmed
}

func ExampleConfirmedEvents() {
	session, _ := offline()
	for heave := range rollback.ConfirmedEvents[Heave](session) {
		fmt.Println("a point for player", heave.Player)
	}
	// Output: a point for player 1
}

func ExampleSession_Blend() {
	session, now := offline()
	w := session.World()
	from, alpha := session.Blend(now.Add(25 * time.Millisecond))
	w.Interpolate(from, alpha, func() {
		fmt.Println(biota.Singleton[Rope](w).Read(w).Offset)
	})
	// Output: 0.25
}

func ExampleSession_Leave() {
	session, now := offline()
	for session.Leave(); session.State() != rollback.Ended; {
		now = now.Add(time.Second / 60)
		if err := session.Update(now, nil); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Println(session.State())
	// Output: ended
}
