//go:build !js

package hub

import (
	"errors"
	"math"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/internal/hubaccess"
	"github.com/biota/biota/transport/internal/signal"
	tt "github.com/biota/biota/transport/internal/transporttest"
	"github.com/biota/biota/transport/ws"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// serve starts a listener on loopback, and returns it with its URL.
func serve(t *testing.T, config ListenConfig) (*Listener, string) {
	config.Addr = "127.0.0.1:0"
	l := must(Listen(config))
	server := httptest.NewServer(l)
	t.Cleanup(func() {
		l.Close()
		server.Close()
	})
	return l, server.URL
}

func dial(t *testing.T, config DialConfig) *Conn {
	config.NoWebRTC = true // which is tested in a sandbox
	c := must(Dial(config))
	t.Cleanup(func() { c.Close() })
	return c
}

// introduce passes a packet each way, and returns the client's address.
func introduce(t *testing.T, l *Listener, c transport.Transport) (addr transport.Addr) {
	t.Helper()
	tt.Eventually(t, "the client is connected", func() bool { return c.Send(Server, []byte("hello")) == nil })
	tt.Eventually(t, "its packet arrives", func() (ok bool) {
		addr, _, ok = l.Receive()
		return ok
	})
	tt.Send(t, l, addr, "welcome")
	tt.Expect(t, c, Server, "welcome")
	return addr
}

func exchange(t *testing.T, l *Listener, c *Conn, addr transport.Addr) {
	t.Helper()
	const likeDTLS = "\x16\xfe\xfd, as a room's tag may be"
	for _, text := range []string{"", "x", likeDTLS, strings.Repeat("\x00\xff", transport.MaxPacket/2)} {
		tt.Send(t, c, Server, text)
		tt.Expect(t, l, addr, text)
		tt.Send(t, l, addr, text)
		tt.Expect(t, c, Server, text)
	}
	large := make([]byte, transport.MaxPacket+1)
	for _, err := range []error{c.Send(Server, large), l.Send(addr, large)} {
		if !errors.Is(err, transport.ErrTooLarge) {
			t.Errorf("a packet that is too large: %v", err)
		}
	}
}

func TestUDPAndWebSocketClientsShareAListener(t *testing.T) {
	l, url := serve(t, ListenConfig{})
	clients := map[Path]*Conn{UDP: dial(t, DialConfig{UDP: l.Addr(), URL: url}), WebSocket: dial(t, DialConfig{URL: url})}
	for path, c := range clients {
		addr := introduce(t, l, c)
		exchange(t, l, c, addr)
		if c.Path() != path || l.Path(addr) != path || c.Err() != nil {
			t.Errorf("the paths are %v and %v, want %v; Err is %v", c.Path(), l.Path(addr), path, c.Err())
		}
		tt.Send(t, l, addr, "goodbye")
	}
	l.Close()
	for _, c := range clients {
		tt.Expect(t, c, Server, "goodbye")
	}
	if got, want := l.Stats(), (Stats{Sent: 12, Received: 10, Dropped: 2, Refused: 1}); got != want {
		t.Errorf("stats are %+v, want %+v", got, want)
	}
}

// dialRaw returns a WebSocket on which a test can say what Conn never would.
func dialRaw(t *testing.T, url string, name transport.Addr) *ws.Conn {
	c := must(ws.Dial(ws.Config{URL: url, Room: roomName, Name: name}))
	t.Cleanup(func() { c.Close() })
	if err := c.Wait(t.Context()); err != nil {
		t.Fatal(err)
	}
	return c
}

func TestAClientCannotReachEvictOrPoseAsAnother(t *testing.T) {
	l, url := serve(t, ListenConfig{})
	victim := dial(t, DialConfig{URL: url})
	addr := introduce(t, l, victim)
	for _, name := range []transport.Addr{"client", Server, addr} {
		other := dialRaw(t, url, name)
		tt.Send(t, other, "client", "psst")
		tt.Send(t, other, addr, "psst")
		if introduce(t, l, other) == addr {
			t.Errorf("a client named %q got the victim's address", name)
		}
	}
	exchange(t, l, victim, addr) // which would fail at a "psst"
	if joins := victim.web.socket.Stats().Joins; joins != 1 {
		t.Errorf("the victim has connected %d times", joins)
	}
}

func TestAClientThatFloodsLosesOnlyItsOwnPackets(t *testing.T) {
	l, url := serve(t, ListenConfig{})
	flooder, quiet := dial(t, DialConfig{URL: url}), dial(t, DialConfig{URL: url})
	flooderAddr, quietAddr := introduce(t, l, flooder), introduce(t, l, quiet)
	const flood = 200
	for range flood {
		tt.Send(t, flooder, Server, strings.Repeat("x", 1000))
	}
	tt.Send(t, quiet, Server, "still here")
	tt.Eventually(t, "all have arrived", func() bool { s := l.Stats(); return s.Received+s.Dropped == 2+flood+1 })
	bytes := map[transport.Addr]int{}
	for from, packet, ok := l.Receive(); ok; from, packet, ok = l.Receive() {
		bytes[from] += len(packet)
	}
	if bytes[flooderAddr] > maxUnread || bytes[quietAddr] == 0 {
		t.Errorf("bytes received: %v", bytes)
	}
	exchange(t, l, flooder, flooderAddr)
}

var testOffer = signal.Message{Token: 7, Description: signal.Description{Setup: signal.EitherRole, User: "user", Password: strings.Repeat("p", 22)}}

func TestOnlyAClientThatTheGameHasAnsweredMayOffer(t *testing.T) {
	l, url := serve(t, ListenConfig{NoWebRTC: true})
	c := dialRaw(t, url, "client")
	tt.Send(t, c, signalName, string(testOffer.Append(nil)))
	if introduce(t, l, c); l.Stats().Dropped != 1 {
		t.Fatalf("a stranger's offer was not dropped: %+v", l.Stats())
	}
	tt.Send(t, c, signalName, string(testOffer.Append(nil)))
	none := answer{message: signal.Message{Token: 1, Echo: testOffer.Token}}
	tt.Expect(t, c, signalName, string(none.encode()))
}

func TestAClientThatTheGameIgnoresIsEnded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := &Listener{guests: map[transport.Addr]*guest{}} // with no socket, so that the clock can be fake
		var ended atomic.Bool
		g := l.join(hubaccess.Member{Send: func(string, []byte) bool { return true }, End: func(string) { ended.Store(true) }}).(*guest)
		defer g.Leave()
		for range 10 {
			tt.Send(t, l, g.addr, "state")
			time.Sleep(idleTimeout / 2)
		}
		if ended.Load() {
			t.Fatal("a client in use was ended")
		}
		if time.Sleep(2 * idleTimeout); !ended.Load() {
			t.Fatal("an idle client was kept")
		}
	})
}

