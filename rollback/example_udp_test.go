package rollback_test

import (
	"errors"
	"log"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/rollback"
	"github.com/biota/biota/sim"
	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/udp"
)

// Player 0 of a match over UDP, with a game's frame loop. Player 1 runs the same
// with the two addresses swapped, and 1 in Local.
func ExampleNew() {
	type Controls struct{ Pull bool }
	type Rope struct {
		Offset float64 `biota:"lerp"`
	}
	type Heave struct{ Player int }
	schema := biota.NewSchema()
	biota.RegisterSingleton[Rope](schema, "Rope")
	game := sim.Game[Controls]{
		Name: "tug of war", Version: 1, Schema: schema,
		Step: func(w *biota.World, inputs []sim.Input[Controls]) {
			rope := biota.Singleton[Rope](w).Write(w)
			for player, in := range inputs {
				if in.Present && in.Value.Pull {
					rope.Offset += float64(2*player - 1)
					biota.Emit(w, Heave{player})
				}
			}
		},
	}

	// These stand for an engine's keyboard, speaker and screen.
	spaceIsDown := func() bool { return false }
	startSound, stopSound := func(id uint64) {}, func(id uint64) {}
	drawRope := func(offset float64) {}

	conn, err := udp.Listen("127.0.0.1:7000")
	if err != nil {
		log.Fatal(err)
	}
	defer conn.Close()
	other, err := conn.Resolve("127.0.0.1:7001")
	if err != nil {
		log.Fatal(err)
	}
	session, err := rollback.New(game, rollback.Match{
		Players:   2,
		Local:     []int{0},
		Transport: conn,
		Peers:     []transport.Addr{other},
		Key:       rollback.NewKey("plum tuba gravel orbit"),
	})
	if err != nil {
		log.Fatal(err)
	}
	defer session.Leave()

	update := func() error {
		err := session.Update(time.Now(), func(player int) Controls {
			return Controls{Pull: spaceIsDown()}
		})
		for e := range rollback.Events[Heave](session) {
			switch e.Status {
			case rollback.Predicted:
				startSound(e.ID)
			case rollback.Cancelled:
				stopSound(e.ID)
			}
		}
		for _, notice := range session.Notices() {
			log.Println(notice)
		}
		return err
	}
	draw := func() {
		w := session.World()
		from, alpha := session.Blend(time.Now())
		w.Interpolate(from, alpha, func() {
			drawRope(biota.Singleton[Rope](w).Read(w).Offset)
		})
	}

	for frames := time.Tick(time.Second / 60); err == nil; <-frames {
		err = update()
		draw()
	}
	if desync, ok := errors.AsType[*rollback.Desync](err); ok {
		err = errors.Join(err, desync.WriteSaves("ours.biota", "theirs.biota"))
	}
	log.Print(err)
}
