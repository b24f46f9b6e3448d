package replica_test

import (
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/replica"
	"github.com/biota/biota/sim"
	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/simnet"
)

// A client that is refused can tell why, and so whether to try again.
func ExampleNewClient() {
	game := replica.Game[bool]{Game: sim.Game[bool]{Name: "idle", Schema: biota.NewSchema(), Step: func(*biota.World, []sim.Input[bool]) {}}}
	network, secret, now := simnet.New(1), replica.NewSecret(), time.Now()
	server, err := replica.NewServer(game, replica.ServerConfig{Seats: 1, Transport: network.Join("server"), Secret: secret})
	if err != nil {
		log.Fatal(err)
	}

	enter := func(user string, expires time.Time) error {
		token := replica.NewToken(secret, "", user, expires)
		client, err := replica.NewClient(game, replica.ClientConfig{Transport: network.Join(transport.Addr(user)), Server: "server", Token: token})
		for in := false; err == nil && !in; now = now.Add(time.Second / 60) {
			err = errors.Join(server.Update(now), client.Update(now, nil))
			_, in = client.Seat()
		}
		return err
	}
	soon, past := now.Add(time.Minute), now.Add(-time.Minute)
	for _, err := range []error{enter("ann", past), enter("bob", soon), enter("cat", soon)} {
		switch {
		case err == nil:
			fmt.Println("playing")
		case errors.Is(err, replica.ErrToken):
			fmt.Println("log in again")
		case errors.Is(err, replica.ErrFull):
			fmt.Println("wait for a seat")
		default:
			fmt.Println(err)
		}
	}
	// Output:
	// log in again
	// playing
	// wait for a seat
}

// A shot is heard in the frame that fires it, and once, though Predict runs again for each state.
func ExampleEvents() {
	type Shot struct{ Seat int }
	fire := func(w *biota.World, seat int, trigger bool) {
		if trigger {
			biota.Emit(w, Shot{seat})
		}
	}
	game := replica.Game[bool]{Predict: fire, Game: sim.Game[bool]{
		Name: "range", Schema: biota.NewSchema(),
		Step: func(w *biota.World, inputs []sim.Input[bool]) {
			for seat, in := range inputs {
				fire(w, seat, in.Value)
			}
		},
	}}
	network, secret, now := simnet.New(1), replica.NewSecret(), time.Now()
	network.SetLink(simnet.Link{Delay: 50 * time.Millisecond})
	server, _ := replica.NewServer(game, replica.ServerConfig{Seats: 2, Transport: network.Join("server"), Secret: secret})
	token := replica.NewToken(secret, "", "ann", now.Add(time.Minute))
	client, _ := replica.NewClient(game, replica.ClientConfig{Transport: network.Join("ann"), Server: "server", Token: token})

	inputs := 0
	for range 120 {
		network.Advance(time.Second / 60)
		now = now.Add(time.Second / 60)
		if err := errors.Join(server.Update(now), client.Update(now, func() bool { inputs++; return inputs == 10 })); err != nil {
			log.Fatal(err)
		}
		for shot := range replica.Events[Shot](client) {
			fmt.Println("seat", shot.Seat, "fires at input", inputs)
		}
	}
	// Output: seat 0 fires at input 10
}

// A client makes a sprite when an object comes into view, and drops it when that goes.
func ExampleClient_Changes() {
	type Boat struct{ X int }
	schema := biota.NewSchema()
	biota.Register[Boat](schema, "Boat")
	game := replica.Game[bool]{
		Game: sim.Game[bool]{
			Name: "harbor", Schema: schema,
			Setup: func(w *biota.World, _ int) { biota.Create(w, Boat{}) },
			Step: func(w *biota.World, _ []sim.Input[bool]) {
				for ref := range biota.All[Boat](w).Read() {
					ref.Write(w).X++
				}
			},
		},
		Visible: func(w *biota.World, _ int, v *replica.View) {
			for ref, boat := range biota.All[Boat](w).Read() {
				if boat.X >= 20 && boat.X < 40 {
					v.Show(ref.ID(), 1)
				}
			}
		},
	}
	network, secret, now := simnet.New(1), replica.NewSecret(), time.Now()
	server, _ := replica.NewServer(game, replica.ServerConfig{Seats: 2, Transport: network.Join("server"), Secret: secret})
	token := replica.NewToken(secret, "", "ann", now.Add(time.Minute))
	client, _ := replica.NewClient(game, replica.ClientConfig{Transport: network.Join("ann"), Server: "server", Token: token})

	for range 120 {
		now = now.Add(time.Second / 60)
		if err := errors.Join(server.Update(now), client.Update(now, nil)); err != nil {
			log.Fatal(err)
		}
		for _, change := range client.Changes() {
			fmt.Println("tick", server.World().Tick(), change.Kind)
		}
	}
	// Output:
	// tick 20 Created
	// tick 40 Destroyed
}
