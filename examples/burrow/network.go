package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/examples/burrow/online"
	"github.com/biota/biota/examples/burrow/rules"
	"github.com/biota/biota/play"
	"github.com/biota/biota/play/remote"
	"github.com/biota/biota/replica"
	"github.com/biota/biota/transport/hub"
)

// network is the flags for playing on a server, and the connection that they lead to.
type network struct {
	server  string
	dialer  online.Dialer
	latency time.Duration
	loss    float64

	driver *remote.Driver[rules.Input] // nil in a local game
	conn   atomic.Pointer[hub.Conn]    // the newest

	stderr    io.Writer // nil unless the run is headless
	announced *replica.Client[rules.Input]
}

// addTo returns the game with online play.
func (n *network) addTo(g play.Game[rules.Input]) play.Game[rules.Input] {
	g.Flags, g.Connect = n.addFlags, n.connect
	g.Rules.Setup = func(w *biota.World, players int) {
		if n.server == "" { // or the server's world would replace it unseen
			rules.Game.Setup(w, players)
		}
	}
	g.Bot = func(w *biota.World, seat int) rules.Input {
		n.announce(w, seat)
		return rules.Bot(w, seat)
	}
	return g
}

func (n *network) addFlags(fs *flag.FlagSet) {
	fs.StringVar(&n.server, "server", "", "play on the server whose page is at `URL`, such as http://127.0.0.1:8080")
	fs.StringVar(&n.dialer.Name, "name", "", "on a server, play the mole of `NAME`")
	fs.BoolVar(&n.dialer.NoWebRTC, "no-webrtc", false, "in a browser, stay on WebSocket")
	fs.DurationVar(&n.latency, "latency", 0, "delay each packet sent to the server by this long, such as 100ms")
	fs.Float64Var(&n.loss, "loss", 0, "drop this `share` of the packets sent to the server, such as 0.15")
}

func (n *network) connect(w *biota.World, o play.Options) (play.Driver[rules.Input], error) {
	if n.server == "" {
		if n.dialer != (online.Dialer{}) || n.latency != 0 || n.loss != 0 {
			return nil, errors.New("-name, -no-webrtc, -latency and -loss are for online play: add -server and its URL")
		}
		return nil, nil
	}
	site, err := url.Parse(n.server)
	if err != nil || site.Host == "" || site.Scheme != "http" && site.Scheme != "https" {
		return nil, fmt.Errorf("-server is %q: give the address of its page, such as http://127.0.0.1:8080", n.server)
	}
	if err := online.CheckName(n.dialer.Name); err != nil {
		return nil, fmt.Errorf("-name is %q: %w", n.dialer.Name, err)
	}
	n.dialer.Site, o.Network.Latency, o.Network.Loss = site, n.latency, n.loss
	if n.driver, err = remote.New(online.Game, w, o, n.dial); err != nil {
		return nil, err
	}
	if o.Headless {
		n.stderr = o.Stderr
	}
	return n.driver, nil
}

func (n *network) dial(ctx context.Context) (remote.Connection, error) {
	connection, err := n.dialer.Dial(ctx)
	if err == nil {
		n.conn.Store(connection.Conn.(*hub.Conn))
	}
	return connection, err
}

// announce tells a headless run's user each time that their bot has got in.
func (n *network) announce(w *biota.World, seat int) {
	if client := n.client(); client != n.announced && n.stderr != nil {
		if p := rules.PlayerAt(w, seat).Read(w); p != nil {
			n.announced = client
			fmt.Fprintf(n.stderr, "%s is in, with %d rocks, at %d m.\n", n.dialer.Name, p.Count(rules.Rock), rules.Depth(rules.CellAt(p.Pos).Y))
		}
	}
}

func (n *network) isOnline() bool { return n.driver != nil }

// client returns nil unless the player is on a server just now.
func (n *network) client() *replica.Client[rules.Input] {
	if n.driver == nil {
		return nil
	}
	return n.driver.Client()
}
