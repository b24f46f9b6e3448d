//go:build !js

package ws

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"

	"github.com/biota/biota/transport"
	tt "github.com/biota/biota/transport/internal/transporttest"
	"github.com/biota/biota/transport/relay"
)

func newRelay(t *testing.T, config relay.Config) *relay.Relay {
	t.Helper()
	r, err := relay.New(config)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// serve runs a relay on a real socket. A test that waits for a timer uses tt.Serve.
func serve(t *testing.T, config relay.Config) (*relay.Relay, string) {
	t.Helper()
	r := newRelay(t, config)
	server := httptest.NewServer(r)
	t.Cleanup(server.Close)
	return r, server.URL
}

// start dials, and waits until the member is in its room or refused.
func start(t *testing.T, config Config) (*Conn, error) {
	t.Helper()
	c, err := Dial(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { c.Close() })
	ctx, cancel := context.WithTimeout(t.Context(), tt.Limit)
	defer cancel()
	return c, c.Wait(ctx)
}

func join(t *testing.T, config Config) *Conn {
	t.Helper()
	c, err := start(t, config)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func in(url string, name transport.Addr) Config { return Config{URL: url, Room: "room", Name: name} }

func via(server *tt.Server, name transport.Addr) Config {
	return Config{URL: server.URL, Room: "room", Name: name, Client: server.Client}
}

func awaitErr(t *testing.T, c *Conn, text string) {
	t.Helper()
	tt.Eventually(t, "Err says "+text, func() bool { err := c.Err(); return err != nil && strings.Contains(err.Error(), text) })
}

func exchange(t *testing.T, a, b *Conn) {
	t.Helper()
	tt.Send(t, a, b.Addr(), "ping")
	tt.Expect(t, b, a.Addr(), "ping")
	tt.Send(t, b, a.Addr(), "pong")
	tt.Expect(t, a, b.Addr(), "pong")
}

func TestCloseSendsWhatIsQueuedAndLeaves(t *testing.T) {
	t.Parallel()
	r, url := serve(t, relay.Config{})
	a, b := join(t, in(url, "0")), join(t, in(url, "1"))
	exchange(t, a, b)
	if err := a.Send("1", make([]byte, transport.MaxPacket+1)); !errors.Is(err, transport.ErrTooLarge) {
		t.Errorf("an oversized packet: %v", err)
	}
	full := strings.Repeat("x", transport.MaxPacket)
	for range 100 {
		tt.Send(t, a, "1", full)
	}
	a.Close()
	for range 100 {
		tt.Expect(t, b, "0", full)
	}
	tt.Eventually(t, "one member is left", func() bool { return r.Stats().Members == 1 })
	if err := a.Send("1", nil); !errors.Is(err, transport.ErrClosed) || !errors.Is(a.Wait(t.Context()), transport.ErrClosed) {
		t.Errorf("after Close: %v", err)
	}
	if got, want := a.Stats(), (Stats{Sent: 101, Received: 1, Dropped: 1, Joins: 1}); got != want {
		t.Errorf("%+v, want %+v", got, want)
	}
}

func TestAMemberComesBackAfterTheRelayRestarts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var current atomic.Pointer[relay.Relay]
		restart := func() *relay.Relay {
			r := newRelay(t, relay.Config{})
			current.Store(r)
			return r
		}
		first := restart()
		server := tt.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
			current.Load().ServeHTTP(w, req)
		}))
		a, b := join(t, via(server, "0")), join(t, via(server, "1"))
		if err := first.Shutdown(t.Context()); err != nil {
			t.Fatal(err)
		}
		awaitErr(t, a, "shutting down")
		awaitErr(t, b, "shutting down")
		if err := a.Send("1", []byte("lost")); err == nil {
			t.Error("Send reported nothing while out of the room")
		}
		restart()
		tt.Eventually(t, "both are back", func() bool { return a.Err() == nil && b.Err() == nil })
		exchange(t, a, b)
	})
}

