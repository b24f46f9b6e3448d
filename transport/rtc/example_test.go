package rtc_test

import (
	"fmt"
	"log"

	"github.com/biota/biota/transport/rtc"
	"github.com/biota/biota/transport/ws"
)

func ExampleWrap() {
	const key = "plum tuba gravel orbit"
	relayed, err := ws.Dial(ws.Config{URL: "ws://127.0.0.1:7780", Room: "friday", Name: "0", Key: key})
	if err != nil {
		log.Fatal(err)
	}
	conn, err := rtc.Wrap(relayed, rtc.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer conn.Close()

	// Give conn to a session as its transport. Then, for a line on the screen:
	fmt.Println("path to player 1:", conn.Path("1"))
}
