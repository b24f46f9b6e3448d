package simnet_test

import (
	"fmt"
	"log"
	"time"

	"github.com/biota/biota/transport/simnet"
	"github.com/biota/biota/transport/udp"
)

func Example() {
	network := simnet.New(1)
	network.SetLink(simnet.Link{Delay: 50 * time.Millisecond, Loss: 0.25})
	alice, bob := network.Join("alice"), network.Join("bob")
	network.Cut("bob", "alice") // Alice can still reach Bob

	for tick := range 8 {
		if err := alice.Send("bob", []byte{byte(tick)}); err != nil {
			log.Fatal(err)
		}
		network.Advance(20 * time.Millisecond)
		if from, packet, ok := bob.Receive(); ok {
			fmt.Println(network.Now(), from, "tick", packet[0])
		}
	}
	// Output:
	// 60ms alice tick 0
	// 80ms alice tick 1
	// 100ms alice tick 2
	// 120ms alice tick 3
	// 160ms alice tick 5
}

func ExampleWrap() {
	conn, err := udp.Listen("127.0.0.1:7000")
	if err != nil {
		log.Fatal(err)
	}
	defer conn.Close()

	start := time.Now()
	clock := func() time.Duration { return time.Since(start) }
	lossy, err := simnet.Wrap(conn, simnet.Link{Delay: 60 * time.Millisecond, Loss: 0.15}, 1, clock)
	if err != nil {
		log.Fatal(err)
	}
	defer lossy.Flush()
	// Give lossy to the session in place of conn.
}
