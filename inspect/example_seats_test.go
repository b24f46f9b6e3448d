package inspect_test

import (
	"fmt"
	"log"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/inspect"
	"github.com/biota/biota/replica"
	"github.com/biota/biota/sim"
	"github.com/biota/biota/transport/simnet"
)

func ExampleSeats() {
	game := replica.Game[bool]{Game: sim.Game[bool]{Name: "idle", Schema: biota.NewSchema(), Step: func(*biota.World, []sim.Input[bool]) {}}}
	server, err := replica.NewServer(game, replica.ServerConfig{Seats: 8, Transport: simnet.New(1).Join("server"), Secret: replica.NewSecret()})
	if err != nil {
		log.Fatal(err)
	}
	in := inspect.New(server.World(), inspect.Seats(server.Users, server.SeenBy))
	defer in.Close()
	url, err := in.Listen("localhost:7778")
	if err != nil {
		log.Print(err)
		return
	}
	fmt.Println(url)
	for now := range time.Tick(time.Second / 30) {
		if server.Update(now) != nil {
			return
		}
		in.Poll()
	}
}
