package rollback_test

import (
	"errors"
	"log"
	"os"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/replay"
	"github.com/biota/biota/rollback"
	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/udp"
)

// These stand for an engine's keyboard, speaker and screen.
var (
	spaceIsDown = func() bool { return false }
	startSound  = func(uint64) {}
	stopSound   = func(uint64) {}
	drawRope    = func(float64) {}
)

type app struct{ session *rollback.Session[Controls] }

func (a *app) Update() error {
	err := a.session.Update(time.Now(), func(player int) Controls {
		return Controls{Pull: spaceIsDown()}
	})
	for e := range rollback.Events[Heave](a.session) {
		switch e.Status {
		case rollback.Predicted:
			startSound(e.ID)
		case rollback.Cancelled:
			stopSound(e.ID)
		}
	}
	for _, notice := range a.session.Notices() {
		log.Println(notice)
	}
	return err
}

func (a *app) Draw() {
	w := a.session.World()
	from, alpha := a.session.Blend(time.Now())
	w.Interpolate(from, alpha, func() {
		drawRope(biota.Singleton[Rope](w).Read(w).Offset)
	})
}

// Player 0 of a match over UDP, with the Update and Draw of a game loop.
func ExampleNew() {
	conn, err := udp.Listen("127.0.0.1:7000")
	if err != nil {
		log.Fatal(err)
	}
	defer conn.Close()
	other, err := conn.Resolve("127.0.0.1:7001")
	if err != nil {
		log.Fatal(err)
	}
	session, err := rollback.New(tugOfWar(), rollback.Match{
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

	for game := (app{session}); err == nil; time.Sleep(time.Second / 60) {
		err = game.Update()
		game.Draw()
	}
	if desync, ok := errors.AsType[*rollback.Desync](err); ok {
		err = errors.Join(err, desync.WriteSaves("ours.biota", "theirs.biota"))
	}
	log.Print(err)
}

func ExampleRecord() {
	game, match := tugOfWar(), rollback.Match{Players: 2, Local: []int{0, 1}}
	file, err := os.Create("match.replay")
	if err != nil {
		log.Fatal(err)
	}
	defer file.Close()
	writer, err := replay.NewWriter(file, game, match.Players)
	if err != nil {
		log.Fatal(err)
	}
	session, err := rollback.New(game, match, rollback.Record(writer), rollback.StopAt(600))
	for err == nil && session.Confirmed() < 600 {
		time.Sleep(time.Second / 60)
		err = (&app{session}).Update()
	}
	if err := errors.Join(err, writer.Close()); err != nil {
		log.Print(err)
	}
}
