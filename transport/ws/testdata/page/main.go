//go:build js

// Command page is the browser's half of TestABrowserPlaysThroughTheRelay. It
// echoes packets as "page", and answers three requests.
package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"syscall/js"
	"time"

	"github.com/biota/biota/transport/ws"
)

func main() {
	config := ws.Config{URL: js.Global().Get("relay").String(), Room: "room", Name: "page", Key: "secret"}
	conn := must(ws.Dial(config))
	for range time.Tick(5 * time.Millisecond) {
		from, packet, ok := conn.Receive()
		if !ok {
			continue
		}
		switch string(packet) {
		case "bring a guest":
			config.Name = "guest"
			guest := must(ws.Dial(config))
			packet = fmt.Append(nil, guest.Wait(context.Background()))
			guest.Close()
		case "dial the wrong server":
			lost := must(ws.Dial(ws.Config{URL: js.Global().Get("origin").String(), Room: "room", Name: "lost"}))
			for errors.Is(lost.Err(), ws.ErrConnecting) {
				time.Sleep(time.Millisecond)
			}
			packet = fmt.Append(nil, strings.Contains(lost.Err().Error(), "check that the relay runs"))
			lost.Close()
		case "leave":
			_ = conn.Send(from, fmt.Append(nil, "joins: ", conn.Stats().Joins))
			conn.Close()
			select {}
		}
		_ = conn.Send(from, packet)
	}
}

func must(conn *ws.Conn, err error) *ws.Conn {
	if err != nil {
		panic(err)
	}
	return conn
}
