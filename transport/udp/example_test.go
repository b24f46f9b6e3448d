//go:build !js

package udp_test

import (
	"fmt"
	"log"
	"time"

	"github.com/biota/biota/transport/udp"
)

func Example() {
	conn, err := udp.Listen("localhost:0") // ":7000" to let other machines in
	if err != nil {
		log.Fatal(err)
	}
	defer conn.Close()

	address := string(conn.Addr()) // a peer's "host:port"; here, its own
	peer, err := conn.Resolve(address)
	if err != nil {
		log.Fatal(err)
	}

	if err := conn.Send(peer, []byte("hello")); err != nil {
		log.Fatal(err)
	}
	for range time.Tick(time.Second / 60) {
		if from, packet, ok := conn.Receive(); ok {
			fmt.Println(from == peer, string(packet))
			break
		}
	}
	// Output: true hello
}
