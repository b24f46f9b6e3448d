package ws_test

import (
	"context"
	"log"
	"time"

	"github.com/biota/biota/transport/ws"
)

func Example() {
	key := "the match's key"
	conn, err := ws.Dial(ws.Config{URL: "ws://127.0.0.1:7780", Room: "friday", Name: "0", Key: key})
	if err != nil {
		log.Fatal(err)
	}
	defer conn.Close()

	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	if err := conn.Wait(ctx); err != nil {
		log.Print(err) // such as: the room is at its limit of 32 members
		return
	}
	// Give conn to the session. The other members are at "1", "2" and so on.
}
