package play

import (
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
	addFlags(fs, g, &o)

	switch err := fs.Parse(args); {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprintf(stdout, "Usage: %s [flags]\n", fs.Name())
		fs.SetOutput(stdout)
		fs.PrintDefaults()
		return o, err
	case err != nil:
		return o, fmt.Errorf("%w: -h lists the flags", err)
	case fs.NArg() > 0:
		return o, fmt.Errorf("%q is not a flag: give a file with -load or -replay", fs.Arg(0))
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
	if g.Online {
		return o, checkNetworkFlags(fs, o)
	}
	return o, nil
}

func addFlags[I comparable](fs *flag.FlagSet, g Game[I], o *Options) {
	fs.BoolVar(&o.Headless, "headless", false, "let bots play, with no window")
	fs.Uint64Var(&o.Seed, "seed", 1, "seed the random numbers with `N`; ignored with -load")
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
	if g.Online {
		addNetworkFlags(fs, &o.Network)
	}
	if g.Flags != nil {
		g.Flags(fs)
	}
}

func addNetworkFlags(fs *flag.FlagSet, n *Network) {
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
	name := given(fs, "player", "listen", "peers", "relay", "room", "key", "spectate", "rejoin", "latency", "loss")
	switch seat := given(fs, "player", "rejoin"); {
	case name == "":
		return nil
	case o.Replay != "":
		return fmt.Errorf("a replay plays offline: leave out %s or -replay", name)
	case !o.Network.online():
		return fmt.Errorf("%s is for online play: add -listen and -peers, or -relay and -room", name)
	case o.Network.Spectate && seat != "":
		return fmt.Errorf("a spectator has no seat: leave out -spectate or %s", seat)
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
