package agones_test

import (
	"context"
	"fmt"
	"log"

	"github.com/biota/biota/replica/agones"
)

func ExampleStart() {
	sidecar, err := agones.Start(agones.Config{})
	if err != nil {
		log.Print(err)
		return
	}
	defer func() {
		if err := sidecar.Shutdown(); err != nil {
			log.Print(err)
		}
	}()

	sidecar.ReportPlayers(func() (count, capacity int) { return 0, 100 })
	sidecar.Ready()
	server, err := sidecar.WaitAllocated(context.Background())
	if err != nil {
		log.Print(err)
		return
	}
	fmt.Println("playing on the map", server.Labels["map"])
}
