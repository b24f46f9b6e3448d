//go:build linux

package rtc

import (
	"context"
	"encoding/json"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/biota/biota/internal/netns"
	"github.com/biota/biota/transport/relay"
	"github.com/biota/biota/transport/turn"
)

const (
	playersEnv = "BIOTA_PLAYERS" // the folder that holds the builds of testdata/player
	relayURL   = "ws://" + netns.ServerIP + "/relay"
)

// Seat 0 makes the offer, so each kind of player is tried in each role.
func TestMatchesBehindTwoNATs(t *testing.T) {
	if os.Getenv("BIOTA_NAT") == "" {
		t.Skip("set BIOTA_NAT=1: it takes about a minute")
	}
	var env string
	if !netns.InSandbox() {
		netns.Need(t, "ip", "nft", "chromium")
		env = playersEnv + "=" + netns.BuildPlayer(t)
	}
	run := func(name string, test func(*testing.T)) {
		t.Run(name, func(t *testing.T) {
			if netns.InSandbox() {
				test(t)
			} else {
				netns.RunInSandbox(t, env)
			}
		})
	}
	run("direct, then cut, then direct again", func(t *testing.T) {
		m := startMatch(t, netns.OrdinaryNAT, false, browser, native)
		m.playsOn(Direct)
		m.internet.Cut.Store(true)
		for range 3 { // for longer than the connection is kept
			m.playsOn(Relay)
		}
		m.internet.Cut.Store(false)
		m.playsOn(Direct)
		m.until("both count a second connection", func(a, b report) bool { return min(a.Stats.Opened, b.Stats.Opened) >= 2 })
	})
	run("two browsers go direct though there is TURN", func(t *testing.T) {
		startMatch(t, netns.OrdinaryNAT, true, browser, browser).playsOn(Direct)
	})
	run("two native players go direct though there is TURN", func(t *testing.T) {
		startMatch(t, netns.OrdinaryNAT, true, native, native).playsOn(Direct)
	})
	run("random ports, through TURN", func(t *testing.T) {
		startMatch(t, netns.RandomNAT, true, native, browser).playsOn(TURN)
	})
	run("random ports and no TURN, through the relay", func(t *testing.T) {
		m := startMatch(t, netns.RandomNAT, false, native, browser)
		for range 3 { // for longer than a direct path takes to open
			m.playsOn(Relay)
		}
		if opened := m.last()[0].Stats.Opened; opened > 0 {
			t.Errorf("%d connections came up through NATs that should let none", opened)
		}
	})
}

type startPlayer func(t *testing.T, host, seat string)

func native(t *testing.T, host, seat string) {
	netns.StartOn(t, host, nil, filepath.Join(os.Getenv(playersEnv), "player"), netns.ServerIP, seat)
}

func browser(t *testing.T, host, seat string) { netns.OpenPage(t, host, seat) }

// report is what testdata/player posts.
type report struct {
	Seat      int
	Path      string
	Confirmed uint64
	Mixes     map[uint64]uint64
	Stats     Stats
	Trouble   string
}

type match struct {
	t        *testing.T
	internet *netns.Internet
	relay    *relay.Relay
	began    time.Time

	mu      sync.Mutex
	reports [2]report
}

func startMatch(t *testing.T, nat string, withTURN bool, first, second startPlayer) *match {
	m := &match{t: t, internet: netns.NewInternet(t, nat, 0), began: time.Now()}
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir(os.Getenv(playersEnv))))
	mux.HandleFunc("/report", func(_ http.ResponseWriter, req *http.Request) {
		var r report
		if json.NewDecoder(req.Body).Decode(&r) == nil {
			m.mu.Lock()
			defer m.mu.Unlock()
			m.reports[r.Seat] = r
		}
	})
	m.relay = serve(t, mux, withTURN)
	first(t, "a", "0")
	second(t, "b", "1")
	m.until("the match starts", func(a, b report) bool { return min(a.Confirmed, b.Confirmed) > 0 })
	return m
}

func (m *match) last() [2]report {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.reports
}

// until fails the test if a player is dropped or out of sync before done returns true.
func (m *match) until(what string, done func(a, b report) bool) {
	m.t.Helper()
	for deadline := time.Now().Add(90 * time.Second); ; time.Sleep(50 * time.Millisecond) {
		r := m.last()
		if r[0].Trouble+r[1].Trouble != "" || time.Now().After(deadline) {
			r[0].Mixes, r[1].Mixes = nil, nil
			m.t.Fatalf("waiting until %s: %+v", what, r)
		}
		if done(r[0], r[1]) {
			m.t.Logf("%4.1f s: %s", time.Since(m.began).Seconds(), what)
			return
		}
	}
}

// playsOn waits until both players have confirmed 100 ticks in a row on a path, and checks
// that their packets really took it and that they hold the same state.
func (m *match) playsOn(path Path) {
	m.t.Helper()
	onPath := func(a, b report) bool { return a.Path == path.String() && b.Path == path.String() }
	m.until("both are on the path: "+path.String(), onPath)
	var start [2]report
	var relayed uint64
	m.until("they have played on it", func(a, b report) bool {
		if start[0].Path == "" || !onPath(a, b) {
			start, relayed = [2]report{a, b}, m.relay.Stats().Forwarded
		}
		return min(a.Confirmed, b.Confirmed) >= max(start[0].Confirmed, start[1].Confirmed)+100
	})
	end := m.last()
	relayed = m.relay.Stats().Forwarded - relayed
	direct := min(end[0].Stats.Received-start[0].Stats.Received, end[1].Stats.Received-start[1].Stats.Received)
	if (path == Relay) != (relayed > direct) {
		m.t.Errorf("on the path %v, the relay carried %d packets and WebRTC %d each way", path, relayed, direct)
	}
	tick := min(end[0].Confirmed, end[1].Confirmed)/10*10 - 10
	if a, b := end[0].Mixes[tick], end[1].Mixes[tick]; a != b || a == 0 {
		m.t.Errorf("at tick %d the players hold %x and %x", tick, a, b)
	}
}

// serve runs a relay with STUN on the server, beside what mux has.
func serve(t testing.TB, mux *http.ServeMux, withTURN bool) *relay.Relay {
	ice, err := turn.Listen(turn.Config{Addr: ":3478", STUNOnly: !withTURN})
	if err != nil {
		t.Fatal(err)
	}
	r, err := relay.New(relay.Config{ICE: ice.Grant})
	if err != nil {
		t.Fatal(err)
	}
	mux.Handle("/relay", r)
	l, err := new(net.ListenConfig).Listen(context.Background(), "tcp", ":80")
	if err != nil {
		t.Fatal(err)
	}
	go func() { _ = http.Serve(l, mux) }() // until the sandbox ends
	return r
}
