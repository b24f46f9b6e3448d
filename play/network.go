package play

import (
	"errors"
	"fmt"
	"time"
)

// maxSeats is the most players that a rollback match takes.
const maxSeats = 8

// Network is the part of [Options] that puts a game online. The zero value plays offline.
// With Host or Join the players meet in a lobby. With neither, each gives the Key, their
// own Player, and either Listen and Peers or Relay and Room.
type Network struct {
	Host bool   // open a lobby: through the Relay, or else on Listen or any UDP port
	Join string // an invite, or a link that holds one
	Name string // what the others in the lobby see; if empty, one that is made up for this machine
	Wait int    // the host starts once so many members are ready; if 0, a headless one waits for all seats
	Page string // the address of the game's browser build, which makes the invite a link

	Listen string   // this machine's UDP address
	Peers  []string // the other players' UDP addresses, in player order

	Relay     string // a relay's URL, in place of those two
	Room      string // on the relay
	RelayOnly bool   // do without [Rollback.Direct], so that no player learns another's IP address

	Key      string // any text that all the players know
	Player   int    // at this machine, counted from 0
	Spectate bool   // watch a running match, or take no seat in a lobby
	Rejoin   bool   // enter a running match, to play again

	Latency time.Duration // added to each packet sent, to try a bad network
	Loss    float64       // the share of them that is dropped
}

func (n Network) inLobby() bool { return n.Host || n.Join != "" }

func (n Network) online() bool {
	return n.inLobby() || n.Listen != "" || len(n.Peers) > 0 || n.Relay != ""
}

func (n Network) entering() bool { return n.Spectate || n.Rejoin }

// guessPlayers returns the size of a match when neither -players nor a save says: what
// the peers add up to, and at least two.
func (n Network) guessPlayers() int {
	if n.Spectate {
		return max(2, len(n.Peers))
	}
	return max(2, len(n.Peers)+1, n.Player+1)
}

// checkFaults is for a match with or without a lobby.
func (n Network) checkFaults() error {
	switch {
	case n.Latency < 0:
		return fmt.Errorf("-latency is %v: give a delay such as 60ms", n.Latency)
	case !(n.Loss >= 0 && n.Loss < 1):
		return fmt.Errorf("-loss is %v: give a share from 0 to below 1, such as 0.15", n.Loss)
	}
	return nil
}

// checkRelay refuses what needs a relay, if there is none. A guest's is in the invite.
func (n Network) checkRelay() error {
	switch {
	case n.Relay != "":
		return nil
	case n.Room != "":
		return errors.New("only a relay has rooms: leave out -room, or use -relay")
	case n.RelayOnly:
		return errors.New("with no relay the other players see your IP address: leave out -relay-only, or use -relay")
	case n.Page != "":
		return errors.New("a browser can join only through a relay: leave out -page, or use -relay")
	}
	return nil
}

func (n Network) checkLobby(o Options, seats int) error {
	switch {
	case n.Host && n.Join != "":
		return errors.New("one player hosts and the others join: leave out -host or -join")
	case o.Load != "":
		return errors.New("a lobby starts a new game: leave out -load")
	case n.Host && n.Relay != "" && n.Listen != "":
		return errors.New("-relay is in place of -listen: give one or the other")
	case n.Host && n.checkRelay() != nil:
		return n.checkRelay()
	case seats > maxSeats:
		return fmt.Errorf("-players is %d, and an online match takes %d: give no more", seats, maxSeats)
	case n.Wait < 0 || n.Wait > seats && !n.Spectate:
		return fmt.Errorf("-wait is %d, and the lobby has %d seats: give from 1 to %[2]d", n.Wait, seats)
	}
	return nil
}

// check is for a match with no lobby.
func (n Network) check(load string, players, maxPlayers int) error {
	peers, entering := len(n.Peers), n.entering()
	switch {
	case n.Relay != "" && (n.Listen != "" || peers > 0):
		return errors.New("-relay is in place of -listen and -peers: give one or the other")
	case n.Relay != "" && n.Room == "":
		return errors.New("-relay needs a room to meet in: add -room NAME")
	case n.checkRelay() != nil:
		return n.checkRelay()
	case n.Key == "":
		return errors.New("an online match needs a key: give every player the same -key TEXT")
	case entering && load != "":
		return errors.New("a running match sends its own state: leave out -load")
	case n.Player < 0 || n.Player >= min(players, maxPlayers):
		return fmt.Errorf("-player is %d: give from 0 to %d", n.Player, min(players, maxPlayers)-1)
	case players > maxPlayers:
		return fmt.Errorf("-peers makes %d players, and the game takes %d", players, maxPlayers)
	case n.Relay != "":
		return nil
	case entering && peers == 0:
		return errors.New("give a player's address with -peers, to enter the match there")
	case !entering && n.Listen == "":
		return errors.New("the other players need an address to reach this one at: add -listen, such as -listen :7000")
	case load != "" && peers != players-1:
		return fmt.Errorf("%s is a game for %d, and -peers makes %d players: load one that was saved with as many", load, players, peers+1)
	case !entering && peers != players-1:
		return fmt.Errorf("-peers has %d addresses, and %d players need %d: list each other player's", peers, players, players-1)
	}
	return nil
}
