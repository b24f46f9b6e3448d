package replica_test

import (
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/replica"
	"github.com/biota/biota/sim"
	"github.com/biota/biota/transport/simnet"
)

// A server seats a user, and kicks them after a second.
func ExampleNewServer() {
	game := replica.Game[bool]{
		Game:  sim.Game[bool]{Name: "idle", Schema: biota.NewSchema(), Step: func(*biota.World, []sim.Input[bool]) {}},
		Join:  func(_ *biota.World, seat int, user string) { fmt.Println(user, "takes seat", seat) },
		Leave: func(_ *biota.World, seat int) { fmt.Println("seat", seat, "is free") },
	}
	network, secret, now := simnet.New(1), replica.NewSecret(), time.Now()
	server, err := replica.NewServer(game, replica.ServerConfig{Seats: 8, Transport: network.Join("server"), Secret: secret, Room: "meadow"})
	if err != nil {
		log.Fatal(err)
	}
	defer server.Close()

	token := replica.NewToken(secret, "meadow", "ann", now.Add(time.Minute))
	client, err := replica.NewClient(game, replica.ClientConfig{Transport: network.Join("ann"), Server: "server", Token: token})
	for ; err == nil; now = now.Add(time.Second / 60) {
		if server.World().Tick() >= 30 {
			server.Kick(0, "idle for too long")
		}
		err = errors.Join(server.Update(now), client.Update(now, nil))
	}
	fmt.Println(errors.Is(err, replica.ErrKicked))
	// Output:
	// ann takes seat 0
	// seat 0 is free
	// true
}
