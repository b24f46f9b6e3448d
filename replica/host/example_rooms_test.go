package host_test

import (
	"context"
	"fmt"
	"log"
	"log/slog"
	"sync"

	"github.com/biota/biota"
	"github.com/biota/biota/replica"
	"github.com/biota/biota/replica/host"
	"github.com/biota/biota/sim"
	"github.com/biota/biota/transport/simnet"
)

// Each room has a goroutine. These stop by themselves, after a tick.
func ExampleOpen() {
	game := replica.Game[bool]{Game: sim.Game[bool]{Name: "idle", Schema: biota.NewSchema(), Step: func(*biota.World, []sim.Input[bool]) {}}}
	rooms, secret := host.New(simnet.New(1).Join("server"), host.Config{Logger: slog.New(slog.DiscardHandler)}), replica.NewSecret()

	var running sync.WaitGroup
	for _, name := range []string{"meadow", "cave"} {
		room, err := host.Open(rooms, game, host.RoomConfig{Server: replica.ServerConfig{Room: name, Seats: 8, Secret: secret}})
		if err != nil {
			log.Fatal(err)
		}
		running.Go(func() {
			ctx, stop := context.WithCancel(context.Background())
			defer stop()
			err := room.Run(ctx, func() error {
				if room.Server().World().Tick() > 0 { // the match is over
					stop()
				}
				return nil
			})
			if err != nil {
				log.Print(err) // the other rooms play on
			}
		})
	}
	running.Wait()
	fmt.Println(rooms.Stats().Rooms, "rooms are left")
	// Output: 0 rooms are left
}
