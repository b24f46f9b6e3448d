package remote_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/play"
	"github.com/biota/biota/play/remote"
	"github.com/biota/biota/replica"
	"github.com/biota/biota/sim"
	"github.com/biota/biota/transport/simnet"
)

// Walker is all of the game's state, Stepped its event, and Greeting a message from its server.
type (
	Walker   struct{ Steps int }
	Stepped  struct{}
	Greeting struct{ Text string }
)

var game = func() replica.Game[bool] {
	schema := biota.NewSchema()
	biota.RegisterSingleton[Walker](schema, "Walker")
	biota.RegisterValue[Greeting](schema, "Greeting")
	walk := func(w *biota.World, _ int, forward bool) {
		if forward {
			biota.Singleton[Walker](w).Write(w).Steps++
			biota.Emit(w, Stepped{})
		}
	}
	step := func(w *biota.World, inputs []sim.Input[bool]) { walk(w, 0, inputs[0].Value) }
	return replica.Game[bool]{Game: sim.Game[bool]{Name: "walk", Version: 1, Schema: schema, Step: step}, Predict: walk}
}()

func Example() {
	network, secret := simnet.New(1), replica.NewSecret()
	server, err := replica.NewServer(game, replica.ServerConfig{Seats: 1, Transport: network.Join("server"), Secret: secret})
	if err != nil {
		log.Fatal(err)
	}

	// A real game asks its backend for the token, and calls hub.Dial.
	dial := func(ctx context.Context) (remote.Connection, error) {
		token := replica.NewToken(secret, "", "ann", time.Now().Add(time.Minute))
		return remote.Connection{Conn: network.Join("ann"), Server: "server", Token: token}, nil
	}
	client := play.Game[bool]{
		Rules: game.Game,
		Connect: func(w *biota.World, o play.Options) (play.Driver[bool], error) {
			return remote.New(game, w, o, dial)
		},
	}

	s, err := play.Open(client, play.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(s.Status().Waiting)
	for ; err == nil && s.Status().Waiting != ""; time.Sleep(time.Millisecond) {
		if err = server.Update(time.Now()); err == nil {
			err = s.Update(time.Now(), func(int) bool { return true }, nil)
		}
	}
	fmt.Println("in seat", s.Status().Local[0], s.Close(err))
	// Output:
	// Asking the server for a seat.
	// in seat 0 <nil>
}