func TestADeadConnectionBlocksNothingAndIsReplaced(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRelay(t, relay.Config{Members: 2, Timeout: time.Hour})
		reliable, faulty := tt.Serve(t, r), tt.Serve(t, r)
		a, b := join(t, via(faulty, "0")), join(t, via(reliable, "1"))
		faulty.Freeze()
		for sent := 0; a.Send("nobody", make([]byte, 1200)) == nil; sent++ {
			if sent == 100000 {
				t.Fatal("120 MB are queued")
			}
		}
		tt.Eventually(t, "it is back", func() bool { return a.Stats().Joins > 1 && a.Err() == nil })
		exchange(t, a, b)
	})
}

func TestAReplacedMemberStopsEvenIfItMissedTheRefusal(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRelay(t, relay.Config{})
		reliable, faulty := tt.Serve(t, r), tt.Serve(t, r)
		stalled, peer := join(t, via(faulty, "0")), join(t, via(reliable, "1"))
		faulty.Freeze()
		told := join(t, via(reliable, "0"))
		latest := join(t, via(reliable, "0"))
		faulty.Disconnect()
		for _, c := range []*Conn{stalled, told} {
			awaitErr(t, c, `another client has joined the room as "0"`)
			<-c.done
			if err := c.Wait(t.Context()); !errors.Is(err, ErrReplaced) {
				t.Errorf("Wait: %v", err)
			}
		}
		exchange(t, latest, peer)
	})
}

func TestAFullRoomIsReportedAndTriedAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := tt.Serve(t, newRelay(t, relay.Config{Members: 1}))
		first := join(t, via(server, "0"))
		second, err := start(t, via(server, "1"))
		if !errors.Is(err, ErrFull) || !strings.Contains(err.Error(), "limit of 1 members") {
			t.Fatalf("Wait: %v", err)
		}
		first.Close()
		tt.Eventually(t, "the second gets in", func() bool { return second.Err() == nil })
	})
}

func TestAnIdleMemberStaysConnectedAndLearnsOfThrottling(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRelay(t, relay.Config{Timeout: time.Second, PacketRate: 5})
		c := join(t, via(tt.Serve(t, r), "0"))
		for range 30 {
			tt.Send(t, c, "1", "x")
		}
		time.Sleep(1500 * time.Millisecond) // past the timeout, on the fake clock
		tt.Eventually(t, "the counts agree", func() bool { return c.Stats().Throttled == r.Stats().Throttled })
		if s := c.Stats(); c.Err() != nil || s.Joins != 1 || s.Throttled == 0 {
			t.Errorf("%v, %+v", c.Err(), s)
		}
	})
}

func TestUnreadPacketsAreBounded(t *testing.T) {
	t.Parallel()
	_, url := serve(t, relay.Config{})
	c := join(t, in(url, "0"))
	for sent := uint64(50); sent <= 500; sent += 50 {
		for range 50 {
			tt.Send(t, c, "0", strings.Repeat("x", 1200))
		}
		tt.Eventually(t, "they come back", func() bool { s := c.Stats(); return s.Received+s.Dropped == sent })
	}
	if s := c.Stats(); s.Received != queueBytes/1204 {
		t.Errorf("%+v", s)
	}
}

func TestTheWrongServerIsNamedAsTheCause(t *testing.T) {
	t.Parallel()
	chat := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if conn, err := websocket.Accept(w, req, nil); err == nil {
			_ = conn.Write(req.Context(), websocket.MessageText, []byte("welcome to the chat"))
			_ = conn.Close(websocket.StatusNormalClosure, "")
		}
	}))
	defer chat.Close()
	if _, err := start(t, in(chat.URL, "0")); !errors.Is(err, ErrProtocol) {
		t.Errorf("another WebSocket server: %v", err)
	}

	site := httptest.NewServer(http.NotFoundHandler())
	defer site.Close()
	c, err := Dial(in(site.URL, "0"))
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	awaitErr(t, c, "answered 404")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := c.Wait(ctx); !errors.Is(err, context.Canceled) || !strings.Contains(err.Error(), "answered 404") {
		t.Errorf("Wait lost the cause: %v", err)
	}
}
