//go:build !js

package main

import (
	"encoding/binary"
	"fmt"
	"testing"

	"github.com/coder/websocket"
	"github.com/pion/stun/v4"
)

func TestRelayNamesSTUNAndTURNOnlyWhenAsked(t *testing.T) {
	for _, flag := range []string{"", "--stun", "--turn"} {
		var args []string
		if flag != "" {
			args = []string{flag, "127.0.0.1:0"}
		}
		url, _ := relayStart(t, args...)
		answer := relayAskICE(t, url)
		port, hasUsername := binary.LittleEndian.Uint16(answer[1:]), answer[4] > 0
		if (port != 0) != (flag != "") || hasUsername != (flag == "--turn") {
			t.Fatalf("with %q the answer is %q", flag, answer)
		}
		if port == 0 {
			continue
		}
		client, err := stun.Dial("udp", fmt.Sprint("127.0.0.1:", port))
		if err != nil {
			t.Fatal(err)
		}
		var replyErr error
		if err := client.Do(stun.MustBuild(stun.TransactionID, stun.BindingRequest), func(e stun.Event) { replyErr = e.Error }); err != nil || replyErr != nil {
			t.Errorf("with %s, STUN: %v, %v", flag, err, replyErr)
		}
		client.Close()
	}
}

// relayAskICE joins a room in the bytes that docs/transports.md gives, and returns the relay's answer.
func relayAskICE(t *testing.T, url string) []byte {
	conn, _, err := websocket.Dial(t.Context(), url, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = conn.CloseNow() }()
	for _, frame := range []string{"\x01\x01\x000123456789abcdef\x04room\x010", "\x03\x01\x00\x01"} {
		if err := conn.Write(t.Context(), websocket.MessageBinary, []byte(frame)); err != nil {
			t.Fatal(err)
		}
	}
	for {
		_, frame, err := conn.Read(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		if frame[0] == 3 {
			return frame[3:]
		}
	}
}
