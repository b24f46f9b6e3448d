//go:build !js

package hub_test

import (
	"fmt"
	"log"
	"net/http"
	"time"

	"github.com/biota/biota/transport/hub"
)

// A server and a native client in one program.
func Example() {
	listener, err := hub.Listen(hub.ListenConfig{Addr: "127.0.0.1:0"})
	if err != nil {
		log.Print(err)
		return
	}
	defer listener.Close()
	conn, err := hub.Dial(hub.DialConfig{UDP: listener.Addr()})
	if err != nil {
		log.Print(err)
		return
	}
	defer conn.Close()

	for range time.Tick(time.Second / 60) {
		_ = conn.Send(hub.Server, []byte("hello")) // until one arrives, since any may be lost
		if from, packet, ok := listener.Receive(); ok {
			fmt.Printf("%s over %v\n", packet, listener.Path(from))
			break
		}
	}
	// Output: hello over UDP
}

func ExampleListen() {
	listener, err := hub.Listen(hub.ListenConfig{Addr: "localhost:7777"}) // ":7777" to let other machines in
	if err != nil {
		log.Print(err)
		return
	}
	defer listener.Close()
	http.Handle("/play", listener)
	go func() { log.Print(http.ListenAndServe("localhost:8080", nil)) }()

	// A game gives the listener to its server, as the Transport. This one echoes.
	for range time.Tick(time.Second / 30) {
		for from, packet, ok := listener.Receive(); ok; from, packet, ok = listener.Receive() {
			_ = listener.Send(from, packet)
		}
	}
}

func ExampleDial() {
	conn, err := hub.Dial(hub.DialConfig{UDP: "localhost:7777", URL: "ws://localhost:8080/play"})
	if err != nil {
		log.Print(err)
		return
	}
	defer conn.Close()

	// A game gives conn and hub.Server to its client.
	_ = conn.Send(hub.Server, []byte("hello"))
	fmt.Println("playing over", conn.Path())
}
