//go:build !js

package rtc

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/internal/channel"
	"github.com/biota/biota/transport/internal/signal"
	tt "github.com/biota/biota/transport/internal/transporttest"
	"github.com/biota/biota/transport/relay"
	"github.com/biota/biota/transport/ws"
)

const key = "plum tuba gravel orbit"

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func newRelay(ice func(relay.Member) relay.ICEServer) *relay.Relay {
	return must(relay.New(relay.Config{ICE: ice, Members: 200}))
}

// drain returns what has arrived, as "sender:text".
func drain(c transport.Transport) (got []string) {
	for from, packet, ok := c.Receive(); ok; from, packet, ok = c.Receive() {
		got = append(got, fmt.Sprintf("%s:%s", from, packet))
	}
	return got
}

// room is a real relay on a fake clock. Its members' channels are fakes, which open no socket.
type room struct {
	t      *testing.T
	server *tt.Server

	mu       sync.Mutex
	channels map[string]*fakeChannel // the open ones, by ICE user
	made     int
	muted    map[transport.Addr]bool // whose channels send into the void
	ice      channel.Config          // what the last channel was given
}

func inRoom(t *testing.T, handler http.Handler, test func(*testing.T, *room)) {
	synctest.Test(t, func(t *testing.T) {
		if handler == nil {
			handler = newRelay(nil)
		}
		r := &room{t: t, server: tt.Serve(t, handler), channels: map[string]*fakeChannel{}, muted: map[transport.Addr]bool{}}
		t.Cleanup(func() {
			if len(r.channels) > 0 {
				t.Errorf("%d channels were left open", len(r.channels))
			}
		})
		test(t, r)
	})
}

func (r *room) dial(name transport.Addr) *ws.Conn {
	c := must(ws.Dial(ws.Config{URL: r.server.URL, Client: r.server.Client, Room: "room", Name: name}))
	r.t.Cleanup(func() { c.Close() })
	if err := c.Wait(r.t.Context()); err != nil {
		r.t.Fatal(err)
	}
	return c
}

func (r *room) join(name transport.Addr) *Conn { return r.joinWith(name, Config{Key: key}) }

func (r *room) joinWith(name transport.Addr, config Config) *Conn {
	c := must(wrap(r.dial(name), config, func(server channel.Config, on channel.Events) (channel.Channel, error) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.made++
		c := &fakeChannel{room: r, owner: name, user: fmt.Sprint("user", r.made), on: on}
		r.channels[c.user], r.ice = c, server
		return c, nil
	}))
	r.t.Cleanup(func() { c.Close() })
	return c
}

func (r *room) mute(name transport.Addr, muted bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.muted[name] = muted
}

// seen returns how many channels have been made, and the last one's server.
func (r *room) seen() (int, channel.Config) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.made, r.ice
}

type member interface {
	transport.Transport
	Addr() transport.Addr
}

// play has the first member exchange a packet with each other one, every 100 ms. It returns
// what the first received.
func play(span time.Duration, first member, others ...member) (got []string) {
	for range span / channel.CheckInterval {
		for _, other := range others {
			_ = first.Send(other.Addr(), []byte("hi")) // tests look at what arrives
			_ = other.Send(first.Addr(), []byte("hi"))
		}
		time.Sleep(channel.CheckInterval)
		synctest.Wait()
		got = append(got, drain(first)...)
		for _, other := range others {
			drain(other)
		}
	}
	return got
}

func expectPath(t *testing.T, a, b *Conn, want Path) {
	t.Helper()
	if ab, ba := a.Path(b.Addr()), b.Path(a.Addr()); ab != want || ba != want {
		t.Fatalf("the paths between %s and %s are %v and %v, want %v", a.Addr(), b.Addr(), ab, ba, want)
	}
}

// fakeChannel opens once one end has offered, the other has answered, and each has the other's candidate.
type fakeChannel struct {
	room         *room
	owner        transport.Addr
	user, remote string
	on           channel.Events
	offered      bool
	hasCandidate bool
}

func (c *fakeChannel) describe() (string, error) {
	c.on.Candidate("candidate:1 1 udp 100 10.0.0.1 5000 typ host")
	d := signal.Description{Setup: 1, User: c.user, Password: strings.Repeat("p", 22)}
	return d.SDP(), nil
}

func (c *fakeChannel) Offer(context.Context) (string, error) {
	c.room.mu.Lock()
	defer c.room.mu.Unlock()
	c.offered = true
	return c.describe()
}

func (c *fakeChannel) Answer(ctx context.Context, offer string) (string, error) {
	_ = c.Accept(ctx, offer)
	return c.describe()
}

func (c *fakeChannel) Accept(_ context.Context, sdp string) error {
	c.room.mu.Lock()
	defer c.room.mu.Unlock()
	c.remote = must(signal.ParseSDP(sdp)).User
	return nil
}

func (c *fakeChannel) AddCandidate(context.Context, string) error {
	c.room.mu.Lock()
	defer c.room.mu.Unlock()
	c.hasCandidate = true
	return nil
}

func (c *fakeChannel) Send(message []byte) bool {
	c.room.mu.Lock()
	defer c.room.mu.Unlock()
	to := c.room.channels[c.remote]
	if to != nil && to.remote == c.user && to.offered != c.offered && to.hasCandidate && c.hasCandidate && !c.room.muted[c.owner] {
		text := string(message)
		time.AfterFunc(time.Millisecond, func() { to.on.Message([]byte(text)) })
	}
	return true
}

func (c *fakeChannel) Buffered() int                { return 0 }
func (c *fakeChannel) ViaTURN(context.Context) bool { return c.owner == "behind TURN" }

func (c *fakeChannel) Close() {
	c.room.mu.Lock()
	defer c.room.mu.Unlock()
	delete(c.room.channels, c.user)
}
