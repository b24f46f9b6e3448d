//go:build linux

package rtc

import (
	"net"
	"strings"
	"testing"

	"github.com/biota/biota/internal/netns"
	"github.com/biota/biota/transport"
	tt "github.com/biota/biota/transport/internal/transporttest"
	"github.com/biota/biota/transport/relay"
	"github.com/biota/biota/transport/ws"
)

// The TURN server that the relay names never answers, which must not matter on a LAN.
func TestNativePeersCarryEverySizeAndSurviveARestart(t *testing.T) {
	if !onLAN(t) {
		return
	}
	deaf := must(net.ListenPacket("udp", "10.0.0.1:3478"))
	defer deaf.Close()
	server := tt.Serve(t, newRelay(func(relay.Member) relay.ICEServer {
		return relay.ICEServer{Host: "10.0.0.1", Port: 3478, Username: "user", Password: "password"}
	}))
	join := func(name transport.Addr) *Conn {
		c := must(Wrap(must(ws.Dial(ws.Config{URL: server.URL, Client: server.Client, Room: "room", Name: name, Key: key})), Config{}))
		t.Cleanup(func() { c.Close() })
		return c
	}
	a := join("a")
	for range 2 {
		b := join("b")
		tt.Eventually(t, "the path is direct", func() bool {
			greet(a, b)
			return a.Path("b") == Direct && b.Path("a") == Direct
		})
		for _, text := range []string{"", "x", strings.Repeat("\x00\xff", transport.MaxPacket/2)} {
			tt.Send(t, a, "b", text)
			expectPastGreetings(t, b, "a", text)
		}
		if got := b.Stats().Received; got < 3 {
			t.Errorf("%d packets came over WebRTC", got)
		}
		tt.Send(t, b, "a", "goodbye")
		b.Close()
		expectPastGreetings(t, a, "b", "goodbye")
	}
}

// onLAN runs the test again in a sandbox, and returns false. There it gives the machine
// the address 10.0.0.1, with no route out, and returns true.
func onLAN(t *testing.T) bool {
	if !netns.InSandbox() {
		netns.RunInSandbox(t)
		return false
	}
	netns.FurnishSandbox(t)
	netns.Shell(t, "ip link add name lan type veth peer name other; ip addr add 10.0.0.1/24 dev lan; ip link set lan up; ip link set other up")
	return true
}

// greet has two members send to each other, and drops what they receive.
func greet(a, b *Conn) {
	for from, to := range map[*Conn]*Conn{a: b, b: a} {
		_ = from.Send(to.Addr(), []byte("hello")) // it fails until the member is in the room
		drain(from)
	}
}

func expectPastGreetings(t *testing.T, at *Conn, sender transport.Addr, text string) {
	t.Helper()
	tt.Eventually(t, "the packet arrives", func() bool {
		from, packet, ok := at.Receive()
		return ok && from == sender && string(packet) == text
	})
}
