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

// Two players meet on a simulated network with a 100 ms round trip and some loss.
func Example() {
	type Controls struct{ Pull bool }
	type Rope struct {
		Offset float64 `biota:"lerp"`
	}
	schema := biota.NewSchema()
	biota.RegisterSingleton[Rope](schema, "Rope")
	game := sim.Game[Controls]{
		Name: "tug of war", Version: 1, Schema: schema,
		Step: func(w *biota.World, inputs []sim.Input[Controls]) {
			rope := biota.Singleton[Rope](w).Write(w)
			for player, in := range inputs {
				if in.Present && in.Value.Pull {
					rope.Offset += float64(2*player - 1)
				}
			}
		},
	}

	network := simnet.New(1)
	network.SetLink(simnet.Link{Delay: 50 * time.Millisecond, Loss: 0.1})
	addrs, key := []transport.Addr{"left", "right"}, rollback.NewKey("plum tuba gravel orbit")

	var sessions []*rollback.Session[Controls]
	for player, addr := range addrs {
		session, err := rollback.New(game, rollback.Match{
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

func ExampleEvents() {
	type Jump struct{ Player int }
	game := sim.Game[bool]{
		Name: "button", Schema: biota.NewSchema(),
		Step: func(w *biota.World, inputs []sim.Input[bool]) {
			for player, pressed := range inputs {
				if pressed.Value {
					biota.Emit(w, Jump{player})
				}
			}
		},
	}

	// With every player local there is no network. One tick is due after 100 ms.
	session, err := rollback.New(game, rollback.Match{Players: 1, Local: []int{0}}, rollback.Delay(0), rollback.TickRate(10))
	if err != nil {
		log.Fatal(err)
	}
	start := time.Now()
	for _, since := range []time.Duration{0, 100 * time.Millisecond} {
		if err := session.Update(start.Add(since), func(int) bool { return true }); err != nil {
			log.Fatal(err)
		}
	}
	for e := range rollback.Events[Jump](session) {
		fmt.Println("player", e.Value.Player, "jumps:", e.Status)
	}
	// Output:
	// player 0 jumps: predicted
	// player 0 jumps: confirmed
}

func ExampleConfirmedEvents() {
	type Goal struct{ Player int }
	game := sim.Game[bool]{
		Name: "button", Schema: biota.NewSchema(),
		Step: func(w *biota.World, inputs []sim.Input[bool]) {
			for player, pressed := range inputs {
				if pressed.Value {
					biota.Emit(w, Goal{player})
				}
			}
		},
	}

	// With every player local there is no network. One tick is due after 100 ms.
	session, err := rollback.New(game, rollback.Match{Players: 1, Local: []int{0}}, rollback.Delay(0), rollback.TickRate(10))
	if err != nil {
		log.Fatal(err)
	}
	start := time.Now()
	for _, since := range []time.Duration{0, 100 * time.Millisecond} {
		if err := session.Update(start.Add(since), func(int) bool { return true }); err != nil {
			log.Fatal(err)
		}
	}
	for goal := range rollback.ConfirmedEvents[Goal](session) {
		fmt.Println("a point for player", goal.Player)
	}
	// Output: a point for player 0
}

func ExampleSession_Blend() {
	type Ball struct {
		X float64 `biota:"lerp"`
	}
	schema := biota.NewSchema()
	biota.RegisterSingleton[Ball](schema, "Ball")
	game := sim.Game[int8]{
		Name: "ball", Schema: schema,
		Step: func(w *biota.World, inputs []sim.Input[int8]) {
			biota.Singleton[Ball](w).Write(w).X += float64(inputs[0].Value)
		},
	}

	// With every player local there is no network. One tick is due after 100 ms.
	session, err := rollback.New(game, rollback.Match{Players: 1, Local: []int{0}}, rollback.Delay(0), rollback.TickRate(10))
	if err != nil {
		log.Fatal(err)
	}
	start := time.Now()
	for _, since := range []time.Duration{0, 100 * time.Millisecond} {
		if err := session.Update(start.Add(since), func(int) int8 { return 1 }); err != nil {
			log.Fatal(err)
		}
	}

	// The ball went from 0 to 1 in that tick. Draw a quarter of a tick later.
	w := session.World()
	from, alpha := session.Blend(start.Add(125 * time.Millisecond))
	w.Interpolate(from, alpha, func() {
		fmt.Println(biota.Singleton[Ball](w).Read(w).X)
	})
	// Output: 0.25
}

func ExampleSession_Leave() {
	game := sim.Game[bool]{Name: "idle", Schema: biota.NewSchema(), Step: func(*biota.World, []sim.Input[bool]) {}}
	session, err := rollback.New(game, rollback.Match{Players: 1, Local: []int{0}})
	if err != nil {
		log.Fatal(err)
	}
	now := time.Now()
	if err := session.Update(now, func(int) bool { return false }); err != nil {
		log.Fatal(err)
	}
	fmt.Println(session.State())

	// Go on updating until the other peers have heard the goodbye.
	for session.Leave(); session.State() != rollback.Ended; {
		now = now.Add(time.Second / 60)
		if err := session.Update(now, nil); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Println(session.State())
	// Output:
	// playing
	// ended
}
