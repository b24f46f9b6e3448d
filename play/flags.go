package play

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"
)

// headlessTicks is where a headless game stops unless it is told.
const headlessTicks = 3600

// Parse reads a command line, without the program's name. For -h it prints the flags and
// returns [flag.ErrHelp].
func Parse[I comparable](g Game[I], args []string, stdout, stderr io.Writer) (Options, error) {
	o := Options{Stdout: stdout, Stderr: stderr}
	fs := flag.NewFlagSet(g.Rules.Name, flag.ContinueOnError)
	fs.SetOutput(io.Discard)
	stopAt := fs.Uint64("ticks", 0, "stop when the world's tick is `N` (default 3600 with -headless)")
	seed := fs.Uint64("seed", defaultSeed, "seed the random numbers with `N`; ignored with -load")
	addFlags(fs, g, &o)

	switch err := fs.Parse(args); {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprintf(stdout, "Usage: %s [flags]\n", fs.Name())
		fs.SetOutput(stdout)
		fs.PrintDefaults()
		return o, err
	case err != nil:
		return o, fmt.Errorf("%w: -h lists the flags", err)
	case fs.NArg() > 0 && g.Online != nil:
		return o, fmt.Errorf("%q is not a flag: give a file with -load or -replay, and an invite with -join, in quotes", fs.Arg(0))
	case fs.NArg() > 0:
		return o, fmt.Errorf("%q is not a flag: give a file with -load or -replay", fs.Arg(0))
	}

	if given(fs, "seed") != "" {
		o.Seed = seed
	}
	if given(fs, "ticks") != "" {
		o.StopAt = stopAt
	} else if o.Headless && o.Replay == "" {
		o.StopAt = new(uint64(headlessTicks))
	}
	// Options cannot tell these flags, given as zero, from ones that were left out.
	if g = g.withDefaults(); g.MaxPlayers > g.MinPlayers && given(fs, "players") != "" && o.Players == 0 {
		return o, badPlayers(g, 0)
	}
	if g.Online != nil {
		return o, checkNetworkFlags(fs, o)
	}
	return o, nil
}

func addFlags[I comparable](fs *flag.FlagSet, g Game[I], o *Options) {
	fs.BoolVar(&o.Headless, "headless", false, "let bots play, with no window")
	fs.StringVar(&o.Load, "load", "", "start from the save in `FILE`, binary or JSON")
	fs.StringVar(&o.Save, "save", "", "save to `FILE` at the end, as JSON if it ends in .json")
	fs.StringVar(&o.Record, "record", "", "record a replay to `FILE`")
	fs.StringVar(&o.Replay, "replay", "", "play the replay in `FILE`")
	if g.Bot != nil {
		fs.BoolVar(&o.Bots, "bots", false, "let bots play in the window")
	}
	if g.Has(Mute) {
		fs.BoolVar(&o.Mute, "mute", false, "play no sound")
	}
	if g.Has(QuickSaves) {
		fs.StringVar(&o.QuickSave, "quicksave", "", "keep the quick save in `FILE` (default in the user's configuration folder)")
	}
	if g.Inspector != nil {
		fs.StringVar(&o.Inspect, "inspect", "", "serve the inspector on `ADDR`, such as :7777, and print its URL")
	}
	if g = g.withDefaults(); g.MaxPlayers > g.MinPlayers {
		fs.IntVar(&o.Players, "players", 0, fmt.Sprintf("play with `N` players, from %d to %d (default %[1]d)", g.MinPlayers, g.MaxPlayers))
	}
	if g.Persistent {
		fs.StringVar(&o.World, "world", "", "keep the world in `FILE` as it is played, and go on from there if that exists")
	}
	if g.Online != nil {
		addNetworkFlags(fs, &o.Network)
		if g.Online.hasDirect() {
			fs.BoolVar(&o.Network.RelayOnly, "relay-only", false, "seek no direct path, so that the other players do not learn your IP address")
		}
	}
	if g.Flags != nil {
		g.Flags(fs)
	}
}

func addNetworkFlags(fs *flag.FlagSet, n *Network) {
	fs.BoolVar(&n.Host, "host", false, "open a lobby for -players seats (default all), through -relay or on -listen, and print its invite")
	fs.StringVar(&n.Join, "join", "", "enter the lobby, or the running match, of the invite `TEXT`")
	fs.StringVar(&n.Name, "name", "", "go by `NAME` in the lobby")
	fs.IntVar(&n.Wait, "wait", 0, "as the host, start once `N` members are ready, yourself included (default all seats with -headless)")
	fs.StringVar(&n.Page, "page", "", "make the invite a link to the game's browser build at `URL`")
	fs.IntVar(&n.Player, "player", 0, "online, be player `I`, counted from 0")
	fs.StringVar(&n.Listen, "listen", "", "play over UDP at `ADDR`, such as :7000")
	fs.Func("peers", "the other players' UDP addresses, in player order: `ADDR,ADDR`", func(list string) error {
		n.Peers = strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ' ' })
		return nil
	})
	fs.StringVar(&n.Relay, "relay", "", "play through the relay at `URL`, in place of -listen and -peers")
	fs.StringVar(&n.Room, "room", "", "meet in the relay's room `NAME`")
	fs.StringVar(&n.Key, "key", "", "the match's key: any `TEXT` that all its players know")
	fs.BoolVar(&n.Spectate, "spectate", false, "watch a match")
	fs.BoolVar(&n.Rejoin, "rejoin", false, "take a seat again in a running match")
	fs.DurationVar(&n.Latency, "latency", 0, "delay each packet sent by this long, such as 60ms")
	fs.Float64Var(&n.Loss, "loss", 0, "drop this `share` of the packets sent, such as 0.15")
}

// checkNetworkFlags refuses a flag that would do nothing.
func checkNetworkFlags(fs *flag.FlagSet, o Options) error {
	var (
		n        = o.Network
		forLobby = given(fs, "name", "wait", "page")
		forPeers = given(fs, "player", "peers", "key", "rejoin")
		forHost  = given(fs, "players", "seed", "wait", "relay", "room")
		forSeat  = given(fs, "player", "rejoin")
		forAny   = cmp.Or(forPeers, forLobby, given(fs, "host", "join", "listen", "relay", "room", "relay-only", "spectate", "latency", "loss"))
	)
	switch {
	case forAny == "":
		return nil
	case o.Replay != "":
		return fmt.Errorf("a replay plays offline: leave out %s or -replay", forAny)
	case given(fs, "join") != "" && n.Join == "":
		return errors.New("-join has no invite: paste the one that the host was given")
	case forLobby != "" && !n.inLobby():
		return fmt.Errorf("%s is for a lobby: add -host, or -join and an invite", forLobby)
	case !n.online():
		return fmt.Errorf("%s is for online play: add -listen and -peers, or -relay and -room", forAny)
	case forPeers != "" && n.inLobby():
		return fmt.Errorf("a lobby finds the seats, the addresses and the key: leave out %s", forPeers)
	case forHost != "" && n.Join != "" && !n.Host:
		return fmt.Errorf("the host decides that: leave out %s", forHost)
	case forSeat != "" && n.Spectate:
		return fmt.Errorf("a spectator has no seat: leave out -spectate or %s", forSeat)
	}
	return nil
}

// given returns the first of the named flags that the command line holds, or "".
func given(fs *flag.FlagSet, names ...string) (first string) {
	fs.Visit(func(f *flag.Flag) {
		if first == "" && slices.Contains(names, f.Name) {
			first = "-" + f.Name
		}
	})
	return first
}
