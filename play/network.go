package play

import (
	"errors"
	"fmt"
	"time"
)

// Network is the part of [Options] that puts a game online. The zero value plays offline.
type Network struct {
	Listen string   // this machine's UDP address
	Peers  []string // the other players' UDP addresses, in player order

	Relay string // a relay's URL, in place of those two
	Room  string // on the relay

	Key      string // any text that all the players know
	Player   int    // at this machine, counted from 0
	Spectate bool   // enter a running match, to watch
	Rejoin   bool   // enter a running match, to play again

	Latency time.Duration // added to each packet sent, to try a bad network
	Loss    float64       // the share of them that is dropped
}

func (n Network) online() bool { return n.Listen != "" || len(n.Peers) > 0 || n.Relay != "" }

func (n Network) entering() bool { return n.Spectate || n.Rejoin }

// seat returns this machine's player, or -1 for a spectator.
func (n Network) seat() int {
	if n.Spectate {
		return -1
	}
	return n.Player
}

// guessPlayers returns the size of a match when neither -players nor a save says: what
// the peers add up to, and at least two.
func (n Network) guessPlayers() int {
	if n.Spectate {
		return max(2, len(n.Peers))
	}
	return max(2, len(n.Peers)+1, n.Player+1)
}

func (n Network) check(load string, players, maxPlayers int) error {
	peers, entering := len(n.Peers), n.entering()
	switch {
	case n.Relay != "" && (n.Listen != "" || peers > 0):
		return errors.New("-relay is in place of -listen and -peers: give one or the other")
	case n.Relay != "" && n.Room == "":
		return errors.New("-relay needs a room to meet in: add -room NAME")
	case n.Relay == "" && n.Room != "":
		return errors.New("only a relay has rooms: leave out -room, or use -relay")
	case n.Key == "":
		return errors.New("an online match needs a key: give every player the same -key TEXT")
	case entering && load != "":
		return errors.New("a running match sends its own state: leave out -load")
	case n.Player < 0 || n.Player >= min(players, maxPlayers):
		return fmt.Errorf("-player is %d: give from 0 to %d", n.Player, min(players, maxPlayers)-1)
	case players > maxPlayers:
		return fmt.Errorf("-peers makes %d players, and the game takes %d", players, maxPlayers)
	case n.Latency < 0:
		return fmt.Errorf("-latency is %v: give a delay such as 60ms", n.Latency)
	case !(n.Loss >= 0 && n.Loss < 1):
		return fmt.Errorf("-loss is %v: give a share from 0 to below 1, such as 0.15", n.Loss)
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
