package rollback_test

import (
	"fmt"
	"log"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/rollback"
	"github.com/biota/biota/sim"
	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/simnet"
)

// Two friends start the second round of a game for four, and one says hello.
func ExampleSession_Send() {
	game := sim.Game[bool]{Name: "idle", Schema: biota.NewSchema(), Step: func(*biota.World, []sim.Input[bool]) {}}
	network, addrs := simnet.New(1), []transport.Addr{"left", "right"}
	var sessions []*rollback.Session[bool]
	for player, addr := range addrs {
		session, err := rollback.New(game, rollback.Match{
			Players:   4,
			Local:     []int{player},
			Vacant:    []int{2, 3},
			Transport: network.Join(addr),
			Peers:     []transport.Addr{addrs[1-player]},
			Key:       rollback.NewKey("plum tuba gravel orbit"),
			ID:        2,
		})
		if err != nil {
			log.Fatal(err)
		}
		sessions = append(sessions, session)
	}

	if err := sessions[1].Send([]byte("good luck")); err != nil {
		log.Fatal(err)
	}
	for now := time.Now(); sessions[0].Confirmed() < 60; now = now.Add(time.Second / 60) {
		network.Advance(time.Second / 60)
		for _, session := range sessions {
			if err := session.Update(now, func(int) bool { return false }); err != nil {
				log.Fatal(err)
			}
			for _, m := range session.Messages() {
				fmt.Printf("player %d says %q\n", m.Player, m.Data)
			}
		}
	}
	// Output: player 1 says "good luck"
}

func ExampleSession_SetDelay() {
	game := sim.Game[int8]{Name: "count", Schema: biota.NewSchema(), Step: func(*biota.World, []sim.Input[int8]) {}}
	show := rollback.OnConfirm(func(_ uint64, inputs []sim.Input[int8]) { fmt.Print(inputs[0].Value, " ") })
	session, err := rollback.New(game, rollback.Match{Players: 1, Local: []int{0}}, rollback.Delay(0), show)
	if err != nil {
		log.Fatal(err)
	}
	var count int8
	for now := time.Now(); session.Confirmed() < 8; now = now.Add(time.Second / 60) {
		if count == 3 {
			if err := session.SetDelay(2); err != nil {
				log.Fatal(err)
			}
		}
		if err := session.Update(now, func(int) int8 { count++; return count }); err != nil {
			log.Fatal(err)
		}
	}
	// Output: 1 2 3 3 3 4 5 6
}

// A player points at a tower from the moment that it shows. The handle gets through once
// the tower's creation is confirmed.
func ExampleSafeHandles() {
	type Tower struct{ Height int32 }
	schema := biota.NewSchema()
	biota.Register[Tower](schema, "Tower")
	game := sim.Game[biota.Ref[Tower]]{Name: "towers", Schema: schema, Step: func(w *biota.World, inputs []sim.Input[biota.Ref[Tower]]) {
		if w.Tick() == 0 {
			biota.Create(w, Tower{})
		} else {
			fmt.Println("tick", w.Tick(), "names a tower:", inputs[0].Value.Alive(w))
		}
	}}
	session, err := rollback.New(game, rollback.Match{Players: 1, Local: []int{0}}, rollback.SafeHandles(), rollback.Delay(0))
	if err != nil {
		log.Fatal(err)
	}
	pointAtTower := func(int) biota.Ref[Tower] {
		for tower := range biota.All[Tower](session.World()).Read() {
			return tower
		}
		return biota.Ref[Tower]{}
	}
	// Each of these slow frames runs two ticks.
	for now := time.Now(); session.Confirmed() < 4; now = now.Add(time.Second / 30) {
		if err := session.Update(now, pointAtTower); err != nil {
			log.Fatal(err)
		}
	}
	// Output:
	// tick 1 names a tower: false
	// tick 2 names a tower: true
	// tick 3 names a tower: true
}
