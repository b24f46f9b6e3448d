//go:build !js

package relay

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/biota/biota/transport/internal/frame"
	tt "github.com/biota/biota/transport/internal/transporttest"
)

// rig is a running relay. A request's "from" parameter stands in for its remote address.
type rig struct {
	*Relay
	t   *testing.T
	url string
}

func newRig(t *testing.T, config Config) *rig {
	t.Helper()
	t.Parallel()
	r, err := New(config)
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if from := req.URL.Query().Get("from"); from != "" {
			req.RemoteAddr = from
		}
		r.ServeHTTP(w, req)
	}))
	t.Cleanup(func() {
		server.Close()
		tt.Eventually(t, "the relay holds nothing", func() bool {
			r.mu.Lock()
			defer r.mu.Unlock()
			return len(r.rooms)+r.seated+len(r.connections)+len(r.perAddress) == 0
		})
	})
	return &rig{r, t, server.URL}
}

// client speaks frames by hand, and does nothing unasked.
type client struct {
	frame.Reader
	t *testing.T
}

func (r *rig) open(query string) *client {
	r.t.Helper()
	conn, _, err := websocket.Dial(r.t.Context(), r.url+query, nil)
	if err != nil {
		r.t.Fatal(err)
	}
	r.t.Cleanup(func() { _ = conn.CloseNow() })
	return &client{frame.Reader{Conn: conn}, r.t}
}

func hello(room, name string, id byte) frame.Frame {
	return frame.Frame{Kind: frame.Hello, Room: []byte(room), Name: []byte(name), Client: [16]byte{id}}
}

func packet(name, text string) frame.Frame {
	return frame.Frame{Kind: frame.Packet, Name: []byte(name), Data: []byte(text)}
}

var welcome = frame.Frame{Kind: frame.Welcome}

func (r *rig) join(room, name string) *client {
	r.t.Helper()
	return r.open("").send(hello(room, name, 0)).expect(welcome)
}

func (c *client) send(f frame.Frame) *client {
	c.t.Helper()
	if err := c.Conn.Write(c.t.Context(), websocket.MessageBinary, f.Append(nil)); err != nil {
		c.t.Fatal(err)
	}
	return c
}

func (c *client) read() frame.Frame {
	c.t.Helper()
	ctx, cancel := context.WithTimeout(c.t.Context(), tt.Limit)
	defer cancel()
	f, err := c.Read(ctx)
	if err != nil {
		c.t.Fatal(err)
	}
	return f
}

func (c *client) next() frame.Frame {
	c.t.Helper()
	for {
		if f := c.read(); f.Kind != frame.Beat {
			return f
		}
	}
}

func (c *client) expect(want frame.Frame) *client {
	c.t.Helper()
	if got := c.next(); string(got.Append(nil)) != string(want.Append(nil)) {
		c.t.Fatalf("got %q, want %q", got.Append(nil), want.Append(nil))
	}
	return c
}

func (c *client) refused(code frame.Code, reason string) {
	c.t.Helper()
	if f := c.next(); f.Kind != frame.Refusal || f.Code != code || !strings.Contains(string(f.Data), reason) {
		c.t.Fatalf("got %q, want refusal %d with %q", f.Append(nil), code, reason)
	}
	if f, err := c.Read(c.t.Context()); err == nil {
		c.t.Fatalf("got %q after a refusal", f.Append(nil))
	}
}

func (r *rig) get(path string) (status int, stats Stats) {
	r.t.Helper()
	response, err := http.Get(r.url + path)
	if err != nil {
		r.t.Fatal(err)
	}
	defer response.Body.Close()
	if response.Header.Get("Content-Type") == "application/json" {
		if err := json.NewDecoder(response.Body).Decode(&stats); err != nil {
			r.t.Fatal(err)
		}
	}
	return response.StatusCode, stats
}

func TestHealthGivesTheLoad(t *testing.T) {
	r := newRig(t, Config{})
	r.join("room", "0")
	r.join("room", "1")
	for _, path := range []string{"/healthz", "/mounted/healthz"} {
		if status, stats := r.get(path); status != 200 || stats != (Stats{Rooms: 1, Members: 2, Connections: 2}) {
			t.Errorf("%s: %d, %+v", path, status, stats)
		}
	}
	if status, _ := r.get("/"); status != http.StatusUpgradeRequired {
		t.Errorf("a plain request got %d", status)
	}
}

func TestConnectionsAreLimitedBeforeTheyJoin(t *testing.T) {
	r := newRig(t, Config{Connections: 1})
	idle := r.open("")
	tt.Eventually(t, "it is counted", func() bool { return r.Stats().Connections == 1 })
	r.open("").send(hello("room", "0", 0)).refused(frame.Full, "limit of 1 connections")
	_ = idle.Conn.CloseNow()
	tt.Eventually(t, "its place is free", func() bool { return r.Stats().Connections == 0 })
	r.join("room", "0")
}

func TestOneAddressCannotTakeEveryPlace(t *testing.T) {
	r := newRig(t, Config{PerAddress: 1})
	for _, from := range []string{"192.0.2.1:1", "192.0.2.2:1", "[2001:db8::1]:1", "[2001:db8:0:1::1]:1", "127.0.0.1:1", "127.0.0.1:2"} {
		r.open("?from=" + from).send(hello("room", from, 0)).expect(welcome)
	}
	for _, from := range []string{"192.0.2.1:2", "[::ffff:192.0.2.2]:1", "[2001:db8::2]:1"} {
		r.open("?from="+from).refused(frame.Full, "from your address")
	}
}

func TestPagesConnectFromAnyOriginUnlessSomeAreListed(t *testing.T) {
	for _, c := range []struct {
		origins []string
		page    string
		want    int
	}{
		{nil, "https://games.example.org", 101},
		{nil, "null", 101},
		{[]string{"*.example.com"}, "https://games.example.com", 101},
		{[]string{"*.example.com"}, "https://games.example.org", 403},
	} {
		t.Run(c.page, func(t *testing.T) {
			r := newRig(t, Config{Origins: c.origins})
			conn, response, err := websocket.Dial(t.Context(), r.url, &websocket.DialOptions{HTTPHeader: http.Header{"Origin": {c.page}}})
			if err == nil {
				_ = conn.CloseNow()
			}
			if response == nil || response.StatusCode != c.want {
				t.Errorf("%v, want status %d", err, c.want)
			}
		})
	}
}

func TestShutdownTellsMembersAndOutlastsDeadOnes(t *testing.T) {
	r := newRig(t, Config{Timeout: time.Hour})
	r.open("")
	r.join("room", "dead")
	live := r.join("room", "live")
	ctx, cancel := context.WithTimeout(t.Context(), tt.Limit)
	defer cancel()
	done := make(chan error)
	for range 2 {
		go func() { done <- r.Shutdown(ctx) }()
	}
	live.refused(frame.Retry, "shutting down")
	for range 2 {
		if err := <-done; err != nil {
			t.Fatal(err)
		}
	}
	r.open("").refused(frame.Retry, "shutting down")
	if status, stats := r.get("/healthz"); status != http.StatusServiceUnavailable || stats.Connections != 0 {
		t.Errorf("health: %d, %+v", status, stats)
	}
}
