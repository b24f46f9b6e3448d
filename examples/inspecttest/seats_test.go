//go:build !js

package inspecttest

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"github.com/biota/biota"
	"github.com/biota/biota/inspect"
	"github.com/biota/biota/replica"
	"github.com/biota/biota/sim"
	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/simnet"
)

// Hero is seen by all, unless nobody controls it.
type Hero struct {
	Name string
	Seat int
	Gold int `biota:"private"`
	Luck int `biota:"server"`
}

func heroes() replica.Game[bool] {
	schema := biota.NewSchema()
	biota.Register[Hero](schema, "Hero")
	return replica.Game[bool]{
		Game: sim.Game[bool]{
			Name: "heroes", Schema: schema, Step: func(*biota.World, []sim.Input[bool]) {},
			Setup: func(w *biota.World, _ int) { biota.Create(w, Hero{"lurker", -1, 900, 7}) },
		},
		Join: func(w *biota.World, seat int, user string) { biota.Create(w, Hero{user, seat, 111 * (seat + 1), 7}) },
		Visible: func(w *biota.World, seat int, v *replica.View) {
			for ref, hero := range biota.All[Hero](w).Read() {
				if hero.Seat == seat {
					v.Control(ref.ID())
				} else if hero.Seat >= 0 {
					v.Show(ref.ID(), 1)
				}
			}
		},
	}
}

func aServersWorldAsASeatSeesIt(t *testing.T, tab context.Context) {
	const markup = "<b>bob</b>"
	game, network, secret := heroes(), simnet.New(1), replica.NewSecret()
	server, err := replica.NewServer(game, replica.ServerConfig{Seats: 4, Transport: network.Join("server"), Secret: secret, Timeout: time.Minute})
	if err != nil {
		t.Fatal(err)
	}
	var clients []*replica.Client[bool]
	for _, user := range []string{"ann", markup} {
		token := replica.NewToken(secret, "", user, time.Now().Add(time.Hour))
		client, err := replica.NewClient(game, replica.ClientConfig{Transport: network.Join(transport.Addr(user)), Server: "server", Token: token})
		if err != nil {
			t.Fatal(err)
		}
		clients = append(clients, client)
	}
	in := inspect.New(server.World(), inspect.Seats(server.Users, server.SeenBy), inspect.Title("Heroes"))
	defer in.Close()
	url, err := in.Listen("127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	var kick atomic.Bool
	var loop sync.WaitGroup
	defer loop.Wait()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	loop.Go(func() {
		for ; ctx.Err() == nil && server.Update(time.Now()) == nil; time.Sleep(time.Second / 60) {
			for _, c := range clients {
				_ = c.Update(time.Now(), func() bool { return false }) // it fails once kicked
			}
			if in.Poll(); kick.Load() {
				server.Kick(1, "bye")
			}
		}
	})

	p := open(t, tab, url+"#view=table&type=Hero")
	showsRows := func(want string) {
		t.Helper()
		p.until(`[...document.querySelectorAll("tbody tr")].map((r) => [...r.querySelectorAll("td")].map((c) => c.textContent).join(" ").trim()).join(", ").replaceAll('"', "") === "` + want + `"`)
	}
	const whole = "lurker -1 900 7, ann 0 111 7, " + markup + " 1 222 7"
	showsRows(whole)
	p.shows("#seat", "Seat 1: "+markup)
	eval[bool](p, element("#seat")+".focus(), true")
	p.press(kb.ArrowDown)
	showsRows("ann 0 111 0, " + markup + " 1 0 0")
	p.press(kb.ArrowDown)
	showsRows("ann 0 0 0, " + markup + " 1 222 0")
	p.shows(".locked", "a seat's view")

	// The address alone brings another visit to the same view.
	p = open(t, tab, eval[string](p, "location.href"))
	p.click("tbody tr:last-child th")
	p.shows(field(".Gold"), "222")
	p.until(element("#seat") + `.value === "1" && !` + element(".editable"))
	p.shoot("seat")

	kick.Store(true)
	p.shows("#toast", "Nobody is in seat 1")
	showsRows(whole)
	p.until(element("#seat") + `.value === "" && ` + element(".editable"))
}
