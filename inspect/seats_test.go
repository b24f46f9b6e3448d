package inspect

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/replica"
	"github.com/biota/biota/sim"
	"github.com/biota/biota/transport/simnet"
)

func TestASeatsViewHasOnlyWhatItSeesAndCannotBeEdited(t *testing.T) {
	type Card struct{ Face string }
	schema := biota.NewSchema()
	biota.Register[Card](schema, "Card")
	var shown biota.Ref[Card]
	game := replica.Game[bool]{
		Game: sim.Game[bool]{Name: "cards", Schema: schema, Step: func(*biota.World, []sim.Input[bool]) {}, Setup: func(w *biota.World, _ int) {
			shown = biota.Create(w, Card{"queen"})
			biota.Create(w, Card{"joker"})
		}},
		Visible: func(_ *biota.World, _ int, v *replica.View) { v.Show(shown.ID(), 1) },
	}
	network, secret, now := simnet.New(1), replica.NewSecret(), time.Now()
	server, err := replica.NewServer(game, replica.ServerConfig{Seats: 2, Transport: network.Join("server"), Secret: secret})
	if err != nil {
		t.Fatal(err)
	}
	player, err := replica.NewClient(game, replica.ClientConfig{Transport: network.Join("ann"), Server: "server", Token: replica.NewToken(secret, "", "ann", now.Add(time.Hour))})
	if err != nil {
		t.Fatal(err)
	}
	play := func() {
		for range 30 {
			now = now.Add(time.Second / 30)
			equal(t, "the server's error", server.Update(now), nil)
			_ = player.Update(now, func() bool { return false }) // it fails once it has left
		}
	}
	play()
	in, plain := New(server.World(), Seats(server.Users, server.SeenBy)), New(server.World())
	c := client{t, in, in.Poll}
	faces := func(form ...string) (found string) {
		table := c.must("table", append(form, "type", "Card")...)
		for _, face := range []string{"queen", "king", "joker"} {
			if strings.Contains(table, face) {
				found += face
			}
		}
		return found
	}
	equal(t, "the whole world", faces(), "queenjoker")
	equal(t, "the seat's view", faces("seat", "0"), "queen")
	equal(t, "the seat listed", ask[status](c, "status").Seats[0], takenSeat{0, "ann"})
	for _, api := range []string{"status", "changes", "cycles", "save"} {
		if strings.Contains(c.must(api, "seat", "0"), "joker") {
			t.Errorf("%s shows the hidden card", api)
		}
	}
	c.refuses(http.StatusForbidden, "a seat's view", "edit", "seat", "0", "id", "Card#0.1", "path", ".Face", "value", "ace")
	c.refuses(http.StatusNotFound, "nobody is in seat 1", "status", "seat", "1")
	c.refuses(http.StatusBadRequest, "whole number", "status", "seat", "-1")
	client{t, plain, plain.Poll}.refuses(http.StatusNotFound, "inspect.Seats", "status", "seat", "0")

	shown.Write(server.World()).Face = "king"
	play()
	equal(t, "the seat's view, later", faces("seat", "0"), "king")
	player.Leave()
	play()
	c.refuses(http.StatusNotFound, "nobody is in seat 0", "status", "seat", "0")
}
