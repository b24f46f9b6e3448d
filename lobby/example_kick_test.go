package lobby_test

import (
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/lobby"
	"github.com/biota/biota/sim"
	"github.com/biota/biota/transport/simnet"
)

// The host kicks whoever says a certain word, and then has a new invite to pass on.
func ExampleLobby_Kick() {
	type config = lobby.Config[struct{}, struct{}]
	game := sim.Game[bool]{Name: "race", Schema: biota.NewSchema()}
	network, invite := simnet.New(1), lobby.NewInvite("ann")
	host, err := lobby.Host(game, config{Transport: network.Join("ann"), Invite: invite, Name: "Ann", Players: 4})
	if err != nil {
		log.Fatal(err)
	}
	guest, err := lobby.Join(game, config{Transport: network.Join("eve"), Invite: invite, Name: "Eve"})
	if err != nil {
		log.Fatal(err)
	}

	err = guest.Say("spam")
	for now := time.Now(); err == nil; now = now.Add(time.Second / 60) {
		err = errors.Join(host.Update(now), guest.Update(now))
		for _, event := range host.Events() {
			fmt.Println(event)
			if event.Kind == lobby.Said && event.Text == "spam" {
				err = errors.Join(err, host.Kick(event.Member))
			}
		}
	}
	fmt.Println("kicked:", errors.Is(err, lobby.ErrKicked))
	fmt.Println("same invite:", host.Invite().String() == invite.String())
	// Output:
	// * Ann joined
	// * Eve joined
	// <Eve> spam
	// * Eve left
	// kicked: true
	// same invite: false
}
