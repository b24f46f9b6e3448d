//go:build js

// Command page is the browser's half of TestInABrowser. It reports on each of its own
// checks, and plays through a relay.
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
	report(deepValues)
	report(longWork)
	late := must(ws.Dial(ws.Config{URL: js.Global().Get("deafRelay").String(), Room: "room", Name: "late"}))
	// A browser that was left to give up on the handshake by itself would take 4 minutes.
	patience, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	began, joined := time.Now(), make(chan time.Duration, 1)
	go func() {
		if late.Wait(patience) == nil {
			joined <- time.Since(began)
		}
		close(joined)
	}()
	play()
	report(func() string {
		took, ok := <-joined
		expect(ok, "not in the room: %v", late.Err())
		return fmt.Sprint("in after ", took)
	})
	select {}
}

// report runs a check, which panics if it fails, and sends the test its result.
func report(check func() (detail string)) {
	result := ""
	defer func() {
		if cause := recover(); cause != nil {
			result = fmt.Sprint(cause)
		}
		sent := make(chan struct{})
		js.Global().Call("report", result).Call("then", js.FuncOf(func(js.Value, []js.Value) any { close(sent); return nil }))
		<-sent
	}()
	result = "ok: " + check()
}

func expect(ok bool, format string, args ...any) {
	if !ok {
		panic(fmt.Sprintf(format, args...))
	}
}

// play echoes packets as "page", and answers three requests.
func play() {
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
			return
		}
		_ = conn.Send(from, packet)
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
