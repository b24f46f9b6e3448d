package turn_test

import (
	"log"
	"net/http"

	"github.com/biota/biota/transport/relay"
	"github.com/biota/biota/transport/turn"
)

func ExampleListen() {
	server, err := turn.Listen(turn.Config{Addr: "localhost:3478"}) // ":3478" to let other machines in
	if err != nil {
		log.Fatal(err)
	}
	defer server.Close()
	r, err := relay.New(relay.Config{ICE: server.Grant})
	if err != nil {
		log.Print(err)
		return
	}
	log.Print(http.ListenAndServe("localhost:7780", r))
}
