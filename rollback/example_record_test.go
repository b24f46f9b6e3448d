package rollback_test

import (
	"bytes"
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/replay"
	"github.com/biota/biota/rollback"
	"github.com/biota/biota/sim"
)

func ExampleRecord() {
	game := sim.Game[bool]{Name: "idle", Schema: biota.NewSchema(), Step: func(*biota.World, []sim.Input[bool]) {}}
	match := rollback.Match{Players: 2, Local: []int{0, 1}}

	var file bytes.Buffer // or an *os.File
	writer, err := replay.NewWriter(&file, game, match.Players)
	if err != nil {
		log.Fatal(err)
	}
	session, err := rollback.New(game, match, rollback.Record(writer), rollback.StopAt(600))
	for now := time.Now(); err == nil && session.Confirmed() < 600; now = now.Add(time.Second / 60) {
		err = session.Update(now, func(player int) bool { return player == 0 })
	}
	if err := errors.Join(err, writer.Close()); err != nil {
		log.Fatal(err)
	}
	fmt.Println(session.Confirmed(), file.Len() > 0)
	// Output: 600 true
}
