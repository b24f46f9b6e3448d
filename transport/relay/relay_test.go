//go:build !js

package relay

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"

	"github.com/biota/biota/transport/internal/frame"
	tt "github.com/biota/biota/transport/internal/transporttest"
)

// testRelay is a running relay. A request's "from" parameter replaces its remote address.
type testRelay struct {
	*Relay
	t      *testing.T
	url    string
	client *http.Client
}

// startRelay runs a relay on a real socket, in parallel with other tests.
func startRelay(t *testing.T, config Config) *testRelay {
	t.Helper()
	t.Parallel()
	r := newTestRelay(t, config)
	server := httptest.NewServer(r)
	t.Cleanup(r.expectEmpty)
	t.Cleanup(server.Close)
	r.url, r.client = server.URL, server.Client()
	return r
}

// withFakeClock runs a test that waits for the relay's timers, over in-memory connections.
func withFakeClock(t *testing.T, config Config, test func(*testing.T, *testRelay)) {
	synctest.Test(t, func(t *testing.T) {
		r := newTestRelay(t, config)
		server := tt.Serve(t, r)
		t.Cleanup(r.expectEmpty) // before the server's cleanup closes its connections
		r.url, r.client = server.URL, server.Client
		test(t, r)
	})
}

func newTestRelay(t *testing.T, config Config) *testRelay {
	t.Helper()
	r, err := New(config)
	if err != nil {
		t.Fatal(err)
	}
	return &testRelay{Relay: r, t: t}
}

func (r *testRelay) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	if from := req.URL.Query().Get("from"); from != "" {
		req.RemoteAddr = from
	}
	r.Relay.ServeHTTP(w, req)
}

// expectEmpty checks that the relay forgets every connection that has closed.
func (r *testRelay) expectEmpty() {
	tt.Eventually(r.t, "the relay holds nothing", func() bool {
		r.mu.Lock()
		defer r.mu.Unlock()
		return len(r.rooms)+r.memberCount+len(r.connections)+len(r.perAddress) == 0
	})
}

// client sends only the frames that a test tells it to: it does not answer heartbeats.
type client struct {
	frame.Reader
	t *testing.T
}

func (r *testRelay) open(query string) *client {
	r.t.Helper()
	conn, _, err := websocket.Dial(r.t.Context(), r.url+query, &websocket.DialOptions{HTTPClient: r.client})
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

func (r *testRelay) join(room, name string) *client {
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
		if f := c.read(); f.Kind != frame.Heartbeat {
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

func (r *testRelay) get(path string) (status int, stats Stats) {
	r.t.Helper()
	response, err := r.client.Get(r.url + path)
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
	r := startRelay(t, Config{})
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
	r := startRelay(t, Config{Connections: 1})
	idle := r.open("")
	tt.Eventually(t, "it is counted", func() bool { return r.Stats().Connections == 1 })
	r.open("").send(hello("room", "0", 0)).refused(frame.Full, "limit of 1 connections")
	_ = idle.Conn.CloseNow()
	tt.Eventually(t, "its place is free", func() bool { return r.Stats().Connections == 0 })
	r.join("room", "0")
}

func TestOneAddressCannotTakeEveryPlace(t *testing.T) {
	r := startRelay(t, Config{PerAddress: 1})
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
		{[]string{"localhost"}, "http://localhost:8080", 101},
		{[]string{"localhost"}, "http://localhost.example.org:8080", 403},
		{[]string{"localhost:8080"}, "http://localhost:8081", 403},
		{[]string{"localhost:8080"}, "http://localhost", 403},
		{[]string{"localhost:*"}, "http://localhost", 101},
		{[]string{"https://*.example.com/"}, "https://a.example.com:8443", 101},
		{[]string{"https://*.example.com"}, "http://a.example.com:8443", 403},
		{[]string{"example.com:443"}, "https://example.com", 101},
		{[]string{"example.com:443"}, "http://example.com", 403},
		{[]string{"[::1]"}, "http://[::1]:8080", 101},
		{[]string{"[::1]:8080"}, "http://[::1]:8080", 101},
		{[]string{"[::1]:8080"}, "http://[::1]:8081", 403},
	} {
		t.Run(c.page, func(t *testing.T) {
			r := startRelay(t, Config{Origins: c.origins})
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

func TestShutdownTellsMembersAndCutsOffDeadOnes(t *testing.T) {
	withFakeClock(t, Config{Timeout: time.Hour}, func(t *testing.T, r *testRelay) {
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
	})
}
