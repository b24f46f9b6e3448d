// Package online puts a game of the shell on the network: its flags, its transport,
// and a driver around a rollback session.
package online

import (
	"errors"
	"flag"
	"fmt"
	"strings"
	"time"

	"github.com/biota/biota/examples/internal/play"
)

// Flags are the network's part of a command line.
type Flags struct {
	player           int
	listen, peers    string
	relay, room, key string
	spectate, rejoin bool
	latency          time.Duration
	loss             float64

	set *flag.FlagSet
}

// Register adds the flags to fs.
func (f *Flags) Register(fs *flag.FlagSet) {
	f.set = fs
	fs.IntVar(&f.player, "player", 0, "online, be player `I`, counted from 0")
	fs.StringVar(&f.listen, "listen", "", "play over UDP at `ADDR`, such as :7000")
	fs.StringVar(&f.peers, "peers", "", "the other players' UDP addresses, in player order: `ADDR,ADDR`")
	fs.StringVar(&f.relay, "relay", "", "play through the relay at `URL`, in place of -listen and -peers")
	fs.StringVar(&f.room, "room", "", "meet in the relay's room `NAME`")
	fs.StringVar(&f.key, "key", "", "the match's key: any `TEXT` that all its players know")
	fs.BoolVar(&f.spectate, "spectate", false, "watch a match")
	fs.BoolVar(&f.rejoin, "rejoin", false, "take a seat again in a running match")
	fs.DurationVar(&f.latency, "latency", 0, "delay each packet sent by this long, such as 60ms")
	fs.Float64Var(&f.loss, "loss", 0, "drop this `share` of the packets sent, such as 0.15")
}

// given returns the first of the named flags that the command line holds, or "".
func (f *Flags) given(names ...string) (first string) {
	f.set.Visit(func(seen *flag.Flag) {
		for _, name := range names {
			if first == "" && seen.Name == name {
				first = "-" + name
			}
		}
	})
	return first
}

func (f *Flags) online() bool { return f.listen != "" || f.peers != "" || f.relay != "" }

func (f *Flags) entering() bool { return f.spectate || f.rejoin }

// seat returns this machine's player, or -1 for a spectator.
func (f *Flags) seat() int {
	if f.spectate {
		return -1
	}
	return f.player
}

func (f *Flags) peerList() []string {
	return strings.FieldsFunc(f.peers, func(r rune) bool { return r == ',' || r == ' ' })
}

// players returns the size of the match. Without -players or a save to say, it is
// what the peers add up to, and at least two.
func (f *Flags) players(o play.Options) int {
	switch {
	case f.given("players") != "" || o.Load != "":
		return o.Players
	case f.spectate:
		return max(2, len(f.peerList()))
	}
	return max(2, len(f.peerList())+1, f.player+1)
}

func (f *Flags) check(o play.Options, players, maxPlayers int) error {
	peers, entering := len(f.peerList()), f.entering()
	switch {
	case f.relay != "" && (f.listen != "" || f.peers != ""):
		return errors.New("-relay is in place of -listen and -peers: give one or the other")
	case f.relay != "" && f.room == "":
		return errors.New("-relay needs a room to meet in: add -room NAME")
	case f.relay == "" && f.room != "":
		return errors.New("only a relay has rooms: leave out -room, or use -relay")
	case f.key == "":
		return errors.New("an online match needs a key: give every player the same -key TEXT")
	case f.spectate && f.given("player", "rejoin") != "":
		return fmt.Errorf("a spectator has no seat: leave out -spectate or %s", f.given("player", "rejoin"))
	case entering && o.Load != "":
		return errors.New("a running match sends its own state: leave out -load")
	case f.player < 0 || f.player >= min(players, maxPlayers):
		return fmt.Errorf("-player is %d: give from 0 to %d", f.player, min(players, maxPlayers)-1)
	case players > maxPlayers:
		return fmt.Errorf("-peers makes %d players, and the game takes %d", players, maxPlayers)
	case f.latency < 0:
		return fmt.Errorf("-latency is %v: give a delay such as 60ms", f.latency)
	case !(f.loss >= 0 && f.loss < 1):
		return fmt.Errorf("-loss is %v: give a share from 0 to below 1, such as 0.15", f.loss)
	case f.relay != "":
		return nil
	case entering && peers == 0:
		return errors.New("give a player's address with -peers, to enter the match there")
	case !entering && f.listen == "":
		return errors.New("the other players need an address to reach this one at: add -listen, such as -listen :7000")
	case o.Load != "" && peers != players-1:
		return fmt.Errorf("%s is a game for %d, and -peers makes %d players: load one that was saved with as many", o.Load, players, peers+1)
	case !entering && peers != players-1:
		return fmt.Errorf("-peers has %d addresses, and %d players need %d: list each other player's", peers, players, players-1)
	}
	return nil
}

// checkOffline refuses a flag that would do nothing.
func (f *Flags) checkOffline(o play.Options) error {
	name := f.given("player", "listen", "peers", "relay", "room", "key", "spectate", "rejoin", "latency", "loss")
	switch {
	case name == "":
		return nil
	case o.Replay != "":
		return fmt.Errorf("a replay plays offline: leave out %s or -replay", name)
	}
	return fmt.Errorf("%s is for online play: add -listen and -peers, or -relay and -room", name)
}
