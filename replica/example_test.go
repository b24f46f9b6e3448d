package replica_test

import (
	"fmt"
	"log"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/replica"
	"github.com/biota/biota/sim"
	"github.com/biota/biota/transport/simnet"
)

// A server and a client, on a simulated network. A real one would use package transport/udp or
// transport/hub, and time.Now.
func Example() {
	type Controls struct{ Walk int8 }
	type Hero struct {
		Seat int
		X    float32 `biota:"lerp,quantize=0.01"`
		Gold int     `biota:"private"`
		Luck int     `biota:"server"`
	}
	schema := biota.NewSchema()
	biota.Register[Hero](schema, "Hero")

	walk := func(w *biota.World, seat int, in Controls) {
		for ref, hero := range biota.All[Hero](w).Read() {
			if hero.Seat == seat {
				ref.Write(w).X = min(hero.X+float32(in.Walk), 20)
			}
		}
	}
	game := replica.Game[Controls]{
		Game: sim.Game[Controls]{
			Name: "stroll", Version: 1, Schema: schema,
			Setup: func(w *biota.World, _ int) {
				biota.Create(w, Hero{Seat: -1, X: 25.12345, Gold: 900})
				biota.Create(w, Hero{Seat: -1, X: 500})
			},
			Step: func(w *biota.World, inputs []sim.Input[Controls]) {
				for seat, in := range inputs {
					if in.Present {
						walk(w, seat, in.Value)
					}
				}
			},
		},
		Predict: walk,
		Join: func(w *biota.World, seat int, user string) {
			biota.Create(w, Hero{Seat: seat, Gold: 10, Luck: 7})
		},
		Leave: func(w *biota.World, seat int) {
			for ref, hero := range biota.All[Hero](w).Read() {
				if hero.Seat == seat {
					ref.Destroy(w)
				}
			}
		},
		Visible: func(w *biota.World, seat int, v *replica.View) {
			for ref, hero := range biota.All[Hero](w).Read() {
				if hero.Seat == seat {
					v.Control(ref.ID())
				} else if hero.X < 100 {
					v.Show(ref.ID(), 1)
				}
			}
		},
	}

	network, now := simnet.New(1), time.Now()
	network.SetLink(simnet.Link{Delay: 40 * time.Millisecond, Loss: 0.1})

	secret := replica.NewSecret()
	server, err := replica.NewServer(game, replica.ServerConfig{
		Seats: 100, Transport: network.Join("server"), Secret: secret, Room: "meadow",
	})
	if err != nil {
		log.Fatal(err)
	}
	defer server.Close()

	token := replica.NewToken(secret, "meadow", "ann", now.Add(time.Minute))
	client, err := replica.NewClient(game, replica.ClientConfig{
		Transport: network.Join("ann"), Server: "server", Token: token,
	})
	if err != nil {
		log.Fatal(err)
	}
	defer client.Leave()

	for range 180 {
		network.Advance(time.Second / 60)
		now = now.Add(time.Second / 60)
		if err := server.Update(now); err != nil {
			log.Fatal(err)
		}
		if err := client.Update(now, func() Controls { return Controls{Walk: 1} }); err != nil {
			log.Fatal(err)
		}
	}
	client.Draw(now, func() {
		for _, hero := range biota.All[Hero](client.World()).Read() {
			fmt.Printf("%+v\n", *hero)
		}
	})
	// Output:
	// {Seat:-1 X:25.12 Gold:0 Luck:0}
	// {Seat:0 X:20 Gold:10 Luck:0}
}

// The backend hands the token to its user as text, such as in the answer to a login.
func ExampleNewToken() {
	secret := replica.NewSecret() // the same as the servers have
	text, _ := replica.NewToken(secret, "meadow", "ann", time.Now().Add(time.Minute)).MarshalText()

	var token replica.Token
	fmt.Println(token.UnmarshalText(text))
	fmt.Println(token.UnmarshalText(text[:40]))
	// Output:
	// <nil>
	// replica: the text is not a token, or is cut short: copy all that Token.MarshalText wrote
}

func ExampleServer_Send() {
	type Chat struct{ Text string }
	schema := biota.NewSchema()
	biota.RegisterValue[Chat](schema, "Chat")
	game := replica.Game[bool]{Game: sim.Game[bool]{Name: "chat", Schema: schema, Step: func(*biota.World, []sim.Input[bool]) {}}}

	network, secret, now := simnet.New(1), replica.NewSecret(), time.Now()
	server, _ := replica.NewServer(game, replica.ServerConfig{Seats: 2, Transport: network.Join("server"), Secret: secret})
	token := replica.NewToken(secret, "", "ann", now.Add(time.Minute))
	client, _ := replica.NewClient(game, replica.ClientConfig{Transport: network.Join("ann"), Server: "server", Token: token})

	if err := client.Send(Chat{"hello"}); err != nil {
		log.Fatal(err)
	}
	for range 30 {
		now = now.Add(time.Second / 60)
		if err := server.Update(now); err != nil {
			log.Fatal(err)
		}
		for _, m := range server.Messages() {
			if chat, ok := m.Value.(Chat); ok {
				_ = server.Send(m.Seat, Chat{chat.Text + " to you"})
			}
		}
		if err := client.Update(now, nil); err != nil {
			log.Fatal(err)
		}
		for _, m := range client.Messages() {
			fmt.Println(m.Value)
		}
	}
	// Output: {hello to you}
}

// Two rooms share two transports. Each room could run on a goroutine of its own.
func ExampleNewPort() {
	game := replica.Game[bool]{Game: sim.Game[bool]{Name: "idle", Schema: biota.NewSchema(), Step: func(*biota.World, []sim.Input[bool]) {}}}
	near, far := simnet.New(1).Join("server"), simnet.New(2).Join("server")
	secret := replica.NewSecret()

	port := replica.NewPort(replica.Combine(near, far))
	for _, name := range []string{"meadow", "cave"} {
		room := port.Room(name)
		defer room.Close()
		server, err := replica.NewServer(game, replica.ServerConfig{Seats: 8, Transport: room, Secret: secret, Room: name})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(name, server.Update(time.Now()))
	}
	// Output:
	// meadow <nil>
	// cave <nil>
}