func TestPublicAddrSaysWhatClientsAreTold(t *testing.T) {
	for public, want := range map[string]string{"203.0.113.7:7000": "203.0.113.7", ":7000": "invalid IP", "127.0.0.1:7000": "invalid IP"} {
		if ip, port, err := (&ListenConfig{PublicAddr: public}).public(); err != nil || ip.String() != want || port != 7000 {
			t.Errorf("%s: got %v, %d, %v", public, ip, port, err)
		}
	}
}

func TestAPacketRateMayBeAsHighAsAnIntGoes(t *testing.T) {
	l, url := serve(t, ListenConfig{PacketRate: math.MaxInt})
	introduce(t, l, dial(t, DialConfig{URL: url}))
}

func TestErrorsSayWhatToDo(t *testing.T) {
	l, url := serve(t, ListenConfig{Connections: 1})
	listen := func(c ListenConfig) error { _, err := Listen(c); return err }
	dialing := func(c DialConfig) error { _, err := Dial(c); return err }
	relayClient := must(ws.Dial(ws.Config{URL: url, Room: "friday", Name: "0"}))
	wrongKind := relayClient.Wait(t.Context())
	relayClient.Close()
	introduce(t, l, dial(t, DialConfig{URL: url}))
	late := dial(t, DialConfig{URL: url})
	tt.Eventually(t, "the second client is refused", func() bool { return errors.Is(late.Err(), ws.ErrFull) })
	for want, err := range map[string]error{
		"hub: " + url + ": the server is at its limit of 1 connections": late.Err(),

		"connect with hub.Dial":               wrongKind,
		"give a free port":                    listen(ListenConfig{Addr: l.Addr()}),
		"hub: the limit on connections is -1": listen(ListenConfig{Connections: -1}),
		"missing port":                        listen(ListenConfig{PublicAddr: "203.0.113.7"}),
		"no other machine can be":             listen(ListenConfig{PublicAddr: "0.0.0.0:7777"}),
		"give its URL":                        dialing(DialConfig{}),
		`hub: "game" is not a server's URL`:   dialing(DialConfig{URL: "game"}),
		`as "host:port"`:                      dialing(DialConfig{UDP: "127.0.0.1"}),
		"WebSocket has ended":                 l.Send(webPrefix+"gone", nil),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
